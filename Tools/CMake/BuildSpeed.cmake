# What shortens a build: the compiler cache, precompiled headers and unity files.

# Precompiled headers take a third off a first build. A cache that someone else set up may refuse to keep the objects.
set(ashlar_precompiles OFF)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(ashlar_precompiles ON)
endif()

if(PROJECT_IS_TOP_LEVEL)
  find_program(ASHLAR_CCACHE ccache)
  if(ASHLAR_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # ccache needs this sloppiness for precompiled headers. The depend mode saves a run of the preprocessor on each miss.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_DEPEND=1 ${ASHLAR_CCACHE})
    set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
  endif()
endif()

# ashlar_precompile_headers(<target> <header>...): these, and the commonest of the standard library.
function(ashlar_precompile_headers target)
  if(ashlar_precompiles)
    target_precompile_headers(${target} PRIVATE
      <algorithm> <chrono> <cmath> <filesystem> <functional> <map> <memory> <numeric> <optional> <span> <variant> ${ARGN})
  endif()
endfunction()

# ashlar_join_sources(<target> <variable>)
#
# Adds the sources that the variable lists to the target as one unity file, since most of their time goes on the same
# headers and templates. The variable then lists what is compiled. CMake's own unity builds take neither CUDA files
# nor files with options of their own.
function(ashlar_join_sources target variable)
  set(sources ${${variable}})
  list(LENGTH sources count)
  if(count GREATER 1 AND (CMAKE_UNITY_BUILD OR NOT DEFINED CMAKE_UNITY_BUILD))
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/Unity)
    set(text "")
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source NORMALIZE)
      # With a relative path, ccache can share the object between clones.
      file(REAL_PATH ${CMAKE_CURRENT_BINARY_DIR} real_folder)
      file(RELATIVE_PATH source ${real_folder}/Unity ${source})
      string(APPEND text "#include \"${source}\"\n")
    endforeach()
    list(GET sources 0 first)
    cmake_path(GET first STEM name)
    set(sources ${folder}/${target}_${name}.cpp)
    file(CONFIGURE OUTPUT ${sources} CONTENT "${text}" @ONLY)
    # g++ takes a source that a unity file includes for a header, and so objects to its unnamed namespace.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>
                                             $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wno-subobject-linkage>)
  endif()
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# ashlar_add_sources(<target> SOURCES <file>... KERNELS <file>...): KERNELS are the sources that launch any. Each list
# becomes a unity file. On the CPU the kernels stay apart unless CMAKE_UNITY_BUILD is on, because g++ limits inlining
# by the size of the whole file.
function(ashlar_add_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;KERNELS")
  ashlar_join_sources(${target} arg_SOURCES)
  if(ashlar_platform STREQUAL "cpu" AND NOT CMAKE_UNITY_BUILD)
    target_sources(${target} PRIVATE ${arg_KERNELS})
  elseif(arg_KERNELS)
    ashlar_join_sources(${target} arg_KERNELS)
    ashlar_enable_kernels(${target} ${arg_KERNELS})
  endif()
endfunction()

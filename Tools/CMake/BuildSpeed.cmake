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

# ashlar_add_host_sources(<target> <file>...): sources that launch no kernels. Those of one folder compile as one unity
# file, since most of their time goes on the same headers and templates. Kernels stay apart, so that the compiler's
# limits on inlining treat them the same in any build.
function(ashlar_add_host_sources target)
  target_sources(${target} PRIVATE ${ARGN})
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
  endif()
  # g++ takes a source that a unity file includes for a header, and so objects to its unnamed namespace.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
endfunction()

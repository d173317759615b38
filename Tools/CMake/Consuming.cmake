# What a project that uses Ashlar needs, whether it builds Ashlar or finds it installed.

# ashlar_enable_kernels(<target> [<source>...])
#
# Lets the C++ sources of a target, or just those named, launch kernels. For NVIDIA GPUs it has nvcc compile them. For
# AMD GPUs all are compiled as HIP unless some are named, and then the others are plain C++, which takes half the time.
# Call it outside any function, where CMake can enable a language.
macro(ashlar_enable_kernels target)
  ashlar_compile_as_hip(${target} ${ARGN})
  get_target_property(ashlar_architectures ashlar::backend ASHLAR_CUDA_ARCHITECTURES)
  if(ashlar_architectures)
    if(NOT CMAKE_CUDA_COMPILER_LOADED)
      if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
        set(CMAKE_CUDA_ARCHITECTURES ${ashlar_architectures})
      endif()
      enable_language(CUDA)
    endif()
    ashlar_compile_with_nvcc(${target} "${ashlar_architectures}" ${ARGN})
  endif()
endmacro()

# ashlar_enable_offload(<target>)
#
# Lets the Fortran sources of a target have kernels. It links ashlar::fortran, the module ashlar_offload and the GPU's
# runtime that the C++ uses, and passes the flags on to whatever links the target.
function(ashlar_enable_offload target)
  if(NOT TARGET ashlar::offload)
    message(FATAL_ERROR "'${target}' has Fortran kernels, but this Ashlar was built without Fortran. Enable that "
                        "language before Ashlar is added, or build it with -DASHLAR_FORTRAN=ON.")
  endif()
  # Not target_link_libraries, which refuses a target that has used its other signature.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ashlar::offload)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ashlar::offload)
  set_target_properties(${target} PROPERTIES Fortran_PREPROCESS ON)
  get_property(linker TARGET ashlar::offload PROPERTY ASHLAR_OFFLOAD_LINKER)
  get_property(lack TARGET ashlar::offload PROPERTY ASHLAR_OFFLOAD_LACK)
  if(linker)
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE ${linker})
  elseif(lack AND NOT ashlar_IS_TOP_LEVEL)
    message(WARNING "The kernels of '${target}' will refuse to run on the GPU: ${lack}.")
  endif()
endfunction()

# For AMD GPUs: only those sources of `target` that are named to ashlar_enable_kernels are HIP.
function(ashlar_compile_as_plain_cxx target)
  set_target_properties(${target} PROPERTIES ASHLAR_PLAIN_CXX ON)
endfunction()

function(ashlar_compile_as_hip target)
  get_target_property(is_for_amd ashlar::backend ASHLAR_AMD)
  get_property(is_decided TARGET ${target} PROPERTY ASHLAR_PLAIN_CXX SET)
  if(is_for_amd AND ARGN)
    if(NOT is_decided)
      ashlar_compile_as_plain_cxx(${target})
    endif()
    set_property(SOURCE ${ARGN} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS "-x;hip")
  elseif(is_for_amd)
    set_target_properties(${target} PROPERTIES ASHLAR_PLAIN_CXX OFF)
  endif()
endfunction()

function(ashlar_compile_with_nvcc target architectures)
  set(sources ${ARGN})
  if(NOT sources)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.(cpp|cc|cxx)$")
  endif()
  set_source_files_properties(${sources} TARGET_DIRECTORY ${target} PROPERTIES LANGUAGE CUDA)
  # The runtime comes with ashlar::backend.
  set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES "${architectures}" CUDA_RUNTIME_LIBRARY None)
  if(cuda_std_20 IN_LIST CMAKE_CUDA_COMPILE_FEATURES)
    target_compile_features(${target} PRIVATE cuda_std_20)
  else()
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)  # known to CMake from 3.25.2
  endif()
endfunction()

macro(ashlar_find_rocm package)
  block(SCOPE_FOR VARIABLES PROPAGATE hip_VERSION_MAJOR hip_VERSION_MINOR hip_INCLUDE_DIR hip_LIB_INSTALL_DIR)
    set(CMAKE_POLICY_VERSION_MINIMUM 3.5)  # ROCm's files ask for policies that CMake 4 has dropped
    unset(GPU_BUILD_TARGETS CACHE)  # where ROCm keeps the first GPU_TARGETS that it saw
    list(APPEND CMAKE_PREFIX_PATH $ENV{ROCM_PATH} /opt/rocm)
    if("${ARGN}" STREQUAL QUIET)
      find_package(${package} CONFIG QUIET)
    else()
      find_package(${package} CONFIG REQUIRED)
    endif()
  endblock()
endmacro()

# Gives the C++ files of `target`'s users, and no others, what `runtime` and its dependencies ask to be compiled with.
# Linking hip::device in the usual way would put clang's headers on the path of the Fortran and C compilers.
function(ashlar_pass_on_requirements target runtime)
  foreach(kind IN ITEMS COMPILE_OPTIONS COMPILE_DEFINITIONS INCLUDE_DIRECTORIES)
    get_property(values TARGET ${runtime} PROPERTY INTERFACE_${kind})
    foreach(value IN LISTS values)
      set(for_cxx "$<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CXX,CUDA>:${value}>>")
      set_property(TARGET ${target} APPEND PROPERTY INTERFACE_${kind} "${for_cxx}")
      if(kind STREQUAL "INCLUDE_DIRECTORIES")
        set_property(TARGET ${target} APPEND PROPERTY INTERFACE_SYSTEM_${kind} "${for_cxx}")
      endif()
    endforeach()
  endforeach()
  get_property(dependencies TARGET ${runtime} PROPERTY INTERFACE_LINK_LIBRARIES)
  foreach(dependency IN LISTS dependencies)
    if(TARGET "${dependency}")
      ashlar_pass_on_requirements(${target} ${dependency})
    endif()
  endforeach()
endfunction()

# What the C++ files of `backend`'s users need for AMD GPUs.
function(ashlar_pass_on_hip backend)
  ashlar_pass_on_requirements(${backend} hip::device)
  ashlar_pass_on_requirements(${backend} roc::rocrand)  # its headers only
  # The last -x wins: this follows that of hip::device, and a source's own options follow this.
  set(is_plain $<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:$<TARGET_PROPERTY:ASHLAR_PLAIN_CXX>>>)
  set_property(TARGET ${backend} APPEND PROPERTY INTERFACE_COMPILE_OPTIONS
    "$<BUILD_INTERFACE:$<${is_plain}:SHELL:-x c++ -Wno-unused-command-line-argument>>")
  set_target_properties(${backend} PROPERTIES ASHLAR_AMD ON)
endfunction()

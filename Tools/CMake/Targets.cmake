# ashlar_enable_kernels(<target> [<source>...])
#
# Lets the C++ sources of a target, or just those named, launch kernels. Only CUDA needs it, because nvcc has to
# compile them; it does nothing for the other backends.
function(ashlar_enable_kernels target)
  if(NOT ASHLAR_BACKEND STREQUAL CUDA)
    return()
  endif()
  set(sources ${ARGN})
  if(NOT sources)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.(cpp|cc|cxx)$")
  endif()
  set_source_files_properties(${sources} TARGET_DIRECTORY ${target} PROPERTIES LANGUAGE CUDA)
endfunction()

# The warnings that the project's own targets are held to.
function(ashlar_enable_warnings target)
  ashlar_host_flags(${target} PRIVATE -Wall -Wextra)
  # nvcc's generated host code trips these.
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Wpedantic;-Wshadow;-Wfloat-conversion>")
  if(ASHLAR_WERROR)
    ashlar_host_flags(${target} PRIVATE -Werror)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>)
  endif()
endfunction()

# The target ashlar::backend: what any C++ file that includes Ashlar must be compiled with.

add_library(ashlar_backend INTERFACE)
add_library(ashlar::backend ALIAS ashlar_backend)
set_target_properties(ashlar_backend PROPERTIES EXPORT_NAME backend EXPORT_PROPERTIES ASHLAR_CUDA_ARCHITECTURES)
target_compile_features(ashlar_backend INTERFACE cxx_std_20)

# Flags for the host's side of C++ files. SHELL: keeps CMake from dropping a repeated -Xarch_host or -mllvm.
function(ashlar_host_flags target scope)
  foreach(flags IN LISTS ARGN)
    string(REPLACE " " " -Xcompiler=" through_nvcc "-Xcompiler=${flags}")
    if(ashlar_platform STREQUAL "amd" AND flags MATCHES "^-[fm]")
      string(REPLACE " " " -Xarch_host " flags " ${flags}")
    endif()
    target_compile_options(${target} ${scope} "$<$<COMPILE_LANGUAGE:CXX>:SHELL:${flags}>"
                                              "$<$<COMPILE_LANGUAGE:CUDA>:SHELL:${through_nvcc}>")
  endforeach()
endfunction()

if(ashlar_gpu_runtime)
  target_link_libraries(ashlar_backend INTERFACE $<LINK_ONLY:${ashlar_gpu_runtime}>)
endif()
if(ashlar_platform STREQUAL "amd")
  ashlar_pass_on_hip(ashlar_backend)
elseif(ashlar_gpu_runtime)
  ashlar_pass_on_requirements(ashlar_backend ${ashlar_gpu_runtime})
endif()

set(device_language CXX)
if(ASHLAR_NVCC)
  set(device_language CUDA)
  set_target_properties(ashlar_backend PROPERTIES ASHLAR_CUDA_ARCHITECTURES "${ashlar_gpu_targets}")
  if(ASHLAR_HIP)
    target_compile_definitions(ashlar_backend INTERFACE $<$<COMPILE_LANGUAGE:CXX,CUDA>:__HIP_PLATFORM_NVIDIA__>)
    target_include_directories(ashlar_backend SYSTEM INTERFACE $<$<COMPILE_LANGUAGE:CXX,CUDA>:${ASHLAR_HIP_INCLUDE_DIR}>)
  endif()
endif()

ashlar_host_flags(ashlar_backend INTERFACE ${ashlar_HOST_flags})
foreach(flags IN LISTS ashlar_DEVICE_flags)
  target_compile_options(ashlar_backend INTERFACE "$<$<COMPILE_LANGUAGE:${device_language}>:SHELL:${flags}>")
endforeach()
foreach(flags IN LISTS ashlar_LINK_flags)
  target_link_options(ashlar_backend INTERFACE "SHELL:${flags}")
endforeach()

if(ashlar_compiler STREQUAL "gcc" OR (ASHLAR_TRAP_SAFE AND TRAP_SAFE IN_LIST ashlar_flags_taken))
  set(ashlar_traps_are_exact true)
else()
  set(ashlar_traps_are_exact false)
endif()

if(ASHLAR_SANITIZE)
  set(sanitizers -fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)
  ashlar_host_flags(ashlar_backend INTERFACE ${sanitizers} -fno-omit-frame-pointer)
  target_link_options(ashlar_backend INTERFACE ${sanitizers})
endif()

# The warnings that the project's own targets are held to.
function(ashlar_enable_warnings target)
  ashlar_host_flags(${target} PRIVATE -Wall -Wextra)
  # nvcc's generated host code trips these.
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Wpedantic;-Wshadow;-Wfloat-conversion>")
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wpedantic>"
    "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-std=f2018;-Wall;-Wextra;-Wimplicit-procedure;-Wtrampolines;-Wno-compare-reals>"
    $<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-ffree-line-length-120>)
  # Unless it optimises, gfortran says this of the bounds of any array that an assignment allocates.
  target_compile_options(${target} PRIVATE $<$<AND:$<COMPILE_LANG_AND_ID:Fortran,GNU>,$<CONFIG:Debug>>:-Wno-maybe-uninitialized>)
  if(ASHLAR_WERROR)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:C,Fortran>:-Werror>)
    ashlar_host_flags(${target} PRIVATE -Werror)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>)
  endif()
endfunction()

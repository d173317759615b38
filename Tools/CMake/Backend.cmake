# The target ashlar_backend: what any file that includes Ashlar must be compiled with.

add_library(ashlar_backend INTERFACE)
target_compile_features(ashlar_backend INTERFACE cxx_std_20)

# Flags for the host compiler, whether it is called directly or by nvcc.
function(ashlar_host_flags target scope)
  foreach(flag IN LISTS ARGN)
    target_compile_options(${target} ${scope} $<$<COMPILE_LANGUAGE:CXX>:${flag}>
                                              $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${flag}>)
  endforeach()
endfunction()

set(ASHLAR_CUDA OFF)
set(ASHLAR_HIP OFF)
if(ASHLAR_BACKEND STREQUAL CUDA)
  set(ASHLAR_CUDA ON)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "NVIDIA GPUs to build for")
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
  set(ASHLAR_GPU_DESCRIPTION "${CUDAToolkit_VERSION} for ${CMAKE_CUDA_ARCHITECTURES}")
  target_link_libraries(ashlar_backend INTERFACE CUDA::cudart_static)
  set(cuda_flags --extended-lambda --expt-relaxed-constexpr --Werror=ext-lambda-captures-this)
  if(cuda_std_20 IN_LIST CMAKE_CUDA_COMPILE_FEATURES)
    target_compile_features(ashlar_backend INTERFACE cuda_std_20)
  else()
    list(APPEND cuda_flags -std=c++20)  # which CMake knows only from 3.25.2
  endif()
  if(ASHLAR_STRICT_FP)
    list(APPEND cuda_flags --fmad=false)
  endif()
  target_compile_options(ashlar_backend INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
elseif(ASHLAR_BACKEND STREQUAL HIP)
  set(ASHLAR_HIP ON)
  set(GPU_TARGETS gfx90a CACHE STRING "AMD GPUs to build for")
  find_package(hip CONFIG REQUIRED)
  set(ASHLAR_GPU_DESCRIPTION "${hip_VERSION} for ${GPU_TARGETS}")
  target_link_libraries(ashlar_backend INTERFACE hip::device)
  target_compile_options(ashlar_backend INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-Werror=gpu-maybe-wrong-side>)
endif()

# A fused multiply-add would let a loop's vector part round differently from its remainder, and so let the result
# depend on where boxes end. The same goes for a GPU's unrolled loops, but there the user may choose.
if(ASHLAR_HIP AND NOT ASHLAR_STRICT_FP)
  ashlar_host_flags(ashlar_backend INTERFACE "SHELL:-Xarch_host -ffp-contract=off")
else()
  ashlar_host_flags(ashlar_backend INTERFACE -ffp-contract=off)
endif()

if(ASHLAR_NATIVE)
  ashlar_host_flags(ashlar_backend INTERFACE -march=native)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    ashlar_host_flags(ashlar_backend INTERFACE -mprefer-vector-width=512)
  endif()
endif()

if(ASHLAR_SANITIZE)
  set(sanitizers -fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)
  ashlar_host_flags(ashlar_backend INTERFACE ${sanitizers} -fno-omit-frame-pointer)
  target_link_options(ashlar_backend INTERFACE ${sanitizers})
endif()

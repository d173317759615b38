# Tries the flag table's rows for Fortran kernels. It sets
#   ashlar_offload_clause    what ASHLAR_ON_DEVICE stands for
#   ashlar_offload_linker    Fortran if target regions are built for the GPU, since that compiler must then link
#   ashlar_offload_lack      why they are not, in a build for a GPU

set(ashlar_offload_linker "")
set(ashlar_offload_lack "")
set(ashlar_offload_text OFF)
if(NOT ASHLAR_HAS_FORTRAN)
  return()
endif()

set(ashlar_offload_clause "${ashlar_CLAUSE_flags}")
# Where Ashlar calls a kernel on several threads, a program's own OpenMP must not start more, or leave the host.
if(ashlar_platform STREQUAL "cpu")
  set(ashlar_offload_clause "if(target:.false.),num_threads(1),${ashlar_offload_clause}")
  set(ashlar_offload_text "on the CPU's threads")
  return()
endif()

list(JOIN ashlar_OFFLOAD_flags " " offload_flags)
if(NOT OFFLOAD IN_LIST ashlar_flags_taken)
  set(ashlar_offload_lack "no flags are known that make ${ashlar_fortran} ${CMAKE_Fortran_COMPILER_VERSION} offload")
elseif(ASHLAR_FLAG_OFFLOAD STREQUAL "AUTO" AND NOT offload_flags STREQUAL ASHLAR_OFFLOAD_FLAGS_THAT_WORK)
  separate_arguments(options NATIVE_COMMAND "${offload_flags}")
  try_compile(works SOURCE_FROM_CONTENT offloads.f90
              "real :: x\nx = 1\n!$omp target map(x)\nx = exp(x)\n!$omp end target\nprint *, x\nend\n"
              COMPILE_DEFINITIONS "${offload_flags}" LINK_OPTIONS ${options} OUTPUT_VARIABLE output NO_CACHE)
  if(works)
    set(ASHLAR_OFFLOAD_FLAGS_THAT_WORK "${offload_flags}" CACHE INTERNAL "")
  else()
    file(WRITE ${PROJECT_BINARY_DIR}/offload_check.log "${output}")
    set(ashlar_offload_lack "${ashlar_fortran} cannot link a target region for this GPU (see offload_check.log)")
  endif()
endif()

if(ashlar_offload_lack)
  set(ashlar_OFFLOAD_flags "")
  list(FILTER ashlar_flag_report EXCLUDE REGEX "^OFFLOAD(_STACK|_INLINE)?:")
  set(ashlar_offload_text "OFF: ${ashlar_offload_lack}")
else()
  set(ashlar_offload_linker Fortran)
  set(ashlar_offload_text "on the GPU")
endif()

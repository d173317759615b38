# The table that ends the configure step, and that `ashlar doctor` repeats.

set(backend "${ASHLAR_BACKEND}")
if(ashlar_gpu_toolkit)
  string(APPEND backend ", ${ashlar_gpu_toolkit}, for ${ashlar_gpu_targets_text}")
endif()
set(build_type "${CMAKE_BUILD_TYPE}")
if(CMAKE_CONFIGURATION_TYPES)
  list(JOIN CMAKE_CONFIGURATION_TYPES " or " build_type)
endif()
if(build_type STREQUAL "")
  set(build_type "not optimised: set CMAKE_BUILD_TYPE")
endif()

set(ashlar_summary
  "Ashlar ${PROJECT_VERSION}"
  "  backend    ${backend}"
  "  compiler   ${ashlar_compiler} ${ashlar_compiler_version} (${CMAKE_CXX_COMPILER}), ${build_type}"
  "  Fortran    ${ashlar_fortran_text}"
  "  offload    ${ashlar_offload_text}"
  "  fmt        ${fmt_VERSION}"
  "  MPI        ${ASHLAR_HAS_MPI}"
  "  OpenMP     ${ASHLAR_HAS_OPENMP}"
  "  HDF5       ${ashlar_hdf5_text}"
  "  PNG        ${ASHLAR_HAS_PNG}"
  "  FFT        ${ashlar_fft_text}"
  "  tests      ${ASHLAR_HAS_TESTS}"
  "  checked    ${ASHLAR_CHECKED}"
  "  flags      each can be changed with -DASHLAR_FLAG_<name>=OFF, ON or other flags")
list(TRANSFORM ashlar_flag_report PREPEND "    " OUTPUT_VARIABLE flag_lines)
list(APPEND ashlar_summary ${flag_lines})

# For a report of a build whose programs do not start.
list(JOIN ashlar_summary "\n" summary_lines)
file(WRITE ${PROJECT_BINARY_DIR}/configure_summary.txt "${summary_lines}\n")

foreach(line IN LISTS ashlar_summary)
  message(STATUS "${line}")
endforeach()

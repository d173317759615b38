# The system's interpreter comes first: it is the one that a distribution's yt and VTK are installed for.
find_program(ASHLAR_PYTHON python3 HINTS /usr/bin)

# Open MPI refuses root and more ranks than cores unless told, and starts faster without its network transports.
set(test_environment
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_hwloc_base_binding_policy=none
  OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_ess_singleton_isolated=1
  OMP_WAIT_POLICY=passive PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support
  ASHLAR_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ASHLAR_SOURCE=${PROJECT_SOURCE_DIR} ASHLAR_CMAKE=${CMAKE_COMMAND})
if(ASHLAR_HAS_HDF5)
  list(APPEND test_environment ASHLAR_HAS_HDF5=1)
endif()
if(ASHLAR_HAS_FFT)
  list(APPEND test_environment ASHLAR_HAS_FFT=1)
endif()
if(ashlar_platform STREQUAL "nvidia")
  list(APPEND test_environment ASHLAR_ON_NVIDIA=1)
endif()
if(ashlar_offload_lack)
  list(APPEND test_environment OMP_TARGET_OFFLOAD=disabled)
endif()
if(ASHLAR_HAS_MPI)
  list(APPEND test_environment ASHLAR_MPIEXEC=${MPIEXEC_EXECUTABLE})
  # MPI libraries keep memory until exit, in plug-ins that they unload, which no suppression can name.
  list(APPEND test_environment ASAN_OPTIONS=detect_leaks=0)
endif()

add_library(ashlar_test_main STATIC support/main.cpp)
target_include_directories(ashlar_test_main PUBLIC .)
target_link_libraries(ashlar_test_main PUBLIC ashlar::ashlar GTest::gmock GTest::gtest)
ashlar_compile_as_plain_cxx(ashlar_test_main)
ashlar_enable_warnings(ashlar_test_main)
ashlar_precompile_headers(ashlar_test_main <gmock/gmock.h> <gtest/gtest.h> <ashlar/mesh/field.hpp>)
# As the tests' own code is, below: g++ 13 refuses a header that was precompiled at another level.
target_compile_options(ashlar_test_main PRIVATE $<$<CONFIG:Release>:-O1>)

# ashlar_add_test(<name> <command>...)
function(ashlar_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}" SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

# The same for a test that needs no GPU in any build. `ctest -L host` runs just those, and the target host_tests
# builds the programs of this folder that they need.
add_custom_target(host_tests)
function(ashlar_add_host_test name)
  ashlar_add_test(${ARGV})
  set_tests_properties(${name} PROPERTIES LABELS host)
endfunction()

# ashlar_add_test_program(<name> SOURCES <file>... KERNELS <file>... [RANKS <count>...] [LINK <target>...])
#
# Builds <name>_test, and runs it on one rank, on each of RANKS, and with floating-point traps. LINK replaces the usual
# main function.
function(ashlar_add_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;KERNELS;RANKS;LINK")
  if(NOT arg_LINK)
    set(arg_LINK ashlar_test_main)
  endif()
  add_executable(${name}_test)
  ashlar_join_sources(${name}_test arg_SOURCES)
  ashlar_join_sources(${name}_test arg_KERNELS)
  target_link_libraries(${name}_test PRIVATE ${arg_LINK})
  ashlar_compile_as_plain_cxx(${name}_test)
  # A test's own code takes longer to optimise than to run. Kernels are optimised as a user's would be.
  if(ashlar_platform STREQUAL "amd")
    target_compile_options(${name}_test PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:SHELL:-Xarch_host -O0>")
  elseif(CMAKE_BUILD_TYPE STREQUAL "Release" AND arg_SOURCES)
    set_property(SOURCE ${arg_SOURCES} APPEND PROPERTY COMPILE_OPTIONS -O1)
  endif()
  ashlar_enable_warnings(${name}_test)
  if(ashlar_precompiles AND ashlar_test_main IN_LIST arg_LINK)
    target_precompile_headers(${name}_test REUSE_FROM ashlar_test_main)
  endif()
  if(arg_KERNELS)
    ashlar_enable_kernels(${name}_test ${arg_KERNELS})
    set_property(SOURCE ${arg_KERNELS} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
  endif()
  ashlar_add_test(${name} ${name}_test)
  if(ashlar_platform STREQUAL "cpu" AND ashlar_traps_are_exact AND ashlar_test_main IN_LIST arg_LINK)
    ashlar_add_test(${name}.traps ${name}_test debug.trap_fpe=1)
  endif()
  if(ASHLAR_HAS_MPI)
    foreach(ranks IN LISTS arg_RANKS)
      ashlar_add_test(${name}.${ranks}_ranks
        ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:${name}_test>)
    endforeach()
  endif()
endfunction()

foreach(folder base comm device mesh formula amr multigrid fft equations particles io sim curved bodies Fortran
               Faults Command Readers Tutorials Benchmarks Manual)
  add_subdirectory(${folder})
endforeach()

add_subdirectory(Consumers/Release1)
add_subdirectory(Headers)
if(TARGET emulator AND ASHLAR_TUTORIALS)
  add_subdirectory(Emulator/checks)
endif()

foreach(tool check_layers flag_table job_scripts)
  ashlar_add_host_test(${tool} ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/Tools/${tool}_test.py)
endforeach()
if(ashlar_platform STREQUAL "amd")
  ashlar_add_host_test(machines ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/Toolchains/machines_test.py)
endif()

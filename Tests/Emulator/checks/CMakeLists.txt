# The tests that run on the emulator whatever GPU the machine has, in a few minutes. `ctest -L emulated` runs just
# those, and the target emulated_tests builds what they need.

set(ASHLAR_CPU_BIN ${PROJECT_SOURCE_DIR}/build/cpu/bin CACHE PATH "The CPU programs that emulated ones are compared with")
set(here ${CMAKE_CURRENT_SOURCE_DIR})

add_executable(planted planted.cpp)
add_executable(instructions_test instructions_test.cpp)
target_link_libraries(planted PRIVATE ashlar::backend)
target_link_libraries(instructions_test PRIVATE ashlar::backend GTest::gmock GTest::gtest_main)
ashlar_enable_warnings(planted)
ashlar_enable_warnings(instructions_test)

add_custom_target(emulated_tests ALL)
add_dependencies(emulated_tests emulator planted instructions_test provoke ashlar-bench ashlar_command
                                cavity collapse cylinder euler flame heat landau mhd plasma poisson vortex wedge)

# add_emulated_test(<name> [SETTINGS <text>] [FILTER <GoogleTest's>] COMMAND <word>...)
function(add_emulated_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SETTINGS;FILTER" "COMMAND")
  list(APPEND test_environment ASHLAR_CPU_BIN=${ASHLAR_CPU_BIN})
  if(arg_FILTER)
    list(APPEND test_environment GTEST_FILTER=${arg_FILTER})
  endif()
  ashlar_add_test(emulated.${name} ${arg_COMMAND})
  set(changes LD_LIBRARY_PATH=path_list_prepend:$<TARGET_FILE_DIR:emulator> "ASHLAR_EMULATOR=string_append: ${arg_SETTINGS}")
  set_tests_properties(emulated.${name} PROPERTIES LABELS emulated ENVIRONMENT_MODIFICATION "${changes}")
endfunction()

# The same for the program <name>_test.
function(add_emulated_program name)
  add_dependencies(emulated_tests ${name}_test)
  add_emulated_test(${name} ${ARGN} COMMAND ${name}_test)
endfunction()

# Of the emulator itself.
add_emulated_program(instructions)
add_emulated_test(planted COMMAND ${ASHLAR_PYTHON} ${here}/planted_test.py Mistakes Settings Occupancy)
add_emulated_test(script COMMAND ${ASHLAR_PYTHON} ${here}/planted_test.py Script)
set_tests_properties(emulated.script PROPERTIES RESOURCE_LOCK build_folder)

# Of Ashlar. Between them they have both orders, both ROCms' rules, and the deep columns that few compute units bring.
add_emulated_program(device SETTINGS "gpus=2 rocm=7")
add_emulated_test(device.rocm_6 SETTINGS "rocm=6" FILTER "RefusedLaunch.*:ProgramsOwnError.*" COMMAND device_test)
add_emulated_test(device.graphs FILTER "LaunchBatch.*:RefusedLaunch.*"
                  COMMAND ${CMAKE_COMMAND} -E env ASHLAR_GRAPHS=1 $<TARGET_FILE:device_test>)
add_emulated_program(mesh SETTINGS "compute_units=1 reverse=1" FILTER "-*Past32Bits")
add_emulated_program(formula)
add_emulated_program(amr SETTINGS "compute_units=1")
add_emulated_program(particles SETTINGS "reverse=1 rocm=7")
# These groups judge the numerics on large meshes, and only two of their tests have kernels of their own.
add_emulated_program(multigrid FILTER "-Accuracy.*:Robustness.*:Tolerance.*")
add_emulated_test(multigrid.hard FILTER "Robustness.ABubble*:Tolerance.OfZero*" COMMAND multigrid_test)
add_emulated_program(equations FILTER "-*AtScale.*")
# These have no library here, and get the tests' stand-in for one.
add_emulated_program(fft FILTER "-OpenSpace.*")
add_emulated_program(io)
add_emulated_program(curved FILTER "-CurvedAccuracy.*")
add_emulated_program(bodies FILTER "-BodyAccuracy.*")
add_emulated_program(sim)
add_emulated_program(faults FILTER "-*Past32Bits")
add_emulated_program(mistakes)
add_emulated_program(c)
if(ASHLAR_HAS_FORTRAN)
  add_emulated_program(fortran)
  # Flang 19 cannot offload, so these kernels run on the host, on copies of the emulated memory.
  add_dependencies(emulated_tests kernels_test_f)
  add_emulated_test(fortran_kernels COMMAND kernels_test_f)
  add_emulated_test(fortran_kernels.refused
                    COMMAND ${CMAKE_COMMAND} -E env --unset=OMP_TARGET_OFFLOAD $<TARGET_FILE:kernels_test_f>)
  set_tests_properties(emulated.fortran_kernels.refused PROPERTIES PASS_REGULAR_EXPRESSION "cannot run on the GPU")
  # In `mixed`, a Fortran program's own kernel shares Ashlar's stream.
  add_dependencies(emulated_tests legacy mixed)
  add_emulated_test(mixed COMMAND ${ASHLAR_PYTHON} ${PROJECT_SOURCE_DIR}/Tests/Tutorials/fortran_test.py
                                  Fortran.test_mixed_languages_give_the_exact_solution)
endif()
add_emulated_test(fatal COMMAND ${ASHLAR_PYTHON} ${PROJECT_SOURCE_DIR}/Tests/Faults/fatal_test.py Gpu EmulatedAmdGpu)
add_emulated_test(doctor COMMAND ${ASHLAR_PYTHON} ${PROJECT_SOURCE_DIR}/Tests/Command/doctor_test.py EmulatedAmdGpu)
add_emulated_test(cpu_digests COMMAND ${ASHLAR_PYTHON} ${here}/cpu_digests_test.py Benchmarks Tutorials)
add_emulated_test(budgets COMMAND ${ASHLAR_PYTHON} ${here}/budgets_test.py)
add_emulated_test(tile_shapes COMMAND ${ASHLAR_PYTHON} ${here}/cpu_digests_test.py TileShapes)

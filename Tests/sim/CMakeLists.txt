ashlar_add_test_program(sim SOURCES time_loop_test.cpp KERNELS conservation_test.cpp RANKS 3)
ashlar_add_test(sim.programs ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/programs_test.py)

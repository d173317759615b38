ashlar_add_test_program(sim SOURCES services_test.cpp time_loop_test.cpp KERNELS conservation_test.cpp hooks_test.cpp
                        RANKS 3)
ashlar_add_test(sim.programs ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/programs_test.py)
ashlar_add_test(sim.formulas ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/formulas_test.py)
ashlar_add_test(sim.log ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/log_test.py)
if(ASHLAR_HAS_HDF5)
  ashlar_add_test(sim.restart ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/restart_test.py)
  ashlar_add_test(sim.records ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/records_test.py)
endif()

ashlar_add_test_program(particles
  SOURCES deposit_test.cpp moves_test.cpp window_test.cpp
  KERNELS births_test.cpp cells_test.cpp coupling_test.cpp kernels_test.cpp neighbours_test.cpp refusals_test.cpp
          swarm.cpp
  RANKS 3 5)

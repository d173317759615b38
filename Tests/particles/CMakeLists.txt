ashlar_add_test_program(particles
  SOURCES deposit_test.cpp moves_test.cpp
  KERNELS kernels_test.cpp neighbours_test.cpp refusals_test.cpp swarm.cpp
  RANKS 3 5)

ashlar_add_test_program(multigrid
  SOURCES accuracy_test.cpp any_layout_test.cpp operators_test.cpp refusals_test.cpp reuse_test.cpp robustness_test.cpp
  KERNELS manufactured.cpp
  RANKS 3)

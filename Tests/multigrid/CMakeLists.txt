# Checks slow a solve a hundredfold. These groups judge the numerics on large meshes, with the same kernels.
if(ASHLAR_CHECKED)
  list(APPEND test_environment GTEST_FILTER=-Accuracy.*:Robustness.*:Tolerance.*)
endif()

ashlar_add_test_program(multigrid
  SOURCES accuracy_test.cpp any_layout_test.cpp operators_test.cpp project_test.cpp refusals_test.cpp reuse_test.cpp
          robustness_test.cpp solver_test.cpp tolerance_test.cpp
  KERNELS diffusion_test.cpp manufactured.cpp
  RANKS 3)

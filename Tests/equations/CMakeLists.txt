# Checks slow a solve a hundredfold. These groups count iterations on large meshes, with the same kernels.
if(ASHLAR_CHECKED)
  list(APPEND test_environment GTEST_FILTER=-*AtScale.*)
endif()

ashlar_add_test_program(equations SOURCES curl_curl_test.cpp seven_point_test.cpp KERNELS operator_test.cpp RANKS 3)

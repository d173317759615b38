ashlar_add_test_program(equations SOURCES curl_curl_test.cpp seven_point_test.cpp KERNELS operator_test.cpp RANKS 3)

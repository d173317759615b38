ashlar_add_test_program(base SOURCES box_test.cpp exact_sum_test.cpp includes_test.cpp inputs_test.cpp values_test.cpp)

ashlar_add_test_program(formula SOURCES inputs_test.cpp parser_test.cpp KERNELS kernels_test.cpp RANKS 3)

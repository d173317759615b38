ashlar_add_test_program(device SOURCES algorithms_test.cpp KERNELS device_test.cpp RANKS 3)

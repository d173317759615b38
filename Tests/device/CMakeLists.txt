ashlar_add_test_program(device KERNELS device_test.cpp RANKS 3)

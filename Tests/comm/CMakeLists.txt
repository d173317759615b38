ashlar_add_test_program(comm SOURCES communicator_test.cpp RANKS 3 5)

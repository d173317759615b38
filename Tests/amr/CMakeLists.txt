ashlar_add_test_program(amr SOURCES between_levels_test.cpp regrid_test.cpp RANKS 3)

ashlar_add_test_program(amr
  SOURCES balance_test.cpp between_levels_test.cpp face_vector_test.cpp regrid_test.cpp
  KERNELS components_test.cpp control_test.cpp interpolators_test.cpp measures_test.cpp runge_kutta_test.cpp
          single_precision_test.cpp symmetry_test.cpp
  RANKS 3)

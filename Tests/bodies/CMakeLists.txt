# Checks slow a solve a hundredfold. This group judges the numerics on large meshes, with the same kernels.
if(ASHLAR_CHECKED)
  list(APPEND test_environment GTEST_FILTER=-BodyAccuracy.*)
endif()

ashlar_add_test_program(bodies
  SOURCES stl_test.cpp ../Fuzz/mutation.cpp ../Fuzz/stl_target.cpp
  KERNELS cutting_test.cpp particles_test.cpp schemes_test.cpp solves_test.cpp
  RANKS 3)
target_include_directories(bodies_test PRIVATE ${PROJECT_SOURCE_DIR}/Tutorials)
foreach(name IN ITEMS bodies.traps bodies.3_ranks)
  if(TEST ${name})
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT GTEST_FILTER=-BodyAccuracy.*)
  endif()
endforeach()

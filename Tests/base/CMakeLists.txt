ashlar_add_test_program(base
  SOURCES box_test.cpp exact_sum_test.cpp inputs_test.cpp
  LINK ashlar::mesh GTest::gmock GTest::gtest_main)
target_include_directories(base_test PRIVATE ..)

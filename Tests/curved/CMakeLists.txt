# Checks slow a solve a hundredfold. This group judges the numerics on large meshes, with the same kernels.
if(ASHLAR_CHECKED)
  list(APPEND test_environment GTEST_FILTER=-CurvedAccuracy.*)
endif()

ashlar_add_test_program(curved
  SOURCES files_test.cpp solves_test.cpp
  KERNELS flows_test.cpp metric_test.cpp particles_test.cpp
  RANKS 3)
target_compile_definitions(curved_test PRIVATE STORED_FILES="${PROJECT_SOURCE_DIR}/Tests/Stored")
target_include_directories(curved_test PRIVATE ${PROJECT_SOURCE_DIR}/Tutorials)

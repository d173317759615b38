ashlar_add_test_program(device SOURCES algorithms_test.cpp KERNELS random_test.cpp device_test.cpp sweep_test.cpp RANKS 3)

if(ashlar_platform STREQUAL "amd")
  add_executable(rocrand_test rocrand_test.cpp)
  target_link_libraries(rocrand_test PRIVATE ashlar::mesh GTest::gtest_main)
  ashlar_enable_warnings(rocrand_test)
  add_dependencies(host_tests rocrand_test)
  ashlar_add_host_test(device.rocrand rocrand_test)
endif()

add_executable(ashlar_command)
ashlar_add_sources(ashlar_command
  SOURCES compare.cpp doctor.cpp info.cpp line_table.cpp main.cpp placement.cpp slice.cpp
  KERNELS self_test.cpp)
set_target_properties(ashlar_command PROPERTIES OUTPUT_NAME ashlar)
target_link_libraries(ashlar_command PRIVATE ashlar::ashlar fmt::fmt)
ashlar_enable_warnings(ashlar_command)
if(NOT PROJECT_IS_TOP_LEVEL AND NOT ASHLAR_INSTALL)
  set_target_properties(ashlar_command PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

list(JOIN ashlar_summary "\n" summary_text)
file(CONFIGURE OUTPUT build_summary.hpp CONTENT [[
#pragma once

inline constexpr const char* build_summary = R"summary(@summary_text@)summary";
]] @ONLY)

add_executable(ashlar_command doctor.cpp main.cpp placement.cpp self_test.cpp)
set_target_properties(ashlar_command PROPERTIES OUTPUT_NAME ashlar)
target_include_directories(ashlar_command PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(ashlar_command PRIVATE ashlar::ashlar fmt::fmt)
ashlar_enable_kernels(ashlar_command self_test.cpp)
ashlar_enable_warnings(ashlar_command)
if(NOT PROJECT_IS_TOP_LEVEL AND NOT ASHLAR_INSTALL)
  set_target_properties(ashlar_command PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

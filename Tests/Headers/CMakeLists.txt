# The target headers_alone compiles each header of the library by itself, as a build for the CPU sees it. It also
# compiles them all together: two types of one name would otherwise share their templates' code without a word.
if(NOT ashlar_platform STREQUAL "cpu" OR NOT ASHLAR_HAS_HDF5)
  return()
endif()

file(GLOB_RECURSE headers RELATIVE ${PROJECT_SOURCE_DIR}/Src ${PROJECT_SOURCE_DIR}/Src/ashlar/*.hpp)
list(FILTER headers EXCLUDE REGEX "device/.*/(enqueue|gpu_calls|launch_gpu)")

add_library(headers_alone OBJECT EXCLUDE_FROM_ALL)
foreach(header IN LISTS headers)
  file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <${header}>\n")
  target_sources(headers_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
  string(APPEND all_includes "#include <${header}>\n")
endforeach()
file(CONFIGURE OUTPUT together.cpp CONTENT "${all_includes}")
target_sources(headers_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/together.cpp)
target_link_libraries(headers_alone PRIVATE ashlar::ashlar fmt::fmt)
target_include_directories(headers_alone SYSTEM PRIVATE $<TARGET_PROPERTY:ashlar_simulation,INCLUDE_DIRECTORIES>)
target_compile_options(headers_alone PRIVATE -O0)

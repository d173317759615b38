# A project in three languages that has Ashlar in a subfolder, and checks that Ashlar leaves it alone.
cmake_minimum_required(VERSION 3.25)
project(parent LANGUAGES C CXX Fortran)

# CMake's settings, less the results of searches and what it learns of CUDA by itself.
function(read_settings result)
  get_cmake_property(names VARIABLES)
  list(FILTER names INCLUDE REGEX "^(CMAKE_|BUILD_|CPACK_)")
  list(FILTER names EXCLUDE REGEX "^CMAKE_(CUDA_|HAVE_|PROJECT_VERSION|CURRENT_|PARENT_)")
  list(REMOVE_DUPLICATES names)
  set(settings "")
  foreach(name IN LISTS names)
    string(MD5 hash "${${name}}")
    list(APPEND settings ${name}=${hash})
  endforeach()
  set(${result} ${settings} PARENT_SCOPE)
endfunction()

read_settings(before)
add_subdirectory(${ASHLAR_SOURCE} _deps/ashlar-build)
read_settings(changed)
list(REMOVE_ITEM changed ${before})
if(changed)
  message(FATAL_ERROR "Ashlar changed ${changed}")
endif()

add_subdirectory(Heat)

foreach(source IN ITEMS other.c other.f90)
  string(MAKE_C_IDENTIFIER ${source} program)
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE ashlar::ashlar)
endforeach()

cmake_minimum_required(VERSION 3.25)
project(ashlar VERSION 0.1.0 DESCRIPTION "Block-structured adaptive mesh refinement" LANGUAGES CXX)

include(Tools/CMake/Options.cmake)
include(Tools/CMake/Dependencies.cmake)
include(Tools/CMake/Backend.cmake)
include(Tools/CMake/Targets.cmake)

add_subdirectory(Src/ashlar)

if(ASHLAR_TUTORIALS)
  add_subdirectory(Tutorials)
endif()
if(ASHLAR_HAS_TESTS)
  enable_testing()
  add_subdirectory(Tests)
endif()

ashlar_print_summary()

# A shared library made of all of Ashlar's static ones, and a program that knows nothing but that library.
cmake_minimum_required(VERSION 3.25)
project(plugin LANGUAGES CXX Fortran)
find_package(ashlar CONFIG REQUIRED COMPONENTS Fortran)

add_library(plugin SHARED plugin.cpp ../Languages/work.f90)
target_link_libraries(plugin PRIVATE ashlar::fortran)
ashlar_enable_kernels(plugin)
# Whole archives, so that every object file must be fit for a shared library, whether or not the plug-in calls it.
foreach(part IN ITEMS mesh multigrid particles simulation c fortran)
  set_property(TARGET plugin APPEND PROPERTY LINK_LIBRARY_OVERRIDE_ashlar::${part} WHOLE_ARCHIVE)
endforeach()

add_executable(host host.cpp)
target_link_libraries(host PRIVATE plugin)

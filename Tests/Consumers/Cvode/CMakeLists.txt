# SUNDIALS' CVODE steps a field, which it knows as an N_Vector of the program's own.
cmake_minimum_required(VERSION 3.25)
project(cvode LANGUAGES C CXX)
find_package(ashlar CONFIG REQUIRED)
find_package(SUNDIALS 7 CONFIG REQUIRED COMPONENTS cvode)

add_executable(cvode_heat heat.cpp field_vector.cpp)
target_link_libraries(cvode_heat PRIVATE ashlar::ashlar SUNDIALS::cvode)
ashlar_enable_kernels(cvode_heat)

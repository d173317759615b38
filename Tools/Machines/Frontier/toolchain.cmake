# Cray's wrappers bring HDF5, MPI and its GPU transport layer by themselves.
set(ashlar_machine ${CMAKE_CURRENT_LIST_DIR})
include(${ashlar_machine}/../mi250x.cmake)
set(CMAKE_CXX_COMPILER CC)
set(CMAKE_C_COMPILER cc)
set(CMAKE_Fortran_COMPILER ftn)

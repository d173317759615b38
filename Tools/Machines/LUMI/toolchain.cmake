# LUMI prefers amdclang++ to Cray's wrapper. MPI is then found through its own wrapper, and the row GPU_TRANSPORT of
# the flag table links its GPU transport layer.
set(ashlar_machine ${CMAKE_CURRENT_LIST_DIR})
include(${ashlar_machine}/../mi250x.cmake)
set(CMAKE_CXX_COMPILER amdclang++)
# CMake asks the C compiler about HDF5. Cray's cc brings HDF5 by itself, so CMake would learn no paths for amdclang++.
set(CMAKE_C_COMPILER amdclang)
# Before ROCm 7, amdflang is Classic Flang, which cannot compile Ashlar's modules.
set(CMAKE_Fortran_COMPILER ftn)
# MPI_HOME would not do: CMake uses it only to find mpiexec, and looks for mpicxx beside that.
if(DEFINED ENV{MPICH_DIR})
  list(APPEND CMAKE_PROGRAM_PATH $ENV{MPICH_DIR}/bin)
endif()

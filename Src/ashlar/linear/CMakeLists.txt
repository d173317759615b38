ashlar_add_sources(ashlar_multigrid
  SOURCES
    krylov/iteration.cpp krylov/iteration_floor.cpp krylov/iteration_start.cpp krylov/methods.cpp krylov/newton.cpp
    krylov/reports.cpp krylov/system.cpp
  KERNELS
    krylov/vectors.cpp)

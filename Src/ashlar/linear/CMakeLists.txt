ashlar_add_sources(ashlar_multigrid
  SOURCES
    krylov/iteration.cpp krylov/iteration_floor.cpp krylov/iteration_start.cpp
  KERNELS
    krylov/vectors.cpp)

ashlar_add_sources(ashlar_multigrid
  SOURCES
    fields.cpp from_below.cpp grids.cpp iteration.cpp iteration_floor.cpp iteration_start.cpp preconditioner.cpp
    problem.cpp signature.cpp solve.cpp
  KERNELS
    cell_operator.cpp cell_system.cpp coarse_network.cpp cycle.cpp jumps.cpp level_values.cpp nodal_differences.cpp
    node_mesh.cpp node_system.cpp project.cpp small_grids.cpp stack.cpp vectors.cpp wall_table.cpp)

ashlar_add_sources(ashlar_multigrid
  SOURCES
    fields.cpp implicit_diffusion.cpp solve.cpp cycle/cycle_shape.cpp cycle/grids.cpp cycle/multigrid.cpp
    setup/choose_problem.cpp setup/from_below.cpp setup/link_sizes.cpp setup/problem.cpp setup/signature.cpp
  KERNELS
    project.cpp cycle/anisotropy.cpp cycle/coarse_stencil.cpp cycle/cycle.cpp cycle/small_grids.cpp
    setup/level_values.cpp setup/stack.cpp setup/wall_table.cpp)
ashlar_add_sources(ashlar_multigrid
  SOURCES
    cell/cell_problem.cpp
  KERNELS
    cell/cell_discretisation.cpp cell/diffusion.cpp cell/jumps.cpp cell/steady_directions.cpp cell/stress.cpp
    node/nodal_differences.cpp node/node_discretisation.cpp node/node_mesh.cpp)

ashlar_add_sources(ashlar_multigrid
  SOURCES
    equations.cpp fields.cpp implicit_diffusion.cpp operator.cpp solve.cpp
    cycle/cycle_shape.cpp cycle/grids.cpp cycle/multigrid.cpp
    edge/curl_curl_solver.cpp own/inverses.cpp own/left_side.cpp setup/choose_problem.cpp setup/from_below.cpp
    setup/coupling_sizes.cpp setup/problem.cpp setup/signature.cpp
  KERNELS
    project.cpp cycle/anisotropy.cpp cycle/coarse_stencil.cpp cycle/cycle.cpp cycle/small_grids.cpp
    setup/level_values.cpp setup/stack.cpp setup/wall_table.cpp)
ashlar_add_sources(ashlar_multigrid
  KERNELS
    cell/cell_discretisation.cpp cell/diffusion.cpp cell/jumps.cpp cell/steady_directions.cpp cell/stress.cpp
    cell/cell_problem.cpp node/nodal_differences.cpp node/node_discretisation.cpp node/node_mesh.cpp)
ashlar_add_sources(ashlar_multigrid
  KERNELS
    cut/body_conditions.cpp cut/cut_corners.cpp cut/cut_discretisation.cpp cut/cut_nodes.cpp cut/cut_terms.cpp
    cut/floating_pockets.cpp cut/labels.cpp cut/pockets.cpp cut/wall_stencils.cpp cut/wall_stress.cpp)
ashlar_add_sources(ashlar_multigrid
  KERNELS
    direct_solver.cpp cell/cell_vectors.cpp cell/seven_point.cpp edge/curl_curl_system.cpp edge/edge_cycles.cpp
    edge/edge_mesh.cpp edge/interface_steps.cpp own/own_system.cpp setup/open_space.cpp)

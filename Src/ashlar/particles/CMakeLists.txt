ashlar_add_sources(ashlar_particles
  SOURCES
    attribute.cpp box_finder.cpp population.cpp request.cpp table.cpp
  KERNELS
    bins.cpp cell_states.cpp counting.cpp creation.cpp deposit.cpp finite_check.cpp ghosts.cpp migration.cpp
    neighbours.cpp rim_shares.cpp scatter.cpp settle.cpp species.cpp store.cpp wall_parity.cpp)

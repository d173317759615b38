ashlar_add_sources(ashlar_particles
  SOURCES
    table.cpp kernel/deposit_source.cpp kernel/request.cpp
  KERNELS
    counting.cpp deposit.cpp histogram.cpp neighbours.cpp species.cpp kernel/new_particles.cpp kernel/offspring.cpp
    neighbours/ghosts.cpp)
ashlar_add_sources(ashlar_particles
  SOURCES
    deposit/targets.cpp redistribute/box_finder.cpp storage/attribute_tags.cpp storage/population.cpp
  KERNELS
    deposit/cell_states.cpp deposit/density.cpp deposit/level_shares.cpp deposit/scatter.cpp deposit/sums.cpp
    deposit/wall_parity.cpp redistribute/leavers.cpp redistribute/migration.cpp redistribute/redistribute.cpp
    storage/bins.cpp storage/finite_check.cpp storage/ordering.cpp storage/store.cpp body/impacts.cpp)

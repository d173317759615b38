ashlar_add_sources(ashlar_particles
  SOURCES
    table.cpp kernel/request.cpp
  KERNELS
    counting.cpp deposit.cpp neighbours.cpp species.cpp kernel/new_particles.cpp neighbours/ghosts.cpp)
ashlar_add_sources(ashlar_particles
  SOURCES
    redistribute/box_finder.cpp storage/attribute_tags.cpp storage/population.cpp
  KERNELS
    deposit/cell_states.cpp deposit/interface_shares.cpp deposit/scatter.cpp deposit/wall_parity.cpp
    redistribute/leavers.cpp redistribute/migration.cpp redistribute/redistribute.cpp storage/bins.cpp
    storage/finite_check.cpp storage/store.cpp body/impacts.cpp)

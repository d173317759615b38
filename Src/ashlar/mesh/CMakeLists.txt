ashlar_add_sources(ashlar_mesh
  SOURCES
    axis_table.cpp boundary.cpp box_table.cpp field.cpp field_spec.cpp ghosts.cpp layout.cpp statistics.cpp
    exchange/ghost_fill.cpp exchange/ghost_plan.cpp exchange/ghost_sources.cpp exchange/interiors.cpp
    exchange/joint_copies.cpp exchange/transfers.cpp
    kernel/kernel_request.cpp layout/box_tree.cpp layout/field_snapshot.cpp layout/partition.cpp
    layout/cut_table.cpp layout/metric_tables.cpp layout/plan_cache.cpp layout/storage.cpp
  KERNELS
    arithmetic.cpp assign.cpp measures.cpp exchange/copy_plan.cpp exchange/wall_plan.cpp kernel/arithmetic.cpp
    kernel/host_routine.cpp kernel/in_body.cpp kernel/largest_magnitude.cpp kernel/nan_check.cpp
    metric_fields.cpp exchange/crossing_plan.cpp kernel/poison.cpp kernel/selection.cpp kernel/stale_ghosts.cpp)

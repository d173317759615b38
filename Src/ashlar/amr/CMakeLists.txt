ashlar_add_sources(ashlar_mesh
  SOURCES
    amr_field.cpp amr_settings.cpp follower.cpp hierarchy.cpp measures.cpp probe.cpp stored_fluxes.cpp balance/load.cpp
    balance/measured_costs.cpp operators/coarse_fine.cpp reflux/flux_plan.cpp reflux/flux_sheets.cpp reflux/outflow_tally.cpp
    regrid/hierarchy_regrids.cpp regrid/moving_window.cpp regrid/nesting.cpp regrid/regridder.cpp state/first_step_checks.cpp
    state/hierarchy_state.cpp state/named_values.cpp
  KERNELS
    average_down.cpp face_vector.cpp integral.cpp runge_kutta.cpp tag_rules.cpp tags.cpp balance/tile_costs.cpp
    operators/cut_interpolation.cpp operators/cut_probe.cpp operators/even_out.cpp reflux/cut_correction.cpp
    operators/face_fluxes.cpp operators/interpolation_plan.cpp reflux/flux_register.cpp reflux/wall_crossing.cpp)

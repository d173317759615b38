!> All of Ashlar's Fortran interface. The other modules are its parts, and not for programs to use.
module ashlar
  use ashlar_c, only: ashlar_failed, ashlar_not_converged, ashlar_wants_help
  use ashlar_calls, only: handle_t, stop_with
  use ashlar_runtime, only: runtime_t
  use ashlar_inputs, only: inputs_t
  use ashlar_layouts, only: box_t, geometry_t, make_geometry, read_geometry, coordinate, layout_t
  use ashlar_boundaries, only: boundary_t, wall_t, on_side, low_x, high_x, low_y, high_y, low_z, high_z, all_sides, &
                               dirichlet, neumann, robin, extrapolated_wall, fixed_wall, &
                               untouched_wall, varying_wall
  use ashlar_field_specs, only: field_spec_t, field_spec, holds_real64, holds_real32, holds_integer, on_cells, &
                                on_faces, on_edges, on_nodes, limited_linear_interpolation, constant_interpolation, &
                                quadratic_interpolation, quartic_interpolation
  use ashlar_fields, only: values_t, field_t, term_t, term
  use ashlar_tiles, only: access_t, reads, writes, updates, tile_t, for_each_tile, for_each_box, device_array_t, &
                          device_arrays, point_at
  use ashlar_hooks, only: level_t
  use ashlar_hierarchies, only: hierarchy_t, tag_above
  use ashlar_amr_fields, only: amr_field_t
  use ashlar_multigrid, only: coefficient_t, coefficient, equation_t, poisson_equation, helmholtz_equation, &
                              viscous_equation, scope_t, solve_report_t, solve, apply_operator, compute_residual, &
                              compute_fluxes, nodal_divergence, nodal_gradient
  use ashlar_particles, only: species_spec_t, species_spec, species_t, tally_t, forbidding, reflecting, absorbing, &
                              nearest_shape, linear_shape, quadratic_shape
  use ashlar_batches, only: batch_t, for_each_batch, reading, updating, moving
  use ashlar_randoms, only: random_t, particle_random, cell_random
  use ashlar_output, only: write_plot, write_image, write_checkpoint, read_checkpoint, read_latest_checkpoint, &
                           output_folder_t
  use ashlar_simulations, only: simulation_t, summary_t
  implicit none
  public
end module

!> All of Ashlar's Fortran interface. The other modules are its parts, and not for programs to use.
!>
!> A call means what its C++ namesake means. All ranks must make the calls that are marked "Collective", in the same
!> order. The rest send no message, but a field that one rank writes must be written on all. With `stat`, a call returns
!> 0 or else its failure, and `errmsg` says why; without it, a failure ends all ranks.
module ashlar
  use ashlar_c, only: ashlar_failed, ashlar_not_converged, ashlar_wants_help, ashlar_converged, ashlar_stalled, &
                      ashlar_out_of_iterations, ashlar_diverged
  use ashlar_calls, only: handle_t, stop_with
  use ashlar_runtime, only: runtime_t, profile_entry_t
  use ashlar_inputs, only: inputs_t
  use ashlar_debugging, only: debug_scope_t
  use ashlar_geometries, only: make_geometry, read_geometry, coordinate, require_uniform, axis_map, &
                               cartesian_coordinates, cylindrical_coordinates, spherical_coordinates
  use ashlar_layouts, only: box_t, geometry_t, layout_t
  use ashlar_boundaries, only: boundary_t, wall_t, on_side, low_x, high_x, low_y, high_y, low_z, high_z, all_sides, &
                               dirichlet, neumann, robin, extrapolated_wall, fixed_wall, untouched_wall, &
                               wall_condition, wall_routine, on_body, open_wall
  use ashlar_field_specs, only: field_spec_t, field_spec, holds_real64, holds_real32, holds_integer, on_cells, &
                                on_faces, on_edges, on_nodes, limited_linear_interpolation, constant_interpolation, &
                                quadratic_interpolation, quartic_interpolation, rule_t
  use ashlar_fields, only: values_t, field_t, term_t, term, fill_ghosts, fill_ghosts_within_level, all_components, &
                           metric_position, metric_cartesian_position, metric_inverse_widths, metric_scale_factor, &
                           metric_volume, metric_area, metric_inverse_distance, metric_pressure_source
  use ashlar_statistics, only: extreme_t, histogram, plane_means, radial_means, locate_minimum, locate_maximum
  use ashlar_tiles, only: access_t, reads, writes, updates, tile_t, tile_routine, for_each_host_tile, &
                          for_each_host_box, try_each_host_tile, reduce_host_bins, device_array_t, device_arrays, &
                          point_at
  use ashlar_rules, only: boundary_function, interpolator, averaging_rule
  use ashlar_tables, only: lookup_table_t
  use ashlar_formulas, only: formula_t
  use ashlar_hooks, only: level_t, plain_routine, level_routine, levels_routine, field_routine, step_routine, &
                          measure_routine, column_routine, regrid_routine, entrance_routine, cells_routine
  use ashlar_hierarchies, only: hierarchy_t
  use ashlar_tags, only: tag_by, above_rule, below_rule, gradient_rule, curvature_rule
  use ashlar_savepoints, only: savepoint_t
  use ashlar_amr_fields, only: amr_field_t
  use ashlar_runge_kutta, only: runge_kutta_t, stage_t, stage_routine
  use ashlar_fluxes, only: apply_fluxes, record_fluxes
  use ashlar_face_vectors, only: face_vector_t
  use ashlar_equations, only: coefficient_t, coefficient, equation_t, poisson_equation, helmholtz_equation, &
                              viscous_equation, seven_point_equation, unknown_t, unknown
  use ashlar_multigrid, only: solve_options_t, solve_options, solve_report_t, solve, solver_t, apply_operator, &
                              compute_residual, compute_fluxes, nodal_divergence, nodal_gradient, project_faces, &
                              project_cells, compute_wall_fluxes, automatic_method, cg_method, bicgstab_method, &
                              gmres_method
  use ashlar_transforms, only: has_fft, fft_t, direct_solver_t, automatic_derivatives, stencil_derivatives, &
                               spectral_derivatives
  use ashlar_operators, only: operator_t, own_operator, operand_t, operand_routine, preconditioner_t, cycle_of, &
                              transform_of, routine_preconditioner, correction_routine
  use ashlar_curl_curl_equations, only: curl_curl_t, curl_curl_equation
  use ashlar_bodies, only: body_t, sphere_body, cylinder_body, cone_body, box_body, half_space_body, formula_body, &
                           stl_body, body_where, body_routine
  use ashlar_cut_cells, only: cut_report_t, report_cuts, store_cuts, store_wall_distances, extrapolate_to_wall, &
                              values_at_centres, tag_cut_cells, wall_integral, pressure_forces, write_surface, &
                              cut_fraction, cut_aperture, cut_centroid, cut_wall_centroid, cut_wall_normal, &
                              cut_wall_area, cut_body
  use ashlar_cut_fluxes, only: apply_cut_fluxes, body_wall_t, wall_flux_routine
  use ashlar_diffusion, only: implicit_diffusion_t
  use ashlar_particles, only: species_spec_t, species_spec, species_t, tally_t, forbidding, reflecting, absorbing, &
                              nearest_shape, linear_shape, quadratic_shape, cubic_shape, quartic_shape
  use ashlar_neighbours, only: neighbours_t, neighbour_list_t
  use ashlar_batches, only: batch_t, batch_routine, for_each_host_batch, reading, updating, moving, &
                            particle_field_t, reads_near, deposits, particle_cell_t, particle_cell_routine, &
                            for_each_host_particle_cell
  use ashlar_randoms, only: random_t, particle_random, cell_random
  use ashlar_output, only: write_plot, plotfile_format, hdf5_format, write_image, write_checkpoint, read_checkpoint, &
                           read_latest_checkpoint, output_folder_t, viridis_colours, diverging_colours
  use ashlar_simulations, only: simulation_t, summary_t, reject_step, step_is_rejected
  implicit none
  public
end module

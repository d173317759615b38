!> Kernels in Fortran: OpenMP target regions, each over all of a level's boxes, on the fields' own memory. A program
!> gets this module from `ashlar_enable_offload`.
module ashlar_offload
  use ashlar_c, only: launch_t => ashlar_launch, slot_t => ashlar_slot
  use ashlar_pieces, only: piece_t, piece
  use ashlar_formula_values, only: formula_value
  use ashlar_launchers, only: for_each_cell, reduce_sum, reduce_min, reduce_max, apply_flux_kernel, &
                              record_flux_kernel, apply_cut_flux_kernel, for_each_particle
  use ashlar_rule_kernels, only: boundary_kernel, interpolator_kernel, averaging_kernel
  implicit none
  public
end module

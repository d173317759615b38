!> Conservative schemes.
module ashlar_fluxes
  use ashlar_amr_fields
  use ashlar_c
  use ashlar_calls
  use ashlar_fields
  use ashlar_runge_kutta
  use ashlar_tiles, only: access_t, c_accesses, tile_routine, run_tile
  implicit none
  private
  public :: apply_fluxes, record_fluxes

  !> Takes the divergence of fluxes, and records them for correction between levels. For a level's number, that is a
  !> whole step from the old values; for a stage, it sets the rate. Sources can be added afterwards. Collective.
  !>
  !> A `routine` gets the faces of a tile along `tile%axis`, and sets the fluxes through them in the array after those
  !> of `accesses`. Or else `faces` has a field of fluxes for each axis, and nothing leaves the device.
  interface apply_fluxes
    module procedure apply_routine, apply_stored, apply_routine_in_stage, apply_stored_in_stage
  end interface

  !> Says that the program's own update applied fluxes for `duration`, so that they are corrected between levels. They
  !> are given as for `apply_fluxes`. Collective.
  interface record_fluxes
    module procedure record_routine, record_stored
  end interface

contains

  subroutine apply_routine(label, field, level, accesses, routine, stat, errmsg)
    character(*), intent(in) :: label
    type(amr_field_t), intent(in) :: field
    integer, intent(in) :: level
    type(access_t), intent(in) :: accesses(:)
    procedure(tile_routine) :: routine
    include "status.inc"
    call check(ashlar_apply_fluxes(c_text(label), field%handle, level, size(accesses), c_accesses(accesses), &
                                   c_funloc(run_tile), as_context(c_funloc(routine))), stat, errmsg)
  end subroutine

  subroutine apply_stored(field, level, faces, stat, errmsg)
    type(amr_field_t), intent(in) :: field
    integer, intent(in) :: level
    type(field_t), intent(in) :: faces(:)
    include "status.inc"
    call check(ashlar_apply_stored_fluxes(field%handle, level, size(faces), handles_of(faces)), stat, errmsg)
  end subroutine

  subroutine apply_routine_in_stage(label, field, stage, accesses, routine, stat, errmsg)
    character(*), intent(in) :: label
    type(amr_field_t), intent(in) :: field
    type(stage_t), intent(in) :: stage
    type(access_t), intent(in) :: accesses(:)
    procedure(tile_routine) :: routine
    include "status.inc"
    call check(ashlar_apply_stage_fluxes(c_text(label), field%handle, stage%handle, size(accesses), &
                                         c_accesses(accesses), c_funloc(run_tile), as_context(c_funloc(routine))), &
               stat, errmsg)
  end subroutine

  subroutine apply_stored_in_stage(field, stage, faces, stat, errmsg)
    type(amr_field_t), intent(in) :: field
    type(stage_t), intent(in) :: stage
    type(field_t), intent(in) :: faces(:)
    include "status.inc"
    call check(ashlar_apply_stored_stage_fluxes(field%handle, stage%handle, size(faces), handles_of(faces)), &
               stat, errmsg)
  end subroutine

  subroutine record_routine(label, field, level, duration, accesses, routine, stat, errmsg)
    character(*), intent(in) :: label
    type(amr_field_t), intent(in) :: field
    integer, intent(in) :: level
    real(c_double), intent(in) :: duration
    type(access_t), intent(in) :: accesses(:)
    procedure(tile_routine) :: routine
    include "status.inc"
    call check(ashlar_record_fluxes(c_text(label), field%handle, level, duration, size(accesses), &
                                    c_accesses(accesses), c_funloc(run_tile), as_context(c_funloc(routine))), &
               stat, errmsg)
  end subroutine

  subroutine record_stored(field, level, duration, faces, stat, errmsg)
    type(amr_field_t), intent(in) :: field
    integer, intent(in) :: level
    real(c_double), intent(in) :: duration
    type(field_t), intent(in) :: faces(:)
    include "status.inc"
    call check(ashlar_record_stored_fluxes(field%handle, level, duration, size(faces), handles_of(faces)), stat, errmsg)
  end subroutine
end module

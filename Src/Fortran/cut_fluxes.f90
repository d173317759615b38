!> Conservative schemes beside a body.
module ashlar_cut_fluxes
  use ashlar_amr_fields
  use ashlar_c
  use ashlar_calls
  use ashlar_runge_kutta
  use ashlar_tiles, only: access_t, c_accesses, tile_routine, run_tile
  implicit none
  private
  public :: apply_cut_fluxes, wall_flux_routine, c_cut_scheme

  !> The piece of a body's wall in one cell.
  type, public :: body_wall_t
    integer :: cell(3), body
    real(c_double) :: position(3)
    real(c_double) :: normal(3)  !< of unit length, and out of the fluid
  end type

  abstract interface
    !> Sets the fluxes out of the fluid, per unit area and time, on the host. `values` are those on the wall: the
    !> components of each access in turn that is of `real64` on cells.
    subroutine wall_flux_routine(wall, values, fluxes)
      import
      type(body_wall_t), intent(in) :: wall
      real(c_double), intent(in) :: values(:)
      real(c_double), intent(out) :: fluxes(:)
    end subroutine
  end interface

  !> As `apply_fluxes` with a routine, for a level's number or a stage, on a mesh that may have a body. The step that is
  !> stable for whole cells is stable for cut ones too. Collective.
  interface apply_cut_fluxes
    module procedure apply_on_level, apply_in_stage
  end interface

contains

  !> With no fluxes through faces yet.
  type(ashlar_cut_scheme) function c_cut_scheme(wall_routine, kernel) result(scheme)
    procedure(wall_flux_routine) :: wall_routine
    type(ashlar_kernel), optional, intent(in) :: kernel
    scheme%wall_routine = c_funloc(ask_wall_flux)
    scheme%wall_context = as_context(c_funloc(wall_routine))
    if (present(kernel)) scheme%kernel = kernel
  end function

  type(ashlar_cut_scheme) function scheme_of(routine, wall_routine) result(scheme)
    procedure(tile_routine) :: routine
    procedure(wall_flux_routine) :: wall_routine
    scheme = c_cut_scheme(wall_routine)
    scheme%routine = c_funloc(run_tile)
    scheme%context = as_context(c_funloc(routine))
  end function

  integer(c_int) function ask_wall_flux(context, wall) result(status) bind(c, name="")
    type(c_ptr), value :: context
    type(ashlar_body_wall), intent(in) :: wall
    procedure(wall_flux_routine), pointer :: routine
    real(c_double), pointer :: values(:), fluxes(:)

    call c_f_procpointer(as_routine(context), routine)
    call c_f_pointer(wall%fluxes, fluxes, [wall%flux_count])
    call c_f_pointer(merge(wall%values, wall%fluxes, wall%value_count > 0), values, [wall%value_count])
    call routine(body_wall_t(wall%cell, wall%body, wall%position, wall%normal), values, fluxes)
    status = ashlar_ok
  end function

  subroutine apply_on_level(label, field, level, accesses, routine, wall_routine, stat, errmsg)
    character(*), intent(in) :: label
    type(amr_field_t), intent(in) :: field
    integer, intent(in) :: level
    type(access_t), intent(in) :: accesses(:)
    procedure(tile_routine) :: routine
    procedure(wall_flux_routine) :: wall_routine
    include "status.inc"
    call check(ashlar_apply_cut_fluxes(c_text(label), field%handle, level, size(accesses), c_accesses(accesses), &
                                       scheme_of(routine, wall_routine)), stat, errmsg)
  end subroutine

  subroutine apply_in_stage(label, field, stage, accesses, routine, wall_routine, stat, errmsg)
    character(*), intent(in) :: label
    type(amr_field_t), intent(in) :: field
    type(stage_t), intent(in) :: stage
    type(access_t), intent(in) :: accesses(:)
    procedure(tile_routine) :: routine
    procedure(wall_flux_routine) :: wall_routine
    include "status.inc"
    call check(ashlar_apply_stage_cut_fluxes(c_text(label), field%handle, stage%handle, size(accesses), &
                                             c_accesses(accesses), scheme_of(routine, wall_routine)), stat, errmsg)
  end subroutine
end module

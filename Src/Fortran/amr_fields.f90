!> Fields on all levels of a hierarchy.
module ashlar_amr_fields
  use ashlar_c
  use ashlar_calls
  use ashlar_field_specs
  use ashlar_fields, only: values_t, field_t
  use ashlar_hierarchies
  use ashlar_hooks, only: field_routine, field_hook
  implicit none
  private

  !> A field on every level of a hierarchy, at two times.
  type, extends(values_t), public :: amr_field_t
  contains
    procedure :: create, at, old, integral, probe, track_outflow, outflow
    procedure :: compute_new_cells, flux_mismatch, take_flux_mismatch
    generic :: fill_ghosts => fill_own_ghosts, fill_ghosts_of
    procedure, private :: fill_own_ghosts, fill_ghosts_of
  end type

contains

  !> Before the hierarchy is built.
  subroutine create(self, hierarchy, spec, stat, errmsg)
    class(amr_field_t), intent(out) :: self
    type(hierarchy_t), intent(in) :: hierarchy
    type(field_spec_t), target, intent(in) :: spec
    include "status.inc"
    call check(ashlar_amr_field_create(hierarchy%handle, c_spec(spec), self%handle), stat, errmsg)
  end subroutine

  !> The present values of a level. The result stays good through steps and regrids, and needs no destroying.
  type(field_t) function at(self, level, stat, errmsg) result(field)
    class(amr_field_t), intent(in) :: self
    integer, intent(in) :: level
    include "status.inc"
    call check(ashlar_amr_field_at(self%handle, level, field%handle), stat, errmsg)
  end function

  !> As `at`, for the values with which the level's latest step began. Their ghosts are filled, and they cannot be
  !> changed.
  type(field_t) function old(self, level, stat, errmsg) result(field)
    class(amr_field_t), intent(in) :: self
    integer, intent(in) :: level
    include "status.inc"
    call check(ashlar_amr_field_old(self%handle, level, field%handle), stat, errmsg)
  end function

  !> Of one level, or of all, those from the level below included. Collective.
  subroutine fill_own_ghosts(self, level, stat, errmsg)
    class(amr_field_t), intent(in) :: self
    integer, optional, intent(in) :: level
    include "status.inc"
    call check(ashlar_amr_field_fill_ghosts(self%handle, given(level, ashlar_all)), stat, errmsg)
  end subroutine

  !> Of `values` that stand for a level of this field at `time`. Collective.
  subroutine fill_ghosts_of(self, level, values, time, stat, errmsg)
    class(amr_field_t), intent(in) :: self
    integer, intent(in) :: level
    type(field_t), intent(in) :: values
    real(c_double), intent(in) :: time
    include "status.inc"
    call check(ashlar_amr_field_fill_ghosts_of(self%handle, level, values%handle, time), stat, errmsg)
  end subroutine

  !> Of a component, by default the first. Each place counts once, on the finest level that has it. Collective.
  real(c_double) function integral(self, component, stat, errmsg) result(answer)
    class(amr_field_t), intent(in) :: self
    integer, optional, intent(in) :: component
    include "status.inc"
    answer = 0
    call check(ashlar_amr_field_integral(self%handle, from_one(given(component, 1)), answer), stat, errmsg)
  end function

  !> A component, by default the first, interpolated linearly to a place with one coordinate per axis. Collective.
  real(c_double) function probe(self, place, component, stat, errmsg) result(answer)
    class(amr_field_t), intent(in) :: self
    real(c_double), intent(in) :: place(:)
    integer, optional, intent(in) :: component
    include "status.inc"
    answer = 0
    call check(ashlar_amr_field_probe(self%handle, size(place), place, from_one(given(component, 1)), answer), &
               stat, errmsg)
  end function

  !> From now on, adds up what the fluxes that are applied or recorded carry out through the walls. Checkpoints keep
  !> that sum. Collective.
  subroutine track_outflow(self, stat, errmsg)
    class(amr_field_t), intent(in) :: self
    include "status.inc"
    call check(ashlar_amr_field_track_outflow(self%handle), stat, errmsg)
  end subroutine

  !> What has left of a component, by default the first, since `track_outflow`. With `integral` it has a constant sum.
  real(c_double) function outflow(self, component, stat, errmsg) result(answer)
    class(amr_field_t), intent(in) :: self
    integer, optional, intent(in) :: component
    include "status.inc"
    answer = 0
    call check(ashlar_amr_field_outflow(self%handle, from_one(given(component, 1)), answer), stat, errmsg)
  end function

  !> Cells that a level gains get what `compute` writes there, in place of interpolated values. It also runs after a
  !> level is initialised, and at a restart that lacks the field. It may read the fields that were declared
  !> before this one. Before the hierarchy is built.
  subroutine compute_new_cells(self, compute, stat, errmsg)
    class(amr_field_t), intent(in) :: self
    procedure(field_routine) :: compute
    include "status.inc"
    call check(ashlar_amr_field_compute_new_cells(self%handle, field_hook(compute)), stat, errmsg)
  end subroutine

  !> Creates `field`: what synchronising is to add to level `coarse`, for the fluxes that have been applied or recorded
  !> so far. The program destroys it. Collective.
  subroutine flux_mismatch(self, coarse, field, stat, errmsg)
    class(amr_field_t), intent(in) :: self
    integer, intent(in) :: coarse
    type(field_t), intent(out) :: field
    include "status.inc"
    call check(ashlar_amr_field_flux_mismatch(self%handle, coarse, field%handle), stat, errmsg)
  end subroutine

  !> As `flux_mismatch`, for a program that makes the correction itself, which synchronising then does not. Collective.
  subroutine take_flux_mismatch(self, coarse, field, stat, errmsg)
    class(amr_field_t), intent(in) :: self
    integer, intent(in) :: coarse
    type(field_t), intent(out) :: field
    include "status.inc"
    call check(ashlar_amr_field_take_flux_mismatch(self%handle, coarse, field%handle), stat, errmsg)
  end subroutine
end module

!> The calls that launch a kernel. It is a subroutine whose arguments are a `launch_t` and then arrays of assumed size:
!> over fields, the integers for `piece`, and the values and the `slot_t` of each field in turn.
module ashlar_launchers
  use ashlar_amr_fields
  use ashlar_c
  use ashlar_calls
  use ashlar_cut_fluxes, only: c_cut_scheme, wall_flux_routine
  use ashlar_kernel_calls
  use ashlar_particles
  use ashlar_runge_kutta
  use ashlar_tiles, only: access_t, c_accesses
  implicit none
  private
  public :: for_each_cell, reduce_sum, reduce_min, reduce_max, apply_flux_kernel, record_flux_kernel, for_each_particle
  public :: apply_cut_flux_kernel

  !> As `apply_fluxes`, for a level's number or a stage, by one launch over the faces of all axes. The kernel sets their
  !> fluxes in one more field, of `real64`. Collective.
  interface apply_flux_kernel
    module procedure apply_on_level, apply_in_stage
  end interface

  !> As `apply_cut_fluxes`, with such a kernel for the faces. The routine for the wall runs on the host. Collective.
  interface apply_cut_flux_kernel
    module procedure apply_cut_on_level, apply_cut_in_stage
  end interface

contains

  !> Launches `kernel` over the points of the first written (or else first) field, and so many of its `ghosts`.
  subroutine for_each_cell(label, accesses, kernel, ghosts, stat, errmsg)
    character(*), intent(in) :: label
    type(access_t), intent(in) :: accesses(:)
    external :: kernel
    integer, optional, intent(in) :: ghosts
    include "status.inc"
    call check(ashlar_for_each_cell(c_text(label), size(accesses), c_accesses(accesses), c_kernel(kernel), &
                                    given(ghosts, 0)), stat, errmsg)
  end subroutine

  real(c_double) function reduced(how, label, accesses, kernel, stat, errmsg) result(answer)
    integer, intent(in) :: how
    character(*), intent(in) :: label
    type(access_t), intent(in) :: accesses(:)
    external :: kernel
    include "status.inc"
    answer = 0
    call check(ashlar_reduce_kernel(c_text(label), how, size(accesses), c_accesses(accesses), c_kernel(kernel), &
                                    answer), stat, errmsg)
  end function

  !> The exact sum, over all ranks, of the `real64` that `kernel` sets for each point in one more field. Collective.
  real(c_double) function reduce_sum(label, accesses, kernel, stat, errmsg)
    character(*), intent(in) :: label
    type(access_t), intent(in) :: accesses(:)
    external :: kernel
    include "status.inc"
    reduce_sum = reduced(ashlar_sum, label, accesses, kernel, stat, errmsg)
  end function

  !> As `reduce_sum`, for the least; NaN if any is. Collective.
  real(c_double) function reduce_min(label, accesses, kernel, stat, errmsg)
    character(*), intent(in) :: label
    type(access_t), intent(in) :: accesses(:)
    external :: kernel
    include "status.inc"
    reduce_min = reduced(ashlar_minimum, label, accesses, kernel, stat, errmsg)
  end function

  !> As `reduce_sum`, for the greatest; NaN if any is. Collective.
  real(c_double) function reduce_max(label, accesses, kernel, stat, errmsg)
    character(*), intent(in) :: label
    type(access_t), intent(in) :: accesses(:)
    external :: kernel
    include "status.inc"
    reduce_max = reduced(ashlar_maximum, label, accesses, kernel, stat, errmsg)
  end function

  subroutine apply_on_level(label, field, level, accesses, kernel, stat, errmsg)
    character(*), intent(in) :: label
    type(amr_field_t), intent(in) :: field
    integer, intent(in) :: level
    type(access_t), intent(in) :: accesses(:)
    external :: kernel
    include "status.inc"
    call check(ashlar_apply_flux_kernel(c_text(label), field%handle, level, size(accesses), c_accesses(accesses), &
                                        c_kernel(kernel)), stat, errmsg)
  end subroutine

  subroutine apply_in_stage(label, field, stage, accesses, kernel, stat, errmsg)
    character(*), intent(in) :: label
    type(amr_field_t), intent(in) :: field
    type(stage_t), intent(in) :: stage
    type(access_t), intent(in) :: accesses(:)
    external :: kernel
    include "status.inc"
    call check(ashlar_apply_stage_flux_kernel(c_text(label), field%handle, stage%handle, size(accesses), &
                                              c_accesses(accesses), c_kernel(kernel)), stat, errmsg)
  end subroutine

  subroutine apply_cut_on_level(label, field, level, accesses, kernel, wall_routine, stat, errmsg)
    character(*), intent(in) :: label
    type(amr_field_t), intent(in) :: field
    integer, intent(in) :: level
    type(access_t), intent(in) :: accesses(:)
    external :: kernel
    procedure(wall_flux_routine) :: wall_routine
    include "status.inc"
    call check(ashlar_apply_cut_fluxes(c_text(label), field%handle, level, size(accesses), c_accesses(accesses), &
                                       c_cut_scheme(wall_routine, c_kernel(kernel))), stat, errmsg)
  end subroutine

  subroutine apply_cut_in_stage(label, field, stage, accesses, kernel, wall_routine, stat, errmsg)
    character(*), intent(in) :: label
    type(amr_field_t), intent(in) :: field
    type(stage_t), intent(in) :: stage
    type(access_t), intent(in) :: accesses(:)
    external :: kernel
    procedure(wall_flux_routine) :: wall_routine
    include "status.inc"
    call check(ashlar_apply_stage_cut_fluxes(c_text(label), field%handle, stage%handle, size(accesses), &
                                             c_accesses(accesses), c_cut_scheme(wall_routine, c_kernel(kernel))), &
               stat, errmsg)
  end subroutine

  !> As `record_fluxes`, with a kernel like that of `apply_flux_kernel`. Collective.
  subroutine record_flux_kernel(label, field, level, duration, accesses, kernel, stat, errmsg)
    character(*), intent(in) :: label
    type(amr_field_t), intent(in) :: field
    integer, intent(in) :: level
    real(c_double), intent(in) :: duration
    type(access_t), intent(in) :: accesses(:)
    external :: kernel
    include "status.inc"
    call check(ashlar_record_flux_kernel(c_text(label), field%handle, level, duration, size(accesses), &
                                         c_accesses(accesses), c_kernel(kernel)), stat, errmsg)
  end subroutine

  !> Launches `kernel` over the particles of one level, or of each. `mode` is `reading`, `updating` or `moving`. Its
  !> arrays are the `columns`, with spaces between their names, each of its stored type: attributes, `position_x` to
  !> `position_z`, or `id`. With `removes` there is one more, of integers, in which it sets those to 1 that are to go.
  !> Collective.
  subroutine for_each_particle(label, species, mode, columns, kernel, level, removes, stat, errmsg)
    character(*), intent(in) :: label, columns
    type(species_t), intent(in) :: species
    integer, intent(in) :: mode
    external :: kernel
    integer, optional, intent(in) :: level
    logical, optional, intent(in) :: removes
    include "status.inc"
    call check(ashlar_for_each_particle(c_text(label), species%handle, mode, c_text(columns), c_kernel(kernel), &
                                        given(level, ashlar_all), c_flag(removes)), stat, errmsg)
  end subroutine
end module

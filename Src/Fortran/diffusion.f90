!> Implicit diffusion on the levels of a hierarchy.
module ashlar_diffusion
  use ashlar_amr_fields
  use ashlar_c
  use ashlar_calls
  use ashlar_equations, only: coefficient_t, c_coefficient
  use ashlar_multigrid, only: solve_options_t, solve_report_t, c_options
  implicit none
  private

  !> For alpha du/dt = div(beta grad u) by backward Euler steps, with or without subcycling. It is stable at any step,
  !> and keeps the integral of alpha u to round-off.
  type, extends(handle_t), public :: implicit_diffusion_t
  contains
    procedure :: create, step
  end type

contains

  !> For `count` components of a field on cells from `first` on; by default all. Before the hierarchy is built.
  !> Collective.
  subroutine create(self, field, first, count, stat, errmsg)
    class(implicit_diffusion_t), intent(out) :: self
    type(amr_field_t), intent(in) :: field
    integer, optional, intent(in) :: first, count
    include "status.inc"
    call check(ashlar_implicit_diffusion_create(field%handle, from_one(given(first, 1)), given(count, ashlar_all), &
                                                self%handle), stat, errmsg)
  end subroutine

  !> Diffuses a level whose step has begun, from what the step has written or else from the old values. Call it in
  !> every step of every level. `alpha` belongs on cells and `beta` on faces; both are 1 by default. Collective.
  subroutine step(self, level, alpha, beta, options, report, stat, errmsg)
    class(implicit_diffusion_t), intent(in) :: self
    integer, intent(in) :: level
    type(coefficient_t), optional, intent(in) :: alpha, beta
    type(solve_options_t), optional, intent(in) :: options
    type(solve_report_t), optional, intent(out) :: report
    include "status.inc"
    call check(ashlar_implicit_diffusion_step(self%handle, level, c_coefficient(alpha), c_coefficient(beta), &
                                              c_options(options), report), stat, errmsg)
  end subroutine
end module

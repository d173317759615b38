!> curl(alpha curl E) + beta E = rhs, for E on edges.
module ashlar_curl_curl_equations
  use ashlar_c, solve_report_t => ashlar_solve_report
  use ashlar_calls
  use ashlar_equations
  use ashlar_fields
  use ashlar_multigrid, only: solve_options_t, solver_t, c_options
  implicit none
  private
  public :: curl_curl_equation

  !> `curl_curl_equation` makes one. Each list of fields has those on the edges along x, y and z.
  type, public :: curl_curl_t
    type(ashlar_curl_curl), private :: plain
  contains
    procedure :: solve, apply
  end type

contains

  !> Each is a number, a field on cells, or three fields: on faces for alpha, and on edges for beta. By default it is 1.
  pure type(curl_curl_t) function curl_curl_equation(alpha, beta) result(made)
    type(coefficient_t), optional, intent(in) :: alpha, beta
    made%plain = ashlar_curl_curl(c_coefficient(alpha), c_coefficient(beta))
  end function

  pure function c_unknowns(u) result(all)
    class(values_t), intent(in) :: u(:)
    type(ashlar_unknown) :: all(size(u))
    integer :: n
    do n = 1, size(u)
      all(n) = c_unknown(u(n))
    end do
  end function

  ! What is missing is a handle that names nothing.
  pure function three_handles(fields) result(handles)
    class(values_t), intent(in) :: fields(:)
    integer(c_int64_t) :: handles(3)
    handles = 0
    if (size(fields) == 3) handles = handles_of(fields)
  end function

  !> As the `solve` of other equations. A `solver` keeps the set-up. Collective.
  subroutine solve(self, u, rhs, options, report, solver, stat, errmsg)
    class(curl_curl_t), intent(in) :: self
    class(values_t), intent(in) :: u(:), rhs(:)
    type(solve_options_t), optional, intent(in) :: options
    type(solve_report_t), optional, intent(out) :: report
    type(solver_t), optional, intent(in) :: solver
    include "status.inc"
    integer(c_int64_t) :: kept

    kept = 0
    if (present(solver)) kept = merge(solver%handle, -1_c_int64_t, solver%handle /= 0)
    call check(ashlar_curl_curl_solve(kept, self%plain, size(u), c_unknowns(u), three_handles(rhs), &
                                      c_options(options), report), stat, errmsg)
  end subroutine

  !> Sets `result` to the left-hand side. Collective.
  subroutine apply(self, u, result, stat, errmsg)
    class(curl_curl_t), intent(in) :: self
    class(values_t), intent(in) :: u(:), result(:)
    include "status.inc"
    call check(ashlar_curl_curl_apply(self%plain, size(u), c_unknowns(u), three_handles(result)), stat, errmsg)
  end subroutine
end module

!> Elliptic equations, on a field or on the levels of an AMR field. The fields hold `real64`, and stay on the device.
module ashlar_multigrid
  use ashlar_c, solve_report_t => ashlar_solve_report
  use ashlar_calls
  use ashlar_equations
  use ashlar_fields
  implicit none
  private
  public :: solve_options, solve_report_t, solve, apply_operator, compute_residual, compute_fluxes, compute_wall_fluxes
  public :: nodal_divergence, nodal_gradient, project_faces, project_cells, c_options

  !> The Krylov methods. The first is CG for an equation that is known to be symmetric, and otherwise GMRES.
  integer, parameter, public :: automatic_method = ashlar_automatic_method, cg_method = ashlar_cg, &
                                bicgstab_method = ashlar_bicgstab, gmres_method = ashlar_gmres

  !> `solve_options` makes one.
  type, public :: solve_options_t
    type(ashlar_solve_options), private :: plain
  end type

  !> For an equation that is solved again and again. It keeps what it has set up, until that no longer serves.
  type, extends(handle_t), public :: solver_t
  contains
    procedure :: create, solve => solve_again
  end type

contains

  !> By default a solve must reach a relative `tolerance` of 1e-10, or else the round-off floor, within 200 iterations.
  pure type(solve_options_t) function solve_options(tolerance, absolute_tolerance, max_iterations, remove_mean, &
                                                    accept_floor, must_converge, method, restart) result(made)
    real(c_double), optional, intent(in) :: tolerance, absolute_tolerance
    integer, optional, intent(in) :: max_iterations, method, restart
    logical, optional, intent(in) :: remove_mean, accept_floor, must_converge

    made%plain%has_tolerance = present(tolerance)
    made%plain%tolerance = given(tolerance, 0.0_c_double)
    made%plain%absolute_tolerance = given(absolute_tolerance, 0.0_c_double)
    made%plain%has_max_iterations = present(max_iterations)
    made%plain%max_iterations = given(max_iterations, 0)
    made%plain%remove_mean = c_flag(remove_mean)
    made%plain%has_accept_floor = present(accept_floor)
    made%plain%accept_floor = c_flag(accept_floor)
    made%plain%need_not_converge = .not. c_flag(must_converge, .true.)
    made%plain%method = given(method, automatic_method)
    made%plain%has_restart = present(restart)
    made%plain%restart = given(restart, 0)
  end function

  pure type(ashlar_solve_options) function c_options(options)
    type(solve_options_t), optional, intent(in) :: options
    c_options = ashlar_solve_options()
    if (present(options)) c_options = options%plain
  end function

  !> Starts from `u`. If it misses its tolerance, `stat` is `ashlar_not_converged`, and `report` is set. Collective.
  subroutine solve(equation, u, rhs, options, report, stat, errmsg)
    type(equation_t), intent(in) :: equation
    class(values_t), intent(in) :: u, rhs
    type(solve_options_t), optional, intent(in) :: options
    type(solve_report_t), optional, intent(out) :: report
    include "status.inc"
    call check(ashlar_solve(c_equation(equation), c_unknown(u), rhs%handle, c_options(options), report), stat, errmsg)
  end subroutine

  subroutine create(self, stat, errmsg)
    class(solver_t), intent(out) :: self
    include "status.inc"
    call check(ashlar_solver_create(self%handle), stat, errmsg)
  end subroutine

  !> Gives what `solve` gives, bit for bit. Collective.
  subroutine solve_again(self, equation, u, rhs, options, report, stat, errmsg)
    class(solver_t), intent(in) :: self
    type(equation_t), intent(in) :: equation
    class(values_t), intent(in) :: u, rhs
    type(solve_options_t), optional, intent(in) :: options
    type(solve_report_t), optional, intent(out) :: report
    include "status.inc"
    call check(ashlar_solver_solve(self%handle, c_equation(equation), c_unknown(u), rhs%handle, c_options(options), &
                                   report), stat, errmsg)
  end subroutine

  !> Sets `result` to the left-hand side. Collective.
  subroutine apply_operator(equation, u, result, stat, errmsg)
    type(equation_t), intent(in) :: equation
    class(values_t), intent(in) :: u, result
    include "status.inc"
    call check(ashlar_apply_operator(c_equation(equation), c_unknown(u), result%handle), stat, errmsg)
  end subroutine

  !> Sets `result` to the right-hand side less the left. Collective.
  subroutine compute_residual(equation, u, rhs, result, stat, errmsg)
    type(equation_t), intent(in) :: equation
    class(values_t), intent(in) :: u, rhs, result
    include "status.inc"
    call check(ashlar_compute_residual(c_equation(equation), c_unknown(u), rhs%handle, result%handle), stat, errmsg)
  end subroutine

  !> Sets `faces`, one field per axis, to the F in a alpha u + div F = rhs. Collective.
  subroutine compute_fluxes(equation, u, faces, stat, errmsg)
    type(equation_t), intent(in) :: equation
    class(values_t), intent(in) :: u, faces(:)
    include "status.inc"
    call check(ashlar_compute_fluxes(c_equation(equation), c_unknown(u), size(faces), handles_of(faces)), stat, errmsg)
  end subroutine

  !> Sets `cells` to that F through a body's wall, out of the fluid and per unit area. Collective.
  subroutine compute_wall_fluxes(equation, u, cells, stat, errmsg)
    type(equation_t), intent(in) :: equation
    class(values_t), intent(in) :: u, cells
    include "status.inc"
    call check(ashlar_compute_wall_fluxes(c_equation(equation), c_unknown(u), cells%handle), stat, errmsg)
  end subroutine

  !> Sets `nodes` to the divergence of a velocity on cells, as a projection needs it. Collective.
  subroutine nodal_divergence(velocity, nodes, stat, errmsg)
    class(values_t), intent(in) :: velocity, nodes
    include "status.inc"
    call check(ashlar_nodal_divergence(c_unknown(velocity), nodes%handle), stat, errmsg)
  end subroutine

  !> Sets `cells`, with one component per dimension, to the matching gradient of a field on nodes. Collective.
  subroutine nodal_gradient(potential, cells, stat, errmsg)
    class(values_t), intent(in) :: potential, cells
    include "status.inc"
    call check(ashlar_nodal_gradient(c_unknown(potential), cells%handle), stat, errmsg)
  end subroutine

  !> Takes `beta grad potential` from a velocity on faces, one field per axis, so that no uncovered cell has a
  !> divergence. The potential is on cells, with Neumann walls where the flow is given, and Dirichlet ones at an outlet.
  !> Given a `divergence` on cells, it leaves that in place of zero. Collective.
  subroutine project_faces(velocity, potential, beta, options, report, stat, errmsg, divergence)
    class(values_t), intent(in) :: velocity(:), potential
    type(coefficient_t), optional, intent(in) :: beta
    type(solve_options_t), optional, intent(in) :: options
    type(solve_report_t), optional, intent(out) :: report
    include "status.inc"
    class(values_t), optional, intent(in) :: divergence

    if (present(divergence)) then
      call check(ashlar_project_faces_onto(size(velocity), handles_of(velocity), c_unknown(potential), &
                                           c_coefficient(beta), c_options(options), report, divergence%handle), &
                 stat, errmsg)
    else
      call check(ashlar_project_faces(size(velocity), handles_of(velocity), c_unknown(potential), c_coefficient(beta), &
                                      c_options(options), report), stat, errmsg)
    end if
  end subroutine

  !> As `project_faces`, for a velocity and a beta on cells, and a potential on nodes. It leaves a divergence of second
  !> order in the spacing. Collective.
  subroutine project_cells(velocity, potential, beta, options, report, stat, errmsg, divergence)
    class(values_t), intent(in) :: velocity, potential
    type(coefficient_t), optional, intent(in) :: beta
    type(solve_options_t), optional, intent(in) :: options
    type(solve_report_t), optional, intent(out) :: report
    include "status.inc"
    class(values_t), optional, intent(in) :: divergence

    if (present(divergence)) then
      call check(ashlar_project_cells_onto(c_unknown(velocity), c_unknown(potential), c_coefficient(beta), &
                                           c_options(options), report, divergence%handle), stat, errmsg)
    else
      call check(ashlar_project_cells(c_unknown(velocity), c_unknown(potential), c_coefficient(beta), &
                                      c_options(options), report), stat, errmsg)
    end if
  end subroutine
end module

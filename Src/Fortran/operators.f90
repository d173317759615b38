!> Equations of a program's own, on cells.
module ashlar_operators
  use ashlar_c, solve_report_t => ashlar_solve_report
  use ashlar_calls
  use ashlar_equations
  use ashlar_fields
  use ashlar_multigrid, only: solve_options_t, c_options
  use ashlar_transforms, only: direct_solver_t
  implicit none
  private
  public :: own_operator, cycle_of, transform_of, routine_preconditioner, operand_routine, correction_routine

  !> One level of what an operator is applied to. It lasts until its routine returns. The left-hand side is its `result`
  !> plus the divergence of its `flux`, and a term that the routine does not ask for is zero.
  type, extends(handle_t), public :: operand_t
    integer :: level = 0
    type(field_t) :: u  !< with all its ghosts filled; it cannot be changed
  contains
    procedure :: result => cell_terms, flux
  end type

  !> `cycle_of`, `transform_of` or `routine_preconditioner` makes one.
  type, public :: preconditioner_t
    type(ashlar_preconditioner), private :: plain
  end type

  !> `own_operator` makes one.
  type, public :: operator_t
    type(ashlar_operator), private :: plain
  contains
    procedure :: solve => solve_linear, solve_nonlinear, apply => apply_own
  end type

  abstract interface
    !> All ranks call it, for each level in turn.
    subroutine operand_routine(on)
      import
      type(operand_t), intent(in) :: on
    end subroutine

    !> Sets each level's `correction`, which starts as zero, to a rough solution for the `residual`. All ranks call it.
    subroutine correction_routine(residual, correction)
      import
      type(field_t), intent(in) :: residual(:), correction(:)
    end subroutine
  end interface

contains

  !> `apply` writes the terms, and may read so many layers of `ghosts`, by default 1. `linearise` is called with the
  !> latest u before each of Newton's steps.
  type(operator_t) function own_operator(apply, preconditioner, ghosts, linearise) result(made)
    procedure(operand_routine) :: apply
    type(preconditioner_t), optional, intent(in) :: preconditioner
    integer, optional, intent(in) :: ghosts
    procedure(operand_routine), optional :: linearise

    made%plain%apply = c_funloc(show_operand)
    made%plain%context = as_context(c_funloc(apply))
    if (present(preconditioner)) made%plain%preconditioner = preconditioner%plain
    made%plain%has_ghosts = present(ghosts)
    made%plain%ghosts = given(ghosts, 0)
    if (.not. present(linearise)) return
    made%plain%linearise = c_funloc(show_operand)
    made%plain%linearise_context = as_context(c_funloc(linearise))
  end function

  recursive integer(c_int) function show_operand(context, operand) result(status) bind(c, name="")
    type(c_ptr), value :: context
    type(ashlar_operand), intent(in) :: operand
    procedure(operand_routine), pointer :: routine
    type(operand_t) :: on

    on%handle = operand%handle
    on%level = operand%level
    on%u%handle = operand%u
    call c_f_procpointer(as_routine(context), routine)
    call routine(on)
    status = 0
  end function

  !> On cells, like u, for the routine to write.
  type(field_t) function cell_terms(self, stat, errmsg)
    class(operand_t), intent(in) :: self
    include "status.inc"
    call check(ashlar_operand_result(self%handle, cell_terms%handle), stat, errmsg)
  end function

  !> The same on the faces across an axis. A routine that asks for one must write those of all active axes.
  type(field_t) function flux(self, axis, stat, errmsg)
    class(operand_t), intent(in) :: self
    integer, intent(in) :: axis
    include "status.inc"
    call check(ashlar_operand_flux(self%handle, from_one(axis), flux%handle), stat, errmsg)
  end function

  !> One multigrid cycle of an equation that is like the operator, with the unknown's walls or those of `walls`.
  pure type(preconditioner_t) function cycle_of(equation, walls) result(made)
    type(equation_t), intent(in) :: equation
    class(values_t), optional, intent(in) :: walls
    made%plain%has_equation = .true.
    made%plain%equation = c_equation(equation)
    ! To C, the handle of a field that was never created would mean none.
    if (present(walls)) made%plain%walls = merge(walls%handle, -1_c_int64_t, walls%handle /= 0)
  end function

  !> The same by a direct solver, on one level.
  pure type(preconditioner_t) function transform_of(equation, solver, walls) result(made)
    type(equation_t), intent(in) :: equation
    type(direct_solver_t), intent(in) :: solver
    class(values_t), optional, intent(in) :: walls
    made = cycle_of(equation, walls)
    made%plain%direct_solver = merge(solver%handle, -1_c_int64_t, solver%handle /= 0)
  end function

  type(preconditioner_t) function routine_preconditioner(routine) result(made)
    procedure(correction_routine) :: routine
    made%plain%routine = c_funloc(ask_for_correction)
    made%plain%context = as_context(c_funloc(routine))
  end function

  recursive integer(c_int) function ask_for_correction(context, levels, residual, correction) result(status) &
      bind(c, name="")
    type(c_ptr), value :: context
    integer(c_int), value :: levels
    integer(c_int64_t), intent(in) :: residual(levels), correction(levels)
    procedure(correction_routine), pointer :: routine
    type(field_t) :: residuals(levels), corrections(levels)

    residuals%handle = residual
    corrections%handle = correction
    call c_f_procpointer(as_routine(context), routine)
    call routine(residuals, corrections)
    status = 0
  end function

  !> As `solve`, for a linear operator. By default the method is GMRES. Collective.
  recursive subroutine solve_linear(self, u, rhs, options, report, stat, errmsg)
    class(operator_t), intent(in) :: self
    class(values_t), intent(in) :: u, rhs
    type(solve_options_t), optional, intent(in) :: options
    type(solve_report_t), optional, intent(out) :: report
    include "status.inc"
    call check(ashlar_own_operator_solve(self%plain, c_unknown(u), rhs%handle, c_options(options), report), stat, &
               errmsg)
  end subroutine

  !> The same for any smooth operator, by Newton's method from the values in `u`. Collective.
  subroutine solve_nonlinear(self, u, rhs, options, report, stat, errmsg)
    class(operator_t), intent(in) :: self
    class(values_t), intent(in) :: u, rhs
    type(solve_options_t), optional, intent(in) :: options
    type(solve_report_t), optional, intent(out) :: report
    include "status.inc"
    call check(ashlar_own_operator_solve_nonlinear(self%plain, c_unknown(u), rhs%handle, c_options(options), report), &
               stat, errmsg)
  end subroutine

  !> Sets `result` to the left-hand side. Collective.
  recursive subroutine apply_own(self, u, result, stat, errmsg)
    class(operator_t), intent(in) :: self
    class(values_t), intent(in) :: u, result
    include "status.inc"
    call check(ashlar_own_operator_apply(self%plain, c_unknown(u), result%handle), stat, errmsg)
  end subroutine
end module

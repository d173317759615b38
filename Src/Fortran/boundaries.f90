!> Walls.
module ashlar_boundaries
  use ashlar_c
  use ashlar_calls
  implicit none
  private
  public :: on_side, on_body, dirichlet, neumann, robin
  public :: extrapolated_wall, fixed_wall, untouched_wall, open_wall, wall_condition, wall_routine, c_boundary
  public :: boundary_of

  !> The sides of the domain.
  integer, parameter, public :: low_x = ashlar_low_x, high_x = ashlar_high_x, low_y = ashlar_low_y, &
                                high_y = ashlar_high_y, low_z = ashlar_low_z, high_z = ashlar_high_z, &
                                all_sides = ashlar_all

  !> What the ghosts beyond a wall hold. It is for all sides and components until `on_side` narrows it.
  type, public :: boundary_t
    type(ashlar_boundary), private :: plain
  end type

  !> A place on a wall.
  type, public :: wall_t
    integer :: side, component
    real(c_double) :: time, position(3)
    real(c_double) :: normal(3) = 0  !< on a body, where `side` is -1: out of the fluid
    integer :: body = 0              !< likewise: its number
  end type

  abstract interface
    !> Returns `dirichlet`, `neumann` or `robin`.
    type(boundary_t) function wall_routine(wall)
      import
      type(wall_t), intent(in) :: wall
    end function
  end interface

contains

  elemental type(ashlar_boundary) function c_boundary(boundary)
    type(boundary_t), intent(in) :: boundary
    c_boundary = boundary%plain
  end function

  pure type(boundary_t) function boundary_of(plain)
    type(ashlar_boundary), intent(in) :: plain
    boundary_of%plain = plain
  end function

  pure type(boundary_t) function everywhere(kind)
    integer, intent(in) :: kind
    everywhere%plain%kind = kind
  end function

  !> `boundary` for one side, or `all_sides`, and for one component, or all.
  elemental type(boundary_t) function on_side(side, boundary, component)
    integer, intent(in) :: side
    type(boundary_t), intent(in) :: boundary
    integer, optional, intent(in) :: component
    on_side = boundary
    on_side%plain%has_side = side /= all_sides
    on_side%plain%side = merge(side, 0, side /= all_sides)
    on_side%plain%has_component = present(component)
    on_side%plain%component = from_one(given(component, 1))
  end function

  !> `dirichlet`, `neumann`, `robin` or a `wall_condition`, for solves beside a body: for that with one number, or all,
  !> and for one component, or all.
  elemental type(boundary_t) function on_body(boundary, body, component)
    type(boundary_t), intent(in) :: boundary
    integer, optional, intent(in) :: body, component
    on_body = on_side(all_sides, boundary, component)
    on_body%plain%is_on_body = .true.
    on_body%plain%has_body = present(body)
    on_body%plain%body = given(body, 0)
  end function

  !> a u + b du/dn = value on the wall, with n pointing out of the domain. For a field of `real64`, a `formula_t` of the
  !> place and the time can stand for the value.
  pure type(boundary_t) function robin(a, b, value, formula)
    real(c_double), intent(in) :: a, b
    real(c_double), optional, intent(in) :: value
    class(handle_t), optional, intent(in) :: formula
    robin%plain = ashlar_boundary(ashlar_condition, a=a, b=b, value=given(value, 0.0_c_double))
    ! No handle is -1, so a formula that does not exist is refused, and not taken for zero.
    if (present(formula)) robin%plain%formula = merge(formula%handle, -1_c_int64_t, formula%handle /= 0)
  end function

  !> u is `value`, or a `formula`, on the wall. With the default of 0, that is an odd reflection.
  pure type(boundary_t) function dirichlet(value, formula)
    real(c_double), optional, intent(in) :: value
    class(handle_t), optional, intent(in) :: formula
    dirichlet = robin(1.0_c_double, 0.0_c_double, value, formula)
  end function

  !> du/dn on the wall. With the default of 0, that is an even reflection.
  pure type(boundary_t) function neumann(outward_gradient, formula)
    real(c_double), optional, intent(in) :: outward_gradient
    class(handle_t), optional, intent(in) :: formula
    neumann = robin(0.0_c_double, 1.0_c_double, outward_gradient, formula)
  end function

  !> The last value inside, or the line through the last two.
  pure type(boundary_t) function extrapolated_wall(linearly)
    logical, optional, intent(in) :: linearly
    extrapolated_wall = everywhere(merge(ashlar_extrapolated_linearly, ashlar_extrapolated, c_flag(linearly)))
  end function

  !> In a solve, empty space that goes on for ever. Ghosts lie on the line through the last two values inside.
  pure type(boundary_t) function open_wall()
    open_wall = everywhere(ashlar_open)
  end function

  !> `value` in every ghost.
  pure type(boundary_t) function fixed_wall(value)
    real(c_double), intent(in) :: value
    fixed_wall = everywhere(ashlar_fixed)
    fixed_wall%plain%value = value
  end function

  !> For programs that never read those ghosts, or write them themselves.
  pure type(boundary_t) function untouched_wall()
    untouched_wall = everywhere(ashlar_untouched)
  end function

  !> A condition that varies along the wall or in time. `routine` runs on the host.
  type(boundary_t) function wall_condition(routine)
    procedure(wall_routine) :: routine
    wall_condition = everywhere(ashlar_varying)
    wall_condition%plain%routine = c_funloc(ask_wall)
    wall_condition%plain%context = as_context(c_funloc(routine))
  end function

  integer(c_int) function ask_wall(context, wall) result(status) bind(c, name="")
    type(c_ptr), value :: context
    type(ashlar_wall), intent(inout) :: wall
    procedure(wall_routine), pointer :: routine
    type(boundary_t) :: answer

    call c_f_procpointer(as_routine(context), routine)
    answer = routine(wall_t(wall%side, wall%component + 1, wall%time, wall%position, wall%normal, wall%body))
    wall%a = answer%plain%a
    wall%b = answer%plain%b
    wall%value = answer%plain%value
    status = ashlar_ok
    if (answer%plain%kind /= ashlar_condition .or. answer%plain%formula /= 0) &
      status = failure("the routine of a wall_condition must return dirichlet, neumann or robin, with a number")
  end function
end module

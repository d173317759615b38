!> How an elliptic equation and its unknown are stated.
module ashlar_equations
  use ashlar_c
  use ashlar_calls
  use ashlar_fields
  implicit none
  private
  public :: coefficient, poisson_equation, helmholtz_equation, viscous_equation, seven_point_equation, unknown
  public :: c_coefficient, c_equation, c_unknown

  !> `coefficient` makes one.
  type, public :: coefficient_t
    type(ashlar_coefficient), private :: plain
  end type

  !> `poisson_equation`, `helmholtz_equation`, `viscous_equation` or `seven_point_equation` makes one.
  type, public :: equation_t
    type(ashlar_equation), private :: plain
  end type

  !> The u of an equation, with more said of it than a field says. `unknown` makes one.
  type, extends(values_t), public :: unknown_t
    type(ashlar_unknown), private :: plain
  end type

  !> A number, a field or an AMR field, or one of those on the faces of each axis. It is never negative.
  interface coefficient
    module procedure from_number, from_field, from_fields
  end interface

contains

  pure type(coefficient_t) function from_number(number) result(made)
    real(c_double), intent(in) :: number
    made%plain%has_number = .true.
    made%plain%number = number
  end function

  pure type(coefficient_t) function from_field(field) result(made)
    class(values_t), intent(in) :: field
    made%plain%count = 1
    made%plain%fields(1) = field%handle
  end function

  pure type(coefficient_t) function from_fields(fields) result(made)
    class(values_t), intent(in) :: fields(:)
    made%plain%count = size(fields)
    if (size(fields) <= 3) made%plain%fields(:size(fields)) = handles_of(fields)
  end function

  pure type(ashlar_coefficient) function c_coefficient(chosen)
    type(coefficient_t), optional, intent(in) :: chosen
    c_coefficient = ashlar_coefficient()
    if (present(chosen)) c_coefficient = chosen%plain
  end function

  pure type(equation_t) function equation_of(kind, a, alpha, b, beta, kappa) result(made)
    integer, intent(in) :: kind
    real(c_double), optional, intent(in) :: a, b
    type(coefficient_t), optional, intent(in) :: alpha, beta, kappa
    made%plain = ashlar_equation(kind, c_flag(present(a)), given(a, 0.0_c_double), c_coefficient(alpha), &
                                 c_flag(present(b)), given(b, 0.0_c_double), c_coefficient(beta), c_coefficient(kappa))
  end function

  !> div(beta grad u) = rhs, with beta 1 by default. For u on cells, beta belongs on faces; for u on nodes, on cells.
  pure type(equation_t) function poisson_equation(beta)
    type(coefficient_t), optional, intent(in) :: beta
    poisson_equation = equation_of(ashlar_poisson, beta=beta)
  end function

  !> a alpha u - b div(beta grad u) = rhs, for u on cells. Whatever is absent is 1.
  pure type(equation_t) function helmholtz_equation(a, alpha, b, beta)
    real(c_double), optional, intent(in) :: a, b
    type(coefficient_t), optional, intent(in) :: alpha, beta
    helmholtz_equation = equation_of(ashlar_helmholtz, a, alpha, b, beta)
  end function

  !> alpha u - b div(eta (grad u + grad u^T) + (kappa - 2/3 eta) div(u) I) = rhs, for a velocity on cells. Whatever is
  !> absent is 1, but for kappa, which is 0.
  pure type(equation_t) function viscous_equation(alpha, b, eta, kappa)
    real(c_double), optional, intent(in) :: b
    type(coefficient_t), optional, intent(in) :: alpha, eta, kappa
    viscous_equation = equation_of(ashlar_viscous, alpha=alpha, b=b, beta=eta, kappa=kappa)
  end function

  !> Any equation that links a cell to its neighbours along the axes. The components of `coefficients` are the factors of
  !> u in the cell, and at its low x, high x, low y neighbour and so on.
  pure type(equation_t) function seven_point_equation(coefficients) result(made)
    class(values_t), intent(in) :: coefficients
    made = equation_of(ashlar_seven_point)
    made%plain%stencil = coefficients%handle
  end function

  pure type(ashlar_equation) function c_equation(equation)
    type(equation_t), intent(in) :: equation
    c_equation = equation%plain
  end function

  !> Stands for `u` where an equation's unknown is asked for: only these levels of an AMR field; a field that does not
  !> cover the domain, `above` the coarser one around it; with this `time` for the walls and the level below; only so
  !> many `components`, from `first_component` on; or, if `homogeneous`, as a correction, for which the value of every
  !> wall condition and the level below count as zero.
  pure type(unknown_t) function unknown(u, first_level, last_level, above, time, first_component, components, &
                                        homogeneous) result(made)
    class(values_t), intent(in) :: u
    integer, optional, intent(in) :: first_level, last_level, first_component, components
    type(field_t), optional, intent(in) :: above
    real(c_double), optional, intent(in) :: time
    logical, optional, intent(in) :: homogeneous

    ! Its own handle stays 0, so that whatever would ignore the rest refuses it.
    made%plain = ashlar_unknown(u%handle, given(first_level, 0), c_flag(present(last_level)), given(last_level, 0), 0, &
                                c_flag(present(time)), given(time, 0.0_c_double))
    made%plain%first_component = from_one(given(first_component, 1))
    ! To C, no components would mean all.
    if (present(components)) made%plain%components = merge(components, -1, components /= 0)
    made%plain%is_homogeneous = c_flag(homogeneous)
    ! To C, the handle of a field that was never created would mean none.
    if (present(above)) made%plain%above = merge(above%handle, -1_c_int64_t, above%handle /= 0)
  end function

  pure type(ashlar_unknown) function c_unknown(u)
    class(values_t), intent(in) :: u
    c_unknown = ashlar_unknown(u%handle)
    select type (u)
    type is (unknown_t)
      c_unknown = u%plain
    end select
  end function
end module

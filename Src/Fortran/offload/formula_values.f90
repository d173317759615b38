!> Formulas inside a target region, which cannot call the interpreter that C++ kernels have.
module ashlar_formula_values
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  private
  public :: formula_value

  ! As `Operation` and `Source` of the C++, in the same order.
  enum, bind(c)
    enumerator :: op_add = 3, op_subtract, op_multiply, op_divide, op_less, op_less_or_equal, op_equal, op_unequal, &
                  op_minimum, op_maximum, op_power, op_atan2, op_modulo, op_negate, op_square, op_cube, op_abs, &
                  op_sqrt, op_floor, op_ceil, op_exp, op_log, op_log10, op_sin, op_cos, op_tan, op_asin, op_acos, &
                  op_atan, op_sinh, op_cosh, op_tanh, op_erf, op_load, op_save_and_load, op_branch, op_jump
    enumerator :: from_constant = 1, from_variable, from_stack
  end enum
  integer, parameter :: stack_depth = 6

contains

  !> The value of the formula whose `code` that is, for one value of each of its variables.
  pure real(real64) function formula_value(code, variables) result(value)
    !$omp declare target
    real(real64), intent(in) :: code(0:*), variables(0:*)
    real(real64) :: operand, stack(stack_depth)
    integer :: place, at, operation, top

    value = 0
    operand = 0
    top = 0
    place = 0
    do while (place < int(code(0)))
      ! An instruction is its operation, its source, whether it swaps its operands, an index and a constant.
      at = 1 + 5 * place
      place = place + 1
      operation = int(code(at))
      select case (int(code(at + 1)))
      case (from_constant)
        operand = code(at + 4)
      case (from_variable)
        operand = variables(int(code(at + 3)))
      case (from_stack)
        operand = stack(top)
        top = top - 1
      end select

      if (operation == op_save_and_load) then
        top = top + 1
        stack(top) = value
      end if
      if (operation >= op_branch) then
        if (operation == op_jump .or. value == 0) place = int(code(at + 3))
      else if (operation >= op_load) then
        value = operand
      else if (code(at + 2) > 0) then
        value = computed(operation, operand, value)
      else
        value = computed(operation, value, operand)
      end if
    end do
  end function

  ! The intrinsic `floor` gives an integer, which may overflow.
  pure real(real64) function rounded_down(a)
    !$omp declare target
    real(real64), value :: a
    rounded_down = aint(a)
    if (rounded_down > a) rounded_down = rounded_down - 1
  end function

  pure real(real64) function computed(operation, a, b) result(c)
    !$omp declare target
    integer, value :: operation
    real(real64), value :: a, b
    real(real64), parameter :: one = 1, zero = 0

    select case (operation)
    case (op_add); c = a + b
    case (op_subtract); c = a - b
    case (op_multiply); c = a * b
    case (op_divide); c = a / b
    case (op_less); c = merge(one, zero, a < b)
    case (op_less_or_equal); c = merge(one, zero, a <= b)
    case (op_equal); c = merge(one, zero, a == b)
    case (op_unequal); c = merge(one, zero, a /= b)
    case (op_minimum); c = merge(a, b, a /= a .or. a < b)
    case (op_maximum); c = merge(a, b, a /= a .or. a > b)
    case (op_power); c = a**b
    case (op_atan2); c = atan2(a, b)
    case (op_modulo); c = a - b * rounded_down(a / b)
    case (op_negate); c = -a
    case (op_square); c = a * a
    case (op_cube); c = (a * a) * a
    case (op_abs); c = abs(a)
    case (op_sqrt); c = sqrt(a)
    case (op_floor); c = rounded_down(a)
    case (op_ceil); c = -rounded_down(-a)
    case (op_exp); c = exp(a)
    case (op_log); c = log(a)
    case (op_log10); c = log10(a)
    case (op_sin); c = sin(a)
    case (op_cos); c = cos(a)
    case (op_tan); c = tan(a)
    case (op_asin); c = asin(a)
    case (op_acos); c = acos(a)
    case (op_atan); c = atan(a)
    case (op_sinh); c = sinh(a)
    case (op_cosh); c = cosh(a)
    case (op_tanh); c = tanh(a)
    case default; c = erf(a)
    end select
  end function
end module

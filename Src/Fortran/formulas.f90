!> Functions that are given as text.
module ashlar_formulas
  use ashlar_c, geometry_t => ashlar_geometry
  use ashlar_calls
  use ashlar_fields
  use ashlar_inputs
  use ashlar_runtime
  implicit none
  private

  !> A formula, parsed once. With a `mesh`, its first four variables are the three coordinates and the time `t`.
  !> `variables` names the others, with spaces between them.
  type, extends(handle_t), public :: formula_t
  contains
    procedure :: create, read => read_key, exists, fill, code
    generic :: at => at_one, at_many
    procedure, private :: at_one, at_many
  end type

contains

  !> From its text.
  subroutine create(self, runtime, text, mesh, variables, stat, errmsg)
    class(formula_t), intent(out) :: self
    type(runtime_t), intent(in) :: runtime
    character(*), intent(in) :: text
    type(geometry_t), optional, intent(in) :: mesh
    character(*), optional, intent(in) :: variables
    include "status.inc"
    call check(ashlar_formula_create(runtime%handle, c_text(text), mesh, text_or_empty(variables), self%handle), &
               stat, errmsg)
  end subroutine

  !> Declares a key, as `inputs%get` does. With an empty `default` the key is optional: see `exists`.
  subroutine read_key(self, runtime, inputs, key, default, meaning, mesh, variables, stat, errmsg)
    class(formula_t), intent(out) :: self
    type(runtime_t), intent(in) :: runtime
    type(inputs_t), intent(in) :: inputs
    character(*), intent(in) :: key, default, meaning
    type(geometry_t), optional, intent(in) :: mesh
    character(*), optional, intent(in) :: variables
    include "status.inc"
    call check(ashlar_formula_read(runtime%handle, inputs%handle, c_text(key), c_text(default), c_text(meaning), mesh, &
                                   text_or_empty(variables), self%handle), stat, errmsg)
  end subroutine

  !> Whether there is a formula.
  pure logical function exists(self)
    class(formula_t), intent(in) :: self
    exists = self%handle /= 0
  end function

  !> Its value, for one value of each variable. Any thread on the host may call it.
  real(c_double) function at_one(self, point, stat, errmsg) result(answer)
    class(formula_t), intent(in) :: self
    real(c_double), intent(in) :: point(:)
    include "status.inc"
    real(c_double) :: values(1)

    values = 0
    call check(ashlar_formula_evaluate(self%handle, 1, size(point), point, values), stat, errmsg)
    answer = values(1)
  end function

  !> The same for each `points(:, n)`, which is faster than one at a time.
  function at_many(self, points, stat, errmsg) result(values)
    class(formula_t), intent(in) :: self
    real(c_double), intent(in) :: points(:, :)
    include "status.inc"
    real(c_double) :: values(size(points, 2))

    values = 0
    call check(ashlar_formula_evaluate(self%handle, size(values), size(points, 1), points, values), stat, errmsg)
  end function

  !> Sets a field with one component of `real64`, on the device and at the field's own time. The formula was made with a
  !> `mesh`, and each of its further variables is one of `fields`.
  subroutine fill(self, field, fields, stat, errmsg)
    class(formula_t), intent(in) :: self
    type(field_t), intent(in) :: field
    type(field_t), optional, intent(in) :: fields(:)
    include "status.inc"
    integer(c_int64_t), allocatable :: others(:)

    allocate(others(0))
    if (present(fields)) others = fields%handle
    call check(ashlar_formula_fill(self%handle, field%handle, size(others), others), stat, errmsg)
  end subroutine

  !> What a target region maps to the device, and gives to `formula_value`.
  function code(self, stat, errmsg)
    class(formula_t), intent(in) :: self
    include "status.inc"
    real(c_double), allocatable :: code(:)
    real(c_double), pointer :: numbers(:)
    type(c_ptr) :: address
    integer(c_int) :: count

    count = 0
    address = c_null_ptr
    call check(ashlar_formula_code(self%handle, count, address), stat, errmsg)
    allocate(code(count))
    if (count == 0) return
    call c_f_pointer(address, numbers, [count])
    code(:) = numbers
  end function
end module

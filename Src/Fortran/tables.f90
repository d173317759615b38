!> Tabulated functions.
module ashlar_tables
  use ashlar_c
  use ashlar_calls
  use ashlar_runtime
  implicit none
  private

  !> A function of one to three variables, such as an equation of state, for routines on the host. Any thread may read
  !> it, and gets the bits that a C++ kernel does.
  type, extends(handle_t), public :: lookup_table_t
  contains
    procedure :: create, covers
    generic :: at => at_one, at_many
    procedure, private :: at_one, at_many
  end type

contains

  !> `x`, `y` and `z` are the rising values of each variable. `values` are those of an array `(x, y, z, components)`, in
  !> its own order: pass `[array]`.
  subroutine create(self, runtime, values, x, y, z, components, stat, errmsg)
    class(lookup_table_t), intent(out) :: self
    type(runtime_t), intent(in) :: runtime
    real(c_double), intent(in) :: values(:), x(:)
    real(c_double), optional, intent(in) :: y(:), z(:)
    integer, optional, intent(in) :: components
    include "status.inc"
    real(c_double), allocatable :: knots(:)
    integer :: lengths(3)

    allocate(knots, source=x)
    lengths = [size(x), 0, 0]
    if (present(y)) then
      knots = [knots, y]
      lengths(2) = size(y)
    end if
    if (present(z)) then
      knots = [knots, z]
      lengths(3) = size(z)
    end if
    call check(ashlar_table_create(runtime%handle, merge(3, merge(2, 1, present(y)), present(z)), lengths, knots, &
                                   size(values, kind=c_int64_t), values, given(components, 1), self%handle), &
               stat, errmsg)
  end subroutine

  !> A component, by default the first, interpolated linearly. Beyond the grid a variable counts as the nearest end.
  real(c_double) function at_one(self, point, component, stat, errmsg) result(answer)
    class(lookup_table_t), intent(in) :: self
    real(c_double), intent(in) :: point(:)
    integer, optional, intent(in) :: component
    include "status.inc"
    real(c_double) :: values(1)

    values = 0
    call check(ashlar_table_look_up(self%handle, from_one(given(component, 1)), 1, size(point), point, values), &
               stat, errmsg)
    answer = values(1)
  end function

  !> The same for each `points(:, n)`, which is faster than one at a time.
  function at_many(self, points, component, stat, errmsg) result(values)
    class(lookup_table_t), intent(in) :: self
    real(c_double), intent(in) :: points(:, :)
    integer, optional, intent(in) :: component
    include "status.inc"
    real(c_double) :: values(size(points, 2))

    values = 0
    call check(ashlar_table_look_up(self%handle, from_one(given(component, 1)), size(values), size(points, 1), points, &
                                    values), stat, errmsg)
  end function

  !> Whether no variable lies beyond the grid, or is NaN.
  logical function covers(self, point, stat, errmsg)
    class(lookup_table_t), intent(in) :: self
    real(c_double), intent(in) :: point(:)
    include "status.inc"
    logical(c_bool) :: answer

    answer = .false.
    call check(ashlar_table_covers(self%handle, size(point), point, answer), stat, errmsg)
    covers = answer
  end function
end module

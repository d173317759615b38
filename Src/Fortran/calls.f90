!> What every procedure of the interface does around its C function.
module ashlar_calls
  use, intrinsic :: iso_fortran_env, only: output_unit
  use ashlar_c
  implicit none
  private
  public :: check, failure, stop_with
  public :: c_text, text_or_empty, fortran_text, joined, given, from_one, c_flag, per_axis, as_context, as_routine

  !> Names an object. Copies name the same one, and nothing is destroyed by assignment or by going out of scope.
  type, abstract, public :: handle_t
    integer(c_int64_t) :: handle = 0  !< the ashlar_handle, for passing the object to C
  contains
    procedure :: destroy
  end type

  !> An optional argument, or else its default.
  interface given
    module procedure given_integer, given_real
  end interface

contains

  subroutine check(status, stat, errmsg)
    integer(c_int), intent(in) :: status
    integer, optional, intent(out) :: stat
    character(*), optional, intent(inout) :: errmsg
    character(:), allocatable :: message
    type(c_ptr) :: text

    if (present(stat)) stat = status
    if (status == ashlar_ok) return
    if (.not. present(stat)) then
      if (ashlar_stop(status) /= ashlar_ok) error stop
    end if
    if (.not. present(errmsg)) return
    if (ashlar_last_error(text) /= ashlar_ok) return
    call fortran_text(text, message)
    errmsg = message
  end subroutine

  !> The status of an error that only Fortran can see.
  integer(c_int) function failure(message)
    character(*), intent(in) :: message
    call check(ashlar_set_error(c_text(message)))
    failure = ashlar_failed
  end function

  !> Prints the program's own error once, and ends all ranks. One rank alone may call it.
  subroutine stop_with(message)
    character(*), intent(in) :: message
    flush (output_unit)
    call check(failure(message))
  end subroutine

  !> Frees the object. Objects may go in any order, because each keeps what it needs.
  subroutine destroy(self, stat, errmsg)
    class(handle_t), intent(in) :: self
    include "status.inc"
    call check(ashlar_destroy(self%handle), stat, errmsg)
  end subroutine

  ! Not of deferred length, which gfortran keeps in a variable that threads share.
  pure function c_text(text)
    character(*), intent(in) :: text
    character(len_trim(text) + 1) :: c_text
    c_text = trim(text) // c_null_char
  end function

  pure function text_or_empty(text) result(chosen)
    character(*), optional, intent(in) :: text
    character(:), allocatable :: chosen
    chosen = c_null_char
    if (present(text)) chosen = c_text(text)
  end function

  subroutine fortran_text(pointer, text)
    type(c_ptr), intent(in) :: pointer
    character(:), allocatable, intent(out) :: text
    character(kind=c_char), pointer :: letters(:)
    integer :: length, n

    length = 0
    if (c_associated(pointer)) then
      call c_f_pointer(pointer, letters, [huge(length)])
      do while (letters(length + 1) /= c_null_char)
        length = length + 1
      end do
    end if
    allocate(character(length) :: text)
    do n = 1, length
      text(n:n) = letters(n)
    end do
  end subroutine

  !> One C text of all these lines; empty if there are none.
  pure function joined(lines) result(text)
    character(*), optional, intent(in) :: lines(:)
    character(:), allocatable :: text
    integer :: n

    text = ""
    if (present(lines)) then
      do n = 1, size(lines)
        text = text // trim(lines(n)) // c_new_line
      end do
    end if
    text = text // c_null_char
  end function

  pure integer function given_integer(value, default) result(chosen)
    integer, optional, intent(in) :: value
    integer, intent(in) :: default
    chosen = default
    if (present(value)) chosen = value
  end function

  pure real(c_double) function given_real(value, default) result(chosen)
    real(c_double), optional, intent(in) :: value
    real(c_double), intent(in) :: default
    chosen = default
    if (present(value)) chosen = value
  end function

  !> C's number for what Fortran counts from 1. Absent, it means all.
  pure integer function from_one(number)
    integer, optional, intent(in) :: number
    from_one = ashlar_all
    if (present(number)) from_one = max(number, 0) - 1
  end function

  !> False if absent, unless there is another default.
  pure logical(c_bool) function c_flag(value, default)
    logical, optional, intent(in) :: value, default
    c_flag = .false.
    if (present(default)) c_flag = default
    if (present(value)) c_flag = value
  end function

  !> From one number for all axes, or a list of them, or neither. What is left out is 0.
  function per_axis(number, list) result(each)
    integer, optional, intent(in) :: number, list(:)
    integer :: each(3)

    each = given(number, 0)
    if (.not. present(list)) return
    if (size(list) > 3) call stop_with("a list of ghosts, reaches, indices or a centring has more than three entries")
    each(:size(list)) = list
  end function

  ! A callback's context is the program's procedure itself, so there is nothing to keep alive.
  pure type(c_ptr) function as_context(routine)
    type(c_funptr), intent(in) :: routine
    as_context = transfer(routine, c_null_ptr)
  end function

  pure type(c_funptr) function as_routine(context)
    type(c_ptr), intent(in) :: context
    as_routine = transfer(context, c_null_funptr)
  end function
end module

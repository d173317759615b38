!> The settings of a run.
module ashlar_inputs
  use ashlar_c
  use ashlar_calls
  use ashlar_runtime
  implicit none
  private

  !> The settings of a run. A program declares a key by getting it, with its default and meaning.
  type, extends(handle_t), public :: inputs_t
  contains
    procedure :: read => read_command_line, parse, get_texts, get_path, get_duration, choose, is_set, refuse, finish
    generic :: get => get_logical, get_integer, get_int64, get_real, get_text, get_integers, get_reals
    procedure, private :: get_logical, get_integer, get_int64, get_real, get_text, get_integers, get_reals
  end type

contains

  !> From `PROGRAM [inputs-file] [key=value ...]`. Collective.
  subroutine read_command_line(self, runtime, stat, errmsg)
    class(inputs_t), intent(out) :: self
    type(runtime_t), intent(in) :: runtime
    include "status.inc"
    character(:), allocatable, target :: words
    type(c_ptr) :: starts(0:command_argument_count())
    integer :: lengths(0:command_argument_count()), n, first

    do n = 0, command_argument_count()
      call get_command_argument(n, length=lengths(n))
    end do
    words = repeat(c_null_char, sum(lengths + 1))
    first = 1
    do n = 0, command_argument_count()
      if (lengths(n) > 0) call get_command_argument(n, words(first:first + lengths(n) - 1))
      starts(n) = c_loc(words(first:first))
      first = first + lengths(n) + 1
    end do
    call check(ashlar_inputs_read(runtime%handle, size(starts), starts, self%handle), stat, errmsg)
  end subroutine

  !> From the lines of an inputs file. With none, every key has its default.
  subroutine parse(self, lines, stat, errmsg)
    class(inputs_t), intent(out) :: self
    character(*), optional, intent(in) :: lines(:)
    include "status.inc"
    call check(ashlar_inputs_parse(joined(lines), self%handle), stat, errmsg)
  end subroutine

  type(ashlar_limits) function limits(above, at_least, at_most, fewest, most)
    real(c_double), optional, intent(in) :: above, at_least, at_most
    integer, optional, intent(in) :: fewest, most

    limits%has_lowest = present(above) .or. present(at_least)
    limits%lowest = given(above, given(at_least, 0.0_c_double))
    limits%excludes_lowest = present(above)
    limits%has_highest = present(at_most)
    limits%highest = given(at_most, 0.0_c_double)
    limits%fewest = given(fewest, 0)
    limits%most = given(most, 0)
  end function

  type(ashlar_limits) function integer_limits(at_least, at_most, fewest, most)
    integer, optional, intent(in) :: at_least, at_most, fewest, most
    integer_limits = limits(fewest=fewest, most=most)
    integer_limits%has_lowest = present(at_least)
    integer_limits%lowest = given(at_least, 0)
    integer_limits%has_highest = present(at_most)
    integer_limits%highest = given(at_most, 0)
  end function

  !> Declares a key, and gives its value, which has the type of `default`. `meaning` is shown by `--help`.
  logical function get_logical(self, key, default, meaning, stat, errmsg) result(value)
    class(inputs_t), intent(in) :: self
    character(*), intent(in) :: key, meaning
    logical, intent(in) :: default
    include "status.inc"
    logical(c_bool) :: flag
    flag = default
    call check(ashlar_inputs_get_bool(self%handle, c_text(key), c_text(meaning), flag), stat, errmsg)
    value = flag
  end function

  function get_integer(self, key, default, meaning, at_least, at_most, stat, errmsg) result(value)
    class(inputs_t), intent(in) :: self
    character(*), intent(in) :: key, meaning
    integer(c_int), intent(in) :: default
    integer, optional, intent(in) :: at_least, at_most
    include "status.inc"
    integer(c_int), target :: value
    value = default
    call check(ashlar_inputs_get(self%handle, c_text(key), c_text(meaning), integer_limits(at_least, at_most), &
                                 ashlar_int, c_loc(value)), stat, errmsg)
  end function

  function get_int64(self, key, default, meaning, at_least, at_most, stat, errmsg) result(value)
    class(inputs_t), intent(in) :: self
    character(*), intent(in) :: key, meaning
    integer(c_int64_t), intent(in) :: default
    integer, optional, intent(in) :: at_least, at_most
    include "status.inc"
    integer(c_int64_t), target :: value
    value = default
    call check(ashlar_inputs_get(self%handle, c_text(key), c_text(meaning), integer_limits(at_least, at_most), &
                                 ashlar_int64, c_loc(value)), stat, errmsg)
  end function

  function get_real(self, key, default, meaning, above, at_least, at_most, stat, errmsg) result(value)
    class(inputs_t), intent(in) :: self
    character(*), intent(in) :: key, meaning
    real(c_double), intent(in) :: default
    real(c_double), optional, intent(in) :: above, at_least, at_most
    include "status.inc"
    real(c_double), target :: value
    value = default
    call check(ashlar_inputs_get(self%handle, c_text(key), c_text(meaning), limits(above, at_least, at_most), &
                                 ashlar_double, c_loc(value)), stat, errmsg)
  end function

  !> A list, whose length `fewest` and `most` bound.
  function get_integers(self, key, default, meaning, at_least, at_most, fewest, most, stat, errmsg) result(values)
    class(inputs_t), intent(in) :: self
    character(*), intent(in) :: key, meaning
    integer(c_int), target, contiguous, intent(in) :: default(:)
    integer, optional, intent(in) :: at_least, at_most, fewest, most
    include "status.inc"
    integer(c_int), allocatable :: values(:)
    integer(c_int), pointer :: found(:)
    type(c_ptr) :: list
    integer(c_int) :: count

    count = size(default)
    list = c_null_ptr
    if (count > 0) list = c_loc(default)
    call check(ashlar_inputs_get_list(self%handle, c_text(key), c_text(meaning), &
                                      integer_limits(at_least, at_most, fewest, most), ashlar_int, count, list), &
               stat, errmsg)
    values = default(:0)
    if (count == 0) return
    call c_f_pointer(list, found, [count])
    values = found
  end function

  function get_reals(self, key, default, meaning, above, at_least, at_most, fewest, most, stat, errmsg) result(values)
    class(inputs_t), intent(in) :: self
    character(*), intent(in) :: key, meaning
    real(c_double), target, contiguous, intent(in) :: default(:)
    real(c_double), optional, intent(in) :: above, at_least, at_most
    integer, optional, intent(in) :: fewest, most
    include "status.inc"
    real(c_double), allocatable :: values(:)
    real(c_double), pointer :: found(:)
    type(c_ptr) :: list
    integer(c_int) :: count

    count = size(default)
    list = c_null_ptr
    if (count > 0) list = c_loc(default)
    call check(ashlar_inputs_get_list(self%handle, c_text(key), c_text(meaning), &
                                      limits(above, at_least, at_most, fewest, most), ashlar_double, count, list), &
               stat, errmsg)
    values = default(:0)
    if (count == 0) return
    call c_f_pointer(list, found, [count])
    values = found
  end function

  function get_text(self, key, default, meaning, stat, errmsg) result(value)
    class(inputs_t), intent(in) :: self
    character(*), intent(in) :: key, default, meaning
    include "status.inc"
    character(:), allocatable :: value
    type(c_ptr) :: text
    text = c_null_ptr
    call check(ashlar_inputs_get_text(self%handle, c_text(key), c_text(default), c_text(meaning), text), stat, errmsg)
    call fortran_text(text, value)
  end function

  !> A list of texts, whose `default` has spaces between them. It refuses one that `values` would cut short.
  subroutine get_texts(self, key, default, meaning, values, stat, errmsg)
    class(inputs_t), intent(in) :: self
    character(*), intent(in) :: key, default, meaning
    character(*), allocatable, intent(out) :: values(:)
    include "status.inc"
    character(:), allocatable :: lines
    type(c_ptr) :: text
    integer :: n, first, length

    text = c_null_ptr
    call check(ashlar_inputs_get_texts(self%handle, c_text(key), c_text(default), c_text(meaning), len(values), &
                                       text), stat, errmsg)
    call fortran_text(text, lines)
    allocate(values(count([(lines(n:n) == c_new_line, n = 1, len(lines))])))
    first = 1
    do n = 1, size(values)
      length = index(lines(first:), c_new_line)
      values(n) = lines(first:first + length - 2)
      first = first + length
    end do
  end subroutine

  !> The path of a file or folder, with a leading `~`, `$NAME` and `${NAME}` expanded. `$$` is a `$`.
  function get_path(self, key, default, meaning, stat, errmsg) result(path)
    class(inputs_t), intent(in) :: self
    character(*), intent(in) :: key, default, meaning
    include "status.inc"
    character(:), allocatable :: path
    type(c_ptr) :: text
    text = c_null_ptr
    call check(ashlar_inputs_get_path(self%handle, c_text(key), c_text(default), c_text(meaning), text), stat, errmsg)
    call fortran_text(text, path)
  end function

  !> A span of wall-clock time in seconds, which may be written `01:55:00`.
  real(c_double) function get_duration(self, key, default, meaning, stat, errmsg) result(seconds)
    class(inputs_t), intent(in) :: self
    character(*), intent(in) :: key, meaning
    real(c_double), intent(in) :: default
    include "status.inc"
    seconds = default
    call check(ashlar_inputs_get_duration(self%handle, c_text(key), c_text(meaning), seconds), stat, errmsg)
  end function

  !> One of `choices`, the first being the default.
  function choose(self, key, choices, meaning, stat, errmsg) result(value)
    class(inputs_t), intent(in) :: self
    character(*), intent(in) :: key, choices(:), meaning
    include "status.inc"
    character(:), allocatable :: value
    type(c_ptr) :: text
    text = c_null_ptr
    call check(ashlar_inputs_choose(self%handle, c_text(key), joined(choices), c_text(meaning), text), stat, errmsg)
    call fortran_text(text, value)
  end function

  !> Whether the file or the command line sets `key`.
  logical function is_set(self, key, stat, errmsg)
    class(inputs_t), intent(in) :: self
    character(*), intent(in) :: key
    include "status.inc"
    logical(c_bool) :: flag
    flag = .false.
    call check(ashlar_inputs_is_set(self%handle, c_text(key), flag), stat, errmsg)
    is_set = flag
  end function

  !> Fails, saying where the key was set, and then `problem`.
  subroutine refuse(self, key, problem, stat, errmsg)
    class(inputs_t), intent(in) :: self
    character(*), intent(in) :: key, problem
    include "status.inc"
    call check(ashlar_inputs_refuse(self%handle, c_text(key), c_text(problem)), stat, errmsg)
  end subroutine

  !> Refuses a key that nothing has read, and answers `--help`. A simulation does this as it starts.
  subroutine finish(self, stat, errmsg)
    class(inputs_t), intent(in) :: self
    include "status.inc"
    call check(ashlar_inputs_finish(self%handle), stat, errmsg)
  end subroutine
end module

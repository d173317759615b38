!> A program's own loops over particles.
module ashlar_batches
  use ashlar_c
  use ashlar_calls
  use ashlar_neighbours
  use ashlar_particles
  implicit none
  private
  public :: batch_routine, for_each_host_batch

  !> What a routine may change: nothing; attributes; or those, positions and `removed`.
  integer, parameter, public :: reading = ashlar_reads, updating = ashlar_updates, moving = ashlar_moves

  !> Some particles of one level, in no fixed order.
  type, public :: batch_t
    integer :: count, level
    integer(c_int64_t), pointer, contiguous :: ids(:)
    real(c_double), pointer, contiguous :: positions(:, :)  !< (3, count)
    logical(c_bool), pointer, contiguous :: removed(:)
    type(ashlar_batch), private :: whole
  contains
    procedure :: neighbours => batch_neighbours
    generic :: get => get_real64, get_real32, get_integer
    procedure, private :: get_real64, get_real32, get_integer
  end type

  abstract interface
    !> It may call only the procedures of the batch and its neighbours, and what a `tile_routine` may.
    subroutine batch_routine(batch)
      import
      type(batch_t), intent(in) :: batch
    end subroutine
  end interface

contains

  !> Calls `routine` on the host, for the particles of one level or all, on several threads at once.
  !> `mode` is `reading`, `updating` or `moving`. Collective.
  subroutine for_each_host_batch(label, species, mode, routine, level, neighbours, stat, errmsg)
    character(*), intent(in) :: label
    type(species_t), intent(in) :: species
    integer, intent(in) :: mode
    procedure(batch_routine) :: routine
    integer, optional, intent(in) :: level
    type(neighbours_t), optional, intent(in) :: neighbours
    include "status.inc"
    integer(c_int64_t), allocatable :: handle

    if (present(neighbours)) handle = neighbours%handle
    call check(ashlar_for_each_host_batch(c_text(label), species%handle, mode, c_funloc(run_batch), &
                                          as_context(c_funloc(routine)), given(level, ashlar_all), handle), &
               stat, errmsg)
  end subroutine

  integer(c_int) function run_batch(context, whole) result(status) bind(c, name="")
    type(c_ptr), value :: context
    type(ashlar_batch), intent(in) :: whole
    procedure(batch_routine), pointer :: routine
    type(batch_t) :: batch

    batch%count = whole%count
    batch%level = whole%level
    batch%whole = whole
    call c_f_pointer(whole%ids, batch%ids, [whole%count])
    call c_f_pointer(whole%positions, batch%positions, [3, whole%count])
    call c_f_pointer(whole%removed, batch%removed, [whole%count])
    call c_f_procpointer(as_routine(context), routine)
    call routine(batch)
    status = ashlar_ok
  end function

  !> For a routine that was run with `neighbours`. The list lasts until the routine returns.
  type(neighbour_list_t) function batch_neighbours(self, stat, errmsg) result(list)
    class(batch_t), intent(in) :: self
    include "status.inc"
    list = neighbours_of(self%whole, stat, errmsg)
  end function

  type(c_ptr) function found(self, attribute, holds, stat, errmsg) result(values)
    class(batch_t), intent(in) :: self
    character(*), intent(in) :: attribute
    integer, intent(in) :: holds
    include "status.inc"
    values = c_null_ptr
    call check(ashlar_batch_attribute(self%whole, c_text(attribute), holds, values), stat, errmsg)
  end function

  !> Points `values` at an attribute of the batch's particles.
  subroutine get_real64(self, attribute, values, stat, errmsg)
    class(batch_t), intent(in) :: self
    character(*), intent(in) :: attribute
    real(c_double), pointer, contiguous, intent(out) :: values(:)
    include "status.inc"
    call c_f_pointer(found(self, attribute, ashlar_double, stat, errmsg), values, [self%count])
  end subroutine

  subroutine get_real32(self, attribute, values, stat, errmsg)
    class(batch_t), intent(in) :: self
    character(*), intent(in) :: attribute
    real(c_float), pointer, contiguous, intent(out) :: values(:)
    include "status.inc"
    call c_f_pointer(found(self, attribute, ashlar_float, stat, errmsg), values, [self%count])
  end subroutine

  subroutine get_integer(self, attribute, values, stat, errmsg)
    class(batch_t), intent(in) :: self
    character(*), intent(in) :: attribute
    integer(c_int), pointer, contiguous, intent(out) :: values(:)
    include "status.inc"
    call c_f_pointer(found(self, attribute, ashlar_int, stat, errmsg), values, [self%count])
  end subroutine
end module

!> A program's own loops over the values of fields.
module ashlar_tiles
  use ashlar_c, device_array_t => ashlar_array, geometry_t => ashlar_geometry
  use ashlar_calls
  use ashlar_fields
  implicit none
  private
  public :: reads, writes, updates, tile_routine, for_each_host_tile, for_each_host_box, c_accesses, run_tile
  public :: try_each_host_tile, reduce_host_bins, device_array_t, device_arrays, point_at

  !> A field that a routine or a kernel touches. `reads`, `writes` or `updates` makes one.
  type, public :: access_t
    type(ashlar_access), private :: plain
  end type

  !> The points that a routine is to work on, and its arrays.
  type, public :: tile_t
    integer :: lo(3), hi(3)
    integer :: axis  !< for a flux routine, whose points are the faces across that axis
    integer :: ratio(3)  !< for an `interpolator` or `averaging_rule`, whose geometry has only `dimensions` and `active`
    integer :: side  !< for a `boundary_function`
    real(c_double) :: time  !< likewise
    integer :: component  !< likewise, and for a flux routine that reads a field `by_component`
    type(geometry_t), pointer :: geometry
    type(ashlar_tile), pointer, private :: whole
  contains
    procedure :: fail, add
    generic :: get => get_real64, get_real32, get_integer, get_one_real64, get_one_real32, get_one_integer
    procedure, private :: get_real64, get_real32, get_integer, get_one_real64, get_one_real32, get_one_integer
  end type

  abstract interface
    !> It may call only the procedures of its tile or of a table, a formula's `at`, `coordinate`, `runtime%rank`,
    !> `stop_with`, and what makes random numbers or boundaries.
    subroutine tile_routine(tile)
      import
      type(tile_t), intent(in) :: tile
    end subroutine
  end interface

  !> Points an array of rank 4 at a `device_array_t`, with its bounds. It is contiguous, so it is never copied.
  interface point_at
    module procedure point_real64, point_real32, point_integer
  end interface

contains

  !> The routine reads its points of the field, and `reach` neighbours on each side. A flux routine that reads one
  !> `by_component` is called for each `tile%component` in turn, and has only that one of this field and of its fluxes.
  type(access_t) function reads(field, reach, reach_by_axis, by_component)
    type(field_t), intent(in) :: field
    integer, optional, intent(in) :: reach, reach_by_axis(:)
    logical, optional, intent(in) :: by_component
    reads%plain = ashlar_access(field%handle, ashlar_reads, per_axis(reach, reach_by_axis), c_flag(by_component))
  end function

  !> The routine sets all its points of the field.
  pure type(access_t) function writes(field)
    type(field_t), intent(in) :: field
    writes%plain = ashlar_access(field%handle, ashlar_writes)
  end function

  !> The routine reads and may change its points of the field.
  pure type(access_t) function updates(field)
    type(field_t), intent(in) :: field
    updates%plain = ashlar_access(field%handle, ashlar_updates)
  end function

  pure function c_accesses(accesses)
    type(access_t), intent(in) :: accesses(:)
    type(ashlar_access) :: c_accesses(size(accesses))
    c_accesses = accesses%plain
  end function

  !> Calls `routine` on the host for tiles of the first written (or else first) field, and so many of its `ghosts`.
  !> Several threads call it at once.
  subroutine for_each_host_tile(label, accesses, routine, ghosts, stat, errmsg)
    character(*), intent(in) :: label
    type(access_t), intent(in) :: accesses(:)
    procedure(tile_routine) :: routine
    integer, optional, intent(in) :: ghosts
    include "status.inc"
    call check(ashlar_for_each_host_tile(c_text(label), size(accesses), c_accesses(accesses), c_funloc(run_tile), &
                                         as_context(c_funloc(routine)), given(ghosts, 0)), stat, errmsg)
  end subroutine

  !> As `for_each_host_tile`, for whole boxes, one after another on the calling thread.
  subroutine for_each_host_box(label, accesses, routine, ghosts, stat, errmsg)
    character(*), intent(in) :: label
    type(access_t), intent(in) :: accesses(:)
    procedure(tile_routine) :: routine
    integer, optional, intent(in) :: ghosts
    include "status.inc"
    call check(ashlar_for_each_host_box(c_text(label), size(accesses), c_accesses(accesses), c_funloc(run_tile), &
                                        as_context(c_funloc(routine)), given(ghosts, 0)), stat, errmsg)
  end subroutine

  !> As `for_each_host_tile`, for a routine that may call `tile%fail`. If it does, this fails on all ranks with the
  !> reason and place of the first such point in order of z, y and x, and gives that point in `failed_at`. Collective.
  subroutine try_each_host_tile(label, accesses, routine, failed_at, stat, errmsg)
    character(*), intent(in) :: label
    type(access_t), intent(in) :: accesses(:)
    procedure(tile_routine) :: routine
    integer, optional, intent(inout) :: failed_at(3)
    include "status.inc"
    call check(ashlar_try_each_host_tile(c_text(label), size(accesses), c_accesses(accesses), c_funloc(run_tile), &
                                         as_context(c_funloc(routine)), failed_at), stat, errmsg)
  end subroutine

  !> As `try_each_host_tile`, over cells, for a routine that calls `tile%add`. The `sums` are exact, and so do not
  !> depend on boxes, ranks or threads. There may be 1 to 131,072. Collective.
  subroutine reduce_host_bins(label, accesses, routine, sums, stat, errmsg)
    character(*), intent(in) :: label
    type(access_t), intent(in) :: accesses(:)
    procedure(tile_routine) :: routine
    real(c_double), intent(out) :: sums(:)
    include "status.inc"
    sums = 0
    call check(ashlar_reduce_host_bins(c_text(label), size(accesses), c_accesses(accesses), c_funloc(run_tile), &
                                       as_context(c_funloc(routine)), size(sums), sums), stat, errmsg)
  end subroutine

  !> Under `try_each_host_tile` or `reduce_host_bins`, at one of the tile's points. The routine goes on.
  subroutine fail(self, i, j, k, reason, stat, errmsg)
    class(tile_t), intent(in) :: self
    integer, intent(in) :: i, j, k
    character(*), intent(in) :: reason
    include "status.inc"
    call check(ashlar_tile_fail(self%whole, [i, j, k], c_text(reason)), stat, errmsg)
  end subroutine

  !> Adds `term` to one of the sums of `reduce_host_bins`.
  subroutine add(self, bin, term, stat, errmsg)
    class(tile_t), intent(in) :: self
    integer, intent(in) :: bin
    real(c_double), intent(in) :: term
    include "status.inc"
    call check(ashlar_tile_add(self%whole, from_one(bin), term), stat, errmsg)
  end subroutine

  integer(c_int) function run_tile(context, whole) result(status) bind(c, name="")
    type(c_ptr), value :: context
    type(ashlar_tile), target, intent(in) :: whole
    procedure(tile_routine), pointer :: routine
    type(tile_t) :: tile

    ! Here and in `get`, no struct is made or copied, which Flang does through slow calls to its runtime.
    tile%lo = whole%points%lo
    tile%hi = whole%points%hi
    tile%axis = whole%axis + 1
    tile%ratio = whole%ratio
    tile%side = whole%side
    tile%component = whole%component + 1
    tile%time = whole%time
    tile%geometry => whole%geometry
    tile%whole => whole
    call c_f_procpointer(as_routine(context), routine)
    call routine(tile)
    status = ashlar_ok
  end function

  function array_of(self, number, holds, components, stat, errmsg) result(found)
    class(tile_t), intent(in) :: self
    integer, intent(in) :: number, holds, components
    include "status.inc"
    type(device_array_t), pointer :: found
    type(c_ptr) :: place

    nullify(found)
    place = c_null_ptr
    call check(ashlar_tile_array(self%whole, from_one(number), holds, components, place), stat, errmsg)
    if (c_associated(place)) call c_f_pointer(place, found)
  end function

  pure integer function extent(array, axis)
    type(device_array_t), intent(in) :: array
    integer, intent(in) :: axis
    extent = max(array%hi(axis) - array%lo(axis) + 1, 0)
  end function

  !> Points `array` at the values of the access with this number. Its bounds are what the routine may touch.
  subroutine get_real64(self, number, array, stat, errmsg)
    real(c_double), pointer, contiguous :: array(:, :, :, :), whole(:, :, :, :)
    integer, parameter :: holds = ashlar_double
    include "tile_array.inc"
  end subroutine

  subroutine get_real32(self, number, array, stat, errmsg)
    real(c_float), pointer, contiguous :: array(:, :, :, :), whole(:, :, :, :)
    integer, parameter :: holds = ashlar_float
    include "tile_array.inc"
  end subroutine

  subroutine get_integer(self, number, array, stat, errmsg)
    integer(c_int), pointer, contiguous :: array(:, :, :, :), whole(:, :, :, :)
    integer, parameter :: holds = ashlar_int
    include "tile_array.inc"
  end subroutine

  !> With no index for the component, of which the field must have one.
  subroutine get_one_real64(self, number, array, stat, errmsg)
    real(c_double), pointer, contiguous :: array(:, :, :), whole(:, :, :)
    integer, parameter :: holds = ashlar_double
    include "tile_component.inc"
  end subroutine

  subroutine get_one_real32(self, number, array, stat, errmsg)
    real(c_float), pointer, contiguous :: array(:, :, :), whole(:, :, :)
    integer, parameter :: holds = ashlar_float
    include "tile_component.inc"
  end subroutine

  subroutine get_one_integer(self, number, array, stat, errmsg)
    integer(c_int), pointer, contiguous :: array(:, :, :), whole(:, :, :)
    integer, parameter :: holds = ashlar_int
    include "tile_component.inc"
  end subroutine

  !> Allocates `arrays(access, box)` with where this rank's boxes lie in device memory, with their ghosts, and along
  !> x any padding. The accesses are checked and recorded as those of one kernel, so every rank calls this, also one
  !> that has no boxes.
  subroutine device_arrays(accesses, arrays, stat, errmsg)
    type(access_t), intent(in) :: accesses(:)
    type(device_array_t), allocatable, intent(out) :: arrays(:, :)
    include "status.inc"
    type(ashlar_field_facts) :: field
    type(ashlar_layout_facts) :: layout
    integer :: status

    ! Whatever is wrong with these two, the last call says it better.
    if (size(accesses) > 0) status = ashlar_field_describe(accesses(1)%plain%field, field)
    status = ashlar_layout_describe(field%layout, layout)
    allocate(arrays(size(accesses), layout%local_count))
    status = ashlar_device_arrays(size(accesses), c_accesses(accesses), layout%local_count, arrays)
    if (status /= ashlar_ok) arrays = arrays(:, :0)
    arrays%hi(1) = arrays%lo(1) + int(arrays%strides(1)) - 1
    call check(status, stat, errmsg)
  end subroutine

  subroutine point_real64(described, array, stat, errmsg)
    real(c_double), pointer :: array(:, :, :, :), whole(:, :, :, :)
    integer, parameter :: holds = ashlar_double
    include "point_at.inc"
  end subroutine

  subroutine point_real32(described, array, stat, errmsg)
    real(c_float), pointer :: array(:, :, :, :), whole(:, :, :, :)
    integer, parameter :: holds = ashlar_float
    include "point_at.inc"
  end subroutine

  subroutine point_integer(described, array, stat, errmsg)
    integer(c_int), pointer :: array(:, :, :, :), whole(:, :, :, :)
    integer, parameter :: holds = ashlar_int
    include "point_at.inc"
  end subroutine
end module

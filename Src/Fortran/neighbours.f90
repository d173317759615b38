!> The particles near each particle.
module ashlar_neighbours
  use ashlar_c
  use ashlar_calls
  use ashlar_particles
  implicit none
  private
  public :: neighbours_of

  !> For each particle of a species, copies of all that are nearer than a cutoff, on any level or rank. It serves until
  !> the particles move, or a regrid. Give it to `for_each_host_batch`.
  type, extends(handle_t), public :: neighbours_t
  contains
    procedure :: create, refresh
  end type

  !> The neighbours of a batch's particles. Those of particle n are the entries from `starts(n)` to `starts(n + 1) - 1`,
  !> in order of identifier.
  type, public :: neighbour_list_t
    integer, allocatable :: starts(:)
    integer(c_int64_t), pointer, contiguous :: ids(:) => null()
    real(c_double), pointer, contiguous :: positions(:, :) => null()  !< (3, entry), of the near periodic image
    type(ashlar_batch), private :: batch
  contains
    generic :: get => get_real64, get_real32, get_integer
    procedure, private :: get_real64, get_real32, get_integer
  end type

contains

  !> `cutoff` may be up to the length of a periodic axis. The neighbours may be of the species `others`. Collective.
  subroutine create(self, species, cutoff, stat, errmsg, others)
    class(neighbours_t), intent(out) :: self
    type(species_t), intent(in) :: species
    real(c_double), intent(in) :: cutoff
    type(species_t), optional, intent(in) :: others
    include "status.inc"
    type(species_t) :: near

    near = species
    if (present(others)) near = others
    call check(ashlar_neighbours_create_across(species%handle, near%handle, cutoff, self%handle), stat, errmsg)
  end subroutine

  !> Copies the attributes again, after they have changed. Collective.
  subroutine refresh(self, stat, errmsg)
    class(neighbours_t), intent(in) :: self
    include "status.inc"
    call check(ashlar_neighbours_refresh(self%handle), stat, errmsg)
  end subroutine

  type(neighbour_list_t) function neighbours_of(batch, stat, errmsg) result(list)
    type(ashlar_batch), intent(in) :: batch
    include "status.inc"
    type(ashlar_neighbour_list) :: found
    integer(c_int), pointer :: starts(:)

    list%batch = batch
    call check(ashlar_batch_neighbours(batch, found), stat, errmsg)
    if (.not. c_associated(found%starts)) return
    call c_f_pointer(found%starts, starts, [batch%count + 1])
    allocate(list%starts, source=starts + 1)
    call c_f_pointer(found%ids, list%ids, [found%count])
    call c_f_pointer(found%positions, list%positions, [3, found%count])
  end function

  type(c_ptr) function place_of(self, attribute, holds, stat, errmsg) result(place)
    class(neighbour_list_t), intent(in) :: self
    character(*), intent(in) :: attribute
    integer, intent(in) :: holds
    include "status.inc"
    place = c_null_ptr
    call check(ashlar_batch_neighbour_attribute(self%batch, c_text(attribute), holds, place), stat, errmsg)
  end function

  !> Points `values` at an attribute of each entry, as it was when the neighbours were made or refreshed.
  subroutine get_real64(self, attribute, values, stat, errmsg)
    class(neighbour_list_t), intent(in) :: self
    character(*), intent(in) :: attribute
    real(c_double), pointer, contiguous, intent(out) :: values(:)
    include "status.inc"
    call c_f_pointer(place_of(self, attribute, ashlar_double, stat, errmsg), values, shape(self%ids))
  end subroutine

  subroutine get_real32(self, attribute, values, stat, errmsg)
    class(neighbour_list_t), intent(in) :: self
    character(*), intent(in) :: attribute
    real(c_float), pointer, contiguous, intent(out) :: values(:)
    include "status.inc"
    call c_f_pointer(place_of(self, attribute, ashlar_float, stat, errmsg), values, shape(self%ids))
  end subroutine

  subroutine get_integer(self, attribute, values, stat, errmsg)
    class(neighbour_list_t), intent(in) :: self
    character(*), intent(in) :: attribute
    integer(c_int), pointer, contiguous, intent(out) :: values(:)
    include "status.inc"
    call c_f_pointer(place_of(self, attribute, ashlar_int, stat, errmsg), values, shape(self%ids))
  end subroutine
end module

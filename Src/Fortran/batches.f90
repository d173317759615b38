!> A program's own loops over particles.
module ashlar_batches
  use ashlar_c
  use ashlar_calls
  use ashlar_fields, only: values_t
  use ashlar_neighbours
  use ashlar_particles
  implicit none
  private
  public :: batch_routine, for_each_host_batch, reads_near, deposits, particle_cell_routine, for_each_host_particle_cell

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
    procedure :: neighbours => batch_neighbours, cell => cell_of, read => read_point, add => add_to_point
    procedure :: spread => spread_around
    generic :: get => get_real64, get_real32, get_integer
    procedure, private :: get_real64, get_real32, get_integer
  end type

  !> A field that a routine reads or adds to. `reads_near` or `deposits` makes one.
  type, public :: particle_field_t
    type(ashlar_particle_field), private :: plain
  end type

  !> A cell that holds particles, and those of one species or two, in order of identifier.
  type, public :: particle_cell_t
    integer :: index(3)
    real(c_double) :: volume
    type(batch_t) :: first, second  !< the second may have none
  end type

  abstract interface
    !> It may call only the procedures of the batch and its neighbours, and what a `tile_routine` may.
    subroutine batch_routine(batch)
      import
      type(batch_t), intent(in) :: batch
    end subroutine

    !> The same.
    subroutine particle_cell_routine(cell)
      import
      type(particle_cell_t), intent(in) :: cell
    end subroutine
  end interface

contains

  !> The routine may read the points of the cells within `reach` of a particle's. The field needs fresh ghosts.
  type(particle_field_t) function reads_near(field, reach)
    class(values_t), intent(in) :: field
    integer, intent(in) :: reach
    reads_near%plain = ashlar_particle_field(field%handle, c_flag(.false.), reach, 0.0_c_double)
  end function

  !> It may add to those points, amounts up to the `largest` magnitude, which must be the same on all ranks.
  type(particle_field_t) function deposits(field, reach, largest)
    class(values_t), intent(in) :: field
    integer, intent(in) :: reach
    real(c_double), intent(in) :: largest
    deposits%plain = ashlar_particle_field(field%handle, c_flag(.true.), reach, largest)
  end function

  !> Calls `routine` on the host, for the particles of one level or all, on several threads at once.
  !> `mode` is `reading`, `updating` or `moving`. Collective.
  subroutine for_each_host_batch(label, species, mode, routine, level, neighbours, stat, errmsg, fields)
    character(*), intent(in) :: label
    type(species_t), intent(in) :: species
    integer, intent(in) :: mode
    procedure(batch_routine) :: routine
    integer, optional, intent(in) :: level
    type(neighbours_t), optional, intent(in) :: neighbours
    type(particle_field_t), optional, intent(in) :: fields(:)
    include "status.inc"
    integer(c_int64_t), allocatable :: handle
    type(ashlar_particle_field), allocatable :: plain(:)

    if (present(neighbours)) handle = neighbours%handle
    allocate(plain(0))
    if (present(fields)) plain = fields%plain
    call check(ashlar_for_each_coupled_batch(c_text(label), species%handle, mode, c_funloc(run_batch), &
                                             as_context(c_funloc(routine)), given(level, ashlar_all), handle, &
                                             size(plain), plain), stat, errmsg)
  end subroutine

  !> The same for each cell in which `species` has particles. `mode` and `level` also apply to a `second` species.
  !> Collective.
  subroutine for_each_host_particle_cell(label, species, mode, routine, second, level, stat, errmsg)
    character(*), intent(in) :: label
    type(species_t), intent(in) :: species
    integer, intent(in) :: mode
    procedure(particle_cell_routine) :: routine
    type(species_t), optional, intent(in) :: second
    integer, optional, intent(in) :: level
    include "status.inc"
    integer(c_int64_t), allocatable :: handle

    if (present(second)) handle = second%handle
    call check(ashlar_for_each_host_particle_cell(c_text(label), species%handle, handle, mode, c_funloc(run_cell), &
                                                  as_context(c_funloc(routine)), given(level, ashlar_all)), &
               stat, errmsg)
  end subroutine

  type(batch_t) function batch_of(whole) result(batch)
    type(ashlar_batch), intent(in) :: whole
    batch%count = whole%count
    batch%level = whole%level
    batch%whole = whole
    call c_f_pointer(whole%ids, batch%ids, [whole%count])
    call c_f_pointer(whole%positions, batch%positions, [3, whole%count])
    call c_f_pointer(whole%removed, batch%removed, [whole%count])
  end function

  integer(c_int) function run_batch(context, whole) result(status) bind(c, name="")
    type(c_ptr), value :: context
    type(ashlar_batch), intent(in) :: whole
    procedure(batch_routine), pointer :: routine
    call c_f_procpointer(as_routine(context), routine)
    call routine(batch_of(whole))
    status = ashlar_ok
  end function

  integer(c_int) function run_cell(context, cell) result(status) bind(c, name="")
    type(c_ptr), value :: context
    type(ashlar_particle_cell), intent(in) :: cell
    procedure(particle_cell_routine), pointer :: routine
    call c_f_procpointer(as_routine(context), routine)
    call routine(particle_cell_t(cell%index, cell%volume, batch_of(cell%first), batch_of(cell%second)))
    status = ashlar_ok
  end function

  !> The cell that particle `n` of the batch starts in.
  function cell_of(self, n) result(cell)
    class(batch_t), intent(in) :: self
    integer, intent(in) :: n
    integer :: cell(3)
    call check(ashlar_batch_cell(self%whole, from_one(n), cell))
  end function

  !> For particle `n`, the value at a `point` of one of the `fields` that the routine was run with.
  real(c_double) function read_point(self, field, n, point, component) result(value)
    class(batch_t), intent(in) :: self
    integer, intent(in) :: field, n, point(:)
    integer, optional, intent(in) :: component
    call check(ashlar_batch_read(self%whole, from_one(field), from_one(n), per_axis(list=point), &
                                 from_one(given(component, 1)), value))
  end function

  !> That point gains `amount` per unit volume, once all particles are done.
  subroutine add_to_point(self, field, n, point, amount, component)
    class(batch_t), intent(in) :: self
    integer, intent(in) :: field, n, point(:)
    real(c_double), intent(in) :: amount
    integer, optional, intent(in) :: component
    call check(ashlar_batch_add(self%whole, from_one(field), from_one(n), per_axis(list=point), &
                                from_one(given(component, 1)), amount))
  end subroutine

  !> The same for the points around a `position`, which share the amount.
  subroutine spread_around(self, field, n, position, amount, shape, component)
    class(batch_t), intent(in) :: self
    integer, intent(in) :: field, n
    real(c_double), intent(in) :: position(3), amount
    integer, optional, intent(in) :: shape, component
    call check(ashlar_batch_spread(self%whole, from_one(field), from_one(n), position, given(shape, linear_shape), &
                                   from_one(given(component, 1)), amount))
  end subroutine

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

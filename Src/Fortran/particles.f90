!> Particles on a hierarchy.
module ashlar_particles
  use ashlar_amr_fields
  use ashlar_c, tally_t => ashlar_tally
  use ashlar_calls
  use ashlar_fields, only: field_t, handles_of, values_t
  use ashlar_hierarchies
  use ashlar_layouts, only: box_t
  implicit none
  private
  public :: tally_t, species_spec, c_species_spec

  !> What a wall does to a particle that crosses it.
  integer, parameter, public :: forbidding = ashlar_forbid, reflecting = ashlar_reflect, absorbing = ashlar_absorb
  !> How a particle is spread over the points around it.
  integer, parameter, public :: nearest_shape = ashlar_nearest_shape, linear_shape = ashlar_linear_shape, &
                                quadratic_shape = ashlar_quadratic_shape, cubic_shape = ashlar_cubic_shape, &
                                quartic_shape = ashlar_quartic_shape

  !> `species_spec` makes one.
  type, public :: species_spec_t
    private
    type(ashlar_species_spec) :: plain
    character(:), allocatable :: name
    integer(c_int), allocatable :: by_body(:)
  end type

  !> Particles on a hierarchy. Each is kept in the box of the finest level that holds it.
  type, extends(handle_t), public :: species_t
  contains
    procedure :: create, add_attribute, create_at, create_in_cells, read => read_stored, redistribute
    procedure :: create_on_wall, create_children, transfer => transfer_to
    procedure :: tally, digest, to_host, take_absorbed, sum => total, minimum, maximum, histogram, count_in_cells
    procedure :: deposit, deposit_current, gather, gather_vector, move
  end type

contains

  !> `walls` says what a wall does to a particle: one action, or one for each of low x, high x, low y and so on. `cost`
  !> is that of a particle for the load balance, by default 4 cells. `on_body` is the action of a body's wall, and
  !> `by_body` overrides it for each number from 0 on.
  type(species_spec_t) function species_spec(name, walls, single_positions, keeps_absorbed, first_id, cost, plotted, &
                                             on_body, by_body) result(spec)
    character(*), intent(in) :: name
    integer, optional, intent(in) :: walls(:), cost, on_body, by_body(:)
    logical, optional, intent(in) :: single_positions, keeps_absorbed, plotted
    integer(c_int64_t), optional, intent(in) :: first_id

    spec%name = c_text(name)
    spec%plain%single_positions = c_flag(single_positions)
    spec%plain%keeps_absorbed = c_flag(keeps_absorbed)
    if (present(first_id)) then
      if (first_id == 0) call stop_with("species '" // trim(name) // "' has the first_id 0; identifiers start from 1")
      spec%plain%first_id = first_id
    end if
    spec%plain%has_cost = present(cost)
    spec%plain%cost = given(cost, 0)
    spec%plain%is_hidden = .not. c_flag(plotted, .true.)
    spec%plain%on_body = given(on_body, forbidding)
    if (present(by_body)) spec%by_body = by_body
    if (.not. present(walls)) return
    if (all(size(walls) /= [1, 2, 4, 6])) call stop_with("species_spec: 'walls' needs one action, or one for each side")
    spec%plain%walls(:size(walls)) = walls
    if (size(walls) == 1) spec%plain%walls = walls(1)
    if (size(walls) == 1) spec%plain%on_body = given(on_body, walls(1))
  end function

  !> It points into `spec`.
  type(ashlar_species_spec) function c_species_spec(spec)
    type(species_spec_t), target, intent(in) :: spec
    c_species_spec = spec%plain
    if (allocated(spec%name)) c_species_spec%name = c_loc(spec%name)
    if (allocated(spec%by_body)) c_species_spec%body_count = size(spec%by_body)
    if (c_species_spec%body_count > 0) c_species_spec%by_body = c_loc(spec%by_body)
  end function

  !> Before the hierarchy is built.
  subroutine create(self, hierarchy, spec, stat, errmsg)
    class(species_t), intent(out) :: self
    type(hierarchy_t), intent(in) :: hierarchy
    type(species_spec_t), target, intent(in) :: spec
    include "status.inc"
    call check(ashlar_species_create(hierarchy%handle, c_species_spec(spec), self%handle), stat, errmsg)
  end subroutine

  !> One more value for every particle, zero at first. A reflecting wall across the axis `along` reverses it.
  !> Collective.
  subroutine add_attribute(self, name, holds, along, stat, errmsg)
    class(species_t), intent(in) :: self
    character(*), intent(in) :: name
    integer, optional, intent(in) :: holds, along
    include "status.inc"
    integer(c_int), allocatable :: axis

    if (present(along)) axis = from_one(along)
    call check(ashlar_species_add_attribute(self%handle, c_text(name), given(holds, ashlar_double), axis), stat, errmsg)
  end subroutine

  !> From each rank's `positions(axis, particle)`, which may lie anywhere, and `values(attribute, particle)`.
  !> Collective.
  subroutine create_at(self, positions, attributes, values, stat, errmsg)
    class(species_t), intent(in) :: self
    real(c_double), intent(in) :: positions(:, :)
    character(*), optional, intent(in) :: attributes(:)
    real(c_double), optional, intent(in) :: values(:, :)
    include "status.inc"
    integer :: attribute_count

    attribute_count = 0
    if (present(values)) then
      attribute_count = size(values, 1)
      if (size(values, 2, c_int64_t) /= size(positions, 2, c_int64_t)) then
        call check(ashlar_set_error(c_text("create_at: 'values' and 'positions' differ in their second extent")))
        call check(ashlar_failed, stat, errmsg)
        return
      end if
    end if
    call check(ashlar_species_create_at(self%handle, size(positions, 2, c_int64_t), size(positions, 1), positions, &
                                        joined(attributes), attribute_count, values), stat, errmsg)
  end subroutine

  !> `count` in each cell, or as many as the integers of `counts` say: at its centre, or with a `seed` anywhere in it.
  !> If `counts` is a field on one level, only that level gets any, and it may be within a subcycled step. A `count`
  !> may be only for the cells of level 0 `within` a box, and the finer ones over them. Collective.
  subroutine create_in_cells(self, count, counts, seed, stat, errmsg, within)
    class(species_t), intent(in) :: self
    integer, optional, intent(in) :: count, seed
    class(values_t), optional, intent(in) :: counts
    type(box_t), optional, intent(in) :: within
    include "status.inc"
    integer(c_int64_t), allocatable :: handle, key

    if (present(counts)) handle = counts%handle
    if (present(seed)) key = seed
    if (.not. present(within)) then
      call check(ashlar_species_create_in_cells(self%handle, given(count, 1), handle, key), stat, errmsg)
    else if (present(counts)) then
      call check(failure("create_in_cells: 'within' goes with 'count', and not with 'counts'"), stat, errmsg)
    else
      call check(ashlar_species_create_in_box(self%handle, given(count, 1), within, key), stat, errmsg)
    end if
  end subroutine

  !> At random places on a wall, such as `low_x`, with a mean of `per_area` for a unit of its area. Collective.
  subroutine create_on_wall(self, side, per_area, seed, level, stat, errmsg)
    class(species_t), intent(in) :: self
    integer, intent(in) :: side
    real(c_double), intent(in) :: per_area
    integer, optional, intent(in) :: seed, level
    include "status.inc"
    call check(ashlar_species_create_on_wall(self%handle, side, per_area, int(given(seed, 0), c_int64_t), &
                                             given(level, ashlar_all)), stat, errmsg)
  end subroutine

  !> Gives each of `parents` as many children as its integer attribute `counts` says: copies, with the attributes of the
  !> same name. The integer attribute `number` counts each one's children from 1. Collective.
  subroutine create_children(self, parents, counts, number, stat, errmsg)
    class(species_t), intent(in) :: self
    type(species_t), intent(in) :: parents
    character(*), intent(in) :: counts
    character(*), optional, intent(in) :: number
    include "status.inc"
    call check(ashlar_species_create_children(self%handle, parents%handle, c_text(counts), text_or_empty(number)), &
               stat, errmsg)
  end subroutine

  !> Moves the particles whose attribute `where` is not zero to the species `to`, with new identifiers. Collective.
  subroutine transfer_to(self, to, where, stat, errmsg)
    class(species_t), intent(in) :: self
    type(species_t), intent(in) :: to
    character(*), intent(in) :: where
    include "status.inc"
    call check(ashlar_species_transfer(self%handle, to%handle, c_text(where)), stat, errmsg)
  end subroutine

  !> Creates those of the species of its own name, or else this `name`, in a checkpoint or plot. Collective.
  subroutine read_stored(self, path, name, stat, errmsg)
    class(species_t), intent(in) :: self
    character(*), intent(in) :: path
    character(*), optional, intent(in) :: name
    include "status.inc"
    call check(ashlar_species_read(self%handle, c_text(path), text_or_empty(name)), stat, errmsg)
  end subroutine

  !> Hands particles between levels, after moves on single levels. Collective.
  subroutine redistribute(self, stat, errmsg)
    class(species_t), intent(in) :: self
    include "status.inc"
    call check(ashlar_species_redistribute(self%handle), stat, errmsg)
  end subroutine

  !> How many there are and have been, on all ranks and on this one.
  type(tally_t) function tally(self, stat, errmsg) result(counts)
    class(species_t), intent(in) :: self
    include "status.inc"
    call check(ashlar_species_tally(self%handle, counts), stat, errmsg)
  end function

  !> A hash of all particles, which does not depend on boxes, ranks or order. Collective.
  integer(c_int64_t) function digest(self, stat, errmsg) result(hash)
    class(species_t), intent(in) :: self
    include "status.inc"
    hash = 0
    call check(ashlar_species_digest(self%handle, hash), stat, errmsg)
  end function

  !> This rank's particles in order of identifier: `positions(3, particle)`, and `values(attribute, particle)`.
  subroutine to_host(self, ids, positions, attributes, values, stat, errmsg)
    class(species_t), intent(in) :: self
    integer(c_int64_t), allocatable, intent(out) :: ids(:)
    real(c_double), allocatable, intent(out) :: positions(:, :)
    character(*), optional, intent(in) :: attributes(:)
    real(c_double), optional, allocatable, intent(out) :: values(:, :)
    include "status.inc"
    call check(list_particles(self, .false., ids, positions, attributes, values), stat, errmsg)
  end subroutine

  !> As `to_host`, for those that walls have taken from this rank since the last call, where they would have gone. The
  !> species needs `keeps_absorbed`.
  subroutine take_absorbed(self, ids, positions, attributes, values, stat, errmsg)
    class(species_t), intent(in) :: self
    integer(c_int64_t), allocatable, intent(out) :: ids(:)
    real(c_double), allocatable, intent(out) :: positions(:, :)
    character(*), optional, intent(in) :: attributes(:)
    real(c_double), optional, allocatable, intent(out) :: values(:, :)
    include "status.inc"
    call check(list_particles(self, .true., ids, positions, attributes, values), stat, errmsg)
  end subroutine

  integer(c_int) function list_particles(self, absorbed, ids, positions, attributes, values) result(status)
    class(species_t), intent(in) :: self
    logical, intent(in) :: absorbed
    integer(c_int64_t), allocatable, intent(inout) :: ids(:)
    real(c_double), allocatable, intent(inout) :: positions(:, :)
    character(*), optional, intent(in) :: attributes(:)
    real(c_double), optional, allocatable, intent(inout) :: values(:, :)
    real(c_double), allocatable :: found(:, :)
    type(tally_t) :: counts
    integer(c_int64_t) :: count
    integer :: rows

    status = ashlar_species_tally(self%handle, counts)
    count = merge(counts%local_absorbed, counts%local, absorbed)
    rows = 0
    if (present(attributes)) rows = size(attributes)
    allocate(ids(count), positions(3, count), found(rows, count))
    if (absorbed) then
      status = ashlar_species_take_absorbed(self%handle, count, ids, positions, joined(attributes), rows, found)
    else
      status = ashlar_species_to_host(self%handle, count, ids, positions, joined(attributes), rows, found)
    end if
    if (present(values)) call move_alloc(found, values)
  end function

  !> Creates `field` on a level: how many particles each cell holds, with those on finer levels, which must be at its
  !> time. The program destroys it. Collective.
  subroutine count_in_cells(self, level, field, stat, errmsg)
    class(species_t), intent(in) :: self
    integer, intent(in) :: level
    type(field_t), intent(out) :: field
    include "status.inc"
    call check(ashlar_species_count_in_cells(self%handle, level, field%handle), stat, errmsg)
  end subroutine

  real(c_double) function reduced(self, how, attribute, stat, errmsg) result(answer)
    class(species_t), intent(in) :: self
    integer, intent(in) :: how
    character(*), intent(in) :: attribute
    include "status.inc"
    answer = 0
    call check(ashlar_species_reduce(self%handle, how, c_text(attribute), answer), stat, errmsg)
  end function

  !> Of an attribute, exactly. Collective.
  real(c_double) function total(self, attribute, stat, errmsg)
    class(species_t), intent(in) :: self
    character(*), intent(in) :: attribute
    include "status.inc"
    total = reduced(self, ashlar_sum, attribute, stat, errmsg)
  end function

  !> Of an attribute. Collective.
  real(c_double) function minimum(self, attribute, stat, errmsg)
    class(species_t), intent(in) :: self
    character(*), intent(in) :: attribute
    include "status.inc"
    minimum = reduced(self, ashlar_minimum, attribute, stat, errmsg)
  end function

  !> Of an attribute. Collective.
  real(c_double) function maximum(self, attribute, stat, errmsg)
    class(species_t), intent(in) :: self
    character(*), intent(in) :: attribute
    include "status.inc"
    maximum = reduced(self, ashlar_maximum, attribute, stat, errmsg)
  end function

  !> Of one to three `columns`, each an attribute or `position_x` to `position_z`, with `counts` intervals from `lo` to
  !> `hi`: the number in each bin, or the sum of the attribute `weight`, with the first axis fastest. Collective.
  function histogram(self, columns, lo, hi, counts, weight, stat, errmsg) result(values)
    class(species_t), intent(in) :: self
    character(*), intent(in) :: columns(:)
    real(c_double), intent(in) :: lo(:), hi(:)
    integer, intent(in) :: counts(:)
    character(*), optional, intent(in) :: weight
    include "status.inc"
    real(c_double), allocatable :: values(:)

    ! The library refuses more bins than this.
    allocate(values(nint(min(product(real(max(counts, 0), c_double)), 2.0_c_double**17))), source=0.0_c_double)
    if (any([size(lo), size(hi), size(counts)] /= size(columns))) then
      call check(failure("histogram: 'lo', 'hi' and 'counts' must be as long as 'columns'"), stat, errmsg)
      return
    end if
    call check(ashlar_species_histogram(self%handle, joined(columns), size(columns), lo, hi, counts, &
                                        text_or_empty(weight), values), stat, errmsg)
  end function

  type(ashlar_coupling) function coupling(component, shape, factor, adds, shapes)
    integer, optional, intent(in) :: component, shape, shapes(:)
    real(c_double), optional, intent(in) :: factor
    logical, optional, intent(in) :: adds
    coupling = ashlar_coupling(from_one(given(component, 1)), given(shape, linear_shape), c_flag(present(factor)), &
                               given(factor, 0.0_c_double), c_flag(adds), c_flag(present(shapes)), &
                               per_axis(list=shapes))
  end function

  !> Sets a component of `field`, or `adds` to it, the density of `factor` times an attribute, or of the particles.
  !> `shapes` has one for each axis. Collective.
  subroutine deposit(self, field, attribute, component, shape, factor, adds, stat, errmsg, shapes)
    class(species_t), intent(in) :: self
    type(amr_field_t), intent(in) :: field
    character(*), optional, intent(in) :: attribute
    integer, optional, intent(in) :: component, shape, shapes(:)
    real(c_double), optional, intent(in) :: factor
    logical, optional, intent(in) :: adds
    include "status.inc"
    call check(ashlar_species_deposit(self%handle, field%handle, text_or_empty(attribute), &
                                      coupling(component, shape, factor, adds, shapes)), stat, errmsg)
  end subroutine

  !> Adds Esirkepov's current of `order` 1 to 3 to the components of a vector, for the step that `move` is about to take
  !> with this `velocity` of three attributes. The charge is `factor` times an attribute, or `factor`. Collective.
  subroutine deposit_current(self, fields, velocity, dt, charge, factor, order, level, stat, errmsg)
    class(species_t), intent(in) :: self
    class(values_t), intent(in) :: fields(3)
    character(*), intent(in) :: velocity(:)
    real(c_double), intent(in) :: dt
    character(*), optional, intent(in) :: charge
    real(c_double), optional, intent(in) :: factor
    integer, optional, intent(in) :: order, level
    include "status.inc"
    call check(ashlar_species_deposit_current(self%handle, handles_of(fields), joined(velocity), dt, &
                                              text_or_empty(charge), given(factor, 1.0_c_double), given(order, 1), &
                                              given(level, ashlar_all)), stat, errmsg)
  end subroutine

  !> Sets an attribute, or `adds` to it, `factor` times a component of `field` at each particle, on one level or all.
  !> The field needs fresh ghosts. Collective.
  subroutine gather(self, field, attribute, component, shape, factor, adds, level, stat, errmsg, shapes)
    class(species_t), intent(in) :: self
    type(amr_field_t), intent(in) :: field
    character(*), intent(in) :: attribute
    integer, optional, intent(in) :: component, shape, level, shapes(:)
    real(c_double), optional, intent(in) :: factor
    logical, optional, intent(in) :: adds
    include "status.inc"
    call check(ashlar_species_gather(self%handle, field%handle, c_text(attribute), &
                                     coupling(component, shape, factor, adds, shapes), given(level, ashlar_all)), &
               stat, errmsg)
  end subroutine

  !> The same for three attributes and the components of a vector. Along an axis on which one is not nodal,
  !> `between_nodes` takes the place of the shape. Collective.
  subroutine gather_vector(self, fields, attributes, shape, between_nodes, factor, adds, level, stat, errmsg)
    class(species_t), intent(in) :: self
    class(values_t), intent(in) :: fields(3)
    character(*), intent(in) :: attributes(:)
    integer, optional, intent(in) :: shape, between_nodes, level
    real(c_double), optional, intent(in) :: factor
    logical, optional, intent(in) :: adds
    include "status.inc"
    call check(ashlar_species_gather_vector(self%handle, handles_of(fields), joined(attributes), &
                                            coupling(shape=shape, factor=factor, adds=adds), between_nodes, &
                                            given(level, ashlar_all)), stat, errmsg)
  end subroutine

  !> By `dt` times `velocity`, which names an attribute for each axis, on one level or all. Collective.
  subroutine move(self, velocity, dt, level, stat, errmsg)
    class(species_t), intent(in) :: self
    character(*), intent(in) :: velocity(:)
    real(c_double), intent(in) :: dt
    integer, optional, intent(in) :: level
    include "status.inc"
    call check(ashlar_species_move(self%handle, joined(velocity), dt, given(level, ashlar_all)), stat, errmsg)
  end subroutine
end module

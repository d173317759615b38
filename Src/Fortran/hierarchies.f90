!> Nested levels.
module ashlar_hierarchies
  use ashlar_c
  use ashlar_calls
  use ashlar_fields
  use ashlar_hooks
  use ashlar_inputs
  use ashlar_layouts
  use ashlar_runtime
  implicit none
  private

  !> Nested levels with their clocks. Make it, make its fields, and build it. A step of a level is then `begin_step`,
  !> the program's work, the steps of the finer level, and `synchronise`.
  type, extends(handle_t), public :: hierarchy_t
  contains
    procedure :: create, create_like, level_count, max_level, ratio, ratio_of, coarsest_geometry, level, uncovered_cells
    procedure :: build, regrid, balance, shift, add_work_time, begin_step, synchronise
    generic :: declare_value => declare_real, declare_integer, declare_int64
    procedure, private :: declare_real, declare_integer, declare_int64
  end type

contains

  !> Its shape comes from `mesh.max_box` and the keys `amr.*` of `inputs`. Collective.
  subroutine create(self, runtime, geometry, inputs, stat, errmsg)
    class(hierarchy_t), intent(out) :: self
    type(runtime_t), intent(in) :: runtime
    type(geometry_t), intent(in) :: geometry
    type(inputs_t), intent(in) :: inputs
    include "status.inc"
    call check(ashlar_hierarchy_create(runtime%handle, geometry, inputs%handle, self%handle), stat, errmsg)
  end subroutine

  !> With the runtime, geometry and shape of `other`, but no levels yet. Collective.
  subroutine create_like(self, other, stat, errmsg)
    class(hierarchy_t), intent(out) :: self
    type(hierarchy_t), intent(in) :: other
    include "status.inc"
    call check(ashlar_hierarchy_create_like(other%handle, self%handle), stat, errmsg)
  end subroutine

  type(ashlar_hierarchy_facts) function facts_of(self, stat, errmsg) result(facts)
    class(hierarchy_t), intent(in) :: self
    include "status.inc"
    call check(ashlar_hierarchy_describe(self%handle, facts), stat, errmsg)
  end function

  !> The levels are numbered from 0 to one less than this.
  integer function level_count(self, stat, errmsg)
    class(hierarchy_t), intent(in) :: self
    include "status.inc"
    associate (facts => facts_of(self, stat, errmsg))
      level_count = facts%level_count
    end associate
  end function

  !> The finest level that there may be.
  integer function max_level(self, stat, errmsg)
    class(hierarchy_t), intent(in) :: self
    include "status.inc"
    associate (facts => facts_of(self, stat, errmsg))
      max_level = facts%max_level
    end associate
  end function

  !> The one that all levels have, along each axis; 1 on inactive ones. It fails if they may differ.
  function ratio(self, stat, errmsg)
    class(hierarchy_t), intent(in) :: self
    include "status.inc"
    integer :: ratio(3)
    ratio = self%ratio_of(ashlar_all, stat, errmsg)
  end function

  !> Between `level` and the one below, whether or not they exist; 1 on inactive axes.
  function ratio_of(self, level, stat, errmsg)
    class(hierarchy_t), intent(in) :: self
    integer, intent(in) :: level
    include "status.inc"
    integer :: ratio_of(3)
    ratio_of = 0
    call check(ashlar_hierarchy_ratio(self%handle, level, ratio_of), stat, errmsg)
  end function

  !> That of level 0, which is known before the levels are built.
  type(geometry_t) function coarsest_geometry(self, stat, errmsg) result(geometry)
    class(hierarchy_t), intent(in) :: self
    include "status.inc"
    call check(ashlar_hierarchy_coarsest_geometry(self%handle, geometry), stat, errmsg)
  end function

  !> One level as it is now.
  type(level_t) function level(self, number, stat, errmsg)
    class(hierarchy_t), intent(in) :: self
    integer, intent(in) :: number
    include "status.inc"
    type(ashlar_level) :: described
    call check(ashlar_hierarchy_level(self%handle, number, described), stat, errmsg)
    level = level_of(described)
  end function

  !> Creates `field`, of integers on a level: 1 in the cells that no finer level covers, and 0 in the others. The
  !> program destroys it. Collective.
  subroutine uncovered_cells(self, level, field, stat, errmsg)
    class(hierarchy_t), intent(in) :: self
    integer, intent(in) :: level
    type(field_t), intent(out) :: field
    include "status.inc"
    call check(ashlar_hierarchy_uncovered_cells(self%handle, level, field%handle), stat, errmsg)
  end subroutine

  !> Makes the levels one by one, once its fields and species are made, calling `initialise` on each and tagging again.
  !> Collective.
  subroutine build(self, initialise, tag, time, stat, errmsg)
    class(hierarchy_t), intent(in) :: self
    procedure(level_routine), optional :: initialise
    procedure(field_routine), optional :: tag
    real(c_double), optional, intent(in) :: time
    include "status.inc"
    call check(ashlar_hierarchy_build(self%handle, level_hook(initialise), field_hook(tag), &
                                      given(time, 0.0_c_double)), stat, errmsg)
  end subroutine

  !> Remakes the levels above `base` from tags. It adds at most one level, and none above `finest`. Collective.
  subroutine regrid(self, base, tag, finest, stat, errmsg)
    class(hierarchy_t), intent(in) :: self
    integer, intent(in) :: base
    procedure(field_routine) :: tag
    integer, optional, intent(in) :: finest
    include "status.inc"
    call check(ashlar_hierarchy_regrid(self%handle, base, field_hook(tag), given(finest, ashlar_all)), stat, errmsg)
  end subroutine

  !> Repartitions the levels' tiles where their costs make that pay. All levels must be at one time. Collective.
  subroutine balance(self, stat, errmsg)
    class(hierarchy_t), intent(in) :: self
    include "status.inc"
    call check(ashlar_hierarchy_balance(self%handle), stat, errmsg)
  end subroutine

  !> Moves the domain along `axis` by so many cells of level 0, as a window over space. `enter` sets the fields in the
  !> cells of each level that have entered, and `entered` gets those of level 0. Collective.
  subroutine shift(self, axis, cells, enter, entered, stat, errmsg)
    class(hierarchy_t), intent(in) :: self
    integer, intent(in) :: axis, cells
    procedure(entrance_routine), optional :: enter
    type(box_t), optional, intent(out) :: entered
    include "status.inc"
    type(box_t) :: box
    call check(ashlar_hierarchy_shift(self%handle, from_one(axis), cells, entrance_hook(enter), box), stat, errmsg)
    if (present(entered)) entered = box
  end subroutine

  !> For the load balance: this rank has worked so long on `level`, not counting waits.
  subroutine add_work_time(self, level, seconds, stat, errmsg)
    class(hierarchy_t), intent(in) :: self
    integer, intent(in) :: level
    real(c_double), intent(in) :: seconds
    include "status.inc"
    call check(ashlar_hierarchy_add_work_time(self%handle, level, seconds), stat, errmsg)
  end subroutine

  !> Starts a step of `level` that ends at `time`: the values become the old ones, with their ghosts filled. Collective.
  subroutine begin_step(self, level, time, stat, errmsg)
    class(hierarchy_t), intent(in) :: self
    integer, intent(in) :: level
    real(c_double), intent(in) :: time
    include "status.inc"
    call check(ashlar_hierarchy_begin_step(self%handle, level, time), stat, errmsg)
  end subroutine

  !> Once the level above `coarse` has caught up with it: corrects fluxes, and averages down. Collective.
  subroutine synchronise(self, coarse, stat, errmsg)
    class(hierarchy_t), intent(in) :: self
    integer, intent(in) :: coarse
    include "status.inc"
    call check(ashlar_hierarchy_synchronise(self%handle, coarse), stat, errmsg)
  end subroutine

  type(c_ptr) function declared(self, name, holds, stat, errmsg) result(place)
    class(hierarchy_t), intent(in) :: self
    character(*), intent(in) :: name
    integer, intent(in) :: holds
    include "status.inc"
    place = c_null_ptr
    call check(ashlar_hierarchy_declare_value(self%handle, c_text(name), holds, place), stat, errmsg)
  end function

  !> Points `value` at a variable, zero at first, that checkpoints keep. It lasts as long as the hierarchy. Keep it the
  !> same on all ranks.
  subroutine declare_real(self, name, value, stat, errmsg)
    class(hierarchy_t), intent(in) :: self
    character(*), intent(in) :: name
    real(c_double), pointer, intent(out) :: value
    include "status.inc"
    call c_f_pointer(declared(self, name, ashlar_double, stat, errmsg), value)
  end subroutine

  subroutine declare_integer(self, name, value, stat, errmsg)
    class(hierarchy_t), intent(in) :: self
    character(*), intent(in) :: name
    integer(c_int), pointer, intent(out) :: value
    include "status.inc"
    call c_f_pointer(declared(self, name, ashlar_int, stat, errmsg), value)
  end subroutine

  subroutine declare_int64(self, name, value, stat, errmsg)
    class(hierarchy_t), intent(in) :: self
    character(*), intent(in) :: name
    integer(c_int64_t), pointer, intent(out) :: value
    include "status.inc"
    call c_f_pointer(declared(self, name, ashlar_int64, stat, errmsg), value)
  end subroutine
end module

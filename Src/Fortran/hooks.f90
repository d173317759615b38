!> The procedures that a program gives to a hierarchy or a simulation. All ranks call them.
module ashlar_hooks
  use ashlar_c, geometry_t => ashlar_geometry
  use ashlar_calls
  use ashlar_fields
  use ashlar_layouts, only: box_t, layout_t
  implicit none
  private
  public :: plain_routine, level_routine, levels_routine, field_routine, step_routine, measure_routine, regrid_routine
  public :: plain_hook, level_hook, levels_hook, field_hook, step_hook, measure_hook, regrid_hook, level_of, only_level
  public :: column_routine, column_hook, entrance_routine, entrance_hook, cells_routine, cells_hook

  !> One level as it is now.
  type, public :: level_t
    integer :: number = 0  !< from 0, the coarsest
    type(layout_t) :: layout
    type(geometry_t) :: geometry
    real(c_double) :: time = 0  !< during a step, the time being stepped to
    real(c_double) :: old_time = 0, dt = 0
    integer(c_int64_t) :: steps = 0
    integer(c_int64_t) :: stamp = 0  !< names the latest step, for random numbers; it never repeats on any level
  end type

  abstract interface
    !> For `after_initialise`, `after_restart` and `after_step`.
    subroutine plain_routine()
    end subroutine

    !> For `initialise`, `advance`, `before_synchronise` and `after_synchronise`.
    subroutine level_routine(level)
      import
      type(level_t), intent(in) :: level
    end subroutine

    !> For `advance_all`. Level n is `levels(n + 1)`.
    subroutine levels_routine(levels)
      import
      type(level_t), intent(in) :: levels(:)
    end subroutine

    !> `field` is the level's tags, which are integers, or a field to compute. It lasts until the routine returns.
    subroutine field_routine(level, field)
      import
      type(level_t), intent(in) :: level
      type(field_t), intent(in) :: field
    end subroutine

    !> The longest stable step of the level, which must be the same on all ranks.
    real(c_double) function step_routine(level)
      import
      type(level_t), intent(in) :: level
    end function

    !> For `after_regrid`. The levels from `first` up may have new boxes, or be gone.
    subroutine regrid_routine(first)
      integer, intent(in) :: first
    end subroutine

    !> For `enter_cells`: sets the fields in these cells of a level, which have just entered a moving window.
    subroutine entrance_routine(level, cells)
      import
      type(level_t), intent(in) :: level
      type(box_t), intent(in) :: cells
    end subroutine

    !> For `after_shift`. These cells of level 0 have entered.
    subroutine cells_routine(cells)
      import
      type(box_t), intent(in) :: cells
    end subroutine

    !> A value for the history.
    real(c_double) function measure_routine()
      import
    end function

    !> The value for column `n` of several in the history.
    real(c_double) function column_routine(n)
      import
      integer, intent(in) :: n
    end function
  end interface

  type, bind(c) :: column_t
    type(c_funptr) :: routine
    integer(c_int) :: n
    type(c_ptr) :: earlier
  end type

  ! A hook has no end of its own, so the columns are a list that lasts as long as the program.
  type(c_ptr) :: latest_column = c_null_ptr

contains

  elemental type(level_t) function level_of(level)
    type(ashlar_level), intent(in) :: level
    level_of = level_t(level%number, layout_t(level%layout), level%geometry, level%time, level%old_time, &
                       level%time - level%old_time, level%steps, level%stamp)
  end function

  function levels_of(event) result(levels)
    type(ashlar_event), intent(in) :: event
    type(level_t) :: levels(event%level_count)
    type(ashlar_level), pointer :: described(:)
    call c_f_pointer(event%levels, described, [event%level_count])
    levels = level_of(described)
  end function

  type(level_t) function only_level(event)
    type(ashlar_event), intent(in) :: event
    type(ashlar_level), pointer :: described
    call c_f_pointer(event%levels, described)
    only_level = level_of(described)
  end function

  type(ashlar_hook) function plain_hook(routine) result(hook)
    procedure(plain_routine), optional :: routine
    if (present(routine)) hook = ashlar_hook(c_funloc(run_plain), as_context(c_funloc(routine)))
  end function

  recursive integer(c_int) function run_plain(context, event) result(status) bind(c, name="")
    type(c_ptr), value :: context
    type(ashlar_event), intent(inout) :: event
    procedure(plain_routine), pointer :: routine
    call c_f_procpointer(as_routine(context), routine)
    call routine()
    event%result = 0
    status = ashlar_ok
  end function

  type(ashlar_hook) function level_hook(routine) result(hook)
    procedure(level_routine), optional :: routine
    if (present(routine)) hook = ashlar_hook(c_funloc(run_level), as_context(c_funloc(routine)))
  end function

  recursive integer(c_int) function run_level(context, event) result(status) bind(c, name="")
    type(c_ptr), value :: context
    type(ashlar_event), intent(inout) :: event
    procedure(level_routine), pointer :: routine
    call c_f_procpointer(as_routine(context), routine)
    call routine(only_level(event))
    status = ashlar_ok
  end function

  type(ashlar_hook) function levels_hook(routine) result(hook)
    procedure(levels_routine), optional :: routine
    if (present(routine)) hook = ashlar_hook(c_funloc(run_levels), as_context(c_funloc(routine)))
  end function

  recursive integer(c_int) function run_levels(context, event) result(status) bind(c, name="")
    type(c_ptr), value :: context
    type(ashlar_event), intent(inout) :: event
    procedure(levels_routine), pointer :: routine
    call c_f_procpointer(as_routine(context), routine)
    call routine(levels_of(event))
    status = ashlar_ok
  end function

  type(ashlar_hook) function field_hook(routine) result(hook)
    procedure(field_routine), optional :: routine
    if (present(routine)) hook = ashlar_hook(c_funloc(run_field), as_context(c_funloc(routine)))
  end function

  recursive integer(c_int) function run_field(context, event) result(status) bind(c, name="")
    type(c_ptr), value :: context
    type(ashlar_event), intent(inout) :: event
    procedure(field_routine), pointer :: routine
    type(field_t) :: field
    field%handle = event%field
    call c_f_procpointer(as_routine(context), routine)
    call routine(only_level(event), field)
    status = ashlar_ok
  end function

  type(ashlar_hook) function step_hook(routine) result(hook)
    procedure(step_routine), optional :: routine
    if (present(routine)) hook = ashlar_hook(c_funloc(run_step), as_context(c_funloc(routine)))
  end function

  recursive integer(c_int) function run_step(context, event) result(status) bind(c, name="")
    type(c_ptr), value :: context
    type(ashlar_event), intent(inout) :: event
    procedure(step_routine), pointer :: routine
    call c_f_procpointer(as_routine(context), routine)
    event%result = routine(only_level(event))
    status = ashlar_ok
  end function

  type(ashlar_hook) function regrid_hook(routine) result(hook)
    procedure(regrid_routine), optional :: routine
    if (present(routine)) hook = ashlar_hook(c_funloc(run_regrid), as_context(c_funloc(routine)))
  end function

  recursive integer(c_int) function run_regrid(context, event) result(status) bind(c, name="")
    type(c_ptr), value :: context
    type(ashlar_event), intent(inout) :: event
    procedure(regrid_routine), pointer :: routine
    call c_f_procpointer(as_routine(context), routine)
    call routine(event%first_level)
    status = ashlar_ok
  end function

  type(ashlar_hook) function entrance_hook(routine) result(hook)
    procedure(entrance_routine), optional :: routine
    if (present(routine)) hook = ashlar_hook(c_funloc(run_entrance), as_context(c_funloc(routine)))
  end function

  recursive integer(c_int) function run_entrance(context, event) result(status) bind(c, name="")
    type(c_ptr), value :: context
    type(ashlar_event), intent(inout) :: event
    procedure(entrance_routine), pointer :: routine
    call c_f_procpointer(as_routine(context), routine)
    call routine(only_level(event), event%cells)
    status = ashlar_ok
  end function

  type(ashlar_hook) function cells_hook(routine) result(hook)
    procedure(cells_routine), optional :: routine
    if (present(routine)) hook = ashlar_hook(c_funloc(run_cells), as_context(c_funloc(routine)))
  end function

  recursive integer(c_int) function run_cells(context, event) result(status) bind(c, name="")
    type(c_ptr), value :: context
    type(ashlar_event), intent(inout) :: event
    procedure(cells_routine), pointer :: routine
    call c_f_procpointer(as_routine(context), routine)
    call routine(event%cells)
    status = ashlar_ok
  end function

  type(ashlar_hook) function measure_hook(routine) result(hook)
    procedure(measure_routine) :: routine
    hook = ashlar_hook(c_funloc(run_measure), as_context(c_funloc(routine)))
  end function

  recursive integer(c_int) function run_measure(context, event) result(status) bind(c, name="")
    type(c_ptr), value :: context
    type(ashlar_event), intent(inout) :: event
    procedure(measure_routine), pointer :: routine
    call c_f_procpointer(as_routine(context), routine)
    event%result = routine()
    status = ashlar_ok
  end function

  type(ashlar_hook) function column_hook(routine, n) result(hook)
    procedure(column_routine) :: routine
    integer, intent(in) :: n
    type(column_t), pointer :: column

    allocate(column, source=column_t(c_funloc(routine), n, latest_column))
    latest_column = c_loc(column)
    hook = ashlar_hook(c_funloc(run_column), latest_column)
  end function

  recursive integer(c_int) function run_column(context, event) result(status) bind(c, name="")
    type(c_ptr), value :: context
    type(ashlar_event), intent(inout) :: event
    type(column_t), pointer :: column
    procedure(column_routine), pointer :: routine
    call c_f_pointer(context, column)
    call c_f_procpointer(column%routine, routine)
    event%result = routine(column%n)
    status = ashlar_ok
  end function
end module

!> A program's own ways to fill ghosts beyond walls, and to go between levels. Their routines run on the host.
module ashlar_rules
  use ashlar_boundaries, only: boundary_t, boundary_of
  use ashlar_c
  use ashlar_calls
  use ashlar_field_specs, only: rule_t, rule_of
  use ashlar_fields, only: values_t, handles_of
  use ashlar_tiles, only: tile_routine, run_tile
  implicit none
  private
  public :: boundary_function, interpolator, averaging_rule, boundary_reading

contains

  !> `routine` sets `tile%component` of its first array at the tile's points, which are ghosts beyond `tile%side`. That
  !> array reaches as far inside as their mirror images, and so does one more for each of up to eight other `fields`.
  !> Those need at least as many ghosts, which are filled first if they are stale.
  type(boundary_t) function boundary_function(routine, fields)
    procedure(tile_routine) :: routine
    class(values_t), optional, intent(in) :: fields(:)
    type(ashlar_boundary) :: plain

    plain%function = c_funloc(run_tile)
    plain%context = as_context(c_funloc(routine))
    boundary_function = boundary_reading(plain, fields)
  end function

  type(boundary_t) function boundary_reading(code, fields)
    type(ashlar_boundary), intent(in) :: code
    class(values_t), optional, intent(in) :: fields(:)
    type(ashlar_boundary) :: plain

    plain = code
    plain%kind = ashlar_function
    if (present(fields)) then
      plain%field_count = size(fields)
      if (size(fields) <= size(plain%fields)) plain%fields(:size(fields)) = handles_of(fields)
    end if
    boundary_reading = boundary_of(plain)
  end function

  !> `routine` sets all components of its second array at the tile's fine points. The first has the coarse points under
  !> them, and at least `reach` more on each side.
  type(rule_t) function interpolator(reach, routine)
    integer, intent(in) :: reach
    procedure(tile_routine) :: routine
    interpolator = rule_of(ashlar_rule(c_funloc(run_tile), as_context(c_funloc(routine)), reach))
  end function

  !> `routine` sets all components of its second array at the tile's coarse points. The first has their fine points.
  type(rule_t) function averaging_rule(routine)
    procedure(tile_routine) :: routine
    averaging_rule = rule_of(ashlar_rule(c_funloc(run_tile), as_context(c_funloc(routine))))
  end function
end module

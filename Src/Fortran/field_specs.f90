!> How a field is described.
module ashlar_field_specs
  use ashlar_boundaries
  use ashlar_c
  use ashlar_calls
  implicit none
  private
  public :: field_spec, c_spec, on_faces, on_edges, rule_of

  !> The types of value of a field or an attribute.
  integer, parameter, public :: holds_real64 = ashlar_double, holds_real32 = ashlar_float, holds_integer = ashlar_int
  !> How finer values are made from coarser ones.
  integer, parameter, public :: limited_linear_interpolation = ashlar_limited_linear_interpolation, &
                                constant_interpolation = ashlar_constant_interpolation, &
                                quadratic_interpolation = ashlar_quadratic_interpolation, &
                                quartic_interpolation = ashlar_quartic_interpolation
  !> A centring has 1 on the axes along which the points lie between cells.
  integer, parameter, public :: on_cells(3) = 0, on_nodes(3) = 1

  !> `interpolator` or `averaging_rule` makes one.
  type, public :: rule_t
    type(ashlar_rule), private :: plain
  end type

  !> Everything about a field. `field_spec` makes one.
  type, public :: field_spec_t
    private
    type(ashlar_field_spec) :: plain
    character(:), allocatable :: name, component_names
    type(ashlar_boundary), allocatable :: boundaries(:)
    integer(c_int), allocatable :: along(:)
  end type

contains

  !> By default one `real64` in each cell, with no ghosts. Later `boundaries` override earlier ones. With `is_cost`, the
  !> first component is the extra work in each cell, for the load balance. Unless `evolves` is false, each step must
  !> write the field anew from its old values. Unless `plotted` is false, plots show it. Unless `averaged_down` is
  !> false, points under a finer level take its values. Unless `saved` is false, checkpoints hold it; and with
  !> `may_be_missing`, it can restart from one that does not. `along` has for each component the axis along which it
  !> points, or 0 for a scalar, which says how it goes on beyond the axis of a curved mesh.
  type(field_spec_t) function field_spec(name, components, component_names, centring, ghosts, ghosts_by_axis, &
                                         boundaries, holds, interpolation, evolves, plotted, is_cost, &
                                         averaged_down, saved, may_be_missing, interpolator, averaging, &
                                         along) result(spec)
    character(*), intent(in) :: name
    character(*), optional, intent(in) :: component_names(:)
    integer, optional, intent(in) :: components, centring(:), ghosts, ghosts_by_axis(:), holds, interpolation, along(:)
    type(boundary_t), optional, intent(in) :: boundaries(:)
    logical, optional, intent(in) :: evolves, plotted, is_cost, averaged_down, saved, may_be_missing
    type(rule_t), optional, intent(in) :: interpolator, averaging

    spec%name = c_text(name)
    spec%component_names = joined(component_names)
    if (present(boundaries)) spec%boundaries = c_boundary(boundaries)
    if (present(along)) spec%along = along - 1
    spec%plain%type = given(holds, holds_real64)
    if (given(components, 1) == 0) call stop_with("field '" // trim(name) // "' has 0 components; give it at least 1")
    spec%plain%components = given(components, 0)
    spec%plain%nodal = per_axis(list=centring)
    spec%plain%ghosts = per_axis(ghosts, ghosts_by_axis)
    spec%plain%interpolation = given(interpolation, limited_linear_interpolation)
    spec%plain%is_steady = .not. c_flag(evolves, .true.)
    spec%plain%is_hidden = .not. c_flag(plotted, .true.)
    spec%plain%is_cost = c_flag(is_cost)
    spec%plain%is_unaveraged = .not. c_flag(averaged_down, .true.)
    spec%plain%is_unsaved = .not. c_flag(saved, .true.)
    spec%plain%may_be_missing = c_flag(may_be_missing)
    if (present(interpolator)) spec%plain%interpolator = interpolator%plain
    if (present(averaging)) spec%plain%averaging = averaging%plain
  end function

  pure type(rule_t) function rule_of(plain)
    type(ashlar_rule), intent(in) :: plain
    rule_of%plain = plain
  end function

  !> It points into `spec`.
  type(ashlar_field_spec) function c_spec(spec)
    type(field_spec_t), target, intent(in) :: spec

    c_spec = spec%plain
    if (allocated(spec%name)) c_spec%name = c_loc(spec%name)
    if (allocated(spec%component_names)) c_spec%component_names = c_loc(spec%component_names)
    if (allocated(spec%boundaries)) c_spec%boundary_count = size(spec%boundaries)
    if (c_spec%boundary_count > 0) c_spec%boundaries = c_loc(spec%boundaries)
    if (allocated(spec%along)) c_spec%along_count = size(spec%along)
    if (c_spec%along_count > 0) c_spec%along = c_loc(spec%along)
  end function

  !> The faces normal to `axis`.
  function on_faces(axis) result(centring)
    integer, intent(in) :: axis
    integer :: centring(3)
    if (axis < 1 .or. axis > 3) call stop_with("the axis of on_faces or on_edges must be 1, 2 or 3")
    centring = merge(1, 0, [1, 2, 3] == axis)
  end function

  !> The edges parallel to `axis`.
  function on_edges(axis) result(centring)
    integer, intent(in) :: axis
    integer :: centring(3)
    centring = 1 - on_faces(axis)
  end function
end module

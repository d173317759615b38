!> Domains, and where their cells are.
module ashlar_geometries
  use ashlar_c, geometry_t => ashlar_geometry
  use ashlar_calls
  use ashlar_inputs
  implicit none
  private
  public :: make_geometry, read_geometry, coordinate, require_uniform, axis_map, c_maps

  !> What the axes mean: x, y, z; or r, z, phi; or r, theta, phi.
  integer, parameter, public :: cartesian_coordinates = ashlar_cartesian, &
                                cylindrical_coordinates = ashlar_cylindrical, spherical_coordinates = ashlar_spherical

  abstract interface
    !> An increasing function of a coordinate, such as its logarithm, in which the cells are to be even.
    real(c_double) function axis_map(x)
      import
      real(c_double), intent(in) :: x
    end function
  end interface

  ! The maps of the mesh that is being made.
  procedure(axis_map), pointer :: first => null(), second => null(), third => null()

  interface
    pure real(c_double) function ashlar_geometry_coordinate(geometry, axis, index, nodal) bind(c)
      import
      type(geometry_t), intent(in) :: geometry
      integer(c_int), value :: axis, index
      logical(c_bool), value :: nodal
    end function
  end interface

contains

  !> The length of `cells` sets the dimension. By default the domain is Cartesian and runs from 0 to 1, between walls,
  !> from index 0. `grading` is the width of the last cell over that of the first, and an axis may have a map instead.
  type(geometry_t) function make_geometry(cells, lo, hi, periodic, first_index, stat, errmsg, coordinates, grading, &
                                          map_1, map_2, map_3) result(made)
    integer, intent(in) :: cells(:)
    real(c_double), optional, intent(in) :: lo(:), hi(:), grading(:)
    logical, optional, intent(in) :: periodic(:)
    integer, optional, intent(in) :: first_index(:), coordinates
    procedure(axis_map), optional :: map_1, map_2, map_3
    include "status.inc"
    logical(c_bool), allocatable :: flags(:)
    integer :: lengths(5)

    lengths = size(cells)
    if (present(lo)) lengths(1) = size(lo)
    if (present(hi)) lengths(2) = size(hi)
    if (present(periodic)) lengths(3) = size(periodic)
    if (present(first_index)) lengths(4) = size(first_index)
    if (present(grading)) lengths(5) = size(grading)
    if (any(lengths /= size(cells))) then
      call check(failure("make_geometry: 'lo', 'hi', 'periodic', 'grading' and 'first_index' must be as long as " // &
                         "'cells'"), stat, errmsg)
      return
    end if
    if (present(periodic)) flags = periodic
    call check(ashlar_geometry_make_curved(size(cells), cells, lo, hi, flags, first_index, &
                                           given(coordinates, cartesian_coordinates), grading, &
                                           c_maps(map_1, map_2, map_3), made), stat, errmsg)
  end function

  !> Good until the next call.
  type(ashlar_maps) function c_maps(map_1, map_2, map_3) result(maps)
    procedure(axis_map), optional :: map_1, map_2, map_3

    if (present(map_1)) first => map_1
    if (present(map_2)) second => map_2
    if (present(map_3)) third => map_3
    maps%routine = c_funloc(call_map)
    maps%is_mapped = [present(map_1), present(map_2), present(map_3)]
  end function

  integer(c_int) function call_map(context, axis, x) bind(c, name="")
    type(c_ptr), value :: context
    integer(c_int), value :: axis
    real(c_double), intent(inout) :: x

    if (axis == 0) x = first(x)
    if (axis == 1) x = second(x)
    if (axis == 2) x = third(x)
    call_map = merge(1, 0, c_associated(context))  ! none was given
  end function

  !> From the keys `mesh.*`.
  type(geometry_t) function read_geometry(inputs, stat, errmsg) result(made)
    type(inputs_t), intent(in) :: inputs
    include "status.inc"
    call check(ashlar_geometry_read(inputs%handle, made), stat, errmsg)
  end function

  !> Fails unless the mesh is Cartesian with no grading, saying that `user` needs that.
  subroutine require_uniform(geometry, user, stat, errmsg)
    type(geometry_t), intent(in) :: geometry
    character(*), intent(in) :: user
    include "status.inc"
    call check(ashlar_geometry_require_uniform(geometry, c_text(user)), stat, errmsg)
  end subroutine

  !> Along `axis`, of the centre of cell `index`, or if `nodal` of its low side. NaN if there is no such axis.
  elemental real(c_double) function coordinate(geometry, axis, index, nodal)
    type(geometry_t), intent(in) :: geometry
    integer, intent(in) :: axis, index
    logical, optional, intent(in) :: nodal
    real(c_double) :: offset

    if (axis < 1 .or. axis > 3) then
      coordinate = transfer(-1_c_int64_t, 1.0_c_double)
    else if (geometry%spacing(axis) /= geometry%spacing(axis)) then  ! NaN: an angle, or a graded axis
      coordinate = ashlar_geometry_coordinate(geometry, axis - 1, index, c_flag(nodal))
    else
      offset = merge(0.0_c_double, 0.5_c_double, c_flag(nodal) .and. axis <= geometry%dimensions)
      coordinate = geometry%lo(axis) + (index - geometry%domain%lo(axis) + offset) * geometry%spacing(axis)
    end if
  end function
end module

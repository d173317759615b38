!> Solids to put into a mesh.
module ashlar_bodies
  use ashlar_c
  use ashlar_calls
  use ashlar_formulas
  use ashlar_hierarchies
  use ashlar_layouts
  use ashlar_runtime
  implicit none
  private
  public :: sphere_body, cylinder_body, cone_body, box_body, half_space_body, formula_body, stl_body, body_where
  public :: body_routine

  !> A solid. `a .or. b` is the union of two, `a .and. b` their intersection, `a - b` their difference, and `.not. a`
  !> all that lies outside. A point has two or three coordinates, and a 2D mesh is cut by the section at z = 0.
  type, extends(handle_t), public :: body_t
  contains
    procedure :: moved, rotated, scaled, numbered, embed, cut
    generic :: operator(.or.) => either
    generic :: operator(.and.) => both
    generic :: operator(-) => without
    generic :: operator(.not.) => outside
    procedure, private :: either, both, without, outside
  end type

  abstract interface
    !> Positive in the body. Parts that are thinner than a cell are found if it rises towards them as a distance does.
    real(c_double) function body_routine(position)
      import
      real(c_double), intent(in) :: position(3)
    end function
  end interface

contains

  function in_space(point)
    real(c_double), intent(in) :: point(:)
    real(c_double) :: in_space(3)
    if (size(point) < 2 .or. size(point) > 3) call stop_with("a point of a body needs two or three coordinates")
    in_space = 0
    in_space(:size(point)) = point
  end function

  !> In 2D, a disc.
  type(body_t) function sphere_body(centre, radius, stat, errmsg) result(body)
    real(c_double), intent(in) :: centre(:), radius
    include "status.inc"
    call check(ashlar_body_sphere(in_space(centre), radius, body%handle), stat, errmsg)
  end function

  !> With no ends.
  type(body_t) function cylinder_body(on_axis, direction, radius, stat, errmsg) result(body)
    real(c_double), intent(in) :: on_axis(:), direction(:), radius
    include "status.inc"
    call check(ashlar_body_cylinder(in_space(on_axis), in_space(direction), radius, body%handle), stat, errmsg)
  end function

  !> With no base. Angles are in radians.
  type(body_t) function cone_body(apex, direction, half_angle, stat, errmsg) result(body)
    real(c_double), intent(in) :: apex(:), direction(:), half_angle
    include "status.inc"
    call check(ashlar_body_cone(in_space(apex), in_space(direction), half_angle, body%handle), stat, errmsg)
  end function

  !> With two coordinates, it has no ends along z.
  type(body_t) function box_body(lo, hi, stat, errmsg) result(body)
    real(c_double), intent(in) :: lo(:), hi(:)
    include "status.inc"
    real(c_double) :: depth(3)

    depth = 0
    if (size(lo) == 2 .and. size(hi) == 2) depth(3) = 1e30_c_double
    call check(ashlar_body_box(in_space(lo) - depth, in_space(hi) + depth, body%handle), stat, errmsg)
  end function

  !> All that lies behind a plane.
  type(body_t) function half_space_body(on_plane, outward_normal, stat, errmsg) result(body)
    real(c_double), intent(in) :: on_plane(:), outward_normal(:)
    include "status.inc"
    call check(ashlar_body_half_space(in_space(on_plane), in_space(outward_normal), body%handle), stat, errmsg)
  end function

  !> Where a formula that was made with a `mesh` is positive at time 0.
  type(body_t) function formula_body(formula, stat, errmsg) result(body)
    type(formula_t), intent(in) :: formula
    include "status.inc"
    call check(ashlar_body_formula(formula%handle, body%handle), stat, errmsg)
  end function

  !> The inside of the closed surfaces in an STL file, ASCII or binary. Collective.
  type(body_t) function stl_body(runtime, path, stat, errmsg) result(body)
    type(runtime_t), intent(in) :: runtime
    character(*), intent(in) :: path
    include "status.inc"
    call check(ashlar_body_stl(runtime%handle, c_text(path), body%handle), stat, errmsg)
  end function

  !> `routine` runs on the host, whenever a level is cut or particles move near the body.
  type(body_t) function body_where(routine, stat, errmsg) result(body)
    procedure(body_routine) :: routine
    include "status.inc"
    call check(ashlar_body_where(c_funloc(ask_depth), as_context(c_funloc(routine)), body%handle), stat, errmsg)
  end function

  integer(c_int) function ask_depth(context, position, depth) result(status) bind(c, name="")
    type(c_ptr), value :: context
    real(c_double), intent(in) :: position(3)
    real(c_double), intent(out) :: depth
    procedure(body_routine), pointer :: routine

    call c_f_procpointer(as_routine(context), routine)
    depth = routine(position)
    status = ashlar_ok
  end function

  !> Each part keeps its number.
  type(body_t) function either(self, other) result(body)
    class(body_t), intent(in) :: self, other
    call check(ashlar_body_combine(ashlar_union, self%handle, other%handle, body%handle))
  end function

  !> What lies in both.
  type(body_t) function both(self, other) result(body)
    class(body_t), intent(in) :: self, other
    call check(ashlar_body_combine(ashlar_intersection, self%handle, other%handle, body%handle))
  end function

  !> What is left when `other` is cut out.
  type(body_t) function without(self, other) result(body)
    class(body_t), intent(in) :: self, other
    call check(ashlar_body_combine(ashlar_difference, self%handle, other%handle, body%handle))
  end function

  !> For a flow within a vessel.
  type(body_t) function outside(self) result(body)
    class(body_t), intent(in) :: self
    call check(ashlar_body_outside(self%handle, body%handle))
  end function

  !> A new body, as the next three are too.
  type(body_t) function moved(self, by, stat, errmsg) result(body)
    class(body_t), intent(in) :: self
    real(c_double), intent(in) :: by(:)
    include "status.inc"
    call check(ashlar_body_moved(self%handle, in_space(by), body%handle), stat, errmsg)
  end function

  !> Anticlockwise, seen against the axis.
  type(body_t) function rotated(self, on_axis, direction, angle, stat, errmsg) result(body)
    class(body_t), intent(in) :: self
    real(c_double), intent(in) :: on_axis(:), direction(:), angle
    include "status.inc"
    call check(ashlar_body_rotated(self%handle, in_space(on_axis), in_space(direction), angle, body%handle), &
               stat, errmsg)
  end function

  !> About the origin.
  type(body_t) function scaled(self, factor, stat, errmsg) result(body)
    class(body_t), intent(in) :: self
    real(c_double), intent(in) :: factor
    include "status.inc"
    call check(ashlar_body_scaled(self%handle, factor, body%handle), stat, errmsg)
  end function

  !> With a number from 0 to 255, by which conditions and forces go. It is 0 at first.
  type(body_t) function numbered(self, number, stat, errmsg) result(body)
    class(body_t), intent(in) :: self
    integer, intent(in) :: number
    include "status.inc"
    call check(ashlar_body_numbered(self%handle, number, body%handle), stat, errmsg)
  end function

  !> Before the hierarchy is built. Collective.
  subroutine embed(self, hierarchy, stat, errmsg)
    class(body_t), intent(in) :: self
    type(hierarchy_t), intent(in) :: hierarchy
    include "status.inc"
    call check(ashlar_hierarchy_embed(hierarchy%handle, self%handle), stat, errmsg)
  end subroutine

  !> A new layout with the same boxes, which the body cuts. Collective.
  type(layout_t) function cut(self, layout, stat, errmsg)
    class(body_t), intent(in) :: self
    type(layout_t), intent(in) :: layout
    include "status.inc"
    call check(ashlar_layout_embed(layout%handle, self%handle, cut%handle), stat, errmsg)
  end function
end module

!> How a domain is cut into boxes.
module ashlar_layouts
  use ashlar_c, box_t => ashlar_box, geometry_t => ashlar_geometry
  use ashlar_calls
  use ashlar_runtime
  implicit none
  private
  public :: box_t, geometry_t

  !> How one level is stored: boxes of cells, each owned by a rank.
  type, extends(handle_t), public :: layout_t
  contains
    procedure :: create, create_from, geometry, cell_count, local_count, local_box
  end type

contains

  !> The whole domain, in boxes as large as possible but no longer than `max_box`. Collective.
  subroutine create(self, runtime, geometry, max_box, stat, errmsg)
    class(layout_t), intent(out) :: self
    type(runtime_t), intent(in) :: runtime
    type(geometry_t), intent(in) :: geometry
    integer, optional, intent(in) :: max_box
    include "status.inc"
    call check(ashlar_layout_create(runtime%handle, geometry, given(max_box, 0), self%handle), stat, errmsg)
  end subroutine

  !> These boxes exactly, which all ranks list alike. Without `owners` they are assigned by size. Collective.
  subroutine create_from(self, runtime, geometry, boxes, owners, stat, errmsg)
    class(layout_t), intent(out) :: self
    type(runtime_t), intent(in) :: runtime
    type(geometry_t), intent(in) :: geometry
    type(box_t), intent(in) :: boxes(:)
    integer, optional, intent(in) :: owners(:)
    include "status.inc"

    if (present(owners)) then
      if (size(owners) /= size(boxes)) then
        call check(failure("layout_t%create_from: 'owners' must be as long as 'boxes'"), stat, errmsg)
        return
      end if
    end if
    call check(ashlar_layout_create_from(runtime%handle, geometry, size(boxes), boxes, owners, self%handle), &
               stat, errmsg)
  end subroutine

  type(ashlar_layout_facts) function facts_of(self, stat, errmsg) result(facts)
    class(layout_t), intent(in) :: self
    include "status.inc"
    call check(ashlar_layout_describe(self%handle, facts), stat, errmsg)
  end function

  type(geometry_t) function geometry(self, stat, errmsg)
    class(layout_t), intent(in) :: self
    include "status.inc"
    associate (facts => facts_of(self, stat, errmsg))
      geometry = facts%geometry
    end associate
  end function

  !> Of all ranks.
  integer(c_int64_t) function cell_count(self, stat, errmsg)
    class(layout_t), intent(in) :: self
    include "status.inc"
    associate (facts => facts_of(self, stat, errmsg))
      cell_count = facts%cell_count
    end associate
  end function

  !> This rank's boxes are numbered from 1 to this.
  integer function local_count(self, stat, errmsg)
    class(layout_t), intent(in) :: self
    include "status.inc"
    associate (facts => facts_of(self, stat, errmsg))
      local_count = facts%local_count
    end associate
  end function

  !> The cells of one of this rank's boxes.
  type(box_t) function local_box(self, box, stat, errmsg) result(cells)
    class(layout_t), intent(in) :: self
    integer, intent(in) :: box
    include "status.inc"
    call check(ashlar_layout_local_box(self%handle, from_one(box), cells), stat, errmsg)
  end function
end module

!> For a program with its own time loop that may have to redo a step.
module ashlar_savepoints
  use ashlar_c
  use ashlar_calls
  use ashlar_hierarchies
  implicit none
  private

  !> A copy of a hierarchy's levels, with their fields, particles and declared values. Destroy it to free that memory.
  type, extends(handle_t), public :: savepoint_t
  contains
    procedure :: create, go_back
  end type

contains

  !> The levels must be at one time. Collective.
  subroutine create(self, hierarchy, stat, errmsg)
    class(savepoint_t), intent(out) :: self
    type(hierarchy_t), intent(in) :: hierarchy
    include "status.inc"
    call check(ashlar_savepoint_create(hierarchy%handle, self%handle), stat, errmsg)
  end subroutine

  !> As often as need be, while all the hierarchy's fields and species live. Collective.
  subroutine go_back(self, stat, errmsg)
    class(savepoint_t), intent(in) :: self
    include "status.inc"
    call check(ashlar_savepoint_go_back(self%handle), stat, errmsg)
  end subroutine
end module

!> The keys `debug.*`, for a program with its own time loop.
module ashlar_debugging
  use ashlar_c
  use ashlar_calls
  use ashlar_inputs
  use ashlar_runtime
  implicit none
  private

  !> Applies the keys `debug.*` until it is destroyed. A simulation does this itself.
  type, extends(handle_t), public :: debug_scope_t
  contains
    procedure :: create
  end type

contains

  !> Reads the keys, so it comes before `inputs%finish`. Collective.
  subroutine create(self, runtime, inputs, stat, errmsg)
    class(debug_scope_t), intent(out) :: self
    type(runtime_t), intent(in) :: runtime
    type(inputs_t), intent(in) :: inputs
    include "status.inc"
    call check(ashlar_debug_scope_create(runtime%handle, inputs%handle, self%handle), stat, errmsg)
  end subroutine
end module

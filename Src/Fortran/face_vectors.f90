!> Constrained transport.
module ashlar_face_vectors
  use ashlar_amr_fields
  use ashlar_c
  use ashlar_calls
  use ashlar_fields
  use ashlar_runge_kutta
  implicit none
  private

  !> A vector whose components live on faces and change only by a curl, so that each cell's divergence stays what it
  !> was, through regrids too. It has three components in any dimension.
  type, extends(handle_t), public :: face_vector_t
  contains
    procedure :: create, component, relative_divergence
    generic :: apply_curl => curl_for_level, curl_for_stage
    procedure, private :: curl_for_level, curl_for_stage
  end type

contains

  !> From fields with one `real64` that are `on_faces(1)`, `(2)` and `(3)`, before their hierarchy is built.
  subroutine create(self, x, y, z, stat, errmsg)
    class(face_vector_t), intent(out) :: self
    type(amr_field_t), intent(in) :: x, y, z
    include "status.inc"
    call check(ashlar_face_vector_create(x%handle, y%handle, z%handle, self%handle), stat, errmsg)
  end subroutine

  !> It goes with the vector, and needs no destroying.
  type(amr_field_t) function component(self, axis, stat, errmsg) result(field)
    class(face_vector_t), intent(in) :: self
    integer, intent(in) :: axis
    include "status.inc"
    call check(ashlar_face_vector_component(self%handle, from_one(axis), field%handle), stat, errmsg)
  end function

  !> A whole step of dB/dt = -curl E, which is recorded for correction too. `edges` are E's three components, each
  !> `on_edges` along its axis, on the level's layout. Collective.
  subroutine curl_for_level(self, level, edges, stat, errmsg)
    class(face_vector_t), intent(in) :: self
    integer, intent(in) :: level
    type(field_t), intent(in) :: edges(:)
    include "status.inc"
    call check(ashlar_face_vector_apply_curl(self%handle, level, size(edges), handles_of(edges)), stat, errmsg)
  end subroutine

  !> Sets the components' rates in a stage to -curl E, which is recorded for correction too. Collective.
  subroutine curl_for_stage(self, stage, edges, stat, errmsg)
    class(face_vector_t), intent(in) :: self
    type(stage_t), intent(in) :: stage
    type(field_t), intent(in) :: edges(:)
    include "status.inc"
    call check(ashlar_face_vector_apply_stage_curl(self%handle, stage%handle, size(edges), handles_of(edges)), &
               stat, errmsg)
  end subroutine

  !> The largest divergence on any level, times that level's least cell width, over the largest component. Collective.
  real(c_double) function relative_divergence(self, stat, errmsg) result(answer)
    class(face_vector_t), intent(in) :: self
    include "status.inc"
    answer = 0
    call check(ashlar_face_vector_relative_divergence(self%handle, answer), stat, errmsg)
  end function
end module

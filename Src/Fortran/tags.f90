!> The ready rules for refinement.
module ashlar_tags
  use ashlar_c
  use ashlar_calls
  use ashlar_fields
  implicit none
  private
  public :: tag_by

  !> What is held against a threshold: the value, the largest difference to a neighbour, or the second differences over
  !> the first.
  integer, parameter, public :: above_rule = ashlar_above_rule, below_rule = ashlar_below_rule, &
                                gradient_rule = ashlar_gradient_rule, curvature_rule = ashlar_curvature_rule

contains

  !> Tags the cells in which a component of `field`, by default the first, passes `threshold`. Differences need a layer
  !> of fresh ghosts.
  subroutine tag_by(tags, field, rule, threshold, component, stat, errmsg)
    type(field_t), intent(in) :: tags, field
    integer, intent(in) :: rule
    real(c_double), intent(in) :: threshold
    integer, optional, intent(in) :: component
    include "status.inc"
    call check(ashlar_tag_by(tags%handle, field%handle, rule, threshold, from_one(given(component, 1))), stat, errmsg)
  end subroutine
end module

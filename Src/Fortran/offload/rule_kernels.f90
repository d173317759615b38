!> Kernels that fill ghosts beyond walls, and that go between levels.
module ashlar_rule_kernels
  use ashlar_boundaries, only: boundary_t
  use ashlar_c
  use ashlar_field_specs, only: rule_t, rule_of
  use ashlar_fields, only: values_t
  use ashlar_kernel_calls
  use ashlar_rules, only: boundary_reading
  implicit none
  private
  public :: boundary_kernel, interpolator_kernel, averaging_kernel

contains

  !> As `boundary_function`: `kernel` sets `launch%component` of its first field in the ghosts beyond `launch%side`.
  type(boundary_t) function boundary_kernel(kernel, fields)
    external :: kernel
    class(values_t), optional, intent(in) :: fields(:)
    type(ashlar_boundary) :: plain

    plain%kernel = c_kernel(kernel)
    boundary_kernel = boundary_reading(plain, fields)
  end function

  !> As `interpolator`: `kernel` sets all components of its second field, the fine one, from its first.
  type(rule_t) function interpolator_kernel(reach, kernel)
    integer, intent(in) :: reach
    external :: kernel
    interpolator_kernel = rule_of(ashlar_rule(reach=reach, kernel=c_kernel(kernel)))
  end function

  !> As `averaging_rule`: `kernel` sets all components of its second field, the coarse one, from its first.
  type(rule_t) function averaging_kernel(kernel)
    external :: kernel
    averaging_kernel = rule_of(ashlar_rule(kernel=c_kernel(kernel)))
  end function
end module

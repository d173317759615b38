!> Explicit steps in stages.
module ashlar_runge_kutta
  use ashlar_amr_fields
  use ashlar_c
  use ashlar_calls
  use ashlar_fields
  use ashlar_hooks
  implicit none
  private
  public :: stage_routine

  !> Steps of order 2 (Heun), 3 (Shu and Osher) or 4 (the classical one). Use the same one for all levels.
  type, extends(handle_t), public :: runge_kutta_t
  contains
    procedure :: create, step
  end type

  !> One evaluation of the right-hand side of du/dt = f(u, t), on one level. It lasts until its routine returns.
  type, extends(handle_t), public :: stage_t
    type(level_t) :: level
    real(c_double) :: time = 0
    real(c_double) :: duration = 0  !< the step times this stage's weight: how long its rates count for
  contains
    procedure :: values, rate
  end type

  abstract interface
    !> Sets the rate of every field. All ranks call it.
    subroutine stage_routine(stage)
      import
      type(stage_t), intent(in) :: stage
    end subroutine
  end interface

contains

  !> The fields hold `real64`, and are of one hierarchy.
  subroutine create(self, fields, order, stat, errmsg)
    class(runge_kutta_t), intent(out) :: self
    type(amr_field_t), intent(in) :: fields(:)
    integer, intent(in) :: order
    include "status.inc"
    call check(ashlar_runge_kutta_create(size(fields), handles_of(fields), order, self%handle), stat, errmsg)
  end subroutine

  !> Writes the new values of a level whose step has begun, calling `rates` for each stage. If a stage may reject
  !> the step, ask `step_is_rejected` before using them. Collective.
  subroutine step(self, level, rates, stat, errmsg)
    class(runge_kutta_t), intent(in) :: self
    integer, intent(in) :: level
    procedure(stage_routine) :: rates
    include "status.inc"
    type(ashlar_hook) :: hook
    hook = ashlar_hook(c_funloc(run_stage), as_context(c_funloc(rates)))
    call check(ashlar_runge_kutta_step(self%handle, level, hook), stat, errmsg)
  end subroutine

  recursive integer(c_int) function run_stage(context, event) result(status) bind(c, name="")
    type(c_ptr), value :: context
    type(ashlar_event), intent(inout) :: event
    procedure(stage_routine), pointer :: routine
    type(ashlar_stage_facts) :: facts
    type(stage_t) :: stage

    status = ashlar_stage_describe(event%stage, facts)
    ! One by one, because Flang 19 crashes on this type's constructor.
    stage%handle = event%stage
    stage%level = only_level(event)
    stage%time = facts%time
    stage%duration = facts%duration
    call c_f_procpointer(as_routine(context), routine)
    call routine(stage)
  end function

  !> Those of one of the stepper's fields, with their ghosts filled. They cannot be changed.
  type(field_t) function values(self, field, stat, errmsg)
    class(stage_t), intent(in) :: self
    type(amr_field_t), intent(in) :: field
    include "status.inc"
    call check(ashlar_stage_values(self%handle, field%handle, values%handle), stat, errmsg)
  end function

  !> That of one of the stepper's fields, for the program to write, as `apply_fluxes` does.
  type(field_t) function rate(self, field, stat, errmsg)
    class(stage_t), intent(in) :: self
    type(amr_field_t), intent(in) :: field
    include "status.inc"
    call check(ashlar_stage_rate(self%handle, field%handle, rate%handle), stat, errmsg)
  end function
end module

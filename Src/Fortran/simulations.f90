!> Whole runs.
module ashlar_simulations
  use ashlar_amr_fields
  use ashlar_bodies, only: body_t
  use ashlar_c, summary_t => ashlar_summary
  use ashlar_calls
  use ashlar_face_vectors
  use ashlar_field_specs
  use ashlar_geometries
  use ashlar_hierarchies
  use ashlar_hooks
  use ashlar_inputs
  use ashlar_particles
  use ashlar_runtime
  implicit none
  private
  public :: summary_t, reject_step, step_is_rejected

  !> A whole run from an inputs file: the time loop with its regrids, checks, progress, output and restarts.
  !> Declare the fields, set the scheme, and run it.
  type, extends(handle_t), public :: simulation_t
  contains
    procedure :: create, hierarchy, declare_field, declare_face_vector, declare_species, derive
    procedure :: allow_bodies, allow_window, set_scheme, start, run, report, summary
    generic :: record => record_one, record_many
    procedure, private :: record_one, record_many
  end type

contains

  !> `defaults` are the program's own for the standard keys, as lines of an inputs file. Their `mesh.cells` is only the
  !> example in `--help`, and says for how many axes they are written; without it, three. Collective.
  !> An axis may have a map, as in `make_geometry`, for the coordinates of `defaults`.
  subroutine create(self, runtime, inputs, defaults, stat, errmsg, map_1, map_2, map_3)
    class(simulation_t), intent(out) :: self
    type(runtime_t), intent(in) :: runtime
    type(inputs_t), intent(in) :: inputs
    character(*), optional, intent(in) :: defaults(:)
    procedure(axis_map), optional :: map_1, map_2, map_3
    include "status.inc"
    call check(ashlar_simulation_create_mapped(runtime%handle, inputs%handle, joined(defaults), &
                                               c_maps(map_1, map_2, map_3), self%handle), stat, errmsg)
  end subroutine

  !> It goes with the simulation, and needs no destroying.
  type(hierarchy_t) function hierarchy(self, stat, errmsg) result(levels)
    class(simulation_t), intent(in) :: self
    include "status.inc"
    call check(ashlar_simulation_hierarchy(self%handle, levels%handle), stat, errmsg)
  end function

  !> A field for its output, checkpoints and digest. It goes with the simulation, and needs no destroying. Collective.
  type(amr_field_t) function declare_field(self, spec, stat, errmsg) result(field)
    class(simulation_t), intent(in) :: self
    type(field_spec_t), target, intent(in) :: spec
    include "status.inc"
    call check(ashlar_simulation_declare_field(self%handle, c_spec(spec), field%handle), stat, errmsg)
  end function

  !> As `declare_field`, for a vector on faces. `spec` has no components or centring. Collective.
  type(face_vector_t) function declare_face_vector(self, spec, stat, errmsg) result(vector)
    class(simulation_t), intent(in) :: self
    type(field_spec_t), target, intent(in) :: spec
    include "status.inc"
    call check(ashlar_simulation_declare_face_vector(self%handle, c_spec(spec), vector%handle), stat, errmsg)
  end function

  !> As `declare_field`, for particles. Collective.
  type(species_t) function declare_species(self, spec, stat, errmsg) result(species)
    class(simulation_t), intent(in) :: self
    type(species_spec_t), target, intent(in) :: spec
    include "status.inc"
    call check(ashlar_simulation_declare_species(self%handle, c_species_spec(spec), species%handle), stat, errmsg)
  end function

  !> For a scheme that can deal with cut cells. Embeds the body of the keys `body.formula` and `body.stl`, or else
  !> `fallback`, if that is given. Collective.
  subroutine allow_bodies(self, fallback, has_body, stat, errmsg)
    class(simulation_t), intent(in) :: self
    type(body_t), optional, intent(in) :: fallback
    logical, optional, intent(out) :: has_body
    include "status.inc"
    type(body_t) :: body
    logical(c_bool) :: found

    found = .false.
    if (present(fallback)) body = fallback
    call check(ashlar_simulation_allow_bodies(self%handle, body%handle, found), stat, errmsg)
    if (present(has_body)) has_body = found
  end subroutine

  !> For a scheme that can deal with a moving window. `velocity` has an entry for each axis: at first the default of
  !> `window.velocity`, and then its value.
  subroutine allow_window(self, velocity, stat, errmsg)
    class(simulation_t), intent(in) :: self
    real(c_double), optional, intent(inout) :: velocity(:)
    include "status.inc"
    real(c_double) :: each(3)

    each = 0
    if (present(velocity)) each = reshape(velocity, [3], pad=[0.0_c_double])
    call check(ashlar_simulation_allow_window(self%handle, each), stat, errmsg)
    if (present(velocity)) velocity = reshape(each, shape(velocity), pad=[0.0_c_double])
  end subroutine

  !> A field for output and tags alone, which `compute` sets on each level when it is needed. Collective.
  subroutine derive(self, spec, compute, stat, errmsg)
    class(simulation_t), intent(in) :: self
    type(field_spec_t), target, intent(in) :: spec
    procedure(field_routine) :: compute
    include "status.inc"
    call check(ashlar_simulation_derive(self%handle, c_spec(spec), field_hook(compute)), stat, errmsg)
  end subroutine

  !> A column of `history.csv`, before the simulation starts. All ranks call `measure` for each row. Collective.
  subroutine record_one(self, name, measure, stat, errmsg)
    class(simulation_t), intent(in) :: self
    character(*), intent(in) :: name
    procedure(measure_routine) :: measure
    include "status.inc"
    call check(ashlar_simulation_record(self%handle, c_text(name), measure_hook(measure)), stat, errmsg)
  end subroutine

  !> A column for each of `names`, whose number `measure` is told. Collective.
  subroutine record_many(self, names, measure, stat, errmsg)
    class(simulation_t), intent(in) :: self
    character(*), intent(in) :: names(:)
    procedure(column_routine) :: measure
    include "status.inc"
    integer :: n, status

    status = ashlar_ok
    do n = 1, size(names)
      if (status == ashlar_ok) status = ashlar_simulation_record(self%handle, c_text(names(n)), column_hook(measure, n))
    end do
    call check(status, stat, errmsg)
  end subroutine

  !> The members of the C++ Scheme. Those that are absent stay as they were. A run needs `stable_step`, and `advance` or
  !> `advance_all`. Collective.
  subroutine set_scheme(self, initialise, tag, stable_step, advance, advance_all, after_initialise, after_restart, &
                        after_synchronise, after_step, stat, errmsg, after_regrid, before_synchronise, enter_cells, &
                        after_shift)
    class(simulation_t), intent(in) :: self
    procedure(level_routine), optional :: initialise, advance, after_synchronise
    procedure(field_routine), optional :: tag
    procedure(step_routine), optional :: stable_step
    procedure(levels_routine), optional :: advance_all
    procedure(plain_routine), optional :: after_initialise, after_restart, after_step
    include "status.inc"
    procedure(regrid_routine), optional :: after_regrid
    procedure(level_routine), optional :: before_synchronise
    procedure(entrance_routine), optional :: enter_cells
    procedure(cells_routine), optional :: after_shift
    type(ashlar_hook) :: hooks(ashlar_initialise:ashlar_after_shift)
    integer :: role, status

    hooks = [level_hook(initialise), field_hook(tag), step_hook(stable_step), level_hook(advance), &
             levels_hook(advance_all), plain_hook(after_initialise), plain_hook(after_restart), &
             level_hook(after_synchronise), plain_hook(after_step), regrid_hook(after_regrid), &
             level_hook(before_synchronise), entrance_hook(enter_cells), cells_hook(after_shift)]
    status = ashlar_ok
    do role = ashlar_initialise, ashlar_after_shift
      if (c_associated(hooks(role)%routine)) status = ashlar_simulation_set_hook(self%handle, role, hooks(role))
    end do
    call check(status, stat, errmsg)
  end subroutine

  !> Refuses bad inputs, and makes the initial state or reads the checkpoint. Collective.
  subroutine start(self, stat, errmsg)
    class(simulation_t), intent(in) :: self
    include "status.inc"
    call check(ashlar_simulation_start(self%handle), stat, errmsg)
  end subroutine

  !> Starts it if the program has not, and steps to the end, or until it is stopped with a checkpoint. Collective.
  subroutine run(self, stat, errmsg)
    class(simulation_t), intent(in) :: self
    include "status.inc"
    call check(ashlar_simulation_run(self%handle), stat, errmsg)
  end subroutine

  !> Adds a figure of the program's own to the summary, and prints it. Collective.
  subroutine report(self, name, value, stat, errmsg)
    class(simulation_t), intent(in) :: self
    character(*), intent(in) :: name
    real(c_double), intent(in) :: value
    include "status.inc"
    call check(ashlar_simulation_report(self%handle, c_text(name), value), stat, errmsg)
  end subroutine

  !> Complete once `run` has returned.
  type(summary_t) function summary(self, stat, errmsg) result(made)
    class(simulation_t), intent(in) :: self
    include "status.inc"
    call check(ashlar_simulation_summary(self%handle, made), stat, errmsg)
  end function

  !> Within `advance`, `advance_all`, `before_synchronise` or `after_synchronise`, which should then return: has the
  !> whole step redone at half the length, up to `time.max_retries` times. A Runge-Kutta step ends after the stage that
  !> calls it. Collective.
  subroutine reject_step(reason, stat, errmsg)
    character(*), intent(in) :: reason
    include "status.inc"
    call check(ashlar_reject_step(c_text(reason)), stat, errmsg)
  end subroutine

  !> Whether the hook that is running, or a stage of it, has called `reject_step`. Its new values are then unfinished.
  logical function step_is_rejected()
    logical(c_bool) :: is_rejected
    call check(ashlar_step_is_rejected(is_rejected))
    step_is_rejected = is_rejected
  end function
end module

!> Runge-Kutta steps, curls, and steps that are redone.
module steps_test
  use support
  implicit none
  private
  public :: test_steps

  type(amr_field_t) :: u, bystander
  type(face_vector_t) :: b
  type(runge_kutta_t) :: stepper
  type(field_t) :: escaped, edges(3)
  real(dp) :: moments(2)
  integer :: stages

contains

  subroutine test_steps()
    call stages_give_taylor_series()
    call bad_steppers_are_refused()
    call curls_match()
    call savepoints_go_back()
    call rejected_steps_are_redone()
  end subroutine

  subroutine start_with_ones(level)
    type(level_t), intent(in) :: level
    type(field_t) :: values
    values = u%at(level%number)
    call values%fill(1.0_dp)
  end subroutine

  subroutine decay(stage)
    type(stage_t), intent(in) :: stage
    type(field_t) :: rate

    escaped = stage%values(u)
    rate = stage%rate(u)
    call rate%set_sum([term(-1.0_dp, escaped)])
    moments = moments + stage%duration * [1.0_dp, stage%time]
    call escaped%fill(0.0_dp, stat=stat, errmsg=errmsg)
    call expect_refusal("the values of a stage")
    rate = stage%rate(bystander, stat, errmsg)
    call expect_refusal("'bystander' is not among")
  end subroutine

  subroutine stages_give_taylor_series()
    real(dp), parameter :: terms(0:4) = [1.0_dp, -0.5_dp, 1 / 8.0_dp, -1 / 48.0_dp, 1 / 384.0_dp]
    type(hierarchy_t) :: levels
    type(field_t) :: values
    integer :: order

    do order = 2, 4
      levels = two_levels()
      call u%create(levels, field_spec("u"))
      call bystander%create(levels, field_spec("bystander", evolves=.false.))
      call stepper%create([u], order)
      call levels%build(start_with_ones, time=2.0_dp)
      call levels%begin_step(0, 2.5_dp)
      moments = 0
      call stepper%step(0, decay)
      values = u%at(0)
      call expect(all(abs([values%minimum(), values%maximum()] - sum(terms(:order))) < 1e-15_dp), "exp(-1/2) in part")
      call expect(all(abs(moments - [0.5_dp, 1.125_dp]) < 1e-15_dp), "the stages integrate 1 and t over the step")
    end do
    moments(1) = escaped%sum(stat=stat, errmsg=errmsg)
    call expect_refusal("already destroyed")
  end subroutine

  subroutine set_nothing(stage)
    type(stage_t), intent(in) :: stage
    call expect(stage%level%number == 0 .and. stage%level%dt == 1, "a stage's level")
  end subroutine

  subroutine bad_steppers_are_refused()
    type(hierarchy_t) :: levels

    levels = two_levels()
    call u%create(levels, field_spec("u"))
    call bystander%create(two_levels(), field_spec("bystander"))
    call stepper%create([u], 5, stat, errmsg)
    call expect_refusal("order 5")
    call stepper%create([u, bystander], 2, stat, errmsg)
    call expect_refusal("different hierarchies")
    call stepper%create([u], 2)
    call levels%build()
    call levels%begin_step(0, 1.0_dp)
    call u%destroy()  ! the stepper keeps it
    call stepper%step(0, set_nothing, stat, errmsg)
    call expect_refusal("did not set the rate of field 'u'")
  end subroutine

  subroutine curl_in_stage(stage)
    type(stage_t), intent(in) :: stage
    call b%apply_curl(stage, edges)
  end subroutine

  subroutine curls_match()
    real(dp), parameter :: ends(3) = [0.02_dp, 0.01_dp, 0.02_dp]
    type(hierarchy_t) :: levels
    type(level_t) :: level
    type(amr_field_t) :: parts(3)
    integer(int64) :: answers(4, 2)
    integer :: form, step, axis, n

    do form = 1, 2
      levels = two_levels()
      do axis = 1, 3
        call parts(axis)%create(levels, field_spec("b_" // achar(iachar("w") + axis), centring=on_faces(axis)))
      end do
      call b%create(parts(2), parts(1), parts(3), stat, errmsg)
      call expect_refusal("'b_y' cannot be the x component")
      call b%create(parts(1), parts(2), parts(3))
      call stepper%create(parts, 2)
      call levels%build()
      do step = 1, 3
        n = min(step - 1, 1)
        call levels%begin_step(n, ends(step))
        level = levels%level(n)
        do axis = 1, 3
          edges(axis) = noise(level%layout, field_spec("e", centring=on_edges(axis)), 3 * step + axis)
          call edges(axis)%unify_shared_points()
        end do
        if (form == 1) call b%apply_curl(n, edges)
        if (form == 2) call stepper%step(n, curl_in_stage)
      end do
      call levels%synchronise(0)
      call expect(b%relative_divergence() < 1e-14_dp, "a curl has no divergence")
      do axis = 1, 3
        u = b%component(axis)
        answers(axis, form) = u%digest()
      end do
      call set_to_noise(parts(1)%at(1), 1)
      answers(4, form) = bits(b%relative_divergence())
    end do
    call expect_as_in_cxx("curls", [answers])

    call b%apply_curl(1, edges(:2), stat, errmsg)
    call expect_refusal("'edges' has 2 fields")
    call b%apply_curl(1, edges(3:1:-1), stat, errmsg)
    call expect_refusal("on the edges along x")
    call b%apply_curl(0, edges, stat, errmsg)
    call expect_refusal("on the layout of level 0")
    u = b%component(4, stat, errmsg)
    call expect_refusal("4th axis")
  end subroutine

  subroutine savepoints_go_back()
    type(hierarchy_t) :: levels
    type(level_t) :: coarse
    type(species_t) :: dust
    type(savepoint_t) :: saved
    real(dp), pointer :: energy
    integer(int64) :: before(2)
    integer :: turn

    levels = two_levels()
    call u%create(levels, field_spec("u"))
    call dust%create(levels, species_spec("dust"))
    call levels%declare_value("energy", energy)
    call levels%build(start_with_ones)
    call dust%create_in_cells(seed=1)
    energy = 3
    before = [u%digest(), dust%digest()]
    call saved%create(levels)
    do turn = 1, 2
      call dust%create_in_cells()
      call levels%begin_step(0, 1.0_dp)
      call set_to_noise(u%at(0), turn)
      energy = 4
      call expect(all([u%digest(), dust%digest()] /= before), "a step changes fields and particles")
      call saved%go_back()
      coarse = levels%level(0)
      call expect(all([u%digest(), dust%digest()] == before), "a savepoint brings them back")
      call expect(energy == 3 .and. coarse%time == 0 .and. coarse%steps == 0, "and values and clocks")
    end do
    call dust%destroy()
    call saved%go_back(stat, errmsg)
    call expect_refusal("has since been destroyed")
  end subroutine

  real(dp) function half(level)
    type(level_t), intent(in) :: level
    half = 0.5_dp + level%number
  end function

  subroutine advance(level)
    type(level_t), intent(in) :: level
    call stepper%step(level%number, wind_up)
    call expect(step_is_rejected() .eqv. level%dt > 0.3_dp, "advance learns that a stage rejected the step")
  end subroutine

  ! With E_z = y, B_x falls at the rate 1.
  subroutine wind_up(stage)
    type(stage_t), intent(in) :: stage
    integer :: axis

    stages = stages + 1
    call stepper%step(stage%level%number, rates=no_rates, stat=stat, errmsg=errmsg)
    call expect_refusal("within a Runge-Kutta stage")
    if (stage%level%dt > 0.3_dp) then
      call reject_step("it is too long")
      return
    end if
    do axis = 1, 3
      call edges(axis)%create(stage%level%layout, field_spec("e", centring=on_edges(axis)))
    end do
    call for_each_host_tile("height", [writes(edges(3))], height)
    call b%apply_curl(stage, edges)
  end subroutine

  subroutine no_rates(stage)
    type(stage_t), intent(in) :: stage
    call expect(stage%duration < 0, "a refused step has no stages")
  end subroutine

  subroutine height(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: e(:, :, :)
    integer :: j
    call tile%get(1, e)
    do j = tile%lo(2), tile%hi(2)
      e(:, j, :) = coordinate(tile%geometry, 2, j, nodal=.true.)
    end do
  end subroutine

  type(simulation_t) function winding(retries) result(sim)
    character, intent(in) :: retries
    type(inputs_t) :: inputs

    call inputs%parse([character(24) :: "mesh.cells = 16 16", 'output.dir = ""', "output.quiet = 1", "time.cfl = 1", &
                       "time.max_retries = " // retries])
    call sim%create(runtime, inputs)
    b = sim%declare_face_vector(field_spec("b"))
    call stepper%create([b%component(1), b%component(2), b%component(3)], 2)
    call sim%set_scheme(stable_step=half, advance=advance)
    stages = 0
  end function

  subroutine rejected_steps_are_redone()
    type(simulation_t) :: sim
    type(summary_t) :: summary

    sim = winding("1")
    call sim%run()
    summary = sim%summary()
    u = b%component(1)
    call expect(summary%steps == 4 .and. summary%time == 1, "four steps of half the length")
    call expect(stages == 4 * 2 + 3, "three attempts ended after their first stage")
    call expect(u%integral() == -1, "only the steps that were kept count")
    call sim%destroy()
    moments(1) = u%integral(stat=stat, errmsg=errmsg)
    call expect_refusal("already destroyed")

    sim = winding("0")
    call sim%run(stat, errmsg)
    call expect_refusal("it is too long", "time.max_retries")
    call sim%destroy()
    call stepper%destroy()
    call reject_step("too late", stat, errmsg)
    call expect_refusal("only a simulation's advance")
  end subroutine
end module

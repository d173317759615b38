module runs_test
  use support
  implicit none
  private
  public :: test_runs

  type(amr_field_t) :: u
  type(species_t) :: dust
  character(:), allocatable :: calls
  real(dp), pointer :: elapsed

contains

  subroutine test_runs()
    call plots_are_read_back()
    call checkpoints_restore()
    call simulations_call_every_hook()
    call defaults_may_tag()
    call restarts_check_their_keys()
    call bad_simulations_are_refused()
  end subroutine

  subroutine initialise(level)
    type(level_t), intent(in) :: level
    call set_to_noise(u%at(level%number), 1)
  end subroutine

  type(hierarchy_t) function declared() result(levels)
    levels = two_levels()
    call u%create(levels, field_spec("u", component_names=["rho     ", "momentum"]))
    call dust%create(levels, species_spec("dust"))
    call dust%add_attribute("mass")
  end function

  function contents(path) result(bytes)
    character(*), intent(in) :: path
    character(:), allocatable :: bytes
    integer :: unit, length
    open (newunit=unit, file=path, access="stream", action="read")
    inquire (unit, size=length)
    allocate(character(length) :: bytes)
    read (unit) bytes
    close (unit)
  end function

  subroutine plots_are_read_back()
    type(inputs_t) :: inputs
    type(hierarchy_t) :: levels
    type(field_t) :: coarse, copy
    type(tally_t) :: tally
    character(200) :: padded

    levels = declared()
    call levels%build(initialise)
    call dust%create_in_cells()
    coarse = u%at(0)
    padded = scratch // "/plt1"
    call write_plot(padded, [u], [dust])
    call copy%create(coarse%layout(), field_spec("momentum"))
    call copy%read(padded)
    call expect(copy%sum() == coarse%sum(2), "a component of a plotfile")
    call dust%read(padded, "dust")
    tally = dust%tally()
    call expect(tally%present == 2 * (16 * 16 * 7 / 4), "its particles")

    call write_plot(scratch // "/one.h5", [coarse], time=2.0_dp, format=hdf5_format, single_precision=.true., &
                    compression=1)
    call copy%read(scratch // "/one.h5", ["rho"])
    call expect(copy%maximum() == real(coarse%maximum(1), real32), "an HDF5 plot in single precision")
    call write_plot(padded, [u], stat=stat, errmsg=errmsg)
    call expect_refusal("plt1")

    call copy%create(coarse%layout(), field_spec("momentum"))
    call copy%set_sum([term(1.0_dp, coarse, 2)])
    call write_image(scratch // "/a.png", coarse, component=2, lowest=0.0_dp, highest=1.0_dp, pixels=64)
    call write_image(scratch // "/b.png", copy, lowest=0.0_dp, highest=1.0_dp, pixels=64)
    call write_image(scratch // "/c.png", u, lowest=0.0_dp, highest=1.0_dp, pixels=64)
    call expect(contents(scratch // "/a.png") == contents(scratch // "/b.png"), "a picture of the second component")
    call expect(contents(scratch // "/a.png") /= contents(scratch // "/c.png"), "and of the first")
    call write_image(scratch // "/log.png", u, lowest=0.0_dp, logarithmic=.true., stat=stat, errmsg=errmsg)
    call expect_refusal("logarithmic")
    call write_image(scratch // "/far.png", u, window=[7, 7, 8, 8] * 1.0_dp, stat=stat, errmsg=errmsg)
    call expect_refusal("the window from x = 7 to 8")
    call write_image(scratch // "/e.png", copy, lowest=0.0_dp, highest=1.0_dp, pixels=64, colours=diverging_colours)
    call write_image(scratch // "/f.png", copy, lowest=0.0_dp, highest=1.0_dp, pixels=64, light_background=.true.)
    call expect(contents(scratch // "/e.png") /= contents(scratch // "/b.png"), "another colour map")
    call expect(contents(scratch // "/f.png") /= contents(scratch // "/b.png"), "another background")
    call inputs%parse(["answer = 6*7"])
    call expect(inputs%get("answer", 0, "why") == 42, "arithmetic")
    call write_plot(scratch // "/plt_set", [u], inputs=inputs, staggered=.true., most_repeats=4)
    call expect(index(contents(scratch // "/plt_set/settings.inputs"), "answer = 42") == 1, "a plot's settings")
    call write_image(scratch // "/d.png", u, component=3, stat=stat, errmsg=errmsg)
    call expect_refusal("3rd component")
  end subroutine

  subroutine checkpoints_restore()
    type(hierarchy_t) :: levels
    real(dp), pointer :: energy
    integer, pointer :: count
    integer(int64), pointer :: big
    integer(int64) :: saved(2)
    type(output_folder_t) :: folder
    character(:), allocatable :: found
    integer :: turn

    call folder%create(runtime, scratch // "/own")
    call expect(folder%plot_path(7_int64, hdf5_format) == scratch // "/own/plt000007.h5", "the name of a plot")
    call expect(folder%image_path(7_int64) == scratch // "/own/slice000007.png", "the name of a picture")
    do turn = 1, 3
      levels = declared()
      call levels%declare_value("energy", energy)
      call levels%declare_value("count", count)
      call levels%declare_value("big", big)
      if (turn < 3) call read_latest_checkpoint(scratch // "/own", levels, found)
      if (turn == 3) call read_checkpoint(found, levels)
      call expect((found /= "") .eqv. turn > 1, "a checkpoint is found once there is one")
      if (turn == 1) then
        call levels%build(initialise)
        call dust%create_in_cells(seed=1)
        energy = 0.1_dp
        count = -4
        big = 2_int64**40
        saved = [u%digest(), dust%digest()]
        call write_checkpoint(folder%checkpoint_path(7_int64), levels)
        call folder%keep_latest_checkpoints(1)
      end if
      call expect(all([u%digest(), dust%digest()] == saved), "fields and particles come back")
      call expect(energy == 0.1_dp .and. count == -4 .and. big == 2_int64**40, "values come back")
    end do
    call levels%declare_value("count", count, stat, errmsg)
    call expect_refusal("declared twice")
  end subroutine

  subroutine begin(level)
    type(level_t), intent(in) :: level
    type(field_t) :: values
    values = u%at(level%number)
    call values%fill(1.0_dp)
  end subroutine

  real(dp) function quarter(level)
    type(level_t), intent(in) :: level
    quarter = 0.25_dp + level%number
  end function

  subroutine double_all(levels)
    type(level_t), intent(in) :: levels(:)
    type(field_t) :: values
    integer :: n

    do n = 1, size(levels)
      values = u%at(levels(n)%number)
      call values%set_sum([term(2.0_dp, u%old(levels(n)%number))])
    end do
    elapsed = elapsed + levels(2)%dt
    calls = calls // "a"
  end subroutine

  subroutine negate(level, field)
    type(level_t), intent(in) :: level
    type(field_t), intent(in) :: field
    call field%set_sum([term(-1.0_dp, u%at(level%number))])
  end subroutine

  subroutine note_initialise()
    call dust%create_in_cells()
    calls = calls // "i"
  end subroutine

  subroutine note_restart()
    calls = calls // "r"
  end subroutine

  subroutine note_synchronise(level)
    type(level_t), intent(in) :: level
    calls = calls // achar(iachar("0") + level%number)
  end subroutine

  subroutine note_step()
    calls = calls // "s"
  end subroutine

  real(dp) function total()
    total = u%integral()
  end function

  real(dp) function multiple(n)
    integer, intent(in) :: n
    multiple = -n * total()
  end function

  subroutine simulations_call_every_hook()
    type(inputs_t) :: inputs
    type(simulation_t) :: sim
    type(hierarchy_t) :: levels
    type(summary_t) :: summary
    type(field_t) :: values, plotted
    character, parameter :: nl = new_line("a")
    character(300) :: lines(3)
    integer :: steps

    calls = ""
    do steps = 1, 3, 2
      write (lines(1), "(a, i0)") "time.max_steps = ", steps
      lines(2) = "mesh.cells = 16"
      lines(3) = 'output.dir = "' // scratch // '/run"'
      call inputs%parse(lines)
      call sim%create(runtime, inputs, [character(24) :: "mesh.cells = 8", "amr.max_level = 1", "amr.fixed.1 = 0 0.5", &
                      "time.cfl = 1", "restart = latest", "checkpoint.every = 1", "output.plot_every = 1", &
                      "output.history_every = 1", "output.quiet = 1"])
      call inputs%destroy()
      u = sim%declare_field(field_spec("u", plotted=.false.))
      dust = sim%declare_species(species_spec("dust", plotted=.false.))
      levels = sim%hierarchy()
      call levels%declare_value("elapsed", elapsed)
      call sim%derive(field_spec("negative"), negate)
      call sim%record("total", total)
      call sim%record(["a ", "bc"], multiple)
      associate (mesh => levels%coarsest_geometry())
        call expect(mesh%spacing(1) == 0.0625_dp, "the geometry, before the levels")
      end associate
      call sim%set_scheme(initialise=begin, stable_step=quarter, advance_all=double_all)
      call sim%set_scheme(after_initialise=note_initialise, after_restart=note_restart, &
                          after_synchronise=note_synchronise, after_step=note_step)
      call sim%start()
      call sim%run()
      call sim%report("elapsed", elapsed)
      summary = sim%summary()
      values = u%at(0)
      call expect(summary%steps == steps .and. summary%time == steps / 4.0_dp .and. elapsed == summary%time, "clocks")
      call plotted%create(values%layout(), field_spec("negative"))
      call plotted%read(scratch // "/run/plt00000" // achar(iachar("0") + steps))
      call expect(all([values%sum(), -plotted%sum()] == 16 * 2**steps), "the field, and what is derived from it")

      call u%destroy(stat, errmsg)
      call expect_refusal("belongs to another")
      call sim%destroy()
      call values%fill(0.0_dp, stat=stat, errmsg=errmsg)
      call expect_refusal("already destroyed")
    end do
    call expect(calls == "ia0sra0sa0s", "the order of hooks: " // calls)
    call expect(index(contents(scratch // "/run/summary.json"), '"elapsed": 0.75') > 0, "a reported figure")
    call expect(contents(scratch // "/run/history.csv") == "step,time,total,a,bc" // nl // "0,0,1,-1,-2" // nl &
                // "1,0.25,2,-2,-4" // nl // "2,0.5,4,-4,-8" // nl // "3,0.75,8,-8,-16" // nl, &
                "a recorded column, through a restart")
  end subroutine

  subroutine defaults_may_tag()
    type(inputs_t) :: inputs
    type(simulation_t) :: sim
    type(hierarchy_t) :: levels

    call inputs%parse([character(20) :: "mesh.cells = 16", 'output.dir = ""', "output.quiet = 1"])
    call sim%create(runtime, inputs, [character(24) :: "amr.max_level = 3", " tag.u.above=0.5 0.5 2"])
    u = sim%declare_field(field_spec("u"))
    call sim%set_scheme(initialise=begin, stable_step=quarter, advance_all=double_all)
    call sim%start()
    levels = sim%hierarchy()
    call expect(levels%level_count() == 3, "ones pass the first two thresholds")
    call sim%destroy()
  end subroutine

  subroutine restarts_check_their_keys()
    type(inputs_t) :: inputs
    type(simulation_t) :: sim
    character(300) :: lines(3)
    character(:), allocatable :: path
    real(dp) :: gamma
    integer :: job

    lines(1) = "mesh.cells = 16"
    lines(2) = 'output.dir = "' // scratch // '/$$keys"'
    do job = 1, 2
      lines(3) = merge("gas.gamma = 1.667", "# gamma is absent", job == 1)
      call inputs%parse(lines)
      ! The default folder is not used, so its variable need not be set.
      call sim%create(runtime, inputs, [character(32) :: "restart = latest", "output.quiet = 1", &
                      "output.dir = $ASHLAR_UNSET"])
      gamma = inputs%get("gas.gamma", 1.4_dp, "ratio of specific heats")
      path = inputs%get_path("output.dir", "$ASHLAR_UNSET", "folder")
      call expect(path == scratch // "/$keys", "a path is expanded once")
      u = sim%declare_field(field_spec("u"))
      call sim%set_scheme(initialise=begin, stable_step=quarter, advance=begin)
      if (job == 1) then
        call sim%run()
        call expect(index(contents(path // "/settings.inputs"), "1.667") > 0 .and. gamma > 1.6_dp, "the saved settings")
      else
        call sim%run(stat, errmsg)
        call expect_refusal("gas.gamma was 1.667", "would now be 1.4")
      end if
      call sim%destroy()
    end do
    call inputs%parse(["table = $ASHLAR_UNSET/eos"])
    path = inputs%get_path("table", "", "file", stat, errmsg)
    call expect_refusal("ASHLAR_UNSET is not set")
  end subroutine

  subroutine bad_simulations_are_refused()
    type(inputs_t) :: inputs
    type(simulation_t) :: sim

    call inputs%parse(["mesh.cells = 8"])
    call sim%create(runtime, inputs, ["time.stp = 1"], stat, errmsg)
    call expect_refusal("'defaults'", "time.stp")
    call sim%run(stat, errmsg)
    call expect_refusal("'simulation' was never created")
    call sim%create(runtime, inputs)
    call sim%run(stat, errmsg)
    call expect_refusal("stable_step")
  end subroutine
end module

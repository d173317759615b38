module particles_test
  use, intrinsic :: ieee_arithmetic, only: ieee_quiet_nan, ieee_value
  use support
  implicit none
  private
  public :: test_particles

  type(amr_field_t) :: force
  type(species_t) :: tracers

contains

  subroutine test_particles()
    call library_kernels_match()
    call routines_move_and_remove()
    call walls_mirror_with_parity()
    call unsound_species_are_refused()
  end subroutine

  subroutine initialise(level)
    type(level_t), intent(in) :: level
    call set_to_noise(force%at(level%number), 1)
  end subroutine

  subroutine library_kernels_match()
    type(hierarchy_t) :: levels
    type(amr_field_t) :: density
    type(species_t) :: dust
    type(tally_t) :: tally
    integer(int64), allocatable :: ids(:)
    real(dp), allocatable :: positions(:, :)

    levels = two_levels()
    call force%create(levels, field_spec("force", components=3, ghosts=2, boundaries=[neumann()]))
    call density%create(levels, field_spec("density", components=3))
    call dust%create(levels, species_spec("dust", walls=[forbidding, forbidding, reflecting, absorbing]))
    call dust%add_attribute("vx", along=1)
    call dust%add_attribute("vy", holds_real32, along=2)
    call levels%build(initialise)
    call force%fill_ghosts()

    call dust%create_in_cells(3, seed=5)
    call dust%gather(force, "vx", component=2, level=0)
    call dust%gather(force, "vx", component=2, level=1)
    call dust%gather(force, "vy", component=3, shape=quadratic_shape)
    call dust%gather(force, "vy", shape=linear_shape, factor=-1.0_dp, adds=.true.)
    call dust%move(["vx", "vy"], 0.3_dp)
    call dust%deposit(density, "vx", component=3, shape=nearest_shape, factor=2.0_dp)
    call dust%deposit(density, component=3, adds=.true.)
    tally = dust%tally()
    call expect(tally%absorbed > 0, "some are absorbed")
    call expect_as_in_cxx("particles", [dust%digest(), density%digest(), bits([dust%sum("vx"), dust%minimum("vy"), &
                                        dust%maximum("vx"), real(tally%absorbed, dp)])])

    call dust%deposit(density, "vx", component=4, stat=stat, errmsg=errmsg)
    call expect_refusal("names the 4th component")
    call dust%gather(force, "vx", component=0, stat=stat, errmsg=errmsg)
    call expect_refusal("before the first component")
    call dust%move(["vx", "vz"], 1.0_dp, stat=stat, errmsg=errmsg)
    call expect_refusal("names 'vz', which species 'dust' does not have; it has vx, vy")
    call dust%take_absorbed(ids, positions, stat=stat, errmsg=errmsg)
    call expect_refusal("keeps_absorbed")
    call dust%add_attribute("w", along=4, stat=stat, errmsg=errmsg)
    call expect_refusal("4th axis")
  end subroutine

  subroutine mirror_and_thin(batch)
    type(batch_t), intent(in) :: batch
    integer, pointer, contiguous :: numbers(:)
    real(dp), pointer, contiguous :: mass(:)

    call batch%get("number", numbers)
    call batch%get("mass", mass)
    batch%positions(1, :) = 1 - batch%positions(1, :)
    batch%removed(:) = mod(numbers, 3) == 0
    mass = 2 * mass
  end subroutine

  subroutine note_level(batch)
    type(batch_t), intent(in) :: batch
    real(real32), pointer, contiguous :: level(:)
    call batch%get("level", level)
    level = merge(real(batch%level), -1.0, batch%ids > 0 .and. size(level) == batch%count)
  end subroutine

  subroutine routines_move_and_remove()
    integer, parameter :: count = 6000
    type(hierarchy_t) :: levels
    type(amr_field_t) :: counts
    type(field_t) :: per_cell
    type(species_t) :: dust
    type(tally_t) :: tally
    real(dp), allocatable :: table(:, :), positions(:, :), values(:, :)
    integer(int64), allocatable :: ids(:)
    integer :: n

    levels = two_levels()
    call counts%create(levels, field_spec("counts", holds=holds_integer))
    call dust%create(levels, species_spec("dust", walls=[reflecting], single_positions=.true.))
    call dust%add_attribute("number", holds_integer)
    call dust%add_attribute("mass")
    call dust%add_attribute("level", holds_real32)
    call levels%build()

    ! Columns of one table, so that neither argument is contiguous.
    allocate(table(4, merge(count, 0, runtime%rank() == 0)))
    do n = 1, size(table, 2)
      table(:, n) = [n / 8192.0_dp, 0.5_dp, 0.25_dp * n, real(n, dp)]
    end do
    call dust%create_at(table(:2, :), [character(10) :: "mass", "number"], table(3:, :))
    call for_each_host_batch("mirror", dust, moving, mirror_and_thin)
    call dust%redistribute()
    call for_each_host_batch("levels", dust, updating, note_level, level=1)
    tally = dust%tally()
    call expect(all([tally%created, tally%present, tally%removed] == [6000, 4000, 2000]), "the tally")
    call dust%to_host(ids, positions, ["number", "mass  ", "level "], values)
    call expect(size(ids) == tally%local .and. all(ids == nint(values(1, :))), "identifiers")
    call expect(all(positions(1, :) == 1 - ids / 8192.0_dp .and. values(2, :) == ids / 2.0_dp), "moves and updates")
    call expect(all(values(3, :) == merge(1, 0, positions(1, :) < 0.5_dp)), "each is on the finest level that holds it")

    per_cell = counts%at(1)
    call per_cell%fill(2.0_dp)
    call dust%create_in_cells(counts=counts)
    tally = dust%tally()
    call expect(tally%created == count + 2 * 16 * 16, "counts from a field")

    call dust%create_at(table(:2, :), ["mass"], table(3:, :), stat, errmsg)
    call expect_refusal("'values' has 2 to a particle")
    call dust%create_at(reshape([0.5_dp, 0.5_dp], [2, 1]), ["mass"], reshape([1.0_dp, 2.0_dp], [1, 2]), stat, errmsg)
    call expect_refusal("second extent")
    call dust%create_at(table(:1, :), stat=stat, errmsg=errmsg)
    call expect_refusal("the mesh has 2 axes")
    call dust%create_at(table(:2, :), ["number"], table(3:3, :), stat, errmsg)
    call expect_refusal("holds integers")
    call for_each_host_batch("look", dust, reading, expect_refusals)
    call expect(dust%maximum("mass") == (count - 1) / 2.0_dp, "a routine that reads changes nothing")
    call for_each_host_batch("mirror", dust, reading, mirror_and_thin, stat=stat, errmsg=errmsg)
    if (tally%local > 0) call expect_refusal("'mirror' moves or removes")
  end subroutine

  subroutine expect_refusals(batch)
    type(batch_t), intent(in) :: batch
    real(dp), pointer, contiguous :: values(:)
    integer :: status
    call batch%get("number", values, status)
    if (status == 0) call stop_with("an integer attribute was given as reals")
    call batch%get("mass", values)
    values = 1e9_dp
  end subroutine

  subroutine walls_mirror_with_parity()
    type(hierarchy_t) :: levels
    type(amr_field_t) :: even, odd
    type(species_t) :: dust

    levels = two_levels()
    call even%create(levels, field_spec("even"))
    call odd%create(levels, field_spec("odd", boundaries=[dirichlet()]))
    call dust%create(levels, species_spec("dust"))
    call levels%build()
    ! A quarter of a cell from the low y wall, so that its image sends a quarter back.
    call dust%create_at(spread([0.75_dp, 0.25_dp / 16], 2, merge(1, 0, runtime%rank() == 0)))
    call dust%deposit(even)
    call dust%deposit(odd)
    call expect(even%integral() == 1, "a field with no boundaries keeps the total")
    call expect(odd%integral() == 0.5_dp, "an odd wall turns the image over")
  end subroutine

  subroutine spoil(batch)
    type(batch_t), intent(in) :: batch
    real(dp), pointer, contiguous :: energy(:)
    call batch%get("energy", energy)
    where (batch%ids == 5) energy = ieee_value(0.0_dp, ieee_quiet_nan)
  end subroutine

  subroutine load_tracers()
    call tracers%create_in_cells()
  end subroutine

  real(dp) function tenth(level)
    type(level_t), intent(in) :: level
    tenth = 0.1_dp / (1 + level%number)
  end function

  subroutine spoil_in_second_step(level)
    type(level_t), intent(in) :: level
    if (level%steps == 2) call for_each_host_batch("spoil", tracers, updating, spoil, level=level%number)
  end subroutine

  subroutine unsound_species_are_refused()
    type(inputs_t) :: inputs
    type(simulation_t) :: sim

    call inputs%parse([character(20) :: "mesh.cells = 64", "mesh.lo = 1e5", "mesh.hi = 100001", 'output.dir = ""', &
                       "output.quiet = 1", "time.max_steps = 3"])
    call sim%create(runtime, inputs)
    tracers = sim%declare_species(species_spec("floats", single_positions=.true.), stat, errmsg)
    call expect_refusal("species 'floats'", "too coarse")
    tracers = sim%declare_species(species_spec("tracers"))
    call tracers%add_attribute("energy")
    call sim%set_scheme(after_initialise=load_tracers, stable_step=tenth, advance=spoil_in_second_step)
    call sim%run(stat, errmsg)
    call expect_refusal("attribute 'energy' of species 'tracers'", "particle 5, after step 2")
    call sim%destroy()
    call inputs%destroy()
  end subroutine
end module

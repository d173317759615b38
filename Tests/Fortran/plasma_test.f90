!> What a particle-in-cell code needs, on the 448 cells of `two_levels`.
module plasma_test
  use support
  implicit none
  private
  public :: test_plasma

  type(amr_field_t) :: e(3), marks
  type(species_t) :: electrons, ions

contains

  subroutine test_plasma()
    call currents_and_vectors()
    call routines_read_and_add()
    call cells_and_children()
    call windows_move()
  end subroutine

  type(hierarchy_t) function plasma() result(levels)
    integer :: axis

    levels = two_levels()
    do axis = 1, 3
      call e(axis)%create(levels, field_spec("e" // achar(48 + axis), centring=on_edges(axis), ghosts=2, &
                                             boundaries=[neumann()]))
    end do
    call marks%create(levels, field_spec("marks", components=2))
    call electrons%create(levels, species_spec("electrons", walls=[reflecting]))
    call ions%create(levels, species_spec("ions"))
    call electrons%add_attribute("u")
    call electrons%add_attribute("v")
    call electrons%add_attribute("w")
    call electrons%add_attribute("count", holds_integer)
    call ions%add_attribute("u")
    call ions%add_attribute("number", holds_integer)
    call levels%build(uniform_field)
    do axis = 1, 3
      call e(axis)%fill_ghosts()
    end do
    call electrons%create_in_cells(2, seed=3)
  end function

  subroutine uniform_field(level)
    type(level_t), intent(in) :: level
    type(field_t) :: part
    integer :: axis
    do axis = 1, 3
      part = e(axis)%at(level%number)
      call part%fill(real(axis, dp))
    end do
  end subroutine

  subroutine currents_and_vectors()
    type(hierarchy_t) :: levels
    real(dp), allocatable :: counts(:)

    levels = plasma()
    call electrons%gather_vector(e, ["u", "v", "w"], shape=quartic_shape, between_nodes=cubic_shape, factor=0.5_dp)
    call expect(all(abs([electrons%minimum("u"), electrons%maximum("v"), electrons%sum("w") / 896] - &
                        [0.5_dp, 1.0_dp, 1.5_dp]) < 1e-14_dp), "a uniform vector is gathered")
    call electrons%deposit_current(e, ["u", "v", "w"], 0.01_dp, charge="u", factor=-2.0_dp, order=2)
    call expect(abs(e(3)%integral() - (3 - 896 * 1.5_dp)) < 1e-2_dp * 896, "the current is charge times velocity")
    call electrons%deposit_current(e, ["u", "v", "w"], 0.01_dp, order=3)
    call expect(abs(e(3)%integral() - 3) < 1e-2_dp * 896, "the opposite charge cancels it")
    call electrons%deposit(marks, shapes=[cubic_shape, nearest_shape])
    call expect(abs(marks%integral(1) - 896) < 1e-11_dp, "a shape for each axis")
    call electrons%deposit_current(e, ["u", "v", "w"], 1.0_dp, stat=stat, errmsg=errmsg)
    call expect_refusal("more than a cell")

    allocate(counts, source=electrons%histogram(["position_x", "w         "], &
                                                [0.0_dp, 0.0_dp], [1.0_dp, 2.0_dp], [2, 2]))
    call expect(all(counts == [0, 0, 640, 256]), "a histogram")
    counts = electrons%histogram(["u"], [0.0_dp], [1.0_dp], [2, 2], stat=stat, errmsg=errmsg)
    call expect_refusal("as long as 'columns'")
    call levels%destroy()
  end subroutine

  subroutine read_and_add(batch)
    type(batch_t), intent(in) :: batch
    integer :: n
    do n = 1, batch%count
      call batch%add(2, n, batch%cell(n) + [1, 0, 0], batch%read(1, n, batch%cell(n) - 1), component=2)
      call batch%spread(2, n, batch%positions(:, n), 0.5_dp, shape=quadratic_shape)
    end do
  end subroutine

  subroutine routines_read_and_add()
    type(hierarchy_t) :: levels
    type(field_t) :: coarse

    levels = plasma()
    call for_each_host_batch("add", electrons, reading, read_and_add, &
                             fields=[reads_near(e(3), 1), deposits(marks, 1, 3.0_dp)])
    coarse = marks%at(0)
    call expect(all(abs([coarse%sum(1), coarse%sum(2)] / 256 - [0.5_dp, 3.0_dp] * 896) < 1e-11_dp), &
                "all amounts reach level 0")
    call for_each_host_batch("add", electrons, reading, read_and_add, stat=stat, errmsg=errmsg, &
                             fields=[reads_near(e(3), 1), deposits(marks, 1, 2.0_dp)])
    call expect_refusal("particle 1 ", "larger than 2")
    call levels%destroy()
  end subroutine

  subroutine count_mates(cell)
    type(particle_cell_t), intent(in) :: cell
    integer, pointer, contiguous :: counts(:)
    real(dp), pointer, contiguous :: u(:)

    call cell%first%get("count", counts)
    call cell%first%get("u", u)
    counts = merge(cell%second%count, -1, cell%first%ids(1) < cell%first%ids(2))
    u = cell%volume / cell%first%count
  end subroutine

  subroutine count_neighbours(batch)
    type(batch_t), intent(in) :: batch
    type(neighbour_list_t) :: list
    real(dp), pointer, contiguous :: v(:)
    call batch%get("v", v)
    list = batch%neighbours()
    v = list%starts(2:) - list%starts(:batch%count)
  end subroutine

  subroutine cells_and_children()
    type(hierarchy_t) :: levels
    type(neighbours_t) :: near
    type(tally_t) :: tally
    type(random_t) :: random
    real(dp) :: speed, mean
    integer :: n

    levels = plasma()
    call ions%create_in_cells(3, within=box_t([15, 0, 0], [15, 15, 0]))
    call for_each_host_particle_cell("mates", electrons, updating, count_mates, second=ions)
    call expect(electrons%sum("count") == 2 * 3 * 16 .and. electrons%sum("u") == 1, "the particles of each cell")
    call ions%create_children(electrons, "count", number="number")
    tally = ions%tally()
    call expect(tally%present == 48 + 96 .and. ions%sum("number") == 32 * 6 .and. &
                ions%sum("u") == 96 / 512.0_dp, "children")

    call near%create(electrons, 1e-9_dp, others=ions)
    call for_each_host_batch("near", electrons, updating, count_neighbours, neighbours=near)
    call expect(electrons%sum("v") == 96, "each parent has its children as neighbours")
    call near%destroy()

    call electrons%transfer(ions, "count")
    call ions%create_on_wall(low_y, 160.0_dp, seed=2)
    tally = ions%tally()
    call expect(tally%present == 144 + 32 + 160 .and. tally%next_id > 336, "a transfer, and a flux through a wall")
    call ions%create_in_cells(counts=marks, within=box_t([0, 0, 0], [1, 1, 0]), stat=stat, errmsg=errmsg)
    call expect_refusal("'within' goes with 'count'")

    mean = 0
    do n = 1, 4000
      random = particle_random(1, 0_int64, int(n, int64))
      call random%crossing_speed(0.0_dp, speed)
      mean = mean + speed / 4000
    end do
    call expect(abs(mean - sqrt(acos(0.0_dp))) < 0.04_dp, "the mean speed across a wall")

    if (scratch /= "") then
      call write_plot(scratch // "/filtered", [marks], [ions], particle_share=1.0_dp, &
                      particle_filter="y < 0.01 && u == 0")
      call ions%read(scratch // "/filtered")
      tally = ions%tally()
      call expect(tally%present == 336 + 160, "a plot shows the particles that pass its filter")
    end if
    call levels%destroy()
  end subroutine

  subroutine mark_entered(level, cells)
    type(level_t), intent(in) :: level
    type(box_t), intent(in) :: cells
    type(field_t) :: values
    values = marks%at(level%number)
    call values%fill(real(cells%hi(2) - cells%lo(2) + 1, dp))
  end subroutine

  subroutine add_ions(cells)
    type(box_t), intent(in) :: cells
    call ions%create_in_cells(within=cells)
  end subroutine

  subroutine rest(level)
    type(level_t), intent(in) :: level
    call expect(level%dt == 0.25_dp, "the step")
  end subroutine

  real(dp) function two_cells(level)
    type(level_t), intent(in) :: level
    two_cells = 2 * level%geometry%spacing(2)
  end function

  subroutine windows_move()
    type(hierarchy_t) :: levels
    type(simulation_t) :: sim
    type(inputs_t) :: inputs
    type(box_t) :: entered
    type(geometry_t) :: mesh
    type(tally_t) :: tally
    real(dp) :: velocity(2)

    levels = plasma()
    call levels%shift(2, -3, mark_entered, entered)
    tally = electrons%tally()
    call expect(entered%hi(2) == 2 .and. tally%absorbed == 3 * 32 .and. marks%maximum(1) == 6, "a shift")
    call levels%shift(1, 1, stat=stat, errmsg=errmsg)
    call expect_refusal("periodic")
    call levels%destroy()

    call inputs%parse([character(24) :: "mesh.cells = 4 8", "window.velocity = 0 1", "time.max_steps = 3", &
                       "time.cfl = 1", 'output.dir = ""', "output.quiet = 1"])
    call sim%create(runtime, inputs)
    velocity = 0
    call sim%allow_window(velocity)
    marks = sim%declare_field(field_spec("marks", evolves=.false.))
    ions = sim%declare_species(species_spec("ions"))
    call sim%set_scheme(stable_step=two_cells, advance=rest, enter_cells=mark_entered, after_shift=add_ions)
    call sim%run()
    levels = sim%hierarchy()
    mesh = levels%coarsest_geometry()
    tally = ions%tally()
    call expect(all(velocity == [0, 1]) .and. mesh%lo(2) == 0.75_dp .and. tally%present == 24 .and. &
                marks%minimum(1) == 2, "a simulation's window")
    call sim%destroy()
    call inputs%destroy()
  end subroutine
end module

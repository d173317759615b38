module control_test
  use support
  implicit none
  private
  public :: test_control

  type(amr_field_t) :: u, marks, counts
  type(implicit_diffusion_t) :: conduction
  type(species_t) :: dust
  real(dp) :: mark, edge
  integer :: regrids, synchronisations(0:1)

contains

  subroutine test_control()
    call new_cells_are_computed()
    call a_projection_leaves_a_divergence()
    if (scratch == "") return
    call checkpoints_leave_fields_out()
    call diffusion_is_subcycled()
  end subroutine

  subroutine set_to_mark(level, field)
    type(level_t), intent(in) :: level
    type(field_t), intent(in) :: field
    type(layout_t) :: layout
    layout = field%layout()
    call expect(level%layout%cell_count() == layout%cell_count(), "the level has its new boxes")
    call field%fill(mark + level%number)
  end subroutine

  subroutine tag_low_end(level, tags)
    type(level_t), intent(in) :: level
    type(field_t), intent(in) :: tags
    if (level%number == 0) call for_each_host_tile("tag", [updates(tags)], tag_below_edge)
  end subroutine

  subroutine tag_below_edge(tile)
    type(tile_t), intent(in) :: tile
    integer, pointer, contiguous :: tags(:, :, :)
    integer :: i
    call tile%get(1, tags)
    do i = tile%lo(1), tile%hi(1)
      if (coordinate(tile%geometry, 1, i) < edge) tags(i, :, :) = 1
    end do
  end subroutine

  subroutine new_cells_are_computed()
    type(inputs_t) :: shape
    type(hierarchy_t) :: levels
    type(field_t) :: coarse, fine

    call shape%parse([character(20) :: "amr.max_level = 1", "amr.buffer = 0", "amr.tile = 8"])
    call levels%create(runtime, make_geometry([32]), shape)
    call marks%create(levels, field_spec("marks", evolves=.false., averaged_down=.false.))
    call marks%compute_new_cells(set_to_mark)
    mark = 10
    edge = 0.25_dp
    call levels%build(tag=tag_low_end)
    mark = 20
    edge = 0.5_dp
    call levels%regrid(0, tag_low_end)
    call levels%synchronise(0)
    coarse = marks%at(0)
    fine = marks%at(1)
    call expect(fine%sum() == 16 * 11 + 16 * 21, "old cells keep their values, and new ones are computed")
    call expect(coarse%maximum() == 10, "nothing is averaged down")
    call marks%compute_new_cells(set_to_mark, stat, errmsg)
    call expect_refusal("before its hierarchy is built")
  end subroutine

  ! With a divergence of 2 and outlets at both ends, the velocity is 2 x - 1.
  subroutine a_projection_leaves_a_divergence()
    type(layout_t) :: layout
    type(field_t) :: faces(1), cells, potential, expansion
    integer :: i

    call layout%create(runtime, make_geometry([16]), max_box=4)
    call expansion%create(layout, field_spec("expansion"))
    call expansion%fill(2.0_dp)
    call faces(1)%create(layout, field_spec("faces", centring=on_faces(1)))
    call potential%create(layout, field_spec("potential", boundaries=[dirichlet()]))
    call project_faces(faces, potential, divergence=expansion)
    call expect(all(abs(plane_means(faces(1), 1) - [(i / 8.0_dp - 1, i = 0, 16)]) < 1e-8_dp), "an expansion on faces")
    call cells%create(layout, field_spec("cells", boundaries=[neumann()]))
    call potential%create(layout, field_spec("potential", centring=on_nodes, boundaries=[dirichlet()]))
    call project_cells(cells, potential, divergence=expansion)
    call expect(all(abs(plane_means(cells, 1) - [((i + 0.5_dp) / 8 - 1, i = 0, 15)]) < 1e-8_dp), "and on cells")
  end subroutine

  subroutine checkpoints_leave_fields_out()
    type(hierarchy_t) :: levels
    type(amr_field_t) :: work, added
    type(field_t) :: coarse, stored
    integer :: turn

    do turn = 1, 2
      levels = two_levels()
      call u%create(levels, field_spec("Y", component_names=["Y(H2)", "CH2* ", "H3O+ "]))
      call work%create(levels, field_spec("work", saved=.false.))
      if (turn == 2) exit
      call levels%build()
      call u%fill(2.0_dp, 3)
      call work%fill(1.0_dp)
      call write_checkpoint(scratch // "/partial", levels)
    end do
    call added%create(levels, field_spec("added", may_be_missing=.true.))
    call read_checkpoint(scratch // "/partial", levels)
    call expect(all([u%integral(3), work%norm_max(), added%norm_max()] == [2, 0, 0]), "what a checkpoint holds")
    call write_plot(scratch // "/species", [u])
    coarse = u%at(0)
    call stored%create(coarse%layout(), field_spec("H3O+"))
    call stored%read(scratch // "/species")
    call expect(stored%minimum() == 2, "the name of a species in a plot")
  end subroutine

  subroutine wave(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: v(:, :, :, :)
    integer :: i
    call tile%get(1, v)
    do i = tile%lo(1), tile%hi(1)
      v(i, :, :, :) = 1 + cos(acos(-1.0_dp) * coordinate(tile%geometry, 1, i))
    end do
  end subroutine

  subroutine start_with_wave(level)
    type(level_t), intent(in) :: level
    call for_each_host_tile("wave", [writes(u%at(level%number))], wave)
    if (level%number == 2) call counts%fill(1.0_dp)
  end subroutine

  real(dp) function long_step(level)
    type(level_t), intent(in) :: level
    long_step = 0.32_dp * level%geometry%spacing(1)
  end function

  subroutine diffuse(level)
    type(level_t), intent(in) :: level
    type(field_t) :: values
    values = u%at(level%number)
    call values%copy_from(u%old(level%number))
    call conduction%step(level%number, coefficient(2.0_dp), coefficient(1.0_dp))
    if (level%number == 2) call dust%create_in_cells(counts=counts%at(2))
  end subroutine

  subroutine note_regrid(first)
    integer, intent(in) :: first
    if (first == 1) regrids = regrids + 1
  end subroutine

  subroutine note_synchronisation(level)
    type(level_t), intent(in) :: level
    synchronisations(level%number) = synchronisations(level%number) + 1
  end subroutine

  ! Ten steps of level 0, to a time of 0.1.
  subroutine diffusion_is_subcycled()
    type(inputs_t) :: inputs
    type(simulation_t) :: sim
    type(hierarchy_t) :: levels
    type(level_t) :: finest
    type(tally_t) :: tally
    character(300) :: lines(2)
    real(dp) :: before, amplitude

    lines(1) = "mesh.cells = 32"
    lines(2) = 'output.dir = "' // scratch // '/diffusion"'
    call inputs%parse(lines)
    call sim%create(runtime, inputs, [character(24) :: "mesh.cells = 8", "amr.max_level = 2", "amr.ratio.1 = 4", &
                                      "amr.fixed.2 = 0 0.125", "time.cfl = 1", "time.max_steps = 10", &
                                      "output.quiet = 1"])
    u = sim%declare_field(field_spec("u", components=2, ghosts=1, boundaries=[neumann()]))
    counts = sim%declare_field(field_spec("counts", holds=holds_integer, evolves=.false.))
    dust = sim%declare_species(species_spec("dust"))
    call conduction%create(u, first=3, stat=stat, errmsg=errmsg)
    call expect_refusal("3rd component")
    call conduction%create(u, first=2)
    call sim%set_scheme(initialise=start_with_wave, tag=tag_low_end, stable_step=long_step, advance=diffuse, &
                        after_regrid=note_regrid, before_synchronise=note_synchronisation)
    edge = 0.5_dp
    regrids = 0
    synchronisations = 0
    call sim%start()
    before = u%integral(2)
    call sim%run()

    levels = sim%hierarchy()
    finest = levels%level(2)
    tally = dust%tally()
    call expect(all([levels%ratio_of(1), levels%ratio_of(2)] == [4, 1, 1, 2, 1, 1]), "a ratio for each level")
    block
      integer :: shared(3), status
      shared = levels%ratio(status)
      call expect(status /= 0 .and. all(shared == 0), "no ratio of all levels")
    end block
    call expect(all(synchronisations == [10, 40]) .and. regrids > 0, "the hooks around regrids and synchronising")
    call expect(tally%present == 80 * finest%layout%cell_count(), "particles from each step of the finest level")
    amplitude = exp(-acos(-1.0_dp)**2 * finest%time / 2)
    call expect(abs(u%maximum(2) - 1 - amplitude) < 0.01_dp .and. u%maximum(1) > 1.99_dp, "one component decays")
    call expect(abs(u%integral(2) - before) < 1e-13_dp, "and keeps its integral")
    call conduction%destroy()
    call sim%destroy()
  end subroutine
end module

module bodies_test
  use support
  implicit none
  private
  public :: test_bodies

  real(dp), parameter :: pi = acos(-1.0_dp), middle(2) = 0.5_dp
  type(amr_field_t) :: u

contains

  subroutine test_bodies()
    call shapes_have_their_volumes()
    call cut_cells_are_stored()
    call heat_flows_into_each_body()
    call a_wall_lets_out_what_its_routine_says()
    call particles_meet_each_body()
    call a_simulation_reads_its_body()
  end subroutine

  real(dp) function disc_depth(position)
    real(dp), intent(in) :: position(3)
    disc_depth = 0.25_dp - norm2(position(:2) - middle)
  end function

  real(dp) function volume_of(body)
    type(body_t), intent(in) :: body
    type(layout_t) :: layout
    type(cut_report_t) :: report
    call layout%create(runtime, make_geometry([16, 16]), max_box=8)
    report = report_cuts(body%cut(layout))
    volume_of = report%solid_volume
  end function

  subroutine shapes_have_their_volumes()
    type(body_t) :: disc, lower, other
    type(formula_t) :: formula
    real(dp) :: whole

    disc = sphere_body(middle, 0.25_dp)
    lower = half_space_body(middle, [0.0_dp, 1.0_dp])
    whole = volume_of(disc)
    call expect(abs(whole - pi / 16) < 0.003_dp, "a disc")
    call expect(abs(volume_of(body_where(disc_depth)) - whole) < 1e-9_dp, "a routine's body")
    call formula%create(runtime, "1/16 - (x - 0.5)^2 - (y - 0.5)^2", make_geometry([16, 16]))
    call expect(abs(volume_of(formula_body(formula)) - whole) < 1e-9_dp, "a formula's body")
    call expect(abs(volume_of(disc .and. lower) - whole / 2) < 0.004_dp, "an intersection")
    call expect(abs(volume_of(disc .or. lower) - (1 + whole) / 2) < 0.004_dp, "a union")
    call expect(abs(volume_of(lower - disc) - (1 - whole) / 2) < 0.004_dp, "a difference")
    call expect(abs(volume_of(.not. disc) - (1 - whole)) < 1e-3_dp, "the outside")
    other = cylinder_body([0.125_dp, 0.0_dp], [0.0_dp, 0.0_dp, 1.0_dp], 0.125_dp)
    other = other%scaled(2.0_dp)
    other = other%rotated([0.0_dp, 0.0_dp], [0.0_dp, 0.0_dp, 1.0_dp], pi / 2)
    call expect(abs(volume_of(other%moved([0.5_dp, 0.25_dp])) - whole) < 1e-9_dp, "a moved cylinder")
    call expect(abs(volume_of(cone_body([0.5_dp, 0.5_dp], [0.0_dp, 1.0_dp], pi / 4)) - 0.25_dp) < 0.004_dp, "a cone")
    call expect(abs(volume_of(box_body([-1.0_dp, -1.0_dp], [0.3_dp, 2.0_dp])) - 0.3_dp) < 1e-12_dp, "a box")
    other = stl_body(runtime, "no such part.stl", stat, errmsg)
    call expect_refusal("no such part.stl")
  end subroutine

  subroutine cut_cells_are_stored()
    type(layout_t) :: layout
    type(body_t) :: floor
    type(field_t) :: height, other

    call layout%create(runtime, make_geometry([8, 8]))
    floor = half_space_body([0.0_dp, 0.3_dp], [0.0_dp, 1.0_dp])
    layout = floor%cut(layout)
    call height%create(layout, field_spec("height", ghosts=1, boundaries=[extrapolated_wall(.true.)]))
    call store_cuts(height, cut_wall_area)
    call expect(abs(height%sum() - 1) < 1e-12_dp, "the wall's area")
    call store_wall_distances(height)
    call expect(abs(height%maximum() - 0.6375_dp) + abs(height%minimum() + 0.2375_dp) < 1e-6_dp, "distances")
    call height%fill(3.0_dp)
    call height%fill_ghosts()
    call other%create(layout, field_spec("other"))
    call extrapolate_to_wall(height, other)
    call expect(abs(other%sum() - 24) < 1e-12_dp, "values on the wall")
    other = values_at_centres(height, 1)
    call expect(other%minimum() == 3, "values at centres")
  end subroutine

  type(boundary_t) function by_number(wall)
    type(wall_t), intent(in) :: wall
    by_number = dirichlet(merge(1, 0, wall%body == 1) * abs(norm2(wall%normal)))
  end function

  subroutine heat_flows_into_each_body()
    type(hierarchy_t) :: levels
    type(amr_field_t) :: flux
    type(body_t) :: core, annulus
    type(formula_t) :: zero
    type(equation_t) :: conduction
    logical :: exists

    levels = two_levels()
    call zero%create(runtime, "0*x", levels%coarsest_geometry())
    call u%create(levels, field_spec("u", ghosts=1, boundaries=[neumann(), on_body(wall_condition(by_number)), &
                                                                on_body(dirichlet(formula=zero), body=0)]))
    call flux%create(levels, field_spec("flux"))
    core = sphere_body(middle, 0.15_dp)
    annulus = core%numbered(1) .or. .not. sphere_body(middle, 0.45_dp)
    call annulus%embed(levels)
    call levels%build()
    conduction = helmholtz_equation(a=0.0_dp)
    call solve(conduction, u, flux)
    call compute_wall_fluxes(conduction, u, flux)
    call expect(abs(wall_integral(flux, body=0) / (2 * pi / log(3.0_dp)) - 1) < 0.02_dp, "the flow of heat")
    call expect(abs(wall_integral(flux)) < 1e-7_dp, "its balance")
    call u%fill(2.0_dp)
    call u%fill_ghosts()
    call expect(norm2(pressure_forces(u, body=1)) < 1e-12_dp, "the force of a uniform pressure")
    if (scratch == "") return
    call write_surface(scratch // "/annulus.vtp", levels)
    inquire (file=scratch // "/annulus.vtp", exist=exists)
    call expect(exists, "the surface's file")
  end subroutine

  subroutine no_flux(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: flux(:, :, :)
    call tile%get(2, flux)
    flux = 0
  end subroutine

  subroutine drain(wall, values, fluxes)
    type(body_wall_t), intent(in) :: wall
    real(dp), intent(in) :: values(:)
    real(dp), intent(out) :: fluxes(:)
    fluxes = -wall%normal(2) * merge(3, 0, size(values) == 1)
  end subroutine

  subroutine drain_in_stage(stage)
    type(stage_t), intent(in) :: stage
    call apply_cut_fluxes("drain", u, stage, [reads(stage%values(u), reach=1)], no_flux, drain)
  end subroutine

  subroutine a_wall_lets_out_what_its_routine_says()
    type(inputs_t) :: inputs
    type(hierarchy_t) :: levels
    type(runge_kutta_t) :: stepper
    type(body_t) :: floor

    call inputs%parse(["mesh.max_box = 4"])
    call levels%create(runtime, make_geometry([8, 8]), inputs)
    call u%create(levels, field_spec("u", ghosts=1, boundaries=[neumann()]))
    call stepper%create([u], order=2)
    floor = half_space_body([0.5_dp, 0.4_dp], [-0.5_dp, 1.0_dp])
    call floor%embed(levels)
    call levels%build()
    call levels%begin_step(0, 0.01_dp)
    call apply_fluxes("drain", u, 0, [reads(u%old(0), reach=1)], no_flux, stat, errmsg)
    call expect_refusal("apply_cut_fluxes")
    call apply_cut_fluxes("drain", u, 0, [reads(u%old(0), reach=1)], no_flux, drain)
    call levels%begin_step(0, 0.02_dp)
    call stepper%step(0, drain_in_stage)
    call expect(abs(u%integral() + 0.06_dp) < 1e-14_dp, "what the wall let out")
  end subroutine

  subroutine particles_meet_each_body()
    type(hierarchy_t) :: levels
    type(species_t) :: dust
    type(body_t) :: left, both
    type(tally_t) :: tally
    real(dp) :: positions(2, 2), speeds(2, 2)

    levels = two_levels()
    call dust%create(levels, species_spec("dust", on_body=reflecting, by_body=[reflecting, absorbing]))
    call dust%add_attribute("vx", along=1)
    call dust%add_attribute("vy", along=2)
    left = sphere_body([0.2_dp, 0.5_dp], 0.1_dp)
    both = left%numbered(1) .or. sphere_body([0.8_dp, 0.5_dp], 0.1_dp)
    call both%embed(levels)
    call levels%build()
    positions = 0.5_dp
    speeds = reshape([-1, 0, 1, 0], [2, 2])
    associate (count => merge(2, 0, runtime%rank() == 0))
      call dust%create_at(positions(:, :count), ["vx", "vy"], speeds(:, :count))
    end associate
    call dust%move(["vx", "vy"], 0.3_dp)
    tally = dust%tally()
    call expect(tally%absorbed == 1 .and. abs(dust%sum("vx") + 1) < 1e-9_dp, "one absorbed and one reflected")
  end subroutine

  subroutine tag_the_wall(level, tags)
    type(level_t), intent(in) :: level
    type(field_t), intent(in) :: tags
    call tag_cut_cells(tags, only_if_altered=level%number > 0)
  end subroutine

  real(dp) function whole_step(level)
    type(level_t), intent(in) :: level
    whole_step = 1 + level%number
  end function

  subroutine stand_still(level)
    type(level_t), intent(in) :: level
    call expect(level%number < 0, "no step")
  end subroutine

  subroutine a_simulation_reads_its_body()
    type(inputs_t) :: inputs
    type(simulation_t) :: sim
    type(hierarchy_t) :: levels
    type(cut_report_t) :: report
    logical :: has_body

    call inputs%parse([character(32) :: "mesh.cells = 8 8", "body.formula = 0.3 - y", "amr.max_level = 2", &
                       "tag.body = 0", 'output.dir = ""', "output.quiet = 1"])
    call sim%create(runtime, inputs)
    call sim%allow_bodies(sphere_body(middle, 0.1_dp), has_body)
    call sim%set_scheme(tag=tag_the_wall, stable_step=whole_step, advance=stand_still)
    call sim%start()
    levels = sim%hierarchy()
    report = report_cuts(levels)
    call expect(has_body .and. abs(report%solid_volume - 0.3_dp) < 1e-12_dp, "the body of the keys")
    call expect(report%cut_cells == 16, "a wall on level 1")
    call sim%destroy()
  end subroutine
end module

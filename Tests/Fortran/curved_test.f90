module curved_test
  use support
  implicit none
  private
  public :: test_curved

  real(dp), parameter :: pi = acos(-1.0_dp)

contains

  subroutine test_curved()
    call cells_are_where_the_map_puts_them()
    call the_metric_is_stored()
    call a_simulation_takes_a_map()
    call particles_fly_straight()
  end subroutine

  real(dp) function logarithm(r)
    real(dp), intent(in) :: r
    logarithm = log(r)
  end function

  subroutine cells_are_where_the_map_puts_them()
    type(geometry_t) :: shells, unsound

    shells = make_geometry([4, 2], lo=[1.0_dp, 0.0_dp], hi=[16.0_dp, pi], coordinates=spherical_coordinates, &
                           map_1=logarithm)
    call expect(all(abs(coordinate(shells, 1, [0, 1, 2, 3, 4], nodal=.true.) - [1, 2, 4, 8, 16]) < 1e-14_dp), "radii")
    call expect(abs(coordinate(shells, 2, 0) - pi / 4) < 1e-15_dp, "an angle")
    call require_uniform(shells, "this scheme", stat, errmsg)
    call expect_refusal("this scheme needs", "spherical")
    unsound = make_geometry([4], lo=[-1.0_dp], coordinates=cylindrical_coordinates, stat=stat, errmsg=errmsg)
    call expect_refusal("negative")
  end subroutine

  subroutine the_metric_is_stored()
    type(layout_t) :: layout
    type(field_t) :: volume, flow

    call layout%create(runtime, make_geometry([8, 8], coordinates=cylindrical_coordinates, grading=[5.0_dp, 1.0_dp]), &
                       max_box=4)
    call volume%create(layout, field_spec("volume"))
    call volume%store_metric(metric_volume)
    call expect(abs(volume%sum() - pi) < 1e-14_dp, "the volume of a cylinder")
    call volume%store_metric(metric_area, stat, errmsg)
    call expect_refusal("'volume'", "faces")
    call flow%create(layout, field_spec("flow", components=2, along=[1, 4]), stat, errmsg)
    call expect_refusal("an axis from 1 to 3, or 0")
  end subroutine

  subroutine a_simulation_takes_a_map()
    type(inputs_t) :: inputs
    type(simulation_t) :: sim
    type(hierarchy_t) :: levels

    call inputs%parse(["mesh.cells = 8"])
    call sim%create(runtime, inputs, map_1=logarithm, defaults=[character(32) :: "mesh.cells = 4", "mesh.lo = 1", &
                    "mesh.hi = 256", "mesh.coordinates = cylindrical"])
    levels = sim%hierarchy()
    call expect(abs(coordinate(levels%coarsest_geometry(), 1, 3, nodal=.true.) - 8) < 1e-13_dp, "a simulation's map")
    call sim%destroy()
    call inputs%parse(["mesh.cells = 2"])
    call sim%create(runtime, inputs, defaults=[character(32) :: "mesh.cells = 4", "mesh.grading = 3"])
    levels = sim%hierarchy()
    call expect(abs(coordinate(levels%coarsest_geometry(), 1, 1, nodal=.true.) - 0.25_dp) < 1e-15_dp, "its grading")
  end subroutine

  ! From r = 1/4 along the tangent, so that r grows to the hypotenuse and the angular momentum stays.
  subroutine particles_fly_straight()
    type(inputs_t) :: inputs
    type(hierarchy_t) :: levels
    type(species_t) :: dust
    type(amr_field_t) :: one

    call inputs%parse(["amr.max_level = 0"])
    call levels%create(runtime, make_geometry([1], hi=[0.5_dp], coordinates=cylindrical_coordinates), inputs)
    call one%create(levels, field_spec("one", ghosts=1, boundaries=[neumann()]))
    call dust%create(levels, species_spec("dust"))
    call dust%add_attribute("outwards")
    call dust%add_attribute("upwards")
    call dust%add_attribute("around")
    call levels%build()
    call one%fill(1.0_dp)
    call one%fill_ghosts()
    call dust%create_in_cells(1)
    call dust%gather(one, "around")
    call dust%move([character(8) :: "outwards", "upwards", "around"], 0.1875_dp)
    call expect(abs(dust%sum("outwards") - 0.6_dp) + abs(dust%sum("around") - 0.8_dp) < 1e-15_dp, "a turned velocity")
  end subroutine
end module

! Shallow water over a surveyed bed, with shores that wet and dry. Its kernels are OpenMP target regions.

module shallow_hooks
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use ashlar
  use ashlar_offload
  use shallow_host
  use shallow_kernels
  implicit none

  type(simulation_t) :: sim
  type(amr_field_t) :: water, bed
  type(runge_kutta_t) :: stepper
  logical :: on_host
  real(dp), allocatable :: gauges(:, :)
  real(dp), pointer :: first_volume

contains

  subroutine compute(label, accesses, kernel, routine)
    character(*), intent(in) :: label
    type(access_t), intent(in) :: accesses(:)
    external :: kernel
    procedure(tile_routine) :: routine

    if (on_host) then
      call for_each_host_tile(label, accesses, routine)
    else
      call for_each_cell(label, accesses, kernel)
    end if
  end subroutine

  ! Ashlar asks for this whenever a level gains cells, and at a restart.
  subroutine resample(level, values)
    type(level_t), intent(in) :: level
    type(field_t), intent(in) :: values
    associate (unused => level)
    end associate
    call compute("bed", [writes(values)], bed_kernel, bed_routine)
  end subroutine

  subroutine initialise(level)
    type(level_t), intent(in) :: level
    call compute("start", [writes(water%at(level%number))], start_kernel, start_routine)
  end subroutine

  subroutine tag(level, tags)
    type(level_t), intent(in) :: level
    type(field_t), intent(in) :: tags
    call compute("tag", [reads(water%at(level%number), reach=1), updates(tags)], tag_kernel, tag_routine)
  end subroutine

  real(dp) function stable_step(level)
    type(level_t), intent(in) :: level
    type(access_t) :: state(2)
    type(field_t) :: rates

    state = [reads(water%at(level%number)), reads(bed%at(level%number))]
    if (on_host) then
      call rates%create(level%layout, field_spec("rates"))
      call for_each_host_tile("signals", [state, writes(rates)], signal_routine)
      stable_step = 1 / rates%maximum()
      call rates%destroy()
    else
      stable_step = 1 / reduce_max("signals", state, signal_kernel)
    end if
  end function

  subroutine advance(level)
    type(level_t), intent(in) :: level
    dt = level%dt
    call stepper%step(level%number, find_rates)
  end subroutine

  subroutine find_rates(stage)
    type(stage_t), intent(in) :: stage
    type(access_t) :: state(2)

    state = [reads(stage%values(water), reach=2), reads(bed%at(stage%level%number), reach=2)]
    if (on_host) then
      call apply_fluxes("fluxes", water, stage, state, flux_routine)
    else
      call apply_flux_kernel("fluxes", water, stage, state, flux_kernel)
    end if
    call compute("sources", [state, updates(stage%rate(water))], source_kernel, source_routine)
  end subroutine

  subroutine derive_depth(level, depth)
    type(level_t), intent(in) :: level
    type(field_t), intent(in) :: depth
    call compute("depth", [reads(water%at(level%number)), reads(bed%at(level%number)), writes(depth)], depth_kernel, &
                 depth_routine)
  end subroutine

  real(dp) function read_gauge(n)
    integer, intent(in) :: n
    read_gauge = water%probe(gauges(:, n))
  end function

  ! In cells of level 0, which hold the means of the finer ones.
  real(dp) function volume()
    type(hierarchy_t) :: levels
    type(level_t) :: base
    type(field_t) :: depth

    levels = sim%hierarchy()
    base = levels%level(0)
    call depth%create(base%layout, field_spec("depth"))
    call derive_depth(base, depth)
    volume = depth%sum()
    call depth%destroy()
  end function

  subroutine note_volume()
    first_volume = volume()
  end subroutine

  ! The mean over the domain, with each place on its finest level.
  real(dp) function mean_error()
    type(hierarchy_t) :: levels
    type(level_t) :: level
    type(field_t) :: uncovered, error
    integer :: n

    levels = sim%hierarchy()
    mean_error = 0
    do n = 0, levels%level_count() - 1
      level = levels%level(n)
      time = level%time
      call levels%uncovered_cells(n, uncovered)
      call error%create(level%layout, field_spec("error"))
      call compute("error", [reads(water%at(n)), reads(uncovered), writes(error)], error_kernel, error_routine)
      associate (mesh => level%geometry)
        mean_error = mean_error + error%sum() * product(mesh%spacing(:2) / (mesh%hi(:2) - mesh%lo(:2)))
      end associate
      call uncovered%destroy()
      call error%destroy()
    end do
  end function
end module

program shallow
  use shallow_bed
  use shallow_hooks
  implicit none
  type(runtime_t) :: runtime
  type(inputs_t) :: inputs
  type(hierarchy_t) :: levels
  character(:), allocatable :: name

  call runtime%create()
  call inputs%read(runtime)
  name = inputs%choose("shallow.problem", [character(4) :: "wave", "lake", "dam"], &
                       "a wave in a bay, the bay at rest, or a dam that breaks onto a flat, dry bed")
  on_host = inputs%choose("shallow.kernels", [character(6) :: "device", "host"], &
                          "target regions, or routines on the host") == "host"
  call sim%create(runtime, inputs, defaults=[character(20) :: "mesh.cells = 64 64", "mesh.hi = 100 100", &
                  "amr.max_level = 2", "time.cfl = 0.5", merge("time.stop = 6 ", "time.stop = 20", name == "dam")])
  levels = sim%hierarchy()
  call set_up_problem(levels%coarsest_geometry())
  call set_up_gauges()

  water = sim%declare_field(field_spec("water", components=3, ghosts=2, &
            component_names=[character(10) :: "rise", "momentum_x", "momentum_y"], &
            boundaries=[neumann(), on_side([low_x, high_x], dirichlet(), 2), on_side([low_y, high_y], dirichlet(), 3)]))
  bed = sim%declare_field(field_spec("bed", ghosts=2, boundaries=[neumann()], evolves=.false., averaged_down=.false., &
                                     saved=.false.))
  call bed%compute_new_cells(resample)
  call sim%derive(field_spec("depth"), derive_depth)
  call levels%declare_value("first_volume", first_volume)
  call stepper%create([water], order=2)
  call sim%set_scheme(initialise=initialise, after_initialise=note_volume, tag=tag, stable_step=stable_step, &
                      advance=advance)
  call sim%run()

  if (name /= "wave") call sim%report("l1_error", mean_error())
  call sim%report("volume_drift", abs(volume() / first_volume - 1))
  call sim%report("max_momentum", max(water%norm_max(2), water%norm_max(3)))

contains

  subroutine set_up_problem(mesh)
    type(geometry_t), intent(in) :: mesh
    character(:), allocatable :: path
    real(dp) :: width(2), hump
    integer :: n, ratio(3)

    call require_uniform(mesh, "shallow")
    if (mesh%dimensions /= 2) call inputs%refuse("mesh.cells", "must be two numbers")
    width = mesh%hi(:2) - mesh%lo(:2)
    path = inputs%get_path("shallow.bed", SHALLOW_BED, "the bed's height above the sea, as an ESRI ASCII grid")
    hump = inputs%get("shallow.hump", 0.8_dp, "the height from which the wave starts", at_least=0.0_dp)
    problem%steepness = inputs%get("shallow.steepness", 0.008_dp, "refine where the surface is steeper", above=0.0_dp)
    problem%harbour = inputs%get("shallow.harbour", [82.0_dp, 62.0_dp, merge(0.0_dp, 9.0_dp, name == "dam")], &
                                 "x, y and the radius of a disc that is always refined", fewest=3, most=3)
    if (name == "dam") then
      problem%dam_depth = 1
      problem%dam_x = mesh%lo(1) + width(1) / 2
      call flatten_bed()
    else
      problem%hump = merge(hump, 0.0_dp, name == "wave")
      problem%centre = mesh%lo(:2) + [0.3_dp, 0.55_dp] * width
      problem%radius = 0.15_dp * minval(width)
      call read_bed(path, mesh%lo(:2), mesh%hi(:2))
    end if
    survey%finest = mesh%spacing(:2)
    do n = 1, levels%max_level()
      ratio = levels%ratio_of(n)
      survey%finest = survey%finest / ratio(:2)
    end do
    !$omp target enter data map(to: heights)
  end subroutine

  subroutine set_up_gauges()
    character(32), allocatable :: names(:)
    integer :: n

    call inputs%get_texts("shallow.gauges", "", "columns of the history, of the rise at each gauge.<name>", names)
    allocate(gauges(2, size(names)))
    do n = 1, size(names)
      if (.not. inputs%is_set("gauge." // names(n))) &
        call inputs%refuse("shallow.gauges", "names a gauge with no place; set gauge." // trim(names(n)) // " = x y")
      gauges(:, n) = inputs%get("gauge." // names(n), [0.0_dp, 0.0_dp], "x and y", fewest=2, most=2)
    end do
    call sim%record(names, read_gauge)
  end subroutine
end program

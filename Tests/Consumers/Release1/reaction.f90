! du/dt = D lap u + r u on the unit square, between walls in x and periodic in y. The reaction is explicit, and the
! diffusion implicit across all levels. One Fourier mode decays at a known rate, while tracers ride a shear flow.
module reaction_scheme
  use, intrinsic :: iso_fortran_env, only: real64
  use ashlar, only: amr_field_t, batch_t, field_t, hierarchy_t, level_t, solve_report_t, solver_t, species_t, tile_t, &
                    above_rule, coefficient, coordinate, for_each_host_batch, for_each_host_tile, helmholtz_equation, &
                    linear_shape, reads, solve_options, tag_by, term, updating, writes
  implicit none

  real(real64), parameter :: pi = acos(-1d0), shear = 2
  real(real64) :: diffusivity, growth
  real(real64) :: now  ! for the routines that need the exact solution
  integer, pointer :: solves  ! kept by checkpoints
  type(hierarchy_t) :: hierarchy
  type(amr_field_t) :: u, wind
  type(species_t) :: tracers
  type(solver_t) :: diffusion

contains

  pure real(real64) function amplitude()
    amplitude = exp((growth - 5 * pi**2 * diffusivity) * now)
  end function

  elemental real(real64) function exact(x, y)
    real(real64), intent(in) :: x, y
    exact = amplitude() * sin(pi * x) * cos(2 * pi * y)
  end function

  subroutine initialise(level)
    type(level_t), intent(in) :: level
    now = level%time
    call for_each_host_tile(label="start", routine=set_start, &
                            accesses=[writes(field=u%at(level=level%number)), &
                                      writes(field=wind%at(level=level%number))])
  end subroutine

  subroutine set_start(tile)
    type(tile_t), intent(in) :: tile
    real(real64), pointer, contiguous :: mode(:, :, :), velocity(:, :, :, :)
    real(real64) :: x
    integer :: i, j
    call tile%get(number=1, array=mode)
    call tile%get(number=2, array=velocity)
    do j = tile%lo(2), tile%hi(2)
      do i = tile%lo(1), tile%hi(1)
        x = coordinate(geometry=tile%geometry, axis=1, index=i)
        mode(i, j, :) = exact(x, coordinate(geometry=tile%geometry, axis=2, index=j))
        velocity(i, j, :, 1) = 0
        velocity(i, j, :, 2) = shear * x
      end do
    end do
  end subroutine

  subroutine release_tracers()
    call tracers%create_in_cells(count=1, seed=7)
    call for_each_host_batch(label="release", species=tracers, mode=updating, routine=note_origin)
  end subroutine

  subroutine note_origin(batch)
    type(batch_t), intent(in) :: batch
    real(real64), pointer, contiguous :: origin(:)
    call batch%get(attribute="origin", values=origin)
    origin = batch%positions(2, :)
  end subroutine

  ! The refined region shrinks as the crest decays.
  subroutine tag_crest(level, tags)
    type(level_t), intent(in) :: level
    type(field_t), intent(in) :: tags
    call tag_by(tags=tags, field=u%at(level=level%number), rule=above_rule, threshold=0.5d0 + 0.25d0 * level%number)
  end subroutine

  ! Accuracy sets the step, not stability. It is the same on all levels, and shrinks with the cells of the coarsest.
  real(real64) function longest_step(level)
    type(level_t), intent(in) :: level
    type(level_t) :: coarsest
    coarsest = level
    if (level%number > 0) coarsest = hierarchy%level(number=0)
    longest_step = 0.25d0 * coarsest%geometry%spacing(1)
  end function

  subroutine advance_all(levels)
    type(level_t), intent(in) :: levels(:)
    type(field_t) :: new
    type(solve_report_t) :: report
    real(real64) :: dt
    integer :: n
    dt = levels(1)%dt
    do n = 1, size(levels)
      new = u%at(level=levels(n)%number)
      call new%set_sum(terms=[term(factor=1 + growth * dt, field=u%old(level=levels(n)%number))])
    end do
    call diffusion%solve(equation=helmholtz_equation(b=dt, beta=coefficient(number=diffusivity)), u=u, rhs=u, &
                         options=solve_options(tolerance=1d-8), report=report)
    if (report%converged) solves = solves + 1

    call wind%fill_ghosts()
    call tracers%gather(field=wind, attribute="vx", component=1, shape=linear_shape)
    call tracers%gather(field=wind, attribute="vy", component=2, shape=linear_shape)
    call tracers%move(velocity=["vx", "vy"], dt=dt)
  end subroutine

  real(real64) function crest()
    crest = u%probe(place=[0.5d0, 0d0])
  end function

  subroutine derive_slope(level, slope)
    type(level_t), intent(in) :: level
    type(field_t), intent(in) :: slope
    call for_each_host_tile(label="slope", routine=set_slope, &
                            accesses=[reads(field=u%at(level=level%number), reach=1), writes(field=slope)])
  end subroutine

  subroutine set_slope(tile)
    type(tile_t), intent(in) :: tile
    real(real64), pointer, contiguous :: mode(:, :, :), slope(:, :, :)
    integer :: i, j
    call tile%get(number=1, array=mode)
    call tile%get(number=2, array=slope)
    do j = tile%lo(2), tile%hi(2)
      do i = tile%lo(1), tile%hi(1)
        slope(i, j, :) = (mode(i + 1, j, :) - mode(i - 1, j, :)) * tile%geometry%inverse_spacing(1) / 2
      end do
    end do
  end subroutine

  ! Turns each tracer's sample of u into its error, and finds how far the tracer is from where it should be.
  subroutine compare(batch)
    type(batch_t), intent(in) :: batch
    real(real64), pointer, contiguous :: origin(:), error(:), drift(:)
    call batch%get(attribute="origin", values=origin)
    call batch%get(attribute="error", values=error)
    call batch%get(attribute="drift", values=drift)
    error = abs(error - exact(batch%positions(1, :), batch%positions(2, :))) / amplitude()
    drift = batch%positions(2, :) - origin - shear * batch%positions(1, :) * now
    drift = abs(drift - anint(drift))
  end subroutine
end module

program reaction
  use ashlar, only: inputs_t, runtime_t, simulation_t, summary_t, tally_t, dirichlet, extrapolated_wall, field_spec, &
                    reflecting, species_spec, stop_with
  use reaction_scheme
  implicit none

  character(6), parameter :: attributes(*) = [character(6) :: "vx", "vy", "origin", "error", "drift"]
  type(runtime_t) :: runtime
  type(inputs_t) :: inputs
  type(simulation_t) :: sim
  type(summary_t) :: summary
  type(tally_t) :: tally
  integer :: n

  call runtime%create()
  call inputs%read(runtime=runtime)
  diffusivity = inputs%get(key="reaction.diffusivity", default=0.05d0, meaning="D", above=0d0)
  growth = inputs%get(key="reaction.growth", default=1d0, meaning="r, the rate of the linear reaction")
  call sim%create(runtime=runtime, inputs=inputs, defaults=[character(32) :: "mesh.cells = 32 32", &
                  "mesh.periodic = 0 1", "amr.max_level = 2", "time.stop = 0.25", "output.history_every = 4"])
  hierarchy = sim%hierarchy()
  call hierarchy%declare_value(name="solves", value=solves)

  u = sim%declare_field(spec=field_spec(name="u", ghosts=1, boundaries=[dirichlet(value=0d0)]))
  wind = sim%declare_field(spec=field_spec(name="wind", component_names=["wind_x", "wind_y"], ghosts=1, &
                                           boundaries=[extrapolated_wall(linearly=.true.)], evolves=.false.))
  tracers = sim%declare_species(spec=species_spec(name="tracers", walls=[reflecting]))
  do n = 1, size(attributes)
    call tracers%add_attribute(name=attributes(n))
  end do
  call diffusion%create()
  call sim%derive(spec=field_spec(name="slope"), compute=derive_slope)
  call sim%record(name="crest", measure=crest)
  call sim%set_scheme(initialise=initialise, after_initialise=release_tracers, tag=tag_crest, &
                      stable_step=longest_step, advance_all=advance_all)
  call sim%run()

  ! The exact solution holds at any time, so a run that time.max_steps has cut short is checked too.
  summary = sim%summary()
  if (summary%finished) then
    now = summary%time
    call u%fill_ghosts()
    call tracers%gather(field=u, attribute="error")
    call for_each_host_batch(label="compare", species=tracers, mode=updating, routine=compare)
    call sim%report(name="error", value=tracers%maximum(attribute="error"))
    call sim%report(name="drift", value=tracers%maximum(attribute="drift"))
    tally = tracers%tally()
    if (.not. tracers%maximum(attribute="error") < 0.03d0) call stop_with(message="u misses the exact mode")
    if (.not. tracers%maximum(attribute="drift") < 0.01d0) call stop_with(message="the tracers have strayed")
    if (tally%created == 0 .or. tally%present /= tally%created) call stop_with(message="tracers are missing")
    if (solves /= summary%steps) call stop_with(message="the count of solves is not that of steps")
  end if
  call diffusion%destroy()
  call sim%destroy()
end program

!> Kernels, each against a closed form or against a routine on the host.
module test_kernels
  use ashlar_offload
  use support
  implicit none

  real(dp) :: factor
  real(dp), allocatable :: code(:)

contains

  pure subroutine stencil(lo, hi, scale, u, us, v, vs)
    !$omp declare target
    integer, intent(in) :: lo(3), hi(3)
    real(dp), value :: scale
    type(slot_t), intent(in) :: us, vs
    real(dp), intent(in) :: u(us%lo(1):us%hi(1), us%lo(2):us%hi(2), us%lo(3):us%hi(3), 2)
    real(dp), intent(inout) :: v(vs%lo(1):vs%hi(1), vs%lo(2):vs%hi(2), vs%lo(3):vs%hi(3))
    integer :: i, j, k

    do k = lo(3), hi(3)
      do j = lo(2), hi(2)
        do i = lo(1), hi(1)
          v(i, j, k) = scale * (u(i - 1, j, k + 1, 1) - u(i + 1, j - 1, k, 2))
        end do
      end do
    end do
  end subroutine

  subroutine stencil_kernel(launch, work, u, us, v, vs)
    type(launch_t), intent(in) :: launch
    integer, intent(in) :: work(*)
    real(dp), intent(in) :: u(*)
    real(dp), intent(inout) :: v(*)
    type(slot_t), intent(in) :: us(*), vs(*)
    integer :: n

    !$omp target teams distribute parallel do simd ASHLAR_ON_DEVICE(work, u, us, v, vs)
    do n = launch%first, launch%last
      associate (p => piece(work, n))
        call stencil(p%lo, p%hi, factor, u(us(p%box)%start), us(p%box), v(vs(p%box)%start), vs(p%box))
      end associate
    end do
  end subroutine

  pure subroutine evaluate(lo, hi, formula, u, us)
    !$omp declare target
    integer, intent(in) :: lo(3), hi(3)
    real(dp), intent(in) :: formula(*)
    type(slot_t), intent(in) :: us
    real(dp), intent(inout) :: u(us%lo(1):us%hi(1))
    real(dp) :: variables(4)
    integer :: i

    do i = lo(1), hi(1)
      variables(1) = (i + 0.5_dp) / 16
      u(i) = formula_value(formula, variables)
    end do
  end subroutine

  subroutine formula_kernel(launch, work, u, us)
    type(launch_t), intent(in) :: launch
    integer, intent(in) :: work(*)
    real(dp), intent(inout) :: u(*)
    type(slot_t), intent(in) :: us(*)
    integer :: n

    !$omp target teams distribute parallel do simd ASHLAR_ON_DEVICE(work, u, us) map(to: code)
    do n = launch%first, launch%last
      associate (p => piece(work, n))
        call evaluate(p%lo, p%hi, code, u(us(p%box)%start), us(p%box))
      end associate
    end do
  end subroutine

  subroutine stencil_routine(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: u(:, :, :, :), v(:, :, :, :)
    call tile%get(1, u)
    call tile%get(2, v)
    call stencil(tile%lo, tile%hi, factor, u, slot(lbound(u), ubound(u)), v, slot(lbound(v), ubound(v)))
  end subroutine

  pure type(slot_t) function slot(lo, hi)
    integer, intent(in) :: lo(4), hi(4)
    slot = slot_t(1, lo(:3), hi(:3))
  end function

  ! Where component `c` of a point is among a field's values.
  pure integer(int64) function at(s, i, j, k, c)
    !$omp declare target
    type(slot_t), intent(in) :: s
    integer, value :: i, j, k, c
    at = s%start + i - s%lo(1) + (s%hi(1) - s%lo(1) + 1) &
         * (j - s%lo(2) + (s%hi(2) - s%lo(2) + 1) * (k - s%lo(3) + (s%hi(3) - s%lo(3) + 1) * (c - 1)))
  end function

  subroutine count_kernel(launch, work, visits, vs, x, xs)
    type(launch_t), intent(in) :: launch
    integer, intent(in) :: work(*)
    integer, intent(inout) :: visits(*)
    real(real32), intent(inout) :: x(*)
    type(slot_t), intent(in) :: vs(*), xs(*)
    integer :: n, i, j, k

    !$omp target teams distribute parallel do simd private(i, j, k) ASHLAR_ON_DEVICE(work, visits, vs, x, xs)
    do n = launch%first, launch%last
      associate (p => piece(work, n))
        do k = p%lo(3), p%hi(3)
          do j = p%lo(2), p%hi(2)
            do i = p%lo(1), p%hi(1)
              visits(at(vs(p%box), i, j, k, 1)) = visits(at(vs(p%box), i, j, k, 1)) + 1
              x(at(xs(p%box), i, j, k, 1)) = real(launch%geometry%lo(1) + i * launch%geometry%spacing(1), real32)
            end do
          end do
        end do
      end associate
    end do
  end subroutine

  ! The rest are in two dimensions. `what` says what each point of the last field gets from the first.
  pure subroutine transform(what, launch, p, u, us, v, vs)
    !$omp declare target
    integer, value :: what
    type(launch_t), intent(in) :: launch
    type(piece_t), intent(in) :: p
    type(slot_t), intent(in) :: us, vs
    real(dp), intent(in) :: u(us%lo(1):us%hi(1), us%lo(2):us%hi(2), 2)
    real(dp), intent(inout) :: v(vs%lo(1):vs%hi(1), vs%lo(2):vs%hi(2), 2)
    integer :: i, j, c

    do c = 1, 2
      do j = p%lo(2), p%hi(2)
        do i = p%lo(1), p%hi(1)
          if (what == 1) v(i, j, c) = c * p%axis * u(i - 2 + p%axis, j + 1 - p%axis, c)
          if (what == 2) v(i, j, c) = u(shifta(i, 1), shifta(j, 1) + launch%geometry%active(2), 3 - c)
          if (what == 3) v(i, j, c) = u(launch%ratio(1) * i + 1, launch%ratio(2) * j, c)
          if (what == 4 .and. c == launch%component) &
            v(i, j, c) = v(i, merge(-1, 2 * launch%geometry%domain%hi(2) + 1, launch%side == low_y) - j, c) &
                         + u(i, j, 1) + launch%time * c
        end do
      end do
    end do
  end subroutine

  subroutine launch_transform(what, launch, work, u, us, v, vs)
    integer, value :: what
    type(launch_t), intent(in) :: launch
    integer, intent(in) :: work(*)
    real(dp), intent(in) :: u(*)
    real(dp), intent(inout) :: v(*)
    type(slot_t), intent(in) :: us(*), vs(*)
    integer :: n

    !$omp target teams distribute parallel do simd ASHLAR_ON_DEVICE(work, u, us, v, vs)
    do n = launch%first, launch%last
      associate (p => piece(work, n))
        call transform(what, launch, p, u(us(p%box)%start), us(p%box), v(vs(p%box)%start), vs(p%box))
      end associate
    end do
  end subroutine

  subroutine flux_kernel(launch, work, u, us, f, fs)
    type(launch_t) :: launch
    integer :: work(*)
    real(dp) :: u(*), f(*)
    type(slot_t) :: us(*), fs(*)
    call launch_transform(1, launch, work, u, us, f, fs)
  end subroutine

  subroutine refine_kernel(launch, work, coarse, cs, fine, fs)
    type(launch_t) :: launch
    integer :: work(*)
    real(dp) :: coarse(*), fine(*)
    type(slot_t) :: cs(*), fs(*)
    call launch_transform(2, launch, work, coarse, cs, fine, fs)
  end subroutine

  subroutine coarsen_kernel(launch, work, fine, fs, coarse, cs)
    type(launch_t) :: launch
    integer :: work(*)
    real(dp) :: coarse(*), fine(*)
    type(slot_t) :: cs(*), fs(*)
    call launch_transform(3, launch, work, fine, fs, coarse, cs)
  end subroutine

  ! As a boundary it writes its first field, which under `reads` is a mistake.
  subroutine wall_kernel(launch, work, own, os, other, rs)
    type(launch_t) :: launch
    integer :: work(*)
    real(dp) :: own(*), other(*)
    type(slot_t) :: os(*), rs(*)
    call launch_transform(4, launch, work, other, rs, own, os)
  end subroutine

  subroutine transform_tile(what, tile, from, to)
    integer, intent(in) :: what, from, to
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: u(:, :, :, :), v(:, :, :, :)
    call tile%get(from, u)
    call tile%get(to, v)
    call transform(what, launch_t(geometry=tile%geometry, ratio=tile%ratio, side=tile%side, time=tile%time, &
                                  component=tile%component), piece_t(tile%lo, tile%hi, 1, tile%axis), &
                   u, slot(lbound(u), ubound(u)), v, slot(lbound(v), ubound(v)))
  end subroutine

  subroutine flux_routine(tile)
    type(tile_t), intent(in) :: tile
    call transform_tile(1, tile, 1, 2)
  end subroutine

  subroutine refine_routine(tile)
    type(tile_t), intent(in) :: tile
    call transform_tile(2, tile, 1, 2)
  end subroutine

  subroutine coarsen_routine(tile)
    type(tile_t), intent(in) :: tile
    call transform_tile(3, tile, 1, 2)
  end subroutine

  subroutine side_routine(tile)
    type(tile_t), intent(in) :: tile
    call transform_tile(4, tile, 2, 1)
  end subroutine

  subroutine mirror_and_thin(launch, x, id, mass, removed)
    type(launch_t), intent(in) :: launch
    real(dp), intent(inout) :: x(*), mass(*)
    integer(int64), intent(in) :: id(*)
    integer, intent(inout) :: removed(*)
    integer :: n

    !$omp target teams distribute parallel do simd ASHLAR_ON_DEVICE(x, id, mass, removed)
    do n = launch%first, launch%last
      mass(n) = x(n) + launch%level
      x(n) = 1 - x(n)
      if (mod(id(n), 3_int64) == 0) removed(n) = 1
    end do
  end subroutine

  subroutine mirror_and_thin_batch(batch)
    type(batch_t), intent(in) :: batch
    real(dp), pointer, contiguous :: mass(:)
    call batch%get("mass", mass)
    mass = batch%positions(1, :) + batch%level
    batch%positions(1, :) = 1 - batch%positions(1, :)
    batch%removed(:) = mod(batch%ids, 3_int64) == 0
  end subroutine
end module

module kernel_tests
  use test_kernels
  implicit none

  type(amr_field_t) :: u
  logical :: on_host

contains

  subroutine cells_and_reductions()
    type(layout_t) :: layout
    type(field_t) :: a, by_kernel, by_routine
    type(access_t) :: read_a(1)
    integer :: n

    layout = walled()
    a = noise(layout, field_spec("a", components=2, ghosts=1, boundaries=[neumann()]), 1)
    call by_kernel%create(layout, field_spec("by_kernel", components=3, ghosts=2))
    call by_routine%create(layout, field_spec("by_routine"))
    read_a = [reads(a, reach=1)]
    call for_each_cell("stencil", [read_a, writes(by_routine)], stencil_kernel, stat=stat, errmsg=errmsg)
    call expect_refusal("stale", "'a'")
    call a%fill_ghosts()
    do n = 1, 2
      factor = 0.3_dp * n
      call for_each_host_tile("stencil", [read_a, writes(by_routine)], stencil_routine)
      call for_each_cell("stencil", [read_a, writes(by_kernel%subfield(2, 1))], stencil_kernel)
      associate (second => by_kernel%subfield(2, 1))
        call expect(second%digest() == by_routine%digest(), "a kernel has the bits of a routine")
      end associate
    end do
    call expect(max(by_kernel%norm_max(1), by_kernel%norm_max(3)) == 0, "the other components are untouched")
    call expect(reduce_sum("sum", read_a, stencil_kernel) == by_routine%sum(), "a kernel's sum")
    call expect(reduce_min("min", read_a, stencil_kernel) == by_routine%minimum(), "a kernel's minimum")
    call expect(reduce_max("max", read_a, stencil_kernel) == by_routine%maximum(), "a kernel's maximum")
    call for_each_cell("many", [(read_a, n = 1, 16), writes(by_routine)], stencil_kernel, stat=stat, errmsg=errmsg)
    call expect_refusal("17 fields", "limit is 16")
  end subroutine

  ! The boxes are larger than a CPU's tile, and in 3D their points are nodes.
  subroutine each_point_is_visited_once(cells)
    integer, intent(in) :: cells(:)
    type(layout_t) :: layout
    type(field_t) :: visits, x
    integer, allocatable :: found(:, :, :, :)
    integer :: centring(3), box

    centring = merge(on_nodes, on_cells, size(cells) == 3)
    call layout%create(runtime, make_geometry(cells), max_box=cells(1) / 2)
    call visits%create(layout, field_spec("visits", holds=holds_integer, ghosts=1, centring=centring, &
                                          boundaries=[fixed_wall(0.0_dp)]))
    call x%create(layout, field_spec("x", holds=holds_real32, ghosts=2, centring=centring))
    call visits%fill_ghosts()
    call for_each_cell("count", [updates(visits), writes(x)], count_kernel, ghosts=1)
    do box = 1, layout%local_count()
      call visits%to_host(box, found)
      call expect(all(found == 1), "each point and ghost once")
    end do
    call expect(x%maximum() == real(real(cells(1) - 1 + centring(1), dp) / cells(1), real32), "the mesh's own indices")
  end subroutine

  subroutine start(level)
    type(level_t), intent(in) :: level
    call set_to_noise(u%at(level%number), 2)
  end subroutine

  subroutine rates(stage)
    type(stage_t), intent(in) :: stage
    if (on_host) call apply_fluxes("flux", u, stage, [reads(stage%values(u), reach=1)], flux_routine)
    if (.not. on_host) call apply_flux_kernel("flux", u, stage, [reads(stage%values(u), reach=1)], flux_kernel)
  end subroutine

  ! Three subcycled steps, one with each kind of fluxes, under the program's own walls and rules between levels.
  integer(int64) function digest_of_steps()
    type(hierarchy_t) :: levels
    type(amr_field_t) :: other
    type(runge_kutta_t) :: stepper
    type(field_t) :: values
    integer :: step, part, level

    levels = two_levels()
    call other%create(levels, field_spec("other", components=2, ghosts=1, boundaries=[fixed_wall(3.0_dp)], &
                                         evolves=.false.))
    if (on_host) then
      call u%create(levels, field_spec("u", components=2, ghosts=1, averaging=averaging_rule(coarsen_routine), &
                                       boundaries=[boundary_function(side_routine, [other])], &
                                       interpolator=interpolator(1, refine_routine)))
    else
      call u%create(levels, field_spec("u", components=2, ghosts=1, averaging=averaging_kernel(coarsen_kernel), &
                                       boundaries=[boundary_kernel(wall_kernel, [other])], &
                                       interpolator=interpolator_kernel(1, refine_kernel)))
    end if
    call stepper%create([u], order=2)
    call levels%build(start, time=1.0_dp)
    do step = 1, 3
      do part = 0, 2
        level = min(part, 1)
        call levels%begin_step(level, 1 + (step - merge(0.5_dp, 0.0_dp, part == 1)) / 256)
        associate (old => [reads(u%old(level), reach=1)], dt => 1.0_dp / 256 / (1 + level))
          if (step == 1) then
            if (on_host) call apply_fluxes("flux", u, level, old, flux_routine)
            if (.not. on_host) call apply_flux_kernel("flux", u, level, old, flux_kernel)
          else if (step == 2) then
            call stepper%step(level, rates)
          else
            values = u%at(level)
            call values%copy_from(u%old(level))
            if (on_host) call record_fluxes("flux", u, level, dt, old, flux_routine)
            if (.not. on_host) call record_flux_kernel("flux", u, level, dt, old, flux_kernel)
          end if
        end associate
      end do
      call levels%synchronise(0)
    end do
    digest_of_steps = u%digest()
  end function

  subroutine wall_flux(wall, values, fluxes)
    type(body_wall_t), intent(in) :: wall
    real(dp), intent(in) :: values(:)
    real(dp), intent(out) :: fluxes(:)
    fluxes = wall%normal(:2) * values
  end subroutine

  subroutine cut_rates(stage)
    type(stage_t), intent(in) :: stage
    associate (values => [reads(stage%values(u), reach=1)])
      if (on_host) call apply_cut_fluxes("flux", u, stage, values, flux_routine, wall_flux)
      if (.not. on_host) call apply_cut_flux_kernel("flux", u, stage, values, flux_kernel, wall_flux)
    end associate
  end subroutine

  integer(int64) function digest_beside_a_body()
    type(inputs_t) :: inputs
    type(hierarchy_t) :: levels
    type(runge_kutta_t) :: stepper
    type(body_t) :: disc

    call inputs%parse(["mesh.max_box = 8"])
    call levels%create(runtime, make_geometry([16, 16]), inputs)
    call u%create(levels, field_spec("u", components=2, ghosts=1, boundaries=[neumann()]))
    call stepper%create([u], order=2)
    disc = sphere_body([0.5_dp, 0.5_dp], 0.3_dp)
    call disc%embed(levels)
    call levels%build(start)
    call levels%begin_step(0, 0.001_dp)
    if (on_host) call apply_cut_fluxes("flux", u, 0, [reads(u%old(0), reach=1)], flux_routine, wall_flux)
    if (.not. on_host) call apply_cut_flux_kernel("flux", u, 0, [reads(u%old(0), reach=1)], flux_kernel, wall_flux)
    call levels%begin_step(0, 0.002_dp)
    call stepper%step(0, cut_rates)
    digest_beside_a_body = u%digest()
  end function

  integer(int64) function digest_of_particles()
    type(hierarchy_t) :: levels
    type(species_t) :: dust
    type(tally_t) :: tally

    levels = two_levels()
    call dust%create(levels, species_spec("dust"))
    call dust%add_attribute("mass")
    call levels%build()
    call dust%create_in_cells(30, seed=5)
    if (on_host) then
      call for_each_host_batch("thin", dust, moving, mirror_and_thin_batch)
    else
      call for_each_particle("thin", dust, moving, "position_x id mass", mirror_and_thin, removes=.true.)
    end if
    tally = dust%tally()
    call expect(tally%removed > 1000 .and. tally%present > 2000, "a third are removed")
    digest_of_particles = dust%digest()
    call for_each_particle("thin", dust, moving, "position_z", mirror_and_thin, stat=stat, errmsg=errmsg)
    call expect_refusal("'position_z'", "2 dimensions")
    call for_each_particle("thin", dust, updating, "mass", mirror_and_thin, removes=.true., stat=stat, errmsg=errmsg)
    call expect_refusal("removes")
    call for_each_particle("thin", dust, updating, "mass mass", mirror_and_thin, stat=stat, errmsg=errmsg)
    call expect_refusal("'mass' twice")
  end function

  subroutine formulas_have_the_values_of_cxx()
    character(*), parameter :: texts(*) = [character(48) :: "(1 - x)/(x + 2) - (x*x - 3/x)*(1 + x)", "-x^2 + x^3", &
      "2^x", "atan2(0.3, x)", "mod(-3*x, 0.7)", "abs(0.5 - x)", "sqrt(x)", "floor(2 - 4*x)", "ceil(2 - 4*x)", &
      "exp(x)", "log(x)", "log10(x)", "sin(x)", "cos(x)", "tan(x)", "asin(x)", "acos(x)", "atan(x)", "sinh(x)", &
      "cosh(x)", "tanh(x)", "erf(x)", "min(x, 0.3) + 2*max(x, 0.6)", "(x < 1/32) + 2*(x <= 1/32)", &
      "(x == 1/32) + 2*(x != 3/32)", "x*x + if(x > 0.5, log(x - 0.5), 1 - x)"]
    type(layout_t) :: layout
    type(formula_t) :: formula
    type(field_t) :: u, v
    integer :: n

    call layout%create(runtime, make_geometry([16]), max_box=8)
    call u%create(layout, field_spec("u"))
    call v%create(layout, field_spec("v"))
    do n = 1, size(texts)
      call formula%create(runtime, texts(n), layout%geometry())
      code = formula%code()
      call for_each_cell("formula", [writes(u)], formula_kernel)
      call formula%fill(v)
      call v%set_sum([term(1.0_dp, u), term(-1.0_dp, v)])
      call expect(v%norm_max() < 1e-13_dp, texts(n))
    end do
  end subroutine

  subroutine a_write_to_what_is_read_is_found()
    type(layout_t) :: layout
    type(field_t) :: visits, x

    layout = walled()
    call visits%create(layout, field_spec("visits", holds=holds_integer))
    call x%create(layout, field_spec("x", holds=holds_real32))
    call for_each_cell("careless", [reads(visits), writes(x)], count_kernel, stat=stat, errmsg=errmsg)
    if (layout%local_count() > 0) call expect_refusal("kernel 'careless' changed field 'visits', which it may only")
  end subroutine
end module

program main
  use kernel_tests
  implicit none
  integer(int64) :: steps, particles, cut_steps

  call runtime%create()
  call cells_and_reductions()
  call each_point_is_visited_once([9000])
  call each_point_is_visited_once([600, 70])
  call each_point_is_visited_once([40, 21, 19])
  on_host = .true.
  steps = digest_of_steps()
  particles = digest_of_particles()
  cut_steps = digest_beside_a_body()
  on_host = .false.
  call expect(digest_of_steps() == steps, "fluxes, walls and rules have the bits of routines")
  call expect(digest_of_particles() == particles, "particles have the bits of a routine's")
  call expect(digest_beside_a_body() == cut_steps, "and so have fluxes beside a body")
  call a_write_to_what_is_read_is_found()
  call formulas_have_the_values_of_cxx()
  if (runtime%sum(real(failures, dp)) > 0) call stop_with("some tests failed")
end program

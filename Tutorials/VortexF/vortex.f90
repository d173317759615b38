! A blob of dye is wound up by a vortex, which then turns round and unwinds it: at t = 2 it should be as it began.

module vortex_scheme
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use ashlar
  implicit none

  real(dp), parameter :: pi = acos(-1.0_dp)

  type(amr_field_t) :: phi
  real(dp), allocatable :: thresholds(:)
  real(dp) :: drift

  ! Of the step that is being taken. The velocity through the low face of cell (i, j, k) along an axis is
  ! by_x(i, axis) * by_y(j, axis).
  real(dp), allocatable :: by_x(:, :), by_y(:, :)
  real(dp) :: dt_over_dx(3)

contains

  subroutine initialise(level)
    type(level_t), intent(in) :: level
    call for_each_host_tile("blob", [writes(phi%at(level%number))], blob)
  end subroutine

  subroutine blob(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: dye(:, :, :)
    integer :: i, j

    call tile%get(1, dye)
    do concurrent (j = tile%lo(2):tile%hi(2), i = tile%lo(1):tile%hi(1))
      dye(i, j, :) = 1 + exp(-sum((coordinate(tile%geometry, [1, 2], [i, j]) - [0.5_dp, 0.75_dp])**2) / 0.01_dp)
    end do
  end subroutine

  subroutine tag(level, tags)
    type(level_t), intent(in) :: level
    type(field_t), intent(in) :: tags
    call tag_by(tags, phi%at(level%number), above_rule, thresholds(min(level%number + 1, size(thresholds))))
  end subroutine

  ! The Courant numbers of the axes must sum to less than 1. The flow comes to rest at t = 1, so allow for how it may
  ! speed up within the step: solve (rate + growth dt) dt = 1.
  real(dp) function stable_step(level)
    type(level_t), intent(in) :: level
    real(dp) :: peak, rate

    peak = 1.3_dp * maxval(level%geometry%inverse_spacing(:2))  ! of |u| + |v|, per cell
    rate = peak * abs(cos(pi * level%time / 2)) + abs(drift) * level%geometry%inverse_spacing(3)
    stable_step = 2 / (rate + sqrt(rate**2 + 2 * pi * peak))
  end function

  ! The flow has the stream function psi = sin^2(pi x) sin^2(pi y) cos(pi t / 2) / pi, and may drift along z. As a
  ! difference of psi, the velocity has no divergence on any level.
  subroutine advance(level)
    type(level_t), intent(in) :: level
    real(dp) :: swirl

    swirl = cos(pi * (level%old_time + level%dt / 2) / 2) / pi
    call tabulate(level%geometry, 1, -swirl * level%geometry%inverse_spacing(2), drift, by_x)
    call tabulate(level%geometry, 2, swirl * level%geometry%inverse_spacing(1), 1.0_dp, by_y)
    dt_over_dx = level%dt * level%geometry%inverse_spacing
    call apply_fluxes("advect", phi, level%number, [reads(phi%old(level%number), reach=2)], upwind_fluxes)
  end subroutine

  subroutine tabulate(geometry, axis, strength, along_z, factors)
    type(geometry_t), intent(in) :: geometry
    integer, intent(in) :: axis
    real(dp), intent(in) :: strength, along_z
    real(dp), allocatable, intent(out) :: factors(:, :)
    real(dp) :: sin2(geometry%domain%lo(axis) - 1:geometry%domain%hi(axis) + 3)
    integer :: first, last, n

    first = lbound(sin2, 1)
    last = ubound(sin2, 1) - 1
    sin2 = sin(pi * coordinate(geometry, axis, [(n, n = first, last + 1)], nodal=.true.))**2
    allocate(factors(first:last, 3))
    factors(:, axis) = strength * sin2(:last)
    factors(:, 3 - axis) = sin2(first + 1:) - sin2(:last)
    factors(:, 3) = along_z
  end subroutine

  subroutine upwind_fluxes(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: dye(:, :, :), flux(:, :, :)
    integer :: axes(3), stride(3), step(3), n

    call tile%get(1, dye)
    call tile%get(2, flux)
    stride = [1, size(dye, 1), size(dye, 1) * size(dye, 2)]
    do n = 1, 3
      axes(n) = mod(tile%axis + n - 2, 3) + 1
      step(n) = stride(axes(n)) * tile%geometry%active(axes(n))
    end do
    call upwind(tile%lo, tile%hi, axes, step, stride, sum(stride * lbound(dye)), dye, flux)
  end subroutine

  ! The flux of a one-step upwind scheme: the velocity, times the dye that it brings to the face in half a step.
  ! The faces are across axes(1). The dye is one long array, in which the next cell along axes(n) is step(n) on.
  pure subroutine upwind(lo, hi, axes, step, stride, first, dye, flux)
    integer, intent(in) :: lo(3), hi(3), axes(3), step(3), stride(3), first
    real(dp), intent(in) :: dye(first:*)
    real(dp), intent(out) :: flux(lo(1):hi(1), lo(2):hi(2), lo(3):hi(3))
    real(dp) :: velocity, centre, courant, along, across, arriving, sideways(2:3)
    integer :: dx(3), dy(3), i, j, k, n, above, below

    dx = merge(1, 0, axes == 1)
    dy = merge(1, 0, axes == 2)
    do k = lo(3), hi(3)
      do j = lo(2), hi(2)
        do i = lo(1), hi(1)
          above = i + j * stride(2) + k * stride(3)
          below = above - step(1)
          velocity = by_x(i, axes(1)) * by_y(j, axes(1))
          centre = chosen(velocity, dye(below), dye(above))
          ! What the flow along another axis brings to the upwind cell during the step.
          do n = 2, 3
            across = 0.5_dp * (by_x(i - dx(1), axes(n)) * by_y(j - dy(1), axes(n)) &
                               + by_x(i + dx(n), axes(n)) * by_y(j + dy(n), axes(n)))
            arriving = chosen(across, chosen(velocity, dye(below - step(n)), dye(above - step(n))), &
                              chosen(velocity, dye(below + step(n)), dye(above + step(n))))
            sideways(n) = abs(across) * dt_over_dx(axes(n)) * (arriving - centre)
          end do
          courant = abs(velocity) * dt_over_dx(axes(1))
          along = slope(centre - chosen(velocity, dye(below - step(1)), dye(above + step(1))), &
                        chosen(velocity, dye(above), dye(below)) - centre, courant)
          flux(i, j, k) = velocity * (centre + 0.5_dp * ((1 - courant) * along + sideways(2) + sideways(3)))
        end do
      end do
    end do
  end subroutine

  ! Both candidates are read first, so that a CPU can choose for several faces at once.
  pure real(dp) function chosen(velocity, if_rising, if_falling)
    real(dp), value :: velocity, if_rising, if_falling
    chosen = merge(if_rising, if_falling, velocity > 0)
  end function

  ! Of the upwind cell: third order where the dye is smooth, and limited where it is not.
  pure real(dp) function slope(behind, ahead, courant)
    real(dp), value :: behind, ahead, courant
    real(dp) :: smooth

    smooth = 0.5_dp * (ahead + behind) + (1 - 2 * courant) * (1.0_dp / 6) * (ahead - behind)
    slope = min(max(0.0_dp, 2 * min(behind, ahead)), max(min(0.0_dp, 2 * max(behind, ahead)), smooth))
  end function
end module

program vortex
  use vortex_scheme
  implicit none
  type(runtime_t) :: runtime
  type(inputs_t) :: inputs
  type(simulation_t) :: sim
  type(field_spec_t) :: dye
  type(hierarchy_t) :: levels, start
  type(field_t) :: last, other
  type(layout_t) :: layout
  real(dp) :: total

  call runtime%create()
  call inputs%read(runtime)
  call sim%create(runtime, inputs, defaults=[character(24) :: "mesh.cells = 64 64 8", "mesh.hi = 1 1 0.125", &
                  "mesh.periodic = 1 1 1", "amr.max_level = 2", "time.stop = 2", "time.cfl = 0.98"])
  levels = sim%hierarchy()
  call require_uniform(levels%coarsest_geometry(), "vortex")
  thresholds = inputs%get("vortex.thresholds", [1.01_dp, 1.1_dp], &
                          "refine where phi is above this, per level; the last repeats", fewest=1)
  drift = inputs%get("vortex.z_velocity", 0.0_dp, "velocity along z")
  dye = field_spec("phi", ghosts=2, boundaries=[neumann()])
  phi = sim%declare_field(dye)
  call sim%set_scheme(initialise=initialise, tag=tag, stable_step=stable_step, advance=advance)
  call sim%run()

  ! The initial state is made again for the comparison, because a restarted run has never had it.
  last = phi%at(0)
  layout = last%layout()
  call start%create_like(sim%hierarchy())
  call phi%create(start, dye)
  call start%build(initialise, tag)
  call other%create(layout, field_spec("other"))
  call other%copy_from(phi%at(0))
  total = other%sum()
  call other%set_sum([term(1.0_dp, last), term(-1.0_dp, other)])
  call sim%report("l1_error", other%norm_1() / real(layout%cell_count(), dp))
  call sim%report("drift", abs(last%sum() / total - 1))
end program

! The arithmetic, as ordinary routines over the cells from `lo` to `hi`. Kernels and host routines both call them.
!
! The state `q` is the rise of the surface above its rest, and the momentum along x and y. A lake at rest is zero
! everywhere, so interpolation and averaging keep it at rest, even across a shore. The fluxes are HLL's, of the
! hydrostatic reconstruction (Audusse, Bouchut, Bristeau, Klein and Perthame, SIAM J. Sci. Comput. 25, 2004).
module shallow_scheme
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use ashlar, only: geometry_t
  use ashlar_offload, only: slot_t
  use shallow_bed, only: survey_t
  implicit none
  private
  public :: sample_bed, start_water, face_fluxes, add_sources, signal_rates, tag_waves, find_depths, find_errors

  real(dp), parameter :: g = 9.81_dp
  ! Near a shore, momentum over depth is noise over noise. These bound it, in metres and metres a second.
  real(dp), parameter :: film = 1e-6_dp, top_speed = 10

  type, public :: problem_t
    real(dp) :: dam_depth = 0, dam_x = 0  ! of water behind a dam
    real(dp) :: hump = 0, centre(2) = 0, radius = 1  ! of a hump of water on the sea
    real(dp) :: steepness = 0  ! of the surface, above which it is refined
    real(dp) :: harbour(3) = 0  ! x, y and the radius of a disc that is always refined
  end type

contains

  ! A cell that is partly wet gets the bed that holds as much water as its finest cells do, so all levels agree on that.
  pure subroutine sample_bed(lo, hi, mesh, survey, heights, b, bs)
    !$omp declare target
    integer, intent(in) :: lo(3), hi(3)
    type(geometry_t), intent(in) :: mesh
    type(survey_t), intent(in) :: survey
    type(slot_t), intent(in) :: bs
    real(dp), intent(in) :: heights(0:survey%points(1) - 1, 0:*)
    real(dp), intent(inout) :: b(bs%lo(1):bs%hi(1), bs%lo(2):bs%hi(2))
    real(dp) :: x, y, z, total, under_water
    integer :: i, j, m, n, across, along, column, row

    across = int(mesh%spacing(1) / survey%finest(1) + 0.5_dp)
    along = int(mesh%spacing(2) / survey%finest(2) + 0.5_dp)
    do j = lo(2), hi(2)
      do i = lo(1), hi(1)
        total = 0
        under_water = 0
        do n = j * along, j * along + along - 1
          do m = i * across, i * across + across - 1
            x = (mesh%lo(1) + (m + 0.5_dp) * survey%finest(1) - survey%first(1)) / survey%spacing
            y = (mesh%lo(2) + (n + 0.5_dp) * survey%finest(2) - survey%first(2)) / survey%spacing
            column = int(within(x, 0.0_dp, survey%points(1) - 2.0_dp))
            row = int(within(y, 0.0_dp, survey%points(2) - 2.0_dp))
            x = within(x - column, 0.0_dp, 1.0_dp)
            y = within(y - row, 0.0_dp, 1.0_dp)
            z = (1 - y) * ((1 - x) * heights(column, row) + x * heights(column + 1, row)) &
                + y * ((1 - x) * heights(column, row + 1) + x * heights(column + 1, row + 1))
            total = total + z
            under_water = under_water + min(z, 0.0_dp)
          end do
        end do
        b(i, j) = merge(under_water, total, under_water < 0) / (real(across, dp) * along)
      end do
    end do
  end subroutine

  pure subroutine start_water(lo, hi, mesh, problem, q, qs)
    !$omp declare target
    integer, intent(in) :: lo(3), hi(3)
    type(geometry_t), intent(in) :: mesh
    type(problem_t), intent(in) :: problem
    type(slot_t), intent(in) :: qs
    real(dp), intent(inout) :: q(qs%lo(1):qs%hi(1), qs%lo(2):qs%hi(2), 3)
    real(dp) :: r2
    integer :: i, j

    do j = lo(2), hi(2)
      do i = lo(1), hi(1)
        r2 = distance_squared(mesh, i, j, problem%centre(1), problem%centre(2)) / problem%radius**2
        q(i, j, 1) = ritter(problem, centre(mesh, 1, i), 0.0_dp) + problem%hump * max(1 - r2, 0.0_dp)**3
        q(i, j, 2) = 0
        q(i, j, 3) = 0
      end do
    end do
  end subroutine

  ! Through the low face of each cell. The pressure of the sea at rest is left to `add_sources`: in the flux it would
  ! differ from level to level, and correcting that difference would stir the lake.
  pure subroutine face_fluxes(lo, hi, axis, q, qs, b, bs, f, fs)
    !$omp declare target
    integer, intent(in) :: lo(3), hi(3), axis
    type(slot_t), intent(in) :: qs, bs, fs
    real(dp), intent(in) :: q(qs%lo(1):qs%hi(1), qs%lo(2):qs%hi(2), 3), b(bs%lo(1):bs%hi(1), bs%lo(2):bs%hi(2))
    real(dp), intent(inout) :: f(fs%lo(1):fs%hi(1), fs%lo(2):fs%hi(2), 3)
    real(dp) :: w1, w2, w3, w4, b1, b2, b3, b4, hl, hr, rest, ul, ur, vl, vr, left, right, weight, mass
    integer :: i, j, di, dj

    di = 2 - axis
    dj = axis - 1
    do j = lo(2), hi(2)
      do i = lo(1), hi(1)
        w1 = q(i - 2 * di, j - 2 * dj, 1); w2 = q(i - di, j - dj, 1); w3 = q(i, j, 1); w4 = q(i + di, j + dj, 1)
        b1 = b(i - 2 * di, j - 2 * dj); b2 = b(i - di, j - dj); b3 = b(i, j); b4 = b(i + di, j + dj)
        call depths_at_face(w1, w2, w3, w4, b1, b2, b3, b4, hl, hr, rest)
        w1 = per_depth(w1, b1); w2 = per_depth(w2, b2); w3 = per_depth(w3, b3); w4 = per_depth(w4, b4)
        call velocities_at_face(w1 * q(i - 2 * di, j - 2 * dj, 1 + axis), w2 * q(i - di, j - dj, 1 + axis), &
                                w3 * q(i, j, 1 + axis), w4 * q(i + di, j + dj, 1 + axis), ul, ur)
        call velocities_at_face(w1 * q(i - 2 * di, j - 2 * dj, 4 - axis), w2 * q(i - di, j - dj, 4 - axis), &
                                w3 * q(i, j, 4 - axis), w4 * q(i + di, j + dj, 4 - axis), vl, vr)
        left = min(ul - sqrt(g * hl), ur - sqrt(g * hr), 0.0_dp)
        right = max(ul + sqrt(g * hl), ur + sqrt(g * hr), 0.0_dp)
        weight = 1 / max(right - left, film)
        mass = weight * (right * hl * ul - left * hr * ur + left * right * (hr - hl))
        f(i, j, 1) = mass
        f(i, j, 1 + axis) = weight * (right * (hl * ul**2 + pressure(hl, rest)) &
                                      - left * (hr * ur**2 + pressure(hr, rest)) + left * right * (hr * ur - hl * ul))
        f(i, j, 4 - axis) = max(mass, 0.0_dp) * vl + min(mass, 0.0_dp) * vr
      end do
    end do
  end subroutine

  ! Adds the push of the bed to the rate of the momentum, and takes away what the cell's water is too thin to carry.
  pure subroutine add_sources(lo, hi, mesh, dt, q, qs, b, bs, rate, rs)
    !$omp declare target
    integer, intent(in) :: lo(3), hi(3)
    type(geometry_t), intent(in) :: mesh
    real(dp), value :: dt
    type(slot_t), intent(in) :: qs, bs, rs
    real(dp), intent(in) :: q(qs%lo(1):qs%hi(1), qs%lo(2):qs%hi(2), 3), b(bs%lo(1):bs%hi(1), bs%lo(2):bs%hi(2))
    real(dp), intent(inout) :: rate(rs%lo(1):rs%hi(1), rs%lo(2):rs%hi(2), 3)
    real(dp) :: w1, w2, w3, w4, w5, b1, b2, b3, b4, b5, h, low, high, low_rest, high_rest, beyond, push, excess
    integer :: i, j, di, dj, axis

    do axis = 1, 2
      di = 2 - axis
      dj = axis - 1
      do j = lo(2), hi(2)
        do i = lo(1), hi(1)
          w1 = q(i - 2 * di, j - 2 * dj, 1); w2 = q(i - di, j - dj, 1); w3 = q(i, j, 1)
          w4 = q(i + di, j + dj, 1); w5 = q(i + 2 * di, j + 2 * dj, 1)
          b1 = b(i - 2 * di, j - 2 * dj); b2 = b(i - di, j - dj); b3 = b(i, j)
          b4 = b(i + di, j + dj); b5 = b(i + 2 * di, j + 2 * dj)
          call depths_at_face(w1, w2, w3, w4, b1, b2, b3, b4, beyond, low, low_rest)
          call depths_at_face(w2, w3, w4, w5, b2, b3, b4, b5, high, beyond, high_rest)
          h = depth(w3, b3)
          push = pressure(high, high_rest) - pressure(low, low_rest) &
                 - g * h * slope(surface(w2, b2), surface(w3, b3), surface(w4, b4))
          excess = q(i, j, 1 + axis) - within(q(i, j, 1 + axis), -top_speed * h, top_speed * h)
          rate(i, j, 1 + axis) = rate(i, j, 1 + axis) + push * mesh%inverse_spacing(axis) - excess / dt
        end do
      end do
    end do
  end subroutine

  ! How many cells the fastest waves cross in a second.
  pure subroutine signal_rates(lo, hi, mesh, q, qs, b, bs, rate, rs)
    !$omp declare target
    integer, intent(in) :: lo(3), hi(3)
    type(geometry_t), intent(in) :: mesh
    type(slot_t), intent(in) :: qs, bs, rs
    real(dp), intent(in) :: q(qs%lo(1):qs%hi(1), qs%lo(2):qs%hi(2), 3), b(bs%lo(1):bs%hi(1), bs%lo(2):bs%hi(2))
    real(dp), intent(inout) :: rate(rs%lo(1):rs%hi(1), rs%lo(2):rs%hi(2))
    real(dp) :: celerity, inverse
    integer :: i, j

    do j = lo(2), hi(2)
      do i = lo(1), hi(1)
        celerity = sqrt(g * max(depth(q(i, j, 1), b(i, j)), film))
        inverse = per_depth(q(i, j, 1), b(i, j))
        rate(i, j) = (celerity + min(abs(q(i, j, 2)) * inverse, top_speed)) * mesh%inverse_spacing(1) &
                     + (celerity + min(abs(q(i, j, 3)) * inverse, top_speed)) * mesh%inverse_spacing(2)
      end do
    end do
  end subroutine

  pure subroutine tag_waves(lo, hi, mesh, problem, q, qs, tags, ts)
    !$omp declare target
    integer, intent(in) :: lo(3), hi(3)
    type(geometry_t), intent(in) :: mesh
    type(problem_t), intent(in) :: problem
    type(slot_t), intent(in) :: qs, ts
    real(dp), intent(in) :: q(qs%lo(1):qs%hi(1), qs%lo(2):qs%hi(2), 3)
    integer, intent(inout) :: tags(ts%lo(1):ts%hi(1), ts%lo(2):ts%hi(2))
    real(dp) :: steepness
    integer :: i, j

    do j = lo(2), hi(2)
      do i = lo(1), hi(1)
        steepness = max(abs(q(i + 1, j, 1) - q(i - 1, j, 1)) * mesh%inverse_spacing(1), &
                        abs(q(i, j + 1, 1) - q(i, j - 1, 1)) * mesh%inverse_spacing(2)) / 2
        if (steepness > problem%steepness) tags(i, j) = 1
        if (distance_squared(mesh, i, j, problem%harbour(1), problem%harbour(2)) < problem%harbour(3)**2) tags(i, j) = 1
      end do
    end do
  end subroutine

  ! Where a cell has given a little more water than it had, the debt shows here as a negative depth, so none is lost.
  pure subroutine find_depths(lo, hi, q, qs, b, bs, h, hs)
    !$omp declare target
    integer, intent(in) :: lo(3), hi(3)
    type(slot_t), intent(in) :: qs, bs, hs
    real(dp), intent(in) :: q(qs%lo(1):qs%hi(1), qs%lo(2):qs%hi(2), 3), b(bs%lo(1):bs%hi(1), bs%lo(2):bs%hi(2))
    real(dp), intent(inout) :: h(hs%lo(1):hs%hi(1), hs%lo(2):hs%hi(2))
    integer :: i, j

    do j = lo(2), hi(2)
      do i = lo(1), hi(1)
        h(i, j) = q(i, j, 1) - min(b(i, j), 0.0_dp)
      end do
    end do
  end subroutine

  ! Of the rise, in the cells that no finer level covers. With no dam, the exact rise is 0.
  pure subroutine find_errors(lo, hi, mesh, problem, time, q, qs, uncovered, us, error, es)
    !$omp declare target
    integer, intent(in) :: lo(3), hi(3)
    type(geometry_t), intent(in) :: mesh
    type(problem_t), intent(in) :: problem
    real(dp), value :: time
    type(slot_t), intent(in) :: qs, us, es
    real(dp), intent(in) :: q(qs%lo(1):qs%hi(1), qs%lo(2):qs%hi(2), 3)
    integer, intent(in) :: uncovered(us%lo(1):us%hi(1), us%lo(2):us%hi(2))
    real(dp), intent(inout) :: error(es%lo(1):es%hi(1), es%lo(2):es%hi(2))
    integer :: i, j

    do j = lo(2), hi(2)
      do i = lo(1), hi(1)
        error(i, j) = uncovered(i, j) * abs(q(i, j, 1) - ritter(problem, centre(mesh, 1, i), time))
      end do
    end do
  end subroutine

  ! The depths on the two sides of the face between cells 2 and 3, and that at rest, over the higher of their beds.
  pure subroutine depths_at_face(w1, w2, w3, w4, b1, b2, b3, b4, left, right, rest)
    !$omp declare target
    real(dp), value :: w1, w2, w3, w4, b1, b2, b3, b4
    real(dp), intent(out) :: left, right, rest
    real(dp) :: sill

    left = surface(w2, b2) + slope(surface(w1, b1), surface(w2, b2), surface(w3, b3)) / 2
    right = surface(w3, b3) - slope(surface(w2, b2), surface(w3, b3), surface(w4, b4)) / 2
    sill = max(left - (depth(w2, b2) + slope(depth(w1, b1), depth(w2, b2), depth(w3, b3)) / 2), &
               right - (depth(w3, b3) - slope(depth(w2, b2), depth(w3, b3), depth(w4, b4)) / 2))
    left = max(left - sill, 0.0_dp)
    right = max(right - sill, 0.0_dp)
    rest = max(-sill, 0.0_dp)
  end subroutine

  pure subroutine velocities_at_face(u1, u2, u3, u4, left, right)
    !$omp declare target
    real(dp), value :: u1, u2, u3, u4
    real(dp), intent(out) :: left, right
    left = within(u2 + slope(u1, u2, u3) / 2, -top_speed, top_speed)
    right = within(u3 - slope(u2, u3, u4) / 2, -top_speed, top_speed)
  end subroutine

  ! The change across the middle cell, by the monotonised central limiter.
  pure real(dp) function slope(below, middle, above)
    !$omp declare target
    real(dp), value :: below, middle, above
    slope = within((above - below) / 2, min(2 * max(middle - below, above - middle), 0.0_dp), &
                   max(2 * min(middle - below, above - middle), 0.0_dp))
  end function

  pure real(dp) function depth(rise, bed)
    !$omp declare target
    real(dp), value :: rise, bed
    depth = max(rise - min(bed, 0.0_dp), 0.0_dp)
  end function

  pure real(dp) function surface(rise, bed)
    !$omp declare target
    real(dp), value :: rise, bed
    surface = max(rise + max(bed, 0.0_dp), bed)
  end function

  ! One over the depth, which goes to zero in a film.
  pure real(dp) function per_depth(rise, bed)
    !$omp declare target
    real(dp), value :: rise, bed
    per_depth = depth(rise, bed) / max(depth(rise, bed), film)**2
  end function

  ! Beyond that of the sea at rest.
  pure real(dp) function pressure(h, rest)
    !$omp declare target
    real(dp), value :: h, rest
    pressure = g / 2 * (h - rest) * (h + rest)
  end function

  ! The depth after a dam has broken onto a flat, dry bed.
  pure real(dp) function ritter(problem, x, time)
    !$omp declare target
    type(problem_t), intent(in) :: problem
    real(dp), value :: x, time
    real(dp) :: reach

    reach = max(sqrt(g * problem%dam_depth) * time, film)
    ritter = problem%dam_depth * (within(2 - (x - problem%dam_x) / reach, 0.0_dp, 3.0_dp) / 3)**2
  end function

  pure real(dp) function centre(mesh, axis, n)
    !$omp declare target
    type(geometry_t), intent(in) :: mesh
    integer, value :: axis, n
    centre = mesh%lo(axis) + (n + 0.5_dp) * mesh%spacing(axis)
  end function

  pure real(dp) function distance_squared(mesh, i, j, x, y)
    !$omp declare target
    type(geometry_t), intent(in) :: mesh
    integer, value :: i, j
    real(dp), value :: x, y
    distance_squared = (centre(mesh, 1, i) - x)**2 + (centre(mesh, 2, j) - y)**2
  end function

  pure real(dp) function within(x, lowest, highest)
    !$omp declare target
    real(dp), value :: x, lowest, highest
    within = min(max(x, lowest), highest)
  end function
end module

! The kernels. Each is one target region over all of a level's boxes, which calls a routine of the scheme for each
! piece: a single cell on a GPU, and a tile on the CPU.
module shallow_kernels
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use ashlar_offload
  use shallow_bed, only: heights, survey
  use shallow_scheme
  implicit none

  ! A target region takes a copy of the module variables that it names.
  type(problem_t) :: problem
  real(dp) :: dt, time

contains

  subroutine bed_kernel(launch, work, b, bs)
    type(launch_t), intent(in) :: launch
    integer, intent(in) :: work(*)
    real(dp), intent(inout) :: b(*)
    type(slot_t), intent(in) :: bs(*)
    integer :: n

    !$omp target teams distribute parallel do simd ASHLAR_ON_DEVICE(work, b, bs)
    do n = launch%first, launch%last
      associate (p => piece(work, n))
        call sample_bed(p%lo, p%hi, launch%geometry, survey, heights, b(bs(p%box)%start), bs(p%box))
      end associate
    end do
  end subroutine

  subroutine start_kernel(launch, work, q, qs)
    type(launch_t), intent(in) :: launch
    integer, intent(in) :: work(*)
    real(dp), intent(inout) :: q(*)
    type(slot_t), intent(in) :: qs(*)
    integer :: n

    !$omp target teams distribute parallel do simd ASHLAR_ON_DEVICE(work, q, qs)
    do n = launch%first, launch%last
      associate (p => piece(work, n))
        call start_water(p%lo, p%hi, launch%geometry, problem, q(qs(p%box)%start), qs(p%box))
      end associate
    end do
  end subroutine

  subroutine flux_kernel(launch, work, q, qs, b, bs, f, fs)
    type(launch_t), intent(in) :: launch
    integer, intent(in) :: work(*)
    real(dp), intent(in) :: q(*), b(*)
    real(dp), intent(inout) :: f(*)
    type(slot_t), intent(in) :: qs(*), bs(*), fs(*)
    integer :: n

    !$omp target teams distribute parallel do simd ASHLAR_ON_DEVICE(work, q, qs, b, bs, f, fs)
    do n = launch%first, launch%last
      associate (p => piece(work, n))
        call face_fluxes(p%lo, p%hi, p%axis, q(qs(p%box)%start), qs(p%box), &
                         b(bs(p%box)%start), bs(p%box), f(fs(p%box)%start), fs(p%box))
      end associate
    end do
  end subroutine

  subroutine source_kernel(launch, work, q, qs, b, bs, r, rs)
    type(launch_t), intent(in) :: launch
    integer, intent(in) :: work(*)
    real(dp), intent(in) :: q(*), b(*)
    real(dp), intent(inout) :: r(*)
    type(slot_t), intent(in) :: qs(*), bs(*), rs(*)
    integer :: n

    !$omp target teams distribute parallel do simd ASHLAR_ON_DEVICE(work, q, qs, b, bs, r, rs)
    do n = launch%first, launch%last
      associate (p => piece(work, n))
        call add_sources(p%lo, p%hi, launch%geometry, dt, q(qs(p%box)%start), qs(p%box), &
                         b(bs(p%box)%start), bs(p%box), r(rs(p%box)%start), rs(p%box))
      end associate
    end do
  end subroutine

  subroutine signal_kernel(launch, work, q, qs, b, bs, r, rs)
    type(launch_t), intent(in) :: launch
    integer, intent(in) :: work(*)
    real(dp), intent(in) :: q(*), b(*)
    real(dp), intent(inout) :: r(*)
    type(slot_t), intent(in) :: qs(*), bs(*), rs(*)
    integer :: n

    !$omp target teams distribute parallel do simd ASHLAR_ON_DEVICE(work, q, qs, b, bs, r, rs)
    do n = launch%first, launch%last
      associate (p => piece(work, n))
        call signal_rates(p%lo, p%hi, launch%geometry, q(qs(p%box)%start), qs(p%box), &
                          b(bs(p%box)%start), bs(p%box), r(rs(p%box)%start), rs(p%box))
      end associate
    end do
  end subroutine

  subroutine tag_kernel(launch, work, q, qs, t, ts)
    type(launch_t), intent(in) :: launch
    integer, intent(in) :: work(*)
    real(dp), intent(in) :: q(*)
    integer, intent(inout) :: t(*)
    type(slot_t), intent(in) :: qs(*), ts(*)
    integer :: n

    !$omp target teams distribute parallel do simd ASHLAR_ON_DEVICE(work, q, qs, t, ts)
    do n = launch%first, launch%last
      associate (p => piece(work, n))
        call tag_waves(p%lo, p%hi, launch%geometry, problem, q(qs(p%box)%start), qs(p%box), &
                       t(ts(p%box)%start), ts(p%box))
      end associate
    end do
  end subroutine

  subroutine depth_kernel(launch, work, q, qs, b, bs, h, hs)
    type(launch_t), intent(in) :: launch
    integer, intent(in) :: work(*)
    real(dp), intent(in) :: q(*), b(*)
    real(dp), intent(inout) :: h(*)
    type(slot_t), intent(in) :: qs(*), bs(*), hs(*)
    integer :: n

    !$omp target teams distribute parallel do simd ASHLAR_ON_DEVICE(work, q, qs, b, bs, h, hs)
    do n = launch%first, launch%last
      associate (p => piece(work, n))
        call find_depths(p%lo, p%hi, q(qs(p%box)%start), qs(p%box), &
                         b(bs(p%box)%start), bs(p%box), h(hs(p%box)%start), hs(p%box))
      end associate
    end do
  end subroutine

  subroutine error_kernel(launch, work, q, qs, u, us, e, es)
    type(launch_t), intent(in) :: launch
    integer, intent(in) :: work(*), u(*)
    real(dp), intent(in) :: q(*)
    real(dp), intent(inout) :: e(*)
    type(slot_t), intent(in) :: qs(*), us(*), es(*)
    integer :: n

    !$omp target teams distribute parallel do simd ASHLAR_ON_DEVICE(work, q, qs, u, us, e, es)
    do n = launch%first, launch%last
      associate (p => piece(work, n))
        call find_errors(p%lo, p%hi, launch%geometry, problem, time, q(qs(p%box)%start), qs(p%box), &
                         u(us(p%box)%start), us(p%box), e(es(p%box)%start), es(p%box))
      end associate
    end do
  end subroutine
end module

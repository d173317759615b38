! The same scheme through routines on the host, as a code has them before it is ported. In a build for a GPU, their
! fields cross to the host and back at each call.
module shallow_host
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use ashlar, only: tile_t
  use ashlar_offload, only: slot_t
  use shallow_bed, only: heights, survey
  use shallow_kernels, only: dt, problem, time
  use shallow_scheme
  implicit none

contains

  subroutine bed_routine(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: b(:, :, :, :)

    call tile%get(1, b)
    call sample_bed(tile%lo, tile%hi, tile%geometry, survey, heights, b, slot(lbound(b), ubound(b)))
  end subroutine

  subroutine start_routine(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: q(:, :, :, :)

    call tile%get(1, q)
    call start_water(tile%lo, tile%hi, tile%geometry, problem, q, slot(lbound(q), ubound(q)))
  end subroutine

  subroutine flux_routine(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: q(:, :, :, :), b(:, :, :, :), f(:, :, :, :)

    call tile%get(1, q)
    call tile%get(2, b)
    call tile%get(3, f)
    call face_fluxes(tile%lo, tile%hi, tile%axis, q, slot(lbound(q), ubound(q)), &
                     b, slot(lbound(b), ubound(b)), f, slot(lbound(f), ubound(f)))
  end subroutine

  subroutine source_routine(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: q(:, :, :, :), b(:, :, :, :), r(:, :, :, :)

    call tile%get(1, q)
    call tile%get(2, b)
    call tile%get(3, r)
    call add_sources(tile%lo, tile%hi, tile%geometry, dt, q, slot(lbound(q), ubound(q)), &
                     b, slot(lbound(b), ubound(b)), r, slot(lbound(r), ubound(r)))
  end subroutine

  subroutine signal_routine(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: q(:, :, :, :), b(:, :, :, :), r(:, :, :, :)

    call tile%get(1, q)
    call tile%get(2, b)
    call tile%get(3, r)
    call signal_rates(tile%lo, tile%hi, tile%geometry, q, slot(lbound(q), ubound(q)), &
                      b, slot(lbound(b), ubound(b)), r, slot(lbound(r), ubound(r)))
  end subroutine

  subroutine tag_routine(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: q(:, :, :, :)
    integer, pointer, contiguous :: t(:, :, :, :)

    call tile%get(1, q)
    call tile%get(2, t)
    call tag_waves(tile%lo, tile%hi, tile%geometry, problem, q, slot(lbound(q), ubound(q)), &
                   t, slot(lbound(t), ubound(t)))
  end subroutine

  subroutine depth_routine(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: q(:, :, :, :), b(:, :, :, :), h(:, :, :, :)

    call tile%get(1, q)
    call tile%get(2, b)
    call tile%get(3, h)
    call find_depths(tile%lo, tile%hi, q, slot(lbound(q), ubound(q)), &
                     b, slot(lbound(b), ubound(b)), h, slot(lbound(h), ubound(h)))
  end subroutine

  subroutine error_routine(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: q(:, :, :, :), e(:, :, :, :)
    integer, pointer, contiguous :: u(:, :, :, :)

    call tile%get(1, q)
    call tile%get(2, u)
    call tile%get(3, e)
    call find_errors(tile%lo, tile%hi, tile%geometry, problem, time, q, slot(lbound(q), ubound(q)), &
                     u, slot(lbound(u), ubound(u)), e, slot(lbound(e), ubound(e)))
  end subroutine

  pure type(slot_t) function slot(lo, hi)
    integer, intent(in) :: lo(4), hi(4)
    slot = slot_t(1, lo(:3), hi(:3))
  end function
end module

! A Fortran program launches a GPU kernel of its own, between Ashlar's, on Ashlar's memory and stream.

module mixed_parts
  use, intrinsic :: iso_c_binding, only: c_ptr, c_int, dp => c_double
  use ashlar
  implicit none

  real(dp), parameter :: pi = acos(-1.0_dp)

  interface
    ! In diffuse.cpp.
    integer(c_int) function launch_diffusion(from, to, rate, stream) bind(c)
      import
      type(device_array_t), intent(in) :: from, to
      real(dp), value :: rate
      type(c_ptr), value :: stream
    end function
  end interface

contains

  subroutine wave(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: u(:, :, :)
    integer :: i, j, k

    call tile%get(1, u)
    do concurrent (k = tile%lo(3):tile%hi(3), j = tile%lo(2):tile%hi(2), i = tile%lo(1):tile%hi(1))
      u(i, j, k) = product(sin(2 * pi * coordinate(tile%geometry, [1, 2, 3], [i, j, k])))
    end do
  end subroutine
end module

program mixed
  use mixed_parts
  implicit none
  real(dp), parameter :: rate = 0.125_dp
  type(runtime_t) :: runtime
  type(inputs_t) :: inputs
  type(layout_t) :: layout
  type(field_t) :: u(0:1), exact
  type(device_array_t), allocatable :: arrays(:, :)
  integer :: n, steps, max_box, step, box
  real(dp) :: decay, error

  call runtime%create()
  call inputs%read(runtime)
  n = inputs%get("mixed.n", 64, "cells along each side", at_least=3)
  steps = inputs%get("mixed.steps", 100, "steps of diffusion", at_least=0)
  max_box = inputs%get("mesh.max_box", 32, "largest box edge", at_least=1)
  call inputs%finish()

  call layout%create(runtime, make_geometry([n, n, n], periodic=[.true., .true., .true.]), max_box)
  call u(0)%create(layout, field_spec("even", ghosts=1))
  call u(1)%create(layout, field_spec("odd", ghosts=1))
  call exact%create(layout, field_spec("exact"))
  call for_each_host_tile("wave", [writes(exact)], wave)
  call u(0)%copy_from(exact)

  ! Nothing here waits for the device, and no value leaves it.
  do step = 1, steps
    associate (old => u(mod(step - 1, 2)), new => u(mod(step, 2)))
      call old%fill_ghosts()
      call device_arrays([reads(old, reach=1), writes(new)], arrays)
      do box = 1, size(arrays, 2)
        if (launch_diffusion(arrays(1, box), arrays(2, box), rate, runtime%stream()) /= 0) &
          call stop_with("the kernel did not launch")
      end do
    end associate
  end do

  ! The wave is an eigenvector of the stencil.
  decay = (1 - 12 * rate * sin(pi / n)**2)**steps
  call exact%set_sum([term(decay, exact), term(-1.0_dp, u(mod(steps, 2)))])
  error = exact%norm_max()
  if (runtime%rank() == 0) print "(a, f8.6, a, es9.2)", "amplitude ", decay, ", largest error", error
  if (error > 1e-12_dp) call stop_with("the result is wrong")
end program

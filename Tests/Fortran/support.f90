!> Every test runs on any number of ranks, and goes on after a failure so that no rank is left waiting.
module support
  use, intrinsic :: iso_c_binding, only: c_char, c_int, c_int64_t, c_null_char
  use, intrinsic :: iso_fortran_env, only: dp => real64, real32, int64, error_unit
  use ashlar
  implicit none

  type(runtime_t) :: runtime
  character(:), allocatable :: scratch  !< an empty folder
  integer :: failures = 0, stat = 0
  character(400) :: errmsg = ""
  integer, private :: noise_seed

  interface
    integer(c_int) function counterpart(name, answers) bind(c)
      import
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int64_t), intent(out) :: answers(*)
    end function
  end interface

contains

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (holds) return
    failures = failures + 1
    write (error_unit, "(2a)") "FAILED: ", what
  end subroutine

  !> Of the latest call that was given `stat` and `errmsg`.
  subroutine expect_refusal(part, other_part)
    character(*), intent(in) :: part
    character(*), optional, intent(in) :: other_part
    call expect(stat /= 0 .and. index(errmsg, part) > 0, "refusal with '" // part // "', but got: " // trim(errmsg))
    if (present(other_part)) call expect(index(errmsg, other_part) > 0, other_part // " in: " // trim(errmsg))
    errmsg = ""
  end subroutine

  subroutine expect_as_in_cxx(scenario, answers)
    character(*), intent(in) :: scenario
    integer(int64), intent(in) :: answers(:)
    integer(int64) :: expected(100)
    character(8) :: number
    integer :: n

    call expect(counterpart(scenario // c_null_char, expected) == size(answers), scenario // ": the number of answers")
    do n = 1, size(answers)
      write (number, "(i0)") n
      call expect(answers(n) == expected(n), scenario // ": answer " // trim(number) // " has the bits of C++'s")
    end do
  end subroutine

  elemental integer(int64) function bits(value)
    real(dp), intent(in) :: value
    bits = transfer(value, bits)
  end function

  !> In many boxes, where the counterparts have as few as can be.
  type(layout_t) function walled() result(layout)
    call layout%create(runtime, make_geometry([12, 8, 6], periodic=[.false., .false., .true.], &
                                              first_index=[-3, 0, 2]), max_box=5)
  end function

  type(hierarchy_t) function two_levels() result(levels)
    type(inputs_t) :: shape
    call shape%parse([character(32) :: "amr.max_level = 1", "amr.tile = 4", "amr.fixed.1 = 0 0.25 0.5 0.75", &
                      "mesh.max_box = 8"])
    call levels%create(runtime, make_geometry([16, 16], periodic=[.true., .false.]), shape)
    call shape%destroy()
  end function

  subroutine set_to_noise(field, seed)
    type(field_t), intent(in) :: field
    integer, intent(in) :: seed
    noise_seed = seed
    call for_each_host_tile("noise", [writes(field)], draw)
  end subroutine

  subroutine draw(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: u(:, :, :, :)
    type(random_t) :: random
    integer :: i, j, k, n

    call tile%get(1, u)
    do k = tile%lo(3), tile%hi(3)
      do j = tile%lo(2), tile%hi(2)
        do i = tile%lo(1), tile%hi(1)
          random = cell_random(noise_seed, 7_int64, 1, [i, j, k])
          do n = 1, size(u, 4)
            call random%uniform(u(i, j, k, n))
          end do
        end do
      end do
    end do
  end subroutine

  type(field_t) function noise(layout, spec, seed) result(field)
    type(layout_t), intent(in) :: layout
    type(field_spec_t), intent(in) :: spec
    integer, intent(in) :: seed
    call field%create(layout, spec)
    call set_to_noise(field, seed)
  end function

  !> It depends on the ghosts, corners included.
  integer(int64) function ghost_digest(field)
    type(field_t), intent(in) :: field
    type(field_t) :: far
    call far%create(field%layout(), field_spec("far", components=field%components(), centring=field%centring()))
    call for_each_host_box("far", [reads(field, reach=2), writes(far)], look_far)
    ghost_digest = far%digest()
    call far%destroy()
  end function

  subroutine look_far(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: u(:, :, :, :), v(:, :, :, :)
    integer :: i, j, k

    call tile%get(1, u)
    call tile%get(2, v)
    associate (dz => 2 * tile%geometry%active(3))
      do concurrent (k = tile%lo(3):tile%hi(3), j = tile%lo(2):tile%hi(2), i = tile%lo(1):tile%hi(1))
        v(i, j, k, :) = u(i - 2, j - 2, k - dz, :) - 3 * u(i + 2, j + 1, k + dz, :)
      end do
    end associate
  end subroutine
end module

module rules_test
  use support
  implicit none
  private
  public :: test_rules

  type(amr_field_t) :: u

contains

  subroutine test_rules()
    call own_rules_go_between_levels()
    call a_boundary_reads_other_fields()
  end subroutine

  ! x, and then y.
  subroutine positions(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: v(:, :, :, :)
    integer :: i, j
    call tile%get(1, v)
    do j = tile%lo(2), tile%hi(2)
      do i = tile%lo(1), tile%hi(1)
        v(i, j, 0, :) = [coordinate(tile%geometry, 1, i), coordinate(tile%geometry, 2, j)]
      end do
    end do
  end subroutine

  subroutine start_with_positions(level)
    type(level_t), intent(in) :: level
    call for_each_host_tile("positions", [writes(u%at(level%number))], positions)
  end subroutine

  ! The components change places, and come from the coarse cell above the parent.
  subroutine swap_from_above(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: coarse(:, :, :, :), fine(:, :, :, :)
    integer :: i, j, parent(2)

    call tile%get(1, coarse)
    call tile%get(2, fine)
    do j = tile%lo(2), tile%hi(2)
      do i = tile%lo(1), tile%hi(1)
        parent = floor(real([i, j]) / tile%ratio(:2))
        fine(i, j, 0, :) = coarse(parent(1), parent(2) + tile%geometry%active(2), tile%geometry%active(3), [2, 1])
      end do
    end do
  end subroutine

  subroutine largest_child(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: fine(:, :, :, :), coarse(:, :, :, :)
    integer :: i, j, n

    call tile%get(1, fine)
    call tile%get(2, coarse)
    associate (r => tile%ratio)
      do concurrent (n = 1:2, j = tile%lo(2):tile%hi(2), i = tile%lo(1):tile%hi(1))
        coarse(i, j, 0, n) = maxval(fine(r(1) * i:r(1) * (i + 1) - 1, r(2) * j:r(2) * (j + 1) - 1, 0, n))
      end do
    end associate
  end subroutine

  ! Level 1 has the cells (0, 8) to (15, 23), of 32 by 32.
  subroutine own_rules_go_between_levels()
    type(hierarchy_t) :: levels
    type(field_t) :: fine, coarse
    type(layout_t) :: layout
    real(dp), allocatable :: v(:, :, :, :)
    integer :: box, j, checked

    levels = two_levels()
    call u%create(levels, field_spec("u", components=2, ghosts=1, boundaries=[neumann()], &
                                     interpolator=interpolator(1, swap_from_above), &
                                     averaging=averaging_rule(largest_child)))
    call levels%build(start_with_positions)
    coarse = u%at(0)
    fine = u%at(1)
    call coarse%average_down_from(fine)
    call expect(coarse%sum(2) == 128 + 64 / 64.0_dp, "each covered cell has its largest child's value")

    call u%fill_ghosts()
    layout = fine%layout()
    checked = 0
    do box = 1, layout%local_count()
      call fine%to_host(box, v)
      if (ubound(v, 1) /= 16) cycle
      do j = lbound(v, 2) + 1, ubound(v, 2) - 1
        call expect(all(v(16, j, 0, :) == [j / 2 + 1.5_dp, 8.5_dp] / 16), "a ghost from the program's interpolator")
        checked = checked + 1
      end do
    end do
    call expect(runtime%sum(real(checked, dp)) == 16, "all ghosts along that side were seen")
    call u%create(two_levels(), field_spec("u", interpolator=interpolator(17, swap_from_above)), stat, errmsg)
    call expect_refusal("reach of 17")
  end subroutine

  ! The mirror image, plus the other field in the ghost itself, plus the time for each component.
  subroutine mirror_and_add(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: v(:, :, :, :), other(:, :, :)
    integer :: j

    call tile%get(1, v)
    call tile%get(2, other)
    do j = tile%lo(2), tile%hi(2)
      v(:, j, 0, tile%component) = v(:, merge(-1, 31, tile%side == low_y) - j, 0, tile%component) + other(:, j, 0) &
                                   + tile%time * tile%component
    end do
  end subroutine

  subroutine a_boundary_reads_other_fields()
    type(hierarchy_t) :: levels
    type(amr_field_t) :: other
    type(field_t) :: coarse
    type(layout_t) :: layout
    real(dp), allocatable :: v(:, :, :, :)
    real(dp) :: y
    integer :: box, j

    levels = two_levels()
    call other%create(levels, field_spec("other", ghosts=2, boundaries=[fixed_wall(100.0_dp)]))
    call u%create(levels, field_spec("u", components=2, ghosts=2, &
                                     boundaries=[boundary_function(mirror_and_add, [other])]))
    call levels%build(start_with_positions, time=3.0_dp)
    call other%fill(1.0_dp)
    call u%fill_ghosts()
    coarse = u%at(0)
    layout = coarse%layout()
    do box = 1, layout%local_count()
      call coarse%to_host(box, v)
      do j = lbound(v, 2), ubound(v, 2)
        y = (j + 0.5_dp) / 16
        if (y < 0 .or. y > 1) call expect(all(v(:, j, 0, 2) == merge(-y, 2 - y, y < 0) + 106), "a function's ghosts")
      end do
    end do
    call other%destroy()
    call u%fill_ghosts(0, stat, errmsg)
    call expect_refusal("the fields of a boundary", "already destroyed")
  end subroutine
end module

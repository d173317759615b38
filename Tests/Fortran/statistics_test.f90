module statistics_test
  use support
  implicit none
  private
  public :: test_statistics

  type(field_t) :: u

contains

  subroutine test_statistics()
    type(layout_t) :: layout

    call layout%create(runtime, make_geometry([8, 4], hi=[8.0_dp, 4.0_dp]), max_box=2)
    call u%create(layout, field_spec("u", components=2))
    call for_each_host_tile("number", [writes(u)], number_cells)
    call profiles_and_extremes()
    call levels_count_once()
    call bins_are_exact()
    call the_first_failure_reaches_all_ranks()
  end subroutine

  ! The second component is i + 10 j.
  subroutine number_cells(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: v(:, :, :, :)
    integer :: i, j
    call tile%get(1, v)
    do concurrent (j = tile%lo(2):tile%hi(2), i = tile%lo(1):tile%hi(1))
      v(i, j, 0, :) = [0, i + 10 * j]
    end do
  end subroutine

  subroutine profiles_and_extremes()
    type(extreme_t) :: most, least

    call expect(all(histogram(u, 4.0_dp, 34.0_dp, 2, component=2) == [12, 13]), "a histogram")
    call expect(all(plane_means(u, 2, component=2) == [3.5_dp, 13.5_dp, 23.5_dp, 33.5_dp]), "plane means")
    ! Cell (0, 0), and then (1, 0) and (0, 1).
    call expect(all(radial_means(u, [0.0_dp, 0.0_dp], 0.0_dp, 2.0_dp, 2, component=2) == [0.0_dp, 5.5_dp]), "radial")
    most = locate_maximum(u, 2)
    least = locate_minimum(u)
    call expect(all([most%value, most%position(:2)] == [37.0_dp, 7.5_dp, 3.5_dp]), "the largest value")
    call expect(all([most%point, least%point] == [7, 3, 0, 0, 0, 0]), "its cell, and the first of equal ones")
    call expect(size(plane_means(u, 3, stat=stat, errmsg=errmsg)) == 0, "a refused list is empty")
    call expect_refusal("3rd axis")
  end subroutine

  subroutine levels_count_once()
    type(hierarchy_t) :: levels
    type(amr_field_t) :: v
    type(field_t) :: fine
    type(extreme_t) :: most

    levels = two_levels()
    call v%create(levels, field_spec("v"))
    call levels%build()
    fine = v%at(1)
    call fine%fill(3.0_dp)
    most = locate_maximum(v)
    call expect(all([most%level, most%point] == [1, 0, 8, 0]), "the level of an extreme")
    call expect(all(histogram(v, 0.0_dp, 4.0_dp, 2) == [0.75_dp, 0.25_dp]), "a histogram of volumes")
    call expect(all(radial_means(v, [0.5_dp, 0.5_dp], 0.0_dp, 0.2_dp, 1) > 1.4_dp), "radial means by volume")
  end subroutine

  ! Each row has a bin, in which the large terms cancel only if nothing is rounded.
  subroutine add_rows(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: v(:, :, :, :)
    integer :: i, j
    call tile%get(1, v)
    do j = tile%lo(2), tile%hi(2)
      do i = tile%lo(1), tile%hi(1)
        call tile%add(j + 1, merge(1e30_dp, -1e30_dp, i < 4))
        call tile%add(j + 1, v(i, j, 0, 2))
      end do
    end do
  end subroutine

  subroutine report_wrongly(tile)
    type(tile_t), intent(in) :: tile
    character(200) :: outside, unknown_bin
    integer :: status

    outside = ""
    unknown_bin = ""
    call tile%fail(tile%hi(1) + 1, tile%lo(2), 0, "elsewhere", status, outside)
    call tile%add(2, 1.0_dp, status, unknown_bin)
    if (index(outside, "not in the tile") > 0 .and. index(unknown_bin, "2nd bin") > 0) call tile%add(1, 1.0_dp)
  end subroutine

  subroutine bins_are_exact()
    type(field_t) :: faces
    real(dp) :: sums(4)

    call reduce_host_bins("rows", [reads(u)], add_rows, sums)
    call expect(all(sums == 28 + 80 * [0, 1, 2, 3]), "exact sums in bins")
    call reduce_host_bins("wrong", [reads(u)], report_wrongly, sums(:1))
    call expect(sums(1) == 8, "each tile is refused a point and a bin that it lacks")
    call faces%create(u%layout(), field_spec("faces", centring=on_faces(1)))
    call reduce_host_bins("rows", [reads(faces)], add_rows, sums, stat, errmsg)
    call expect_refusal("count twice")
  end subroutine

  subroutine fail_if_large(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: v(:, :, :, :)
    integer :: i, j
    call tile%get(1, v)
    do i = tile%hi(1), tile%lo(1), -1
      do j = tile%lo(2), tile%hi(2)
        if (v(i, j, 0, 2) > 24) call tile%fail(i, j, 0, merge("just over", "well over", v(i, j, 0, 2) == 25))
      end do
    end do
  end subroutine

  subroutine the_first_failure_reaches_all_ranks()
    integer :: cell(3)

    cell = -1
    call try_each_host_tile("check", [reads(u)], fail_if_large, cell, stat, errmsg)
    call expect_refusal("routine 'check' failed on level 0 in cell (5, 2), at (5.5, 2.5): just over")
    call expect(all(cell == [5, 2, 0]), "the cell that failed")
    call u%fill(24.0_dp)
    call try_each_host_tile("check", [reads(u)], fail_if_large, stat=stat)
    call expect(stat == 0, "no cell fails")
  end subroutine
end module

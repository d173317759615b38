module tables_test
  use support
  implicit none
  private
  public :: test_tables

  type(lookup_table_t) :: table

contains

  subroutine test_tables()
    call a_plane_is_exact()
    call routines_get_a_kernels_bits()
  end subroutine

  subroutine a_plane_is_exact()
    real(dp), parameter :: x(3) = [0, 1, 5], y(2) = [-2, 2]
    real(dp) :: value
    integer :: i, j

    call table%create(runtime, [((x(i) + 10 * y(j), i = 1, 3), j = 1, 2)], x, y)
    call expect(table%at([2.0_dp, 1.0_dp]) == 12, "between the points of a table")
    call expect(all(table%at(reshape([5, -2, 9, 3] * 1.0_dp, [2, 2])) == [-15, 25]), "at its end, and beyond")
    call expect(table%covers([5.0_dp, 0.0_dp]), "what it covers")
    call expect(.not. table%covers([1.0_dp, 2.5_dp]), "and what it does not")
    value = table%at([1.0_dp], stat=stat, errmsg=errmsg)
    call expect_refusal("the table has 2")
    value = table%at([1.0_dp, 1.0_dp], 2, stat, errmsg)
    call expect_refusal("2nd component")
    call table%destroy()
    call table%create(runtime, y, x, stat=stat, errmsg=errmsg)
    call expect_refusal("has 2 values", "3 points")
    call table%create(runtime, x, x(3:1:-1), stat=stat, errmsg=errmsg)
    call expect_refusal("above the one before")
  end subroutine

  subroutine look_up(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: u(:, :, :, :)
    integer :: j, k

    call tile%get(1, u)
    do k = tile%lo(3), tile%hi(3)
      do j = tile%lo(2), tile%hi(2)
        u(:, j, k, 1) = table%at(transpose(u(:, j, k, :)), component=2)
      end do
    end do
  end subroutine

  subroutine routines_get_a_kernels_bits()
    type(field_t) :: u
    integer :: n

    call table%create(runtime, [(1.0_dp / n, n = 1, 48)], [0.0_dp, 0.1_dp, 0.5_dp, 0.9_dp], [0.2_dp, 0.3_dp, 1.0_dp], &
                      [0.0_dp, 0.7_dp], components=2)
    u = noise(walled(), field_spec("u", components=3), 1)
    call for_each_host_tile("look up", [updates(u)], look_up)
    call expect_as_in_cxx("table", [u%digest()])
  end subroutine
end module

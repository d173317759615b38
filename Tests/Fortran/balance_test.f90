!> Each way to tell the load balance that the cells of one corner take ten times the work.
module balance_test
  use support
  implicit none
  private
  public :: test_balance

  integer, parameter :: corner(2) = [15, 31]
  type(amr_field_t) :: extra

contains

  subroutine test_balance()
    call expect_balance("a field of costs", .true., is_cost=.true., cost=0)
    call expect_balance("a species' cost", .true., is_cost=.false., cost=1)
    call expect_balance("measured time", .true., is_cost=.false., cost=0, is_timed=.true.)
    call expect_balance("no costs", .false., is_cost=.false., cost=0)
  end subroutine

  subroutine initialise(level)
    type(level_t), intent(in) :: level
    call for_each_host_tile("corner", [writes(extra%at(level%number))], mark_corner)
  end subroutine

  subroutine mark_corner(tile)
    type(tile_t), intent(in) :: tile
    integer, pointer, contiguous :: values(:, :, :)
    call tile%get(1, values)
    values(:min(tile%hi(1), corner(1)), :min(tile%hi(2), corner(2)), :) = 9
  end subroutine

  real(dp) function work_here(layout) result(work)
    type(layout_t), intent(in) :: layout
    type(box_t) :: cells
    integer :: box

    work = 0
    do box = 1, layout%local_count()
      cells = layout%local_box(box)
      work = work + product(cells%hi - cells%lo + 1) + 9 * product(max(min(cells%hi(:2), corner) - cells%lo(:2) + 1, 0))
    end do
  end function

  subroutine expect_balance(what, improves, is_cost, cost, is_timed)
    character(*), intent(in) :: what
    logical, intent(in) :: improves, is_cost
    integer, intent(in) :: cost
    logical, optional, intent(in) :: is_timed
    type(inputs_t) :: shape
    type(hierarchy_t) :: levels
    type(level_t) :: level
    type(species_t) :: dust
    real(dp) :: before, after
    integer :: round

    call shape%parse()
    call levels%create(runtime, make_geometry([64, 64]), shape)
    call extra%create(levels, field_spec("extra", holds=holds_integer, is_cost=is_cost))
    call dust%create(levels, species_spec("dust", cost=cost))
    call levels%build(initialise)
    call dust%create_in_cells(counts=extra)
    level = levels%level(0)
    before = runtime%maximum(work_here(level%layout))
    do round = 1, 4
      if (present(is_timed)) call levels%add_work_time(0, 1e-6_dp * work_here(level%layout))
      call levels%balance()
    end do
    after = runtime%maximum(work_here(level%layout))
    if (runtime%ranks() > 1 .and. improves) then
      call expect(after < 0.8_dp * before, what // " relieves the busiest rank")
    else
      call expect(after == before, what // " moves nothing")
    end if
  end subroutine
end module

module subfields_test
  use support
  implicit none
  private
  public :: test_subfields

contains

  subroutine test_subfields()
    call a_subfield_shares_values()
    call terms_may_include_the_result()
    call a_subfield_follows_its_level()
    call all_levels_at_once()
    call kept_arrays_are_marked()
    call some_components_are_solved_for()
  end subroutine

  subroutine set_each(field, values)
    class(values_t), intent(in) :: field
    integer, intent(in) :: values(:)
    integer :: n
    do n = 1, size(values)
      call field%fill(real(values(n), dp), n)
    end do
  end subroutine

  subroutine expect_each(field, values, what)
    class(values_t), intent(in) :: field
    integer, intent(in) :: values(:)
    character(*), intent(in) :: what
    integer :: n
    do n = 1, size(values)
      call expect(all([field%minimum(n), field%maximum(n)] == values(n)), what)
    end do
  end subroutine

  subroutine add_first_to_second(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: a(:, :, :), b(:, :, :)
    call tile%get(1, a)
    call tile%get(2, b)
    b = b + a
  end subroutine

  subroutine a_subfield_shares_values()
    type(field_t) :: u, tail, last, again, single

    call u%create(walled(), field_spec("u", components=3))
    call set_each(u, [1, 10, 100])
    tail = u%subfield(2, 2)
    last = tail%subfield(2)
    again = u%subfield(2, 2)
    call expect(tail%components() == 2 .and. again%handle == tail%handle, "asking again gives the same subfield")
    call for_each_host_tile("add", [reads(u%subfield(1)), updates(last)], add_first_to_second)
    call expect_each(u, [1, 10, 101], "a routine on subfields")
    call single%create(last%layout(), field_spec("single"))
    call single%fill(7.0_dp)
    again = tail%subfield(1)
    call again%copy_from(single)
    call expect_each(u, [1, 7, 101], "a copy into one")
    call expect(all([u%sum(all_components), tail%dot(tail, all_components)] == 576 * [109, 49 + 101**2]), "all at once")

    again = u%subfield(3, 2, stat, errmsg)
    call expect_refusal("'count' is 2", "has 1")
    call tail%set_sum([term(1.0_dp, u%subfield(1, 2))], stat=stat, errmsg=errmsg)
    call expect_refusal("in place of others")
    call tail%destroy(stat, errmsg)
    call expect_refusal("belongs to another")
    call u%destroy()
    call last%fill(0.0_dp, stat=stat, errmsg=errmsg)
    call expect_refusal("already destroyed")
  end subroutine

  subroutine terms_may_include_the_result()
    type(field_t) :: u, v

    call u%create(walled(), field_spec("u", components=2))
    call v%create(u%layout(), field_spec("v", components=2))
    call set_each(u, [1, 2])
    call set_each(v, [10, 20])
    call u%set_sum([spread(term(1.0_dp, v), 1, 4), term(3.0_dp, u)])
    call expect_each(u, [43, 86], "five terms, with the result last")
    call u%set_product([term(2.0_dp, v), term(1.0_dp, v, 1), term(-1.0_dp, u)])
    call expect_each(u, [-8600, -34400], "a product")
    call u%set_quotient([term(1.0_dp, u), term(-2.0_dp, v), term(1.0_dp, v, 1)])
    call expect_each(u, [43, 86], "a quotient")
    call u%rescale(2.0_dp, 1.0_dp, component=2)
    call expect_each(u, [43, 173], "a factor and a constant")
  end subroutine

  subroutine a_subfield_follows_its_level()
    type(hierarchy_t) :: levels
    type(amr_field_t) :: u
    type(field_t) :: whole, first, second, old

    levels = two_levels()
    call u%create(levels, field_spec("u", components=2))
    call levels%build()
    call set_each(u, [1, 2])
    whole = u%at(0)
    first = whole%subfield(1)
    second = whole%subfield(2)
    call levels%begin_step(0, 1.0_dp)
    old = u%old(0)
    old = old%subfield(2)
    call first%set_sum([term(3.0_dp, old)])
    call second%fill(5.0_dp)
    call expect_each(whole, [6, 5], "subfields write the new values of a step")
    call old%fill(0.0_dp, stat=stat, errmsg=errmsg)
    call expect_refusal("old values")
  end subroutine

  subroutine all_levels_at_once()
    type(hierarchy_t) :: levels, others
    type(amr_field_t) :: u, v, stranger
    type(field_t) :: fine

    levels = two_levels()
    call u%create(levels, field_spec("u", components=2))
    call v%create(levels, field_spec("v", components=2))
    call levels%build()
    call set_each(u, [1, -2])
    fine = u%at(1)
    call fine%fill(3.0_dp, 1)
    call v%copy_from(u)
    call v%set_sum([term(1.0_dp, v), term(1.0_dp, u)])
    ! Level 1 covers a quarter of the domain.
    call expect(all([v%norm_1(), v%dot(u), v%norm_2(2), v%norm_max(), v%norm_1(all_components)] == [3, 6, 4, 6, 7]), &
                "norms over all levels")
    call expect(all([v%minimum(), v%maximum()] == [2, 6]), "extremes over all levels")

    call v%set_sum([term(1.0_dp, fine)], stat=stat, errmsg=errmsg)
    call expect_refusal("where an AMR field is needed")
    others = two_levels()
    call stranger%create(others, field_spec("stranger", components=2))
    call v%copy_from(stranger, stat, errmsg)
    call expect_refusal("not on the hierarchy of 'v'")
  end subroutine

  subroutine kept_arrays_are_marked()
    type(field_t) :: u
    type(device_array_t), allocatable :: arrays(:, :)
    real(dp), pointer :: values(:, :, :, :)
    integer :: box

    call u%create(walled(), field_spec("u", components=2, ghosts=1, boundaries=[neumann()]))
    call device_arrays([writes(u%subfield(2))], arrays)
    call u%fill_ghosts()
    if (.not. runtime%on_gpu()) then
      do box = 1, size(arrays, 2)
        call point_at(arrays(1, box), values)
        values = 2
      end do
      call expect_each(u, [0, 2], "the arrays of a subfield")
    end if
    call u%mark_written()
    call device_arrays([reads(u, reach=1)], arrays, stat, errmsg)
    call expect_refusal("stale")
    call u%mark_written(ghosts=1)
    call device_arrays([reads(u, reach=1)], arrays, stat, errmsg)
    call expect(stat == 0, "ghosts that the program has written are fresh")
    call u%mark_written(2, stat, errmsg)
    call expect_refusal("'ghosts' is 2")
  end subroutine

  ! u - div grad u = 0 between walls at 3 and 5, so u is neither; with a right-hand side of 5, it is 5.
  subroutine some_components_are_solved_for()
    type(field_t) :: u, rhs

    call u%create(walled(), field_spec("u", components=2, &
                                       boundaries=[dirichlet(3.0_dp), on_side(all_sides, dirichlet(5.0_dp), 2)]))
    call rhs%create(u%layout(), field_spec("rhs"))
    call rhs%fill(5.0_dp)
    call solve(helmholtz_equation(), u%subfield(2), rhs)
    call expect(all(abs([u%minimum(2), u%maximum(2), u%norm_max(1)] - [5, 5, 0]) < 1e-7_dp), "a solve for a subfield")
    call rhs%fill(3.0_dp)
    call solve(helmholtz_equation(), unknown(u, components=1), rhs)
    call expect(all(abs([u%minimum(1), u%maximum(1), u%minimum(2)] - [3, 3, 5]) < 1e-7_dp), "and for a component")
    call rhs%fill(0.0_dp)
    call solve(helmholtz_equation(), unknown(u, first_component=2, homogeneous=.true.), rhs, &
               solve_options(absolute_tolerance=1e-9_dp))
    call expect(all(abs([u%minimum(1), u%norm_max(2)] - [3, 0]) < 1e-7_dp), "a correction has no values on its walls")
    call solve(helmholtz_equation(), unknown(u, first_component=3), rhs, stat=stat, errmsg=errmsg)
    call expect_refusal("3rd component")
  end subroutine
end module

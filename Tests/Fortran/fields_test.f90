module fields_test
  use support
  implicit none
  private
  public :: test_fields

  type(field_t) :: bystander

contains

  subroutine test_fields()
    call components_count_from_one()
    call components_out_of_range_are_refused()
    call arithmetic_matches()
    call ghosts_match()
    call host_arrays_have_true_bounds()
    call other_types_of_value()
    call arithmetic_and_walls_in_other_types()
    call device_arrays_are_the_field()
    call routines_are_checked()
  end subroutine

  type(field_t) function decades(layout, name) result(field)
    type(layout_t), intent(in) :: layout
    character(*), intent(in) :: name
    integer :: n
    call field%create(layout, field_spec(name, components=3))
    do n = 1, 3
      call field%fill(10.0_dp**(n - 1), component=n)
    end do
  end function

  subroutine components_count_from_one()
    type(layout_t) :: layout
    type(field_t) :: a, b, c

    layout = walled()
    a = decades(layout, "a")
    b = decades(layout, "b")
    c = decades(layout, "c")
    call c%set_sum([term(2.0_dp, a, 2), term(3.0_dp, b, 3)], component=1)
    call expect(all([c%minimum(1), c%minimum(2), c%minimum(3)] == [320, 10, 100]), "2 a(2) + 3 b(3) into c(1)")
    call expect(all([c%maximum(), c%maximum(2), c%maximum(3)] == [320, 10, 100]), "everywhere")
    call c%set_product([term(1.0_dp, a, 3), term(2.0_dp, c, 1)], component=2)
    call expect(all([c%norm_max(1), c%norm_max(2), c%norm_max(3)] == [320, 64000, 100]), "a(3) 2 c(1) into c(2)")
    call expect(all([a%sum(2), a%norm_1(3), a%norm_2(2)**2, a%dot(c, 3)] == 576 * [10, 100, 100, 10000]), "reductions")
  end subroutine

  subroutine components_out_of_range_are_refused()
    type(field_t) :: a, single
    real(dp) :: value

    a = decades(walled(), "a")
    call a%fill(0.0_dp, 4, stat, errmsg)
    call expect_refusal("'component' names the 4th component, but field 'a' has 3")
    call a%fill(0.0_dp, 0, stat, errmsg)
    call expect_refusal("'component' is before the first component of field 'a'")
    call a%fill(0.0_dp, -huge(0) + 1, stat, errmsg)
    call expect_refusal("before the first")
    call a%set_sum([term(1.0_dp, a, 4)], 1, stat, errmsg)
    call expect_refusal("'terms' names the 4th component")
    call a%set_product([term(1.0_dp, a, 1)], 11, stat, errmsg)
    call expect_refusal("names the 11th")
    value = a%sum(0, stat, errmsg)
    call expect_refusal("ashlar_field_reduce: argument 'component'")
    call single%create(a%layout(), field_spec("single"))
    value = a%dot(single, 2, stat, errmsg)
    call expect_refusal("field 'single' has 1")
    call a%set_sum([term(1.0_dp, single)], stat=stat, errmsg=errmsg)
    call expect_refusal("name the components")
    call a%set_sum([term(2.0_dp, a, 1)], stat=stat, errmsg=errmsg)
    call expect_refusal("one by one")
    call a%set_sum([term_t ::], stat=stat, errmsg=errmsg)
    call expect_refusal("is empty")
    call single%create(a%layout(), field_spec("b", boundaries=[on_side(low_x, dirichlet(), 2)]), stat, errmsg)
    call expect_refusal("'boundaries' names the 2nd component")
    call expect(all([a%sum(1), a%sum(2), a%sum(3)] == 576 * [1, 10, 100]), "a refused call changes nothing")
  end subroutine

  subroutine arithmetic_matches()
    type(field_t) :: a, b, c

    a = noise(walled(), field_spec("a", components=3), 1)
    b = noise(a%layout(), field_spec("b", components=3), 2)
    c = noise(a%layout(), field_spec("c", components=3), 3)
    call c%set_sum([term(2.0_dp, a, 2), term(3.0_dp, b, 3)], 1)
    call c%set_product([term(0.3_dp, a, 1), term(-7.0_dp, c, 2), term(1.0_dp, b)], 3)
    call c%set_sum([term(1.0_dp, c), term(-1.0_dp, a), term(0.1_dp, b), term(5.0_dp, b, 1)])
    call expect_as_in_cxx("arithmetic", [c%digest(), bits([c%sum(2), c%minimum(3), c%maximum(), c%norm_1(3), &
                                                           c%norm_2(2), c%norm_max(3), a%dot(c, 2)])])
  end subroutine

  type(boundary_t) function sloping(wall)
    type(wall_t), intent(in) :: wall
    sloping = robin(1.0_dp, wall%position(2)**2, wall%time * wall%position(3) + (wall%component - 1))
    if (all(wall%side /= [low_x, high_x])) sloping = fixed_wall(0.0_dp)
  end function

  subroutine ghosts_match()
    type(boundary_t) :: walls(11)
    type(field_t) :: u, together(4)
    integer(int64) :: answers(2, 4)
    integer :: centrings(3, 4), n

    walls = [untouched_wall(), on_side(all_sides, neumann()), on_side(low_x, dirichlet(), 1), &
             on_side(low_x, wall_condition(sloping), 2), on_side(low_x, neumann(2.0_dp), 3), &
             on_side(high_x, wall_condition(sloping), 1), on_side(high_x, dirichlet(3.0_dp), 2), &
             on_side(high_x, fixed_wall(4.0_dp), 3), on_side(low_y, extrapolated_wall()), &
             on_side(low_y, extrapolated_wall(linearly=.true.), 3), on_side(high_y, robin(1.0_dp, 2.0_dp, 3.0_dp), 2)]
    centrings = reshape([on_cells, on_faces(2), on_edges(1), on_nodes], [3, 4])
    do n = 1, 4
      u = noise(walled(), field_spec("u", components=3, centring=centrings(:, n), ghosts=2, boundaries=walls), 1)
      call u%unify_shared_points()
      answers(1, n) = u%digest()
      call u%fill_ghosts(0.5_dp)
      together(n) = u
      answers(2, n) = ghost_digest(u)
    end do
    call expect_as_in_cxx("ghosts", [answers])
    do n = 1, 4
      call together(n)%fill(0.0_dp)
      call set_to_noise(together(n), 1)
    end do
    call fill_ghosts(together, 0.5_dp)
    call expect(all([(ghost_digest(together(n)), n = 1, 4)] == answers(2, :)), "ghosts from one exchange")

    call u%create(walled(), field_spec("u", ghosts=1, boundaries=[wall_condition(sloping)]))
    call u%fill_ghosts(stat=stat, errmsg=errmsg)
    call expect(runtime%sum(real(stat, dp)) > 0, "the ranks beside that wall fail")
    if (stat /= 0) call expect_refusal("must return dirichlet, neumann or robin")
  end subroutine

  subroutine host_arrays_have_true_bounds()
    type(layout_t) :: layout
    type(field_t) :: u, v
    type(box_t) :: cells
    real(dp), allocatable :: values(:, :, :, :), spaced(:, :, :, :)
    integer :: box

    layout = walled()
    u = noise(layout, field_spec("u", components=2, centring=on_faces(3), ghosts_by_axis=[1, 2, 0]), 1)
    call v%create(layout, field_spec("v", components=2, centring=on_faces(3), ghosts_by_axis=u%ghosts()))
    do box = 1, layout%local_count()
      cells = layout%local_box(box)
      call u%to_host(box, values)
      call expect(all(lbound(values) == [cells%lo - [1, 2, 0], 1]), "the lower bounds of a host array")
      call expect(all(ubound(values) == [cells%hi + [1, 2, 1], 2]), "its upper bounds")
      allocate(spaced(2 * size(values, 1), size(values, 2), size(values, 3), 2), source=-1.0_dp)
      spaced(::2, :, :, 2:1:-1) = values
      call v%from_host(box, spaced(::2, :, :, 2:1:-1))
      call v%from_host(box, spaced, stat, errmsg)
      call expect_refusal("'array' has", "with its ghosts")
      deallocate(spaced)
    end do
    call expect(u%digest() == v%digest(), "a section that is not contiguous")
    call u%to_host(0, values, stat, errmsg)
    call expect_refusal("before the first box")
    call expect(.not. allocated(values), "no array after a refusal")
  end subroutine

  subroutine add_up(tile)
    type(tile_t), intent(in) :: tile
    real(real32), pointer, contiguous :: single(:, :, :, :)
    integer, pointer, contiguous :: whole(:, :, :, :)
    real(real32), pointer, contiguous :: only(:, :, :)
    call tile%get(1, single)
    call tile%get(1, only)
    call tile%get(2, whole)
    whole(:, :, :, 2) = whole(:, :, :, 1) + nint(2 * single(:, :, :, 1) - only)
  end subroutine

  subroutine other_types_of_value()
    type(layout_t) :: layout
    type(field_t) :: single, whole
    real(real32), allocatable :: singles(:, :, :, :)
    integer, allocatable :: wholes(:, :, :, :)
    integer :: box

    layout = walled()
    call single%create(layout, field_spec("single", holds=holds_real32))
    call whole%create(layout, field_spec("whole", components=2, holds=holds_integer))
    call single%fill(1.5_dp)
    call single%set_sum([term(2.0_dp, single)])
    call whole%fill(7.0_dp)
    do box = 1, layout%local_count()
      call single%to_host(box, singles)
      call single%from_host(box, singles * 10)
      call whole%to_host(box, wholes)
      call whole%from_host(box, wholes * 100)
      call single%to_host(box, wholes, stat, errmsg)
      call expect_refusal("is for integers, but field 'single' holds 32-bit reals")
    end do
    call for_each_host_tile("add up", [reads(single), writes(whole)], add_up)
    call expect(all([whole%sum(1), whole%sum(2)] == 576 * [700, 730]), "floats and integers")
    call whole%fill(0.5_dp, stat=stat, errmsg=errmsg)
    call expect_refusal("holds integers")
    call whole%copy_from(single, stat, errmsg)
    call expect_refusal("'source'", "type of value")
  end subroutine

  type(boundary_t) function three_on_the_wall(wall)
    type(wall_t), intent(in) :: wall
    three_on_the_wall = dirichlet(3 + wall%time)
  end function

  subroutine arithmetic_and_walls_in_other_types()
    type(layout_t) :: layout
    type(field_t) :: single, whole
    real(real32), allocatable :: singles(:, :, :, :)
    integer :: terms, n, box, fives

    layout = walled()
    call whole%create(layout, field_spec("whole", components=2, holds=holds_integer))
    call whole%fill(7.0_dp, component=2)
    call expect(all([whole%sum(1), whole%sum(2)] == 576 * [0, 7]), "one component of integers")

    call single%create(layout, field_spec("single", components=2, holds=holds_real32, ghosts_by_axis=[1, 0, 0], &
                                          boundaries=[wall_condition(three_on_the_wall)]))
    call single%fill(0.5_dp, component=1)
    do terms = 2, 4
      call single%set_sum([(term(real(n, dp), single, 1), n = 1, terms)], component=2)
      call expect(single%sum(2) == 576 * terms * (terms + 1) / 4, "a sum of floats")
    end do

    call single%fill(1.0_dp)
    call single%fill_ghosts(0.0_dp)
    fives = 0
    do box = 1, layout%local_count()
      call single%to_host(box, singles)
      fives = fives + count(singles == 5)
    end do
    call expect(runtime%sum(real(fives, dp)) == 2 * 2 * 8 * 6, "ghosts of floats beyond both walls")
  end subroutine

  subroutine device_arrays_are_the_field()
    type(layout_t) :: layout
    type(field_t) :: u, single, whole
    type(device_array_t), allocatable :: arrays(:, :)
    real(dp), allocatable :: copy(:, :, :, :)
    real(dp), pointer :: values(:, :, :, :)
    real(real32), pointer :: singles(:, :, :, :)
    integer, pointer :: wholes(:, :, :, :)
    real(dp) :: before
    integer :: box

    layout = walled()
    u = noise(layout, field_spec("u", components=2, ghosts=1), 1)
    call single%create(layout, field_spec("single", holds=holds_real32))
    call whole%create(layout, field_spec("whole", holds=holds_integer))
    before = u%sum(2)
    call device_arrays([reads(u, reach=1)], arrays, stat, errmsg)
    call expect_refusal("stale")
    call device_arrays([updates(u), writes(single), writes(whole)], arrays)
    call expect(all(shape(arrays) == [3, layout%local_count()]), "an array for each access and box")
    call runtime%wait()
    do box = 1, layout%local_count()
      call u%to_host(box, copy)
      call point_at(arrays(1, box), singles, stat, errmsg)
      call expect_refusal("not of the type")
      call point_at(arrays(1, box), values)
      call expect(all(lbound(values) == lbound(copy) .and. ubound(values) == [arrays(1, box)%hi, 2]), "its bounds")
      call expect(all(arrays(1, box)%hi(2:) == arrays(1, box)%valid%hi(2:) + 1), "a box's")
      call expect(is_contiguous(values) .and. size(values, 1) >= size(copy, 1), "an explicit shape needs no copy")
      call point_at(arrays(2, box), singles)
      call point_at(arrays(3, box), wholes)
      call expect(all(lbound(singles) == lbound(wholes)), "pointers of other types")
      if (runtime%on_gpu()) cycle
      call expect(all(values(:ubound(copy, 1), :, :, :) == copy), "a pointer's values")
      values(:ubound(copy, 1), :, :, :) = -2 * copy
      singles = 2
      wholes = 3
    end do
    if (runtime%on_gpu()) return
    call expect(all([u%sum(2), single%sum(), whole%sum()] == [-2 * before, 1152.0_dp, 1728.0_dp]), "writes in place")
  end subroutine

  subroutine misbehave(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: scalar(:, :, :), faces(:, :, :, :)
    integer, pointer, contiguous :: wholes(:, :, :, :)

    call tile%get(1, faces)
    call expect(all(lbound(faces) == [tile%lo - [1, 0, 0], 1]), "the lower bounds follow the reach")
    call expect(all(ubound(faces) == [tile%hi + [1, 1, 0], 2]), "the upper ones the centring too")
    call tile%get(3, scalar, stat, errmsg)
    call expect_refusal("names the 3rd array, but the tile has 2")
    call expect(.not. associated(scalar), "no array after a refusal")
    call tile%get(1, scalar, stat, errmsg)
    call expect_refusal("array 1 has 2")
    call tile%get(1, wholes, stat, errmsg)
    call expect_refusal("holds 64-bit reals")
    call bystander%destroy(stat, errmsg)
    call expect_refusal("ashlar_destroy cannot be called from a routine")
    call tile%get(2, scalar)
    scalar = 1
  end subroutine

  subroutine expect_ones(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: u(:, :, :)
    call tile%get(1, u)
    call expect(all(u == 1) .and. size(u) == product(tile%hi - tile%lo + 3), "ghosts that a routine has written")
  end subroutine

  subroutine routines_are_checked()
    type(field_t) :: faces, other

    call bystander%create(walled(), field_spec("cells", ghosts=1))
    call faces%create(bystander%layout(), field_spec("faces", components=2, centring=on_faces(2), ghosts=2, &
                                                     boundaries=[neumann()]))
    call faces%fill_ghosts()
    call for_each_host_box("misbehave", [reads(faces, reach_by_axis=[1, 0, 0]), writes(bystander)], misbehave, &
                           ghosts=1)
    call expect(bystander%minimum() == 1, "the routine ran")
    call for_each_host_box("ghosts", [reads(bystander, reach=1)], expect_ones)

    call for_each_host_tile("too far", [reads(faces, reach=3), writes(bystander)], misbehave, stat=stat, &
                            errmsg=errmsg)
    call expect_refusal("'too far' needs", "'faces'")
    call other%create(walled(), field_spec("other"))
    call for_each_host_tile("apart", [reads(other), writes(bystander)], misbehave, stat=stat, errmsg=errmsg)
    call expect_refusal("another layout")
    call for_each_host_tile("twice", [writes(other), writes(other)], misbehave, stat=stat, errmsg=errmsg)
    call expect_refusal("through two arguments")
    call for_each_host_tile("empty", [access_t ::], misbehave, stat=stat, errmsg=errmsg)
    call expect_refusal("'accesses' is empty")
  end subroutine
end module

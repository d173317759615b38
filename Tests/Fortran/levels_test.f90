module levels_test
  use support
  implicit none
  private
  public :: test_levels

  type(amr_field_t) :: u
  real(dp) :: threshold

contains

  subroutine test_levels()
    call faces_match_in_time()
    call a_ramp_is_measured()
    call rules_tag_their_cells()
    call regrids_follow_tags()
    call ranks_without_boxes_keep_up()
  end subroutine

  subroutine start_with_noise(level)
    type(level_t), intent(in) :: level
    call set_to_noise(u%at(level%number), 1)
  end subroutine

  subroutine faces_match_in_time()
    real(dp), parameter :: times(3) = [0.0_dp, 0.25_dp, 1.0_dp]
    type(hierarchy_t) :: levels
    type(level_t) :: fine
    type(field_spec_t) :: spec
    type(field_t) :: stage(2)
    integer(int64) :: answers(3, 2)
    integer :: axis, order, n

    do order = 1, -1, -2
      do axis = 1, 2
        levels = two_levels()
        spec = field_spec("faces", components=3, centring=on_faces(axis), ghosts=2, boundaries=[neumann()])
        call u%create(levels, spec)
        call levels%build(start_with_noise)
        call levels%begin_step(0, 1.0_dp)
        call set_to_noise(u%at(0), 2)
        fine = levels%level(1)
        do n = 2 - order, 2 + order, order
          stage(axis) = noise(fine%layout, spec, 3)
          call u%fill_ghosts(1, stage(axis), times(n))
          answers(n, axis) = ghost_digest(stage(axis))
        end do
      end do
      call expect_as_in_cxx("faces in time", [answers])
    end do
    call stage(2)%fill_ghosts(stat=stat, errmsg=errmsg)
    call expect_refusal("cannot be filled by itself")
    call set_to_noise(stage(2), 3)
    call fill_ghosts_within_level(stage(2:2))
    call expect(ghost_digest(stage(2)) == answers(1, 2), "ghosts over the level below stay as they were")
    call u%fill_ghosts(1, stage(2), 2.0_dp, stat, errmsg)
    call expect_refusal("at time 2")
    stage(1) = u%old(0)
    call stage(1)%fill(0.0_dp, stat=stat, errmsg=errmsg)
    call expect_refusal("old values")
    stage(1) = u%at(2, stat, errmsg)
    call expect_refusal("level 2")
  end subroutine

  ! The second component is x.
  subroutine ramp(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: v(:, :, :, :)
    integer :: i
    call tile%get(1, v)
    do i = tile%lo(1), tile%hi(1)
      v(i, :, :, 2) = coordinate(tile%geometry, 1, i)
    end do
  end subroutine

  subroutine start_with_ramp(level)
    type(level_t), intent(in) :: level
    call for_each_host_tile("ramp", [writes(u%at(level%number))], ramp)
  end subroutine

  subroutine a_ramp_is_measured()
    type(hierarchy_t) :: levels
    type(field_t) :: open, fine
    real(dp) :: value

    levels = two_levels()
    call u%create(levels, field_spec("u", components=2))
    call levels%build(start_with_ramp)
    call levels%uncovered_cells(0, open)
    call expect(open%sum() == 16 * 16 - 8 * 8, "the cells that level 1 leaves uncovered")
    call open%destroy()

    ! It covers a quarter of the domain.
    fine = u%at(1)
    call fine%fill(3.0_dp, component=1)
    call expect(all([u%integral(), u%integral(2)] == [0.75_dp, 0.5_dp]), "integrals")
    call expect(all([u%probe([0.25_dp, 0.5_dp]), u%probe([0.75_dp, 0.5_dp])] == [3, 0]), "a probe takes the finest")
    call expect(abs(u%probe([0.3_dp, 0.6_dp, 9.0_dp], 2) - 0.3_dp) < 1e-15_dp, "and interpolates")
    value = u%probe([0.5_dp], stat=stat, errmsg=errmsg)
    call expect_refusal("the mesh has 2 axes")
    value = u%integral(3, stat, errmsg)
    call expect_refusal("3rd component")
  end subroutine

  ! 1 up to cell 8, and then rising by 2 in each.
  subroutine kink(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: v(:, :, :)
    integer :: i
    call tile%get(1, v)
    v(:, 0, 0) = [(1 + 2 * max(i - 8, 0), i = tile%lo(1), tile%hi(1))]
  end subroutine

  subroutine rules_tag_their_cells()
    integer, parameter :: rules(4) = [above_rule, below_rule, gradient_rule, curvature_rule], tagged(4) = [5, 9, 8, 1]
    real(dp), parameter :: thresholds(4) = [6.0_dp, 2.0_dp, 1.5_dp, 0.5_dp]
    type(layout_t) :: layout
    type(field_t) :: values, tags
    integer :: n

    call layout%create(runtime, make_geometry([16]), max_box=4)
    call values%create(layout, field_spec("kink", ghosts=1))
    call for_each_host_tile("kink", [writes(values)], kink, ghosts=1)
    do n = 1, 4
      call tags%create(layout, field_spec("tags", holds=holds_integer))
      call tag_by(tags, values, rules(n), thresholds(n))
      call expect(tags%sum() == tagged(n), "the cells that rule " // achar(iachar("0") + n) // " tags")
    end do
    call tag_by(tags, values, 7, 0.0_dp, stat=stat, errmsg=errmsg)
    call expect_refusal("'rule' is 7")
  end subroutine

  subroutine tag_high_end(level, tags)
    type(level_t), intent(in) :: level
    type(field_t), intent(in) :: tags
    call tag_by(tags, u%at(level%number), above_rule, threshold, 3, stat, errmsg)
    call expect_refusal("names the 3rd component")
    if (threshold > 0.5_dp) then
      call tag_by(tags, u%at(level%number), above_rule, threshold, component=2)
    else
      call for_each_host_tile("tag", [reads(u%at(level%number)), updates(tags)], tag_tile)
    end if
  end subroutine

  subroutine tag_tile(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: v(:, :, :, :)
    integer, pointer, contiguous :: tags(:, :, :)
    call tile%get(1, v)
    call tile%get(2, tags)
    where (v(:, :, :, 2) > threshold) tags = 1
  end subroutine

  subroutine regrids_follow_tags()
    type(inputs_t) :: shape
    type(hierarchy_t) :: model, levels
    type(level_t) :: fine
    type(field_t) :: values, coarse

    call shape%parse([character(20) :: "amr.max_level = 1", "amr.ratio = 4", "amr.buffer = 0"])
    call model%create(runtime, make_geometry([32]), shape)
    call levels%create_like(model)
    call u%create(levels, field_spec("u", components=2, ghosts=1, boundaries=[extrapolated_wall(linearly=.true.)], &
                                     interpolation=quadratic_interpolation, evolves=.false.))
    threshold = 0.75_dp
    call levels%build(start_with_ramp, time=3.0_dp)
    call levels%regrid(0, tag_high_end, finest=0)
    call expect(levels%level_count() == 1, "no level above the finest allowed")
    call levels%regrid(0, tag_high_end)
    call expect(all([levels%level_count(), levels%max_level(), levels%ratio()] == [2, 1, 4, 1, 1]), "the shape")
    fine = levels%level(1)
    values = u%at(1)
    call expect(fine%layout%cell_count() == 32 .and. fine%time == 3, "a quarter is refined")

    threshold = 0.5_dp
    call levels%regrid(0, tag_high_end)
    call levels%balance()
    call u%fill_ghosts(1)
    call expect(fine%layout%cell_count() == 64, "a level's layout follows a regrid")
    call expect(abs(values%minimum(2) - 64.5_dp / 128) < 1e-14_dp, "and so do its values")

    call values%fill(5.0_dp)
    coarse = u%at(0)
    call coarse%average_down_from(values)
    call expect(coarse%sum(1) == 5 * 16, "averaging down")
    values%handle = u%handle
    call values%unify_shared_points(stat, errmsg)
    call expect_refusal("is an AMR field, where a field is needed; give one of its levels")
  end subroutine

  subroutine no_flux(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: flux(:, :, :)
    call tile%get(1, flux)
    flux(max(tile%lo(1), 1):, :, :) = 0
  end subroutine

  subroutine ranks_without_boxes_keep_up()
    type(inputs_t) :: shape
    type(hierarchy_t) :: levels
    type(field_t) :: values
    type(device_array_t), allocatable :: arrays(:, :)
    real(dp) :: total

    call shape%parse()
    call levels%create(runtime, make_geometry([2]), shape)
    call u%create(levels, field_spec("u"))
    call levels%build()
    values = u%at(0)
    call levels%begin_step(0, 1.0_dp)
    call apply_fluxes("all but one face", u, 0, [access_t ::], no_flux)
    total = values%sum()
    call expect(total /= total, "a face that is left out is NaN")

    call levels%begin_step(0, 2.0_dp)
    call device_arrays([writes(values)], arrays)
    call values%unify_shared_points(stat, errmsg)
    call expect(stat == 0, "every rank takes the field for written: " // trim(errmsg))
  end subroutine
end module

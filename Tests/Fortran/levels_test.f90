module levels_test
  use support
  implicit none
  private
  public :: test_levels

  type(amr_field_t) :: u
  integer :: stored_axis
  real(dp) :: threshold

contains

  subroutine test_levels()
    call faces_match_in_time()
    call every_form_of_flux_matches()
    call bad_fluxes_are_refused()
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
          call u%fill_ghosts_of(1, stage(axis), times(n))
          answers(n, axis) = ghost_digest(stage(axis))
        end do
      end do
      call expect_as_in_cxx("faces in time", [answers])
    end do
    call u%fill_ghosts_of(1, stage(2), 2.0_dp, stat, errmsg)
    call expect_refusal("at time 2")
    stage(1) = u%old(0)
    call stage(1)%fill(0.0_dp, stat=stat, errmsg=errmsg)
    call expect_refusal("old values")
    stage(1) = u%at(2, stat, errmsg)
    call expect_refusal("level 2")
  end subroutine

  subroutine mix(tile, axis)
    type(tile_t), intent(in) :: tile
    integer, intent(in) :: axis
    real(dp), pointer, contiguous :: v(:, :, :, :), flux(:, :, :, :)
    integer :: i, j, n, e(3)

    call tile%get(1, v)
    call tile%get(2, flux)
    e = on_faces(axis)
    do concurrent (n = 1:3, j = tile%lo(2):tile%hi(2), i = tile%lo(1):tile%hi(1))
      flux(i, j, 0, n) = (n + 3 * (axis - 1)) * (v(i - e(1), j - e(2), 0, n) - v(i, j, 0, n))
    end do
  end subroutine

  subroutine mixing_flux(tile)
    type(tile_t), intent(in) :: tile
    call mix(tile, tile%axis)
  end subroutine

  subroutine store_flux(tile)
    type(tile_t), intent(in) :: tile
    call mix(tile, stored_axis)
  end subroutine

  ! The accesses are the old values, the two fluxes, and the new values.
  subroutine own_update(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: old(:, :, :, :), x(:, :, :, :), y(:, :, :, :), new(:, :, :, :)
    real(dp) :: scale
    integer :: i, j

    call tile%get(1, old)
    call tile%get(2, x)
    call tile%get(3, y)
    call tile%get(4, new)
    scale = 0.02_dp * 16
    do concurrent (j = tile%lo(2):tile%hi(2), i = tile%lo(1):tile%hi(1))
      new(i, j, 0, :) = old(i, j, 0, :) - (scale * (x(i + 1, j, 0, :) - x(i, j, 0, :)) &
                                           + scale * (y(i, j + 1, 0, :) - y(i, j, 0, :)))
    end do
  end subroutine

  function stored_fluxes(level) result(faces)
    type(level_t), intent(in) :: level
    type(field_t) :: faces(2)
    do stored_axis = 1, 2
      call faces(stored_axis)%create(level%layout, field_spec("flux", components=3, centring=on_faces(stored_axis)))
      call for_each_tile("store", [reads(u%old(level%number), 1), writes(faces(stored_axis))], store_flux)
    end do
  end function

  type(hierarchy_t) function mixable() result(levels)
    levels = two_levels()
    call u%create(levels, field_spec("u", components=3, ghosts=1, boundaries=[neumann()]))
    call levels%build(start_with_noise)
  end function

  subroutine every_form_of_flux_matches()
    real(dp), parameter :: ends(3) = [0.02_dp, 0.01_dp, 0.02_dp]
    type(hierarchy_t) :: levels
    type(level_t) :: level
    type(field_t) :: faces(2)
    integer :: form, step, n

    do form = 1, 4
      levels = mixable()
      do step = 1, 3
        n = min(step - 1, 1)
        call levels%begin_step(n, ends(step))
        level = levels%level(n)
        faces = stored_fluxes(level)
        if (form > 2) call for_each_tile("update", [reads(u%old(n)), reads(faces(1)), reads(faces(2)), &
                                                    writes(u%at(n))], own_update)
        if (form == 1) call u%apply_fluxes(n, "mix", [reads(u%old(n), 1)], mixing_flux)
        if (form == 2) call u%apply_fluxes(n, faces)
        if (form == 3) call u%record_fluxes(n, level%dt, "mix", [reads(u%old(n), 1)], mixing_flux)
        if (form == 4) call u%record_fluxes(n, level%dt, faces)
      end do
      call levels%synchronise(0)
      call expect_as_in_cxx("conservation", [u%digest()])
    end do
  end subroutine

  subroutine bad_fluxes_are_refused()
    type(hierarchy_t) :: levels
    type(field_t) :: faces(2)

    levels = mixable()
    call levels%begin_step(0, 0.02_dp)
    faces = stored_fluxes(levels%level(0))
    call u%apply_fluxes(0, faces(2:1:-1), stat, errmsg)
    call expect_refusal("'faces'", "across x")
    call u%apply_fluxes(0, faces(:1), stat, errmsg)
    call expect_refusal("each of the 2 axes")
    call u%apply_fluxes(0, "mix", [reads(u%old(0))], mixing_flux, stat, errmsg)
    call expect_refusal("no Reach")
    call u%apply_fluxes(0, "mix", [writes(faces(1))], mixing_flux, stat, errmsg)
    call expect_refusal("may only read")
    call u%apply_fluxes(0, faces)
    call u%apply_fluxes(0, faces, stat, errmsg)
    call expect_refusal("written already")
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
    call for_each_tile("ramp", [writes(u%at(level%number))], ramp)
  end subroutine

  subroutine tag_high_end(level, tags)
    type(level_t), intent(in) :: level
    type(field_t), intent(in) :: tags
    call tag_above(tags, u%at(level%number), threshold, 3, stat, errmsg)
    call expect_refusal("names the 3rd component")
    if (threshold > 0.5_dp) then
      call tag_above(tags, u%at(level%number), threshold, component=2)
    else
      call for_each_tile("tag", [reads(u%at(level%number)), updates(tags)], tag_tile)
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
    call levels%build(start_with_ramp, tag_high_end, time=3.0_dp)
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
    call coarse%average_from(values)
    call expect(coarse%sum(1) == 5 * 16, "averaging down")
    values%handle = u%handle
    call values%fill(0.0_dp, stat=stat, errmsg=errmsg)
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
    call u%apply_fluxes(0, "all but one face", [access_t ::], no_flux)
    total = values%sum()
    call expect(total /= total, "a face that is left out is NaN")

    call levels%begin_step(0, 2.0_dp)
    call device_arrays([writes(values)], arrays)
    call values%unify_shared_points(stat, errmsg)
    call expect(stat == 0, "every rank takes the field for written: " // trim(errmsg))
  end subroutine
end module

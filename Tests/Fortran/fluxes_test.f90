module fluxes_test
  use support
  implicit none
  private
  public :: test_fluxes

  real(dp), parameter :: ends(3) = [0.02_dp, 0.01_dp, 0.02_dp]  ! of a step of level 0, and two of level 1
  type(amr_field_t) :: u
  integer :: stored_axis

contains

  subroutine test_fluxes()
    call every_form_of_flux_matches()
    call stored_fluxes_move_floats_too()
    call fluxes_in_stages_match()
    call the_mismatch_is_what_synchronising_adds()
    call bad_fluxes_are_refused()
  end subroutine

  subroutine start_with_noise(level)
    type(level_t), intent(in) :: level
    call set_to_noise(u%at(level%number), 1)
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

  subroutine one_components_flux(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: v(:, :, :), whole(:, :, :, :), flux(:, :, :)
    integer :: i, j, e(3)

    call tile%get(1, whole)
    call tile%get(2, v)
    call tile%get(3, flux)
    e = on_faces(tile%axis)
    associate (n => tile%component)
      do concurrent (j = tile%lo(2):tile%hi(2), i = tile%lo(1):tile%hi(1))
        flux(i, j, 0) = (n + 3 * (tile%axis - 1)) * (v(i - e(1), j - e(2), 0) - whole(i, j, 0, n))
      end do
    end associate
  end subroutine

  function whole_and_by_component(values) result(accesses)
    type(field_t), intent(in) :: values
    type(access_t) :: accesses(2)
    accesses = [reads(values, 1), reads(values, 1, by_component=.true.)]
  end function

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

  function stored_fluxes(values) result(faces)
    type(field_t), intent(in) :: values
    type(field_t) :: faces(2)
    do stored_axis = 1, 2
      call faces(stored_axis)%create(values%layout(), field_spec("flux", components=3, centring=on_faces(stored_axis)))
      call for_each_host_tile("store", [reads(values, 1), writes(faces(stored_axis))], store_flux)
    end do
  end function

  type(hierarchy_t) function mixable(walls) result(levels)
    type(boundary_t), intent(in) :: walls
    levels = two_levels()
    call u%create(levels, field_spec("u", components=3, ghosts=1, boundaries=[walls]))
    call levels%build(start_with_noise)
  end function

  subroutine every_form_of_flux_matches()
    type(hierarchy_t) :: levels
    type(level_t) :: level
    type(field_t) :: faces(2)
    integer :: form, step, n

    do form = 1, 6
      levels = mixable(neumann())
      do step = 1, 3
        n = min(step - 1, 1)
        call levels%begin_step(n, ends(step))
        level = levels%level(n)
        faces = stored_fluxes(u%old(n))
        if (form > 3) call for_each_host_tile("update", [reads(u%old(n)), reads(faces(1)), reads(faces(2)), &
                                                         writes(u%at(n))], own_update)
        if (form == 1) call apply_fluxes("mix", u, n, [reads(u%old(n), 1)], mixing_flux)
        if (form == 2) call apply_fluxes(u, n, faces)
        if (form == 3) call apply_fluxes("mix", u, n, whole_and_by_component(u%old(n)), one_components_flux)
        if (form == 4) call record_fluxes("mix", u, n, level%dt, [reads(u%old(n), 1)], mixing_flux)
        if (form == 5) call record_fluxes(u, n, level%dt, faces)
        if (form == 6) call record_fluxes("mix", u, n, level%dt, whole_and_by_component(u%old(n)), one_components_flux)
      end do
      call levels%synchronise(0)
      call expect_as_in_cxx("conservation", [u%digest()])
    end do
  end subroutine

  subroutine stored_fluxes_move_floats_too()
    type(hierarchy_t) :: levels
    type(amr_field_t) :: single
    type(field_t) :: faces(2), moved, expected
    integer :: n

    levels = two_levels()
    call u%create(levels, field_spec("u", components=3, ghosts=1, boundaries=[neumann()]))
    call single%create(levels, field_spec("single", components=3, holds=holds_real32))
    call levels%build(start_with_noise)
    call levels%begin_step(0, ends(1))
    faces = stored_fluxes(u%old(0))
    call apply_fluxes(u, 0, faces)
    call apply_fluxes(single, 0, faces)

    ! The floats started as zero, so they hold the change of the doubles.
    moved = single%at(0)
    call expected%create(moved%layout(), field_spec("change", components=3))
    call expected%set_sum([term(1.0_dp, u%at(0)), term(-1.0_dp, u%old(0))])
    do n = 1, 3
      call expect(abs(moved%norm_1(n) / expected%norm_1(n) - 1) < 1e-6_dp, "the change of floats")
    end do
  end subroutine

  subroutine rates_from_routine(stage)
    type(stage_t), intent(in) :: stage
    call apply_fluxes("mix", u, stage, [reads(stage%values(u), 1)], mixing_flux)
    call apply_fluxes("mix", u, stage, [reads(stage%values(u), 1)], mixing_flux, stat, errmsg)
    call expect_refusal("written already")
  end subroutine

  subroutine rates_by_component(stage)
    type(stage_t), intent(in) :: stage
    call apply_fluxes("mix", u, stage, whole_and_by_component(stage%values(u)), one_components_flux)
  end subroutine

  subroutine rates_from_faces(stage)
    type(stage_t), intent(in) :: stage
    call apply_fluxes(u, stage, stored_fluxes(stage%values(u)))
  end subroutine

  subroutine fluxes_in_stages_match()
    type(hierarchy_t) :: levels
    type(runge_kutta_t) :: stepper
    real(dp) :: before, left, gone
    integer :: form, step, n

    do form = 1, 3
      levels = mixable(dirichlet())
      gone = u%outflow(2, stat, errmsg)
      call expect_refusal("call track_outflow")
      call u%track_outflow()
      before = u%integral(2)
      call stepper%create([u], order=3)
      do step = 1, 3
        n = min(step - 1, 1)
        call levels%begin_step(n, ends(step))
        if (form == 1) call stepper%step(n, rates_from_routine)
        if (form == 2) call stepper%step(n, rates_from_faces)
        if (form == 3) call stepper%step(n, rates_by_component)
      end do
      call levels%synchronise(0)
      left = u%integral(2)
      gone = u%outflow(2)
      call expect(abs(gone) > 1e-3_dp .and. abs(left + gone - before) < 1e-13_dp, "what is not left has gone out")
      call expect_as_in_cxx("stages", [u%digest(), bits([left, gone])])
    end do
  end subroutine

  subroutine the_mismatch_is_what_synchronising_adds()
    type(hierarchy_t) :: levels
    type(field_t) :: mismatch, coarse
    real(dp) :: before, owed
    integer :: turn, step, n

    do turn = 1, 2
      levels = mixable(neumann())
      before = u%integral(2)
      do step = 1, 3
        n = min(step - 1, 1)
        call levels%begin_step(n, ends(step))
        call apply_fluxes("mix", u, n, [reads(u%old(n), 1)], mixing_flux)
      end do
      if (turn == 1) call u%flux_mismatch(0, mismatch)
      if (turn == 2) call u%take_flux_mismatch(0, mismatch)
      owed = mismatch%sum(2) / 16**2
      call expect(abs(owed) > 1e-6_dp .and. abs(u%integral(2) + owed - before) < 1e-14_dp, "the mismatch is missing")
      coarse = u%at(0)
      if (turn == 2) call coarse%set_sum([term(1.0_dp, coarse), term(1.0_dp, mismatch)])
      call mismatch%destroy()
      call levels%synchronise(0)
      call expect(abs(u%integral(2) - before) < 1e-14_dp, "it is added once")
    end do
    call u%flux_mismatch(1, mismatch, stat, errmsg)
    call expect_refusal("level 2")
  end subroutine

  subroutine bad_fluxes_are_refused()
    type(hierarchy_t) :: levels
    type(field_t) :: faces(2)

    levels = mixable(neumann())
    call levels%begin_step(0, 0.02_dp)
    faces = stored_fluxes(u%old(0))
    call apply_fluxes(u, 0, faces(2:1:-1), stat, errmsg)
    call expect_refusal("field 'flux'", "across x")
    call apply_fluxes(u, 0, faces(:1), stat, errmsg)
    call expect_refusal("each of the 2 axes")
    call apply_fluxes("mix", u, 0, [reads(u%old(0))], mixing_flux, stat, errmsg)
    call expect_refusal("no Reach")
    call apply_fluxes("mix", u, 0, [writes(faces(1))], mixing_flux, stat, errmsg)
    call expect_refusal("may only read")
    call apply_fluxes("mix", u, 0, [reads(faces(1)%subfield(1), 0, by_component=.true.)], mixing_flux, stat, errmsg)
    call expect_refusal("by component, but it has 1")
    call for_each_host_tile("mix", [reads(faces(1), by_component=.true.)], mixing_flux, stat=stat, errmsg=errmsg)
    call expect_refusal("only a flux routine")
    call apply_fluxes(u, 0, faces)
    call apply_fluxes(u, 0, faces, stat, errmsg)
    call expect_refusal("written already")
  end subroutine
end module

! The heat equation between insulating walls, by explicit finite differences.

module heat_scheme
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use ashlar
  implicit none

  type(amr_field_t) :: temperature
  real(dp) :: diffusivity

contains

  subroutine initialise(level)
    type(level_t), intent(in) :: level
    call for_each_host_tile("hot spot", [writes(temperature%at(level%number))], hot_spot)
  end subroutine

  subroutine hot_spot(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: t(:, :, :)
    integer :: i, j, k

    call tile%get(1, t)
    do concurrent (k = tile%lo(3):tile%hi(3), j = tile%lo(2):tile%hi(2), i = tile%lo(1):tile%hi(1))
      t(i, j, k) = exp(-sum((coordinate(tile%geometry, [1, 2, 3], [i, j, k]) - 0.5_dp)**2) / 0.01_dp)
    end do
  end subroutine

  real(dp) function stable_step(level)
    type(level_t), intent(in) :: level
    stable_step = 0.5_dp / (diffusivity * sum(level%geometry%inverse_spacing**2))
  end function

  subroutine advance(level)
    type(level_t), intent(in) :: level
    call apply_fluxes("diffuse", temperature, level%number, [reads(temperature%old(level%number), reach=1)], conduction)
  end subroutine

  ! Through the low faces of the tile's cells, along tile%axis.
  subroutine conduction(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: t(:, :, :), flux(:, :, :)
    integer :: i, j, k, e(3)

    call tile%get(1, t)
    call tile%get(2, flux)
    e = on_faces(tile%axis)
    do concurrent (k = tile%lo(3):tile%hi(3), j = tile%lo(2):tile%hi(2), i = tile%lo(1):tile%hi(1))
      flux(i, j, k) = diffusivity * tile%geometry%inverse_spacing(tile%axis) &
                      * (t(i - e(1), j - e(2), k - e(3)) - t(i, j, k))
    end do
  end subroutine
end module

program heat
  use heat_scheme
  implicit none
  type(runtime_t) :: runtime
  type(inputs_t) :: inputs
  type(simulation_t) :: sim
  type(hierarchy_t) :: levels
  type(field_t) :: coarsest

  call runtime%create()
  call inputs%read(runtime)
  call sim%create(runtime, inputs, defaults=["time.stop = 0.01"])
  levels = sim%hierarchy()
  call require_uniform(levels%coarsest_geometry(), "heat")
  diffusivity = inputs%get("heat.diffusivity", 1.0_dp, "thermal diffusivity", above=0.0_dp)
  temperature = sim%declare_field(field_spec("temperature", ghosts=1, boundaries=[neumann()]))
  call sim%set_scheme(initialise=initialise, stable_step=stable_step, advance=advance)
  call sim%run()

  coarsest = temperature%at(0)
  call sim%report("peak", coarsest%maximum())
end program

!> Fails as its input `fault` says, with no `stat`.
module provocations
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use ashlar
  implicit none

contains

  subroutine overreach(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: u(:, :, :)
    call tile%get(2, u)
  end subroutine

  subroutine give_up(level)
    type(level_t), intent(in) :: level
    if (level%number == 0) call stop_with("the program's own complaint")
  end subroutine
end module

program provoke
  use provocations
  implicit none
  type(runtime_t) :: runtime
  type(inputs_t) :: inputs
  type(layout_t) :: layout
  type(field_t) :: u, never
  type(hierarchy_t) :: levels
  character(:), allocatable :: fault

  call runtime%create()
  call inputs%read(runtime)
  fault = inputs%choose("fault", [character(8) :: "none", "all", "one_rank", "routine", "hook", "stop"], &
                        "what goes wrong")
  call layout%create(runtime, make_geometry([64, 64]), max_box=8)
  call u%create(layout, field_spec("u"))
  call levels%create(runtime, layout%geometry(), inputs)
  call inputs%finish()

  print "(a)", "before"
  if (fault == "all") call never%fill(1.0_dp)
  if (fault == "one_rank") then
    if (runtime%rank() == runtime%ranks() - 1) call u%fill(1.0_dp, component=2)
  end if
  if (fault == "stop") then
    if (runtime%rank() == 0) error stop "the program's own stop"
  end if
  if (fault == "routine") call for_each_host_tile("overreach", [writes(u)], overreach)
  if (fault == "hook") call levels%build(give_up)
  print "(a, f3.1)", "after ", u%sum() + 1
end program

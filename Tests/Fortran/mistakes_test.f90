!> A program's own mistakes, and what a level's clock gives its fields and random numbers.
module mistakes_test
  use support
  implicit none
  private
  public :: test_mistakes

  type(amr_field_t) :: u
  integer(int64), allocatable :: stamps(:)

contains

  subroutine test_mistakes()
    call expect_run_refused(forget_a_component, "did not write field 'u'", "u_1")
    ! With bounds checks the compiler itself ends such a routine.
    if (.not. checks_bounds()) call expect_run_refused(shift_in_a_routine, "'shift' reads ghosts", "'stale'")
    if (.not. runtime%on_gpu()) call expect_run_refused(shift_in_place, "device_arrays", "'stale'")
    call levels_know_their_time()
  end subroutine

  logical function checks_bounds()
    use, intrinsic :: iso_fortran_env, only: compiler_options
    checks_bounds = index(compiler_options(), "-fcheck") > 0
  end function

  real(dp) function quarter(level)
    type(level_t), intent(in) :: level
    quarter = 0.25_dp / 2**level%number
  end function

  type(simulation_t) function small_run(max_level) result(sim)
    character, intent(in) :: max_level
    type(inputs_t) :: inputs
    call inputs%parse([character(24) :: "mesh.cells = 16 16", "amr.tile = 2", 'output.dir = ""', "output.quiet = 1", &
                       "time.cfl = 1", "amr.max_level = " // max_level])
    call sim%create(runtime, inputs)
  end function

  subroutine expect_run_refused(advance, part, other_part)
    procedure(level_routine) :: advance
    character(*), intent(in) :: part, other_part
    type(simulation_t) :: sim
    integer :: run_stat
    character(len(errmsg)) :: run_errmsg

    sim = small_run("0")
    u = sim%declare_field(field_spec("u", components=2))
    call sim%set_scheme(stable_step=quarter, advance=advance)
    stat = 0
    call sim%run(run_stat, run_errmsg)
    if (stat == 0) then  ! or else a call within `advance` was refused
      stat = run_stat
      errmsg = run_errmsg
    end if
    call expect_refusal(part, other_part)
    call sim%destroy()
  end subroutine

  subroutine forget_a_component(level)
    type(level_t), intent(in) :: level
    call for_each_host_tile("set", [writes(u%at(level%number))], set_first)
  end subroutine

  subroutine set_first(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: values(:, :, :, :)
    call tile%get(1, values)
    values(:, :, :, 1) = 1
  end subroutine

  subroutine shift_in_a_routine(level)
    type(level_t), intent(in) :: level
    type(field_t) :: stale
    call stale%create(level%layout, field_spec("stale", ghosts=1))
    call for_each_host_box("shift", [reads(stale), writes(u%at(level%number))], shift, stat=stat, errmsg=errmsg)
  end subroutine

  subroutine shift(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: from(:, :, :), to(:, :, :, :)
    integer :: i, j
    call tile%get(1, from)
    call tile%get(2, to)
    do j = tile%lo(2), tile%hi(2)
      do i = tile%lo(1), tile%hi(1)
        to(i, j, 0, :) = from(i - 1, j, 0)
      end do
    end do
  end subroutine

  subroutine shift_in_place(level)
    type(level_t), intent(in) :: level
    type(field_t) :: stale
    type(device_array_t), allocatable :: arrays(:, :)
    real(dp), pointer :: from(:, :, :, :), to(:, :, :, :)
    integer :: box, n

    call stale%create(level%layout, field_spec("stale", ghosts=1))
    call device_arrays([reads(stale), writes(u%at(level%number))], arrays)
    call runtime%wait()
    do box = 1, size(arrays, 2)
      call point_at(arrays(1, box), from)
      call point_at(arrays(2, box), to)
      associate (lo => arrays(2, box)%valid%lo, hi => arrays(2, box)%valid%hi)
        do n = 1, 2
          to(:hi(1), :, :, n) = from(lo(1) - 1:hi(1) - 1, lo(2):hi(2), :, 1)
        end do
      end associate
    end do
  end subroutine

  type(boundary_t) function time_on_the_wall(wall)
    type(wall_t), intent(in) :: wall
    time_on_the_wall = dirichlet(wall%time)
  end function

  subroutine tag_all(level, tags)
    type(level_t), intent(in) :: level
    type(field_t), intent(in) :: tags
    if (level%time < 0.4_dp) call tags%fill(1.0_dp)
  end subroutine

  ! The field is zero, so the largest ghost beside a wall is twice the wall's value.
  real(dp) function on_the_wall(field)
    type(field_t), intent(in) :: field
    real(dp), allocatable :: values(:, :, :, :)
    type(layout_t) :: layout
    integer :: box

    layout = field%layout()
    on_the_wall = 0
    do box = 1, layout%local_count()
      call field%to_host(box, values)
      on_the_wall = max(on_the_wall, maxval(values) / 2)
    end do
    on_the_wall = runtime%maximum(on_the_wall)
  end function

  subroutine look_at_the_clock(level)
    type(level_t), intent(in) :: level
    type(field_t) :: new, old

    call expect(all(stamps /= level%stamp), "a stamp is new")
    stamps = [stamps, level%stamp]
    new = u%at(level%number)
    old = u%old(level%number)
    call new%fill(0.0_dp)
    call fill_ghosts([new, old])
    call expect(on_the_wall(new) == level%time, "new values have the walls of the step's end")
    call expect(on_the_wall(old) == level%old_time, "old values have those of its start")
    call new%fill_ghosts(time=7.0_dp)
    call expect(on_the_wall(new) == 7, "a time that is given counts")
  end subroutine

  subroutine levels_know_their_time()
    type(simulation_t) :: sim

    sim = small_run("1")
    u = sim%declare_field(field_spec("u", ghosts=1, boundaries=[wall_condition(time_on_the_wall)]))
    stamps = [integer(int64) ::]
    call sim%set_scheme(stable_step=quarter, advance=look_at_the_clock, tag=tag_all)
    call sim%run()
    call expect(size(stamps) == 4 + 2 * 2, "the finer level lasted for two steps of four")
    call sim%destroy()
  end subroutine
end module

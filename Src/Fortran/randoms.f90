!> Random numbers.
module ashlar_randoms
  use ashlar_c
  use ashlar_calls
  implicit none
  private
  public :: particle_random, cell_random

  !> The random numbers of one particle or cell in one step, as a kernel would draw them. They follow from the
  !> arguments alone, so give each use its own seed. Any thread may use them.
  type, public :: random_t
    type(ashlar_random), private :: state
  contains
    procedure :: uniform, normal, crossing_speed, poisson
  end type

contains

  !> `step` is `level%stamp`, and `id` the particle's identifier.
  type(random_t) function particle_random(seed, step, id) result(random)
    integer, intent(in) :: seed
    integer(c_int64_t), intent(in) :: step, id
    call check(ashlar_random_for_particle(int(seed, c_int64_t), step, id, random%state))
  end function

  !> `step` is `level%stamp`, and `cell` has an index for each axis.
  type(random_t) function cell_random(seed, step, level, cell) result(random)
    integer, intent(in) :: seed, level, cell(:)
    integer(c_int64_t), intent(in) :: step
    call check(ashlar_random_for_cell(int(seed, c_int64_t), step, level, per_axis(list=cell), random%state))
  end function

  !> Uniform in the open interval (0, 1).
  subroutine uniform(self, value)
    class(random_t), intent(inout) :: self
    real(c_double), intent(out) :: value
    call check(ashlar_random_draw(self%state, ashlar_uniform, value))
  end subroutine

  !> Of mean 0 and variance 1.
  subroutine normal(self, value)
    class(random_t), intent(inout) :: self
    real(c_double), intent(out) :: value
    call check(ashlar_random_draw(self%state, ashlar_normal, value))
  end subroutine

  !> Of a particle that crosses a wall, in a gas of thermal speed 1 that has this `drift` across it.
  subroutine crossing_speed(self, drift, value)
    class(random_t), intent(inout) :: self
    real(c_double), intent(in) :: drift
    real(c_double), intent(out) :: value
    call check(ashlar_random_crossing_speed(self%state, drift, value))
  end subroutine

  !> `mean` may be from 0 to 1e12.
  subroutine poisson(self, mean, value, stat, errmsg)
    class(random_t), intent(inout) :: self
    real(c_double), intent(in) :: mean
    integer(c_int64_t), intent(out) :: value
    include "status.inc"
    call check(ashlar_random_poisson(self%state, mean, value), stat, errmsg)
  end subroutine
end module

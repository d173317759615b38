!> The ranks and the device.
module ashlar_runtime
  use ashlar_c
  use ashlar_calls
  implicit none
  private

  !> The ranks and this rank's device.
  type, extends(handle_t), public :: runtime_t
  contains
    procedure :: create, rank => own_rank, ranks, on_gpu, stream, communicator => mpi_handle, wait
    procedure :: sum => sum_over_ranks, minimum, maximum, start_profile, profile
  end type

  !> The time that this rank has spent under one label.
  type, public :: profile_entry_t
    character(:), allocatable :: label
    logical :: on_host = .false.  !< bookkeeping rather than a kernel or a routine
    integer(c_int64_t) :: calls = 0
    real(c_double) :: seconds = 0
  end type

contains

  !> On all ranks, or on the caller's MPI communicator; and on a stream of its own, or on the caller's. From now
  !> on all messages count components from 1. Collective.
  subroutine create(self, communicator, stream, stat, errmsg)
    class(runtime_t), intent(out) :: self
    integer, optional, intent(in) :: communicator
    type(c_ptr), optional, intent(in) :: stream
    include "status.inc"
    call check(ashlar_count_from_one(c_flag(.true.)), stat, errmsg)
    call check(ashlar_runtime_create(communicator, stream, self%handle), stat, errmsg)
  end subroutine

  type(ashlar_runtime_facts) function facts_of(self, stat, errmsg) result(facts)
    class(runtime_t), intent(in) :: self
    include "status.inc"
    call check(ashlar_runtime_describe(self%handle, facts), stat, errmsg)
  end function

  !> From 0, as in MPI.
  integer function own_rank(self, stat, errmsg)
    class(runtime_t), intent(in) :: self
    include "status.inc"
    associate (facts => facts_of(self, stat, errmsg))
      own_rank = facts%rank
    end associate
  end function

  !> How many there are.
  integer function ranks(self, stat, errmsg)
    class(runtime_t), intent(in) :: self
    include "status.inc"
    associate (facts => facts_of(self, stat, errmsg))
      ranks = facts%ranks
    end associate
  end function

  logical function on_gpu(self, stat, errmsg)
    class(runtime_t), intent(in) :: self
    include "status.inc"
    associate (facts => facts_of(self, stat, errmsg))
      on_gpu = facts%on_gpu
    end associate
  end function

  !> The hipStream_t or cudaStream_t on which all work is ordered. Null on the CPU.
  type(c_ptr) function stream(self, stat, errmsg)
    class(runtime_t), intent(in) :: self
    include "status.inc"
    associate (facts => facts_of(self, stat, errmsg))
      stream = facts%stream
    end associate
  end function

  !> An MPI communicator of its ranks for the program's own calls; with `mpi_f08`, the `mpi_val` of one. Ashlar sends
  !> nothing on it, and frees it with the last object of the runtime. It fails in a build without MPI.
  integer function mpi_handle(self, stat, errmsg)
    class(runtime_t), intent(in) :: self
    include "status.inc"
    mpi_handle = 0
    call check(ashlar_runtime_communicator(self%handle, mpi_handle), stat, errmsg)
  end function

  !> Until the device has done all work so far.
  subroutine wait(self, stat, errmsg)
    class(runtime_t), intent(in) :: self
    include "status.inc"
    call check(ashlar_runtime_wait(self%handle), stat, errmsg)
  end subroutine

  real(c_double) function reduced(self, how, value, stat, errmsg) result(answer)
    class(runtime_t), intent(in) :: self
    integer, intent(in) :: how
    real(c_double), intent(in) :: value
    include "status.inc"
    answer = 0
    call check(ashlar_runtime_reduce(self%handle, how, value, answer), stat, errmsg)
  end function

  !> Of one value from each rank, exactly. Collective.
  real(c_double) function sum_over_ranks(self, value, stat, errmsg)
    class(runtime_t), intent(in) :: self
    real(c_double), intent(in) :: value
    include "status.inc"
    sum_over_ranks = reduced(self, ashlar_sum, value, stat, errmsg)
  end function

  !> Of one value from each rank. Collective.
  real(c_double) function minimum(self, value, stat, errmsg)
    class(runtime_t), intent(in) :: self
    real(c_double), intent(in) :: value
    include "status.inc"
    minimum = reduced(self, ashlar_minimum, value, stat, errmsg)
  end function

  !> Of one value from each rank. Collective.
  real(c_double) function maximum(self, value, stat, errmsg)
    class(runtime_t), intent(in) :: self
    real(c_double), intent(in) :: value
    include "status.inc"
    maximum = reduced(self, ashlar_maximum, value, stat, errmsg)
  end function

  !> From now on, keeps the time spent under each label.
  subroutine start_profile(self, stat, errmsg)
    class(runtime_t), intent(in) :: self
    include "status.inc"
    call check(ashlar_runtime_start_profile(self%handle), stat, errmsg)
  end subroutine

  !> This rank's times since `start_profile`, longest first.
  function profile(self, stat, errmsg) result(entries)
    class(runtime_t), intent(in) :: self
    include "status.inc"
    type(profile_entry_t), allocatable :: entries(:)
    type(ashlar_profile_entry), pointer :: found(:)
    type(c_ptr) :: list
    integer(c_int) :: count, n

    count = 0
    list = c_null_ptr
    call check(ashlar_runtime_profile(self%handle, count, list), stat, errmsg)
    allocate(entries(count))
    if (count == 0) return
    call c_f_pointer(list, found, [count])
    do n = 1, count
      call fortran_text(found(n)%label, entries(n)%label)
      entries(n)%on_host = found(n)%on_host
      entries(n)%calls = found(n)%calls
      entries(n)%seconds = found(n)%seconds
    end do
  end function
end module

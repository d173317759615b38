!> The program owns MPI, and gives each half of its ranks a runtime. Some objects outlive MPI_Finalize.
program callers_mpi
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use ashlar
  implicit none
  include "mpif.h"  ! Flang cannot read the modules that an MPI built by gfortran has
  type(runtime_t) :: runtime
  type(inputs_t) :: inputs
  type(layout_t) :: layout
  type(field_t) :: u
  integer :: rank, half, ranks, ierror, turn, relation

  call mpi_init(ierror)
  call mpi_comm_rank(mpi_comm_world, rank, ierror)
  call mpi_comm_split(mpi_comm_world, mod(rank, 2), rank, half, ierror)
  call mpi_comm_size(half, ranks, ierror)
  do turn = 1, 3
    call runtime%create(communicator=half)
    if (runtime%ranks() /= ranks) error stop "the runtime is not on the caller's ranks"
    call mpi_comm_compare(runtime%communicator(), half, relation, ierror)
    if (relation /= mpi_congruent) error stop "the runtime's communicator is not a copy of the caller's"
    call layout%create(runtime, make_geometry([8 * turn + mod(rank, 2)]), max_box=4)
    call u%create(layout, field_spec("u"))
    call u%fill(1.0_dp)
    if (u%sum() /= 8 * turn + mod(rank, 2)) error stop "the halves are mixed up"
    if (turn == 3) exit
    call runtime%destroy()
    call layout%destroy()
    call u%destroy()
  end do
  call inputs%read(runtime)
  if (inputs%get("fail", .false., "1: on one rank")) call u%fill(1.0_dp, component=merge(2, 1, rank == 1))
  call inputs%finish()
  call mpi_barrier(mpi_comm_world, ierror)
  call mpi_finalize(ierror)
end program

!> How a kernel finds its points, inside its target region.
module ashlar_pieces
  implicit none
  private
  public :: piece

  !> The points of one pass of a kernel's loop: one on a GPU, and a tile on the CPU.
  type, public :: piece_t
    integer :: lo(3), hi(3)
    integer :: box  !< which of each field's slots holds them
    integer :: axis  !< across which they are faces, in a flux kernel; or the axis of the wall, in a boundary kernel
  end type

  logical, parameter, public :: is_host_code = ASHLAR_OFFLOADS == 0

contains

  !> Piece `n` of the launch whose table is `work`.
  pure type(piece_t) function piece(work, n)
    !$omp declare target
    integer, intent(in) :: work(0:*)
    integer, value :: n
    integer :: at, row, axis

    ! ashlar_piece.h describes the table. There is no array syntax here, which some compilers leave to their runtime.
    at = work(4 + shiftr(n, work(0)))
    do while (n > work(at + 1))
      at = at + 12
    end do
    row = (n - work(at)) / work(at + 2)
    piece%lo(1) = n - work(at) - row * work(at + 2)
    piece%lo(2) = mod(row, work(at + 3))
    piece%lo(3) = row / work(at + 3)
    do axis = 1, 3
#if ASHLAR_OFFLOADS
      ! Once it sees that a piece is one point, the compiler can drop the loops of the program's routine.
      piece%lo(axis) = work(at + 3 + axis) + piece%lo(axis)
      piece%hi(axis) = piece%lo(axis)
#else
      piece%lo(axis) = work(at + 3 + axis) + piece%lo(axis) * work(axis)
      piece%hi(axis) = min(piece%lo(axis) + work(axis) - 1, work(at + 6 + axis))
#endif
    end do
    piece%box = work(at + 10)
    piece%axis = work(at + 11)
  end function
end module

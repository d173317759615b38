!> How the library calls a kernel, whatever arrays it takes.
module ashlar_kernel_calls
  use ashlar_c
  use ashlar_calls
  use ashlar_pieces, only: is_host_code
  implicit none
  private
  public :: c_kernel

  ! An array of assumed size is passed as its address, and a procedure never looks at arguments beyond its own. So one
  ! call with the most addresses serves every kernel.
  abstract interface
    subroutine any_kernel(launch, a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, b0, b1, b2, b3, b4, b5, b6, b7, b8, b9, &
                          c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, d0, d1, d2) bind(c)
      import
      type(ashlar_launch), intent(in) :: launch
      type(c_ptr), value :: a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, b0, b1, b2, b3, b4, b5, b6, b7, b8, b9
      type(c_ptr), value :: c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, d0, d1, d2
    end subroutine
  end interface

contains

  type(ashlar_kernel) function c_kernel(kernel)
    external :: kernel
    c_kernel = ashlar_kernel(c_funloc(run_kernel), as_context(c_funloc(kernel)), c_flag(.true.), c_flag(is_host_code))
  end function

  integer(c_int) function run_kernel(context, launch, a) result(status) bind(c, name="")
    type(c_ptr), value :: context
    type(ashlar_launch), intent(in) :: launch
    type(c_ptr), intent(in) :: a(0:2 * ashlar_most_kernel_arrays)
    procedure(any_kernel), pointer :: kernel

    call c_f_procpointer(as_routine(context), kernel)
    call kernel(launch, a(0), a(1), a(2), a(3), a(4), a(5), a(6), a(7), a(8), a(9), a(10), a(11), a(12), a(13), a(14), &
                a(15), a(16), a(17), a(18), a(19), a(20), a(21), a(22), a(23), a(24), a(25), a(26), a(27), a(28), &
                a(29), a(30), a(31), a(32))
    status = ashlar_ok
  end function
end module

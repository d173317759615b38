!> Fourier, sine and cosine transforms, and direct solves by them. The fields hold `real64`, and cover a uniform domain.
module ashlar_transforms
  use ashlar_c
  use ashlar_calls
  use ashlar_equations
  use ashlar_fields
  implicit none
  private
  public :: has_fft

  !> What a direct solver takes the second derivatives to be. The first is the last if a side is open, or else the second.
  integer, parameter, public :: automatic_derivatives = ashlar_automatic_derivatives, &
                                stencil_derivatives = ashlar_stencil_derivatives, &
                                spectral_derivatives = ashlar_spectral_derivatives

  !> Takes fields to the amplitudes of their modes, and back.
  type, extends(handle_t), public :: fft_t
  contains
    procedure :: create, make_spectrum, make_modes, forward, backward, shell_width, power_spectrum
  end type

  !> For Poisson or Helmholtz with constant coefficients, on one level.
  type, extends(handle_t), public :: direct_solver_t
  contains
    procedure :: create => create_solver, solve
  end type

contains

  !> Whether the build has a library for transforms. All else here, and `open_wall`, needs one.
  logical function has_fft()
    logical(c_bool) :: has
    call check(ashlar_has_fft(has))
    has_fft = has
  end function

  !> For fields with the mesh and the kinds of wall of `like`. Complex values take two components each. Collective.
  subroutine create(self, like, is_complex, stat, errmsg)
    class(fft_t), intent(out) :: self
    type(field_t), intent(in) :: like
    logical, optional, intent(in) :: is_complex
    include "status.inc"
    call check(ashlar_fft_create(like%handle, c_flag(is_complex), self%handle), stat, errmsg)
  end subroutine

  !> A new field for the amplitudes of one with so many `components`, by default 1. Its indices number the modes from 0.
  type(field_t) function make_spectrum(self, components, stat, errmsg) result(made)
    class(fft_t), intent(in) :: self
    integer, optional, intent(in) :: components
    include "status.inc"
    call check(ashlar_fft_make_spectrum(self%handle, given(components, 1), made%handle), stat, errmsg)
  end function

  !> A new field on the same modes, whose four components are the wave vector and the mode's weight in a mean square.
  type(field_t) function make_modes(self, stat, errmsg) result(made)
    class(fft_t), intent(in) :: self
    include "status.inc"
    call check(ashlar_fft_make_modes(self%handle, made%handle), stat, errmsg)
  end function

  !> Collective.
  subroutine forward(self, field, spectrum, stat, errmsg)
    class(fft_t), intent(in) :: self
    type(field_t), intent(in) :: field, spectrum
    include "status.inc"
    call check(ashlar_fft_forward(self%handle, field%handle, spectrum%handle), stat, errmsg)
  end subroutine

  !> Undoes `forward`, and leaves the spectrum as it is. Collective.
  subroutine backward(self, spectrum, field, stat, errmsg)
    class(fft_t), intent(in) :: self
    type(field_t), intent(in) :: spectrum, field
    include "status.inc"
    call check(ashlar_fft_backward(self%handle, spectrum%handle, field%handle), stat, errmsg)
  end subroutine

  !> The least of the axes' steps between wave numbers.
  real(c_double) function shell_width(self, stat, errmsg)
    class(fft_t), intent(in) :: self
    include "status.inc"
    shell_width = 0
    call check(ashlar_fft_shell_width(self%handle, shell_width), stat, errmsg)
  end function

  !> What the modes in each shell add to the field's mean square. Entry n has those whose wave vector's length is nearest
  !> to n - 1 times `width`, which by default is `shell_width`. Collective.
  function power_spectrum(self, field, width, stat, errmsg) result(power)
    class(fft_t), intent(in) :: self
    type(field_t), intent(in) :: field
    real(c_double), optional, intent(in) :: width
    include "status.inc"
    real(c_double), allocatable :: power(:)
    real(c_double), pointer :: kept(:)
    real(c_double) :: usual
    type(c_ptr) :: first
    integer(c_int) :: count, status

    allocate (power(0))
    status = ashlar_fft_shell_width(self%handle, usual)
    if (status == 0) status = ashlar_fft_power_spectrum(self%handle, field%handle, given(width, usual), count, first)
    call check(status, stat, errmsg)
    if (status /= 0) return
    call c_f_pointer(first, kept, [count])
    power = kept
  end function

  subroutine create_solver(self, derivatives, remove_mean, stat, errmsg)
    class(direct_solver_t), intent(out) :: self
    integer, optional, intent(in) :: derivatives
    logical, optional, intent(in) :: remove_mean
    include "status.inc"
    call check(ashlar_direct_solver_create(given(derivatives, automatic_derivatives), c_flag(remove_mean), &
                                           self%handle), stat, errmsg)
  end subroutine

  !> `means` gets what was taken from each component of `rhs`. Collective.
  subroutine solve(self, equation, u, rhs, means, stat, errmsg)
    class(direct_solver_t), intent(in) :: self
    type(equation_t), intent(in) :: equation
    class(values_t), intent(in) :: u, rhs
    real(c_double), optional, contiguous, intent(out) :: means(:)
    include "status.inc"
    integer :: count

    count = 0
    if (present(means)) count = size(means)
    call check(ashlar_direct_solver_solve(self%handle, c_equation(equation), c_unknown(u), rhs%handle, count, means), &
               stat, errmsg)
  end subroutine
end module

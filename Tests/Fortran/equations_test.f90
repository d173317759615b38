!> Transforms, and equations beyond the first three, against answers that are known.
module equations_test
  use support
  implicit none
  private
  public :: test_equations

  real(dp), parameter :: pi = acos(-1.0_dp)
  integer :: linearisations = 0, flux_axis = 1

contains

  subroutine test_equations()
    if (has_fft()) call transforms_differentiate()
    if (has_fft()) call open_walls_agree()
    call operators_restate_helmholtz()
    call curl_curl_undoes_itself()
  end subroutine

  real(dp) function distance(a, b)
    type(field_t), intent(in) :: a, b
    type(field_t) :: difference
    call difference%create(a%layout(), field_spec("difference", centring=a%centring()))
    call difference%set_sum([term(1.0_dp, a), term(-1.0_dp, b)])
    distance = difference%norm_max()
    call difference%destroy()
  end function

  subroutine set_by(field, text)
    type(field_t), intent(in) :: field
    character(*), intent(in) :: text
    type(formula_t) :: formula
    type(layout_t) :: layout
    layout = field%layout()
    call formula%create(runtime, text, layout%geometry())
    call formula%fill(field)
    call formula%destroy()
  end subroutine

  subroutine differentiate(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: amplitude(:, :, :, :), modes(:, :, :, :)
    call tile%get(1, amplitude)
    call tile%get(2, modes)
    amplitude = amplitude(:, :, :, [2, 1])
    amplitude(:, :, :, 1) = -modes(:, :, :, 1) * amplitude(:, :, :, 1)
    amplitude(:, :, :, 2) = modes(:, :, :, 1) * amplitude(:, :, :, 2)
  end subroutine

  subroutine transforms_differentiate()
    type(layout_t) :: layout
    type(field_t) :: u, expected, spectrum, modes
    type(fft_t) :: fft
    real(dp), allocatable :: power(:)

    call layout%create(runtime, make_geometry([12, 8], periodic=[.true., .false.]))
    call u%create(layout, field_spec("u", boundaries=[dirichlet()]))
    call expected%create(layout, field_spec("expected"))
    call set_by(u, "cos(4*pi*x) * sin(3*pi*y)")
    call set_by(expected, "-4*pi * sin(4*pi*x) * sin(3*pi*y)")
    call fft%create(u)
    allocate (power, source=fft%power_spectrum(u))
    call expect(abs(fft%shell_width() - pi) < 1e-14_dp, "the width of a shell")
    call expect(abs(power(6) - 0.25_dp) < 1e-14_dp .and. abs(sum(power) - 0.25_dp) < 1e-14_dp, "the power spectrum")
    spectrum = fft%make_spectrum()
    modes = fft%make_modes()
    call fft%forward(u, spectrum)
    call for_each_host_tile("differentiate", [updates(spectrum), reads(modes)], differentiate)
    call fft%backward(spectrum, u)
    call expect(distance(u, expected) < 1e-12_dp, "a spectral derivative")
  end subroutine

  subroutine open_walls_agree()
    type(field_t) :: direct, iterated, rhs
    type(direct_solver_t) :: solver
    real(dp) :: means(1)

    rhs = noise(walled(), field_spec("rhs"), 1)
    call direct%create(rhs%layout(), field_spec("u", boundaries=[open_wall()]))
    call iterated%create(rhs%layout(), field_spec("u", boundaries=[open_wall()]))
    call solver%create(stencil_derivatives, remove_mean=.true.)
    call solver%solve(poisson_equation(), direct, rhs)
    call solve(poisson_equation(), iterated, rhs)
    call expect(distance(direct, iterated) < 1e-9_dp .and. direct%norm_max() > 1e-3_dp, "open walls")
    call direct%create(rhs%layout(), field_spec("u", boundaries=[neumann()]))
    call rhs%fill(3.0_dp)
    call solver%solve(poisson_equation(), direct, rhs, means)
    call expect(means(1) == 3, "the mean that a direct solve removes")
  end subroutine

  subroutine minus_gradient(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: flux(:, :, :), u(:, :, :)
    integer :: i, j, step(2)

    call tile%get(1, flux)
    call tile%get(2, u)
    step = merge(1, 0, [1, 2] == flux_axis)
    do j = tile%lo(2), tile%hi(2)
      do i = tile%lo(1), tile%hi(1)
        flux(i, j, 0) = (u(i - step(1), j - step(2), 0) - u(i, j, 0)) * 8
      end do
    end do
  end subroutine

  !> u - div grad u, on cells of width 1/8.
  subroutine helmholtz(on)
    type(operand_t), intent(in) :: on
    type(field_t) :: cells
    cells = on%result()
    call cells%copy_from(on%u)
    do flux_axis = 1, 2
      call for_each_host_tile("flux", [writes(on%flux(flux_axis)), reads(on%u, reach=1)], minus_gradient)
    end do
  end subroutine

  subroutine squared(on)
    type(operand_t), intent(in) :: on
    type(field_t) :: cells
    cells = on%result()
    call cells%set_product([term(1.0_dp, on%u), term(1.0_dp, on%u)])
  end subroutine

  subroutine count_linearisations(on)
    type(operand_t), intent(in) :: on
    linearisations = linearisations + 1 + on%level
  end subroutine

  subroutine solve_roughly(residual, correction)
    type(field_t), intent(in) :: residual(:), correction(:)
    call solve(helmholtz_equation(), unknown(correction(1), homogeneous=.true.), residual(1), &
               solve_options(tolerance=1e-3_dp))
  end subroutine

  subroutine operators_restate_helmholtz()
    type(layout_t) :: layout
    type(field_t) :: u, expected, rhs, stencil, centre
    type(preconditioner_t) :: preconditioners(3)
    type(direct_solver_t) :: direct
    type(operator_t) :: own
    type(solve_report_t) :: report
    integer :: n

    call layout%create(runtime, make_geometry([8, 8]))
    rhs = noise(layout, field_spec("rhs"), 2)
    call u%create(layout, field_spec("u", boundaries=[dirichlet(1.0_dp)]))
    call expected%create(layout, field_spec("expected", boundaries=[dirichlet(1.0_dp)]))
    call solve(helmholtz_equation(), expected, rhs)

    preconditioners = cycle_of(poisson_equation(), walls=expected)
    preconditioners(2) = routine_preconditioner(solve_roughly)
    if (has_fft()) call direct%create()
    if (has_fft()) preconditioners(3) = transform_of(poisson_equation(), direct)
    do n = 1, 3
      call u%fill(0.0_dp)
      own = own_operator(helmholtz, preconditioners(n))
      call own%solve(u, rhs, solve_options(method=n, restart=20), report)
      call expect(distance(u, expected) < 1e-9_dp .and. report%iterations < 20, "an operator with a preconditioner")
    end do
    call own%apply(expected, u)
    call expect(distance(u, rhs) < 1e-9_dp, "an operator's left-hand side")

    call stencil%create(layout, field_spec("stencil", components=5))
    call stencil%fill(-64.0_dp)
    centre = stencil%subfield(1)
    call centre%fill(257.0_dp)
    call solve(seven_point_equation(stencil), u, rhs)
    call expect(distance(u, expected) < 1e-9_dp, "a seven-point equation")

    call set_by(rhs, "(1 + x)^2")
    call set_by(expected, "1 + x")
    call u%fill(1.0_dp)
    own = own_operator(squared, ghosts=0, linearise=count_linearisations)
    call own%solve_nonlinear(u, rhs, report=report)
    call expect(distance(u, expected) < 1e-9_dp, "square roots by Newton's method")
    call expect(linearisations == report%iterations .and. report%inner_iterations >= linearisations, "its steps")
  end subroutine

  subroutine curl_curl_undoes_itself()
    type(layout_t) :: layout
    type(field_t) :: e(3), rhs(3), found(3)
    type(curl_curl_t) :: equation
    type(solver_t) :: solver
    integer :: axis

    call layout%create(runtime, make_geometry([6, 4, 5], periodic=[.true., .true., .true.]))
    do axis = 1, 3
      call e(axis)%create(layout, field_spec("e", centring=on_edges(axis)))
      call rhs(axis)%create(layout, field_spec("rhs", centring=on_edges(axis)))
      call found(axis)%create(layout, field_spec("found", centring=on_edges(axis)))
    end do
    call set_by(e(3), "sin(2*pi*x)")
    equation = curl_curl_equation(coefficient(2.0_dp), coefficient(3.0_dp))
    call equation%apply(e, rhs)
    call expect(abs(rhs(3)%norm_max() / e(3)%norm_max() - (2 * 36 + 3)) < 1e-12_dp, "curl curl of a wave")
    call solver%create()
    call equation%solve(found, rhs, solver=solver)
    call expect(distance(found(3), e(3)) < 1e-9_dp .and. found(1)%norm_max() < 1e-9_dp, "its solution")
    call equation%solve(found(:2), rhs, stat=stat, errmsg=errmsg)
    call expect_refusal("has 2 fields")
  end subroutine
end module

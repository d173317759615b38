module multigrid_test
  use support
  implicit none
  private
  public :: test_multigrid

  type(amr_field_t) :: u, rhs, out, alpha, faces(2), nodes

contains

  subroutine test_multigrid()
    call operators_match()
    call a_solver_follows_changes()
    call projections_match()
    call failures_are_reported()
  end subroutine

  type(boundary_t) function sloping(wall)
    type(wall_t), intent(in) :: wall
    sloping = dirichlet(wall%position(1) + wall%time)
  end function

  subroutine initialise(level)
    type(level_t), intent(in) :: level
    type(field_t) :: face
    integer :: axis

    call set_to_noise(rhs%at(level%number), 1)
    call set_to_noise(alpha%at(level%number), 2)
    do axis = 1, 2
      face = faces(axis)%at(level%number)
      call face%fill(axis + 1.0_dp)
    end do
  end subroutine

  subroutine operators_match()
    type(hierarchy_t) :: levels
    type(solve_report_t) :: report
    integer(int64) :: answers(10)

    levels = two_levels()
    call u%create(levels, field_spec("u", components=2, &
                                     boundaries=[dirichlet(), on_side(high_y, wall_condition(sloping), 2)]))
    call rhs%create(levels, field_spec("rhs", components=2))
    call out%create(levels, field_spec("out", components=2))
    call alpha%create(levels, field_spec("alpha"))
    call faces(1)%create(levels, field_spec("x", components=2, centring=on_faces(1)))
    call faces(2)%create(levels, field_spec("y", components=2, centring=on_faces(2)))
    call nodes%create(levels, field_spec("nodes", centring=on_nodes, boundaries=[dirichlet()]))
    call levels%build(initialise)

    call solve(poisson_equation(coefficient(faces)), u, rhs, report=report)
    call expect(logical(report%converged), "the solve converged")
    answers(:3) = [bits([real(report%iterations, dp), report%relative_residual]), u%digest()]
    call solve(helmholtz_equation(2.0_dp, coefficient(alpha), 3.0_dp, coefficient(4.0_dp)), &
               unknown(u, first_level=1, time=0.0_dp), rhs, solve_options(tolerance=1e-5_dp))
    answers(4) = u%digest()
    call solve(viscous_equation(coefficient(alpha), 0.1_dp, coefficient(2.0_dp), coefficient(0.5_dp)), u, rhs, &
               solve_options(absolute_tolerance=1e-6_dp))
    answers(5) = u%digest()
    call apply_operator(helmholtz_equation(), unknown(u, time=2.0_dp), out)
    answers(6) = out%digest()
    call compute_residual(poisson_equation(), unknown(u%at(1), above=u%at(0)), rhs%at(1), out%at(1))
    answers(7) = out%digest()
    call compute_fluxes(poisson_equation(), u, faces(2:1:-1))
    answers(8) = faces(2)%digest()
    call nodal_divergence(u, nodes)
    call nodal_gradient(nodes, out)
    answers(9) = out%digest()
    call apply_operator(poisson_equation(), unknown(u, last_level=0), out)
    answers(10) = out%digest()
    call expect_as_in_cxx("solves", answers)

    call levels%begin_step(0, 1.0_dp)
    call solve(poisson_equation(), u, rhs, stat=stat, errmsg=errmsg)
    call expect_refusal("at the times 1 and 0")
  end subroutine

  subroutine a_solver_follows_changes()
    type(solver_t) :: solver
    type(solve_report_t) :: reports(2)
    type(equation_t) :: equation
    type(field_t) :: kept, fresh, source, weight
    integer :: turn

    source = noise(walled(), field_spec("source"), 1)
    weight = noise(source%layout(), field_spec("weight"), 2)
    call kept%create(source%layout(), field_spec("kept", boundaries=[dirichlet()]))
    call fresh%create(source%layout(), field_spec("fresh", boundaries=[dirichlet()]))
    equation = helmholtz_equation(alpha=coefficient(weight), b=0.01_dp)
    call solver%create()
    do turn = 1, 3
      call set_to_noise(merge(weight, source, turn == 3), 2 + turn)
      call solver%solve(equation, kept, source, solve_options(tolerance=1e-7_dp), reports(1))
      call solve(equation, fresh, source, solve_options(tolerance=1e-7_dp), reports(2))
      call expect(kept%digest() == fresh%digest(), "a solver gives what solve does")
      call expect(reports(1)%iterations > 0 .and. reports(1)%residual == reports(2)%residual, "and the same report")
    end do
    call solver%destroy()
  end subroutine

  subroutine stir(level)
    type(level_t), intent(in) :: level
    type(field_t) :: face
    integer :: axis

    call set_to_noise(u%at(level%number), 3)
    do axis = 1, 2
      face = faces(axis)%at(level%number)
      call set_to_noise(face, axis)
      call face%unify_shared_points()
    end do
  end subroutine

  subroutine projections_match()
    type(hierarchy_t) :: levels
    type(solve_report_t) :: reports(2)

    levels = two_levels()
    call u%create(levels, field_spec("u", components=2, boundaries=[neumann()]))
    call faces(1)%create(levels, field_spec("x", centring=on_faces(1)))
    call faces(2)%create(levels, field_spec("y", centring=on_faces(2)))
    call out%create(levels, field_spec("cells", boundaries=[dirichlet()]))
    call nodes%create(levels, field_spec("nodes", centring=on_nodes, boundaries=[dirichlet()]))
    call levels%build(stir)
    call project_faces(faces, out, coefficient(2.0_dp), report=reports(1))
    call project_cells(u, nodes, options=solve_options(tolerance=1e-6_dp), report=reports(2))
    call expect_as_in_cxx("projections", [faces(1)%digest(), faces(2)%digest(), out%digest(), u%digest(), &
                                          nodes%digest(), bits(reports%relative_residual)])
    call project_faces(faces, nodes, stat=stat, errmsg=errmsg)
    call expect_refusal("a potential on cells")
  end subroutine

  subroutine failures_are_reported()
    type(solve_report_t) :: report
    type(field_t) :: phi, held, source, never

    source = noise(walled(), field_spec("source"), 1)
    call phi%create(source%layout(), field_spec("phi", boundaries=[neumann()]))
    call solve(poisson_equation(), phi, source, stat=stat, errmsg=errmsg)
    call expect_refusal("remove_mean")
    call solve(poisson_equation(), phi, source, &
               solve_options(remove_mean=.true., accept_floor=.true., max_iterations=1), report, stat, errmsg)
    call expect(report%status == ashlar_out_of_iterations, "why a solve stopped")
    call expect(stat == ashlar_not_converged .and. report%iterations == 1 .and. .not. report%converged, trim(errmsg))
    call solve(poisson_equation(), phi, source, &
               solve_options(remove_mean=.true., max_iterations=0, must_converge=.false.), report)
    call expect(report%iterations == 0 .and. .not. report%converged, "a solve that need not converge")
    call held%create(source%layout(), field_spec("held", boundaries=[dirichlet(0.0_dp)]))
    call solve(poisson_equation(), held, source, solve_options(tolerance=0.0_dp), report)
    call expect(report%converged .and. report%round_off_floor > 0, "a solve that ends at the floor")
    call solve(poisson_equation(), held, source, solve_options(tolerance=0.0_dp, accept_floor=.false.), &
               stat=stat, errmsg=errmsg)
    call expect(stat == ashlar_not_converged .and. index(errmsg, "round-off floor") > 0, trim(errmsg))
    call solve(poisson_equation(), unknown(phi, above=never), source, stat=stat, errmsg=errmsg)
    call expect_refusal("'above' was never created")
    call solve(poisson_equation(coefficient(never)), phi, source, stat=stat, errmsg=errmsg)
    call expect_refusal("ashlar_solve: argument 'beta' was never created")
    call solve(poisson_equation(), unknown(phi, first_level=1), source, stat=stat, errmsg=errmsg)
    call expect_refusal("on one level")
    call solve(poisson_equation(), phi, unknown(source), stat=stat, errmsg=errmsg)
    call expect_refusal("'rhs'")
  end subroutine
end module

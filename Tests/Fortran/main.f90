!> fortran_test folder=<an empty one>
program main
  use support
  use balance_test
  use basics_test
  use bodies_test
  use control_test
  use curved_test
  use equations_test
  use fields_test
  use fluxes_test
  use formulas_test
  use levels_test
  use mistakes_test
  use multigrid_test
  use neighbours_test
  use particles_test
  use plasma_test
  use rules_test
  use runs_test
  use statistics_test
  use steps_test
  use subfields_test
  use tables_test
  implicit none
  type(inputs_t) :: inputs

  call runtime%create()
  call inputs%read(runtime)
  scratch = inputs%get("folder", "", "an empty one; without it, nothing that writes files is tested")
  call inputs%finish()

  call test_basics()
  call test_fields()
  call test_levels()
  call test_fluxes()
  call test_steps()
  call test_mistakes()
  call test_balance()
  call test_multigrid()
  call test_equations()
  call test_particles()
  call test_neighbours()
  call test_plasma()
  call test_subfields()
  call test_statistics()
  call test_tables()
  call test_formulas()
  call test_rules()
  call test_control()
  call test_curved()
  call test_bodies()
  if (scratch /= "") call test_runs()
  if (runtime%sum(real(failures, dp)) > 0) call stop_with("some tests failed")
end program

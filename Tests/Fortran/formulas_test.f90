module formulas_test
  use support
  implicit none
  private
  public :: test_formulas

contains

  subroutine test_formulas()
    call keys_give_formulas_and_durations()
    call fields_and_walls_take_them()
  end subroutine

  subroutine keys_give_formulas_and_durations()
    type(inputs_t) :: inputs
    type(formula_t) :: f

    call inputs%parse([character(40) :: "f = if(u > v, a*u, v**2)", "define.a = 1/4", "limit = 01:55:00", "bad = 2 u"])
    call f%read(runtime, inputs, "f", "", "a formula", variables="u v")
    call expect(f%exists(), "a formula that is set")
    call expect(f%at([8.0_dp, 3.0_dp]) == 2, "its value")
    call expect(all(f%at(reshape([8, 3, 1, 3] * 1.0_dp, [2, 2])) == [2, 9]), "at several points")
    call expect(f%at([1.0_dp], stat, errmsg) == 0, "no value for too few variables")
    call expect_refusal("has 2 variables")
    call f%read(runtime, inputs, "unset", "", "an optional one", variables="u")
    call expect(.not. f%exists(), "and one that is not")
    call f%read(runtime, inputs, "bad", "", "a wrong one", variables="u", stat=stat, errmsg=errmsg)
    call expect_refusal("inputs:4: bad: column 3")
    call expect(inputs%get_duration("limit", 0.0_dp, "a duration") == 6900, "hours, minutes and seconds")
  end subroutine

  subroutine fields_and_walls_take_them()
    type(layout_t) :: layout
    type(formula_t) :: plane, error, absent
    type(field_t) :: u, other

    call layout%create(runtime, make_geometry([8, 8]), max_box=4)
    call plane%create(runtime, "1 + x + 2*y", layout%geometry())
    call u%create(layout, field_spec("u", ghosts=1, boundaries=[dirichlet(formula=plane)]))
    call other%create(layout, field_spec("other"))
    call plane%fill(u)
    call expect(u%sum() == 64 * 2.5_dp, "a field from a formula")

    call u%fill(0.0_dp)
    call solve(poisson_equation(), u, other)
    call error%create(runtime, "u - (1 + x + 2*y)", layout%geometry(), "u")
    call error%fill(other, [u])
    call expect(other%norm_max() < 1e-9_dp, "a solve between walls from a formula")
    call u%create(layout, field_spec("u", ghosts=1, boundaries=[neumann(formula=absent)]), stat=stat, errmsg=errmsg)
    call expect_refusal("'formula'")
  end subroutine
end module

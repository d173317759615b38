#pragma once

// Equations made to have a known smooth solution. Their right-hand sides come from differencing that solution with a
// tiny step, by the formulas of the documentation, and so owe nothing to the library's stencils.

#include "ashlar/multigrid/solve.hpp"
#include "support/hierarchies.hpp"

namespace ashlar::test {

enum class Operator : std::uint8_t { poisson, helmholtz, nodal, viscous };
enum class Walls : std::uint8_t { dirichlet, neumann, robin, mixed, periodic };

inline constexpr Operator all_operators[] = {Operator::poisson, Operator::helmholtz, Operator::nodal,
                                             Operator::viscous};

const char* name_of(Operator op);

/// Of period 1 along each axis.
double exact_solution(Point x, int component);
/// Its flux, as `fluxes` defines it.
double exact_flux(Operator op, int dimensions, Point x, int component, int axis);

using PointRule = std::function<double(Point, int component)>;
/// On all levels.
void set_to(AmrField<double>& field, const PointRule& value);
/// Over the valid points of all levels.
double largest_difference(const AmrField<double>& field, const PointRule& value);
double largest_magnitude(const AmrField<double>& field);

/// With these coefficients, if it has any.
Equation equation_of(Operator op, const Coefficient& alpha, const Coefficient& beta, const Coefficient& kappa);

/// For a multiple of 4 cells.
AmrSettings l_shaped_level();
/// On two levels, some against the sides of the domain. For a multiple of 25 cells, in one or two dimensions.
AmrSettings odd_patches();

struct Setting {
    Operator op;
    Walls walls;
    std::vector<int> cells;
    AmrSettings amr{};
    std::vector<int> first_index{};
};

/// On the unit cube, with coefficients that vary, except for Poisson on cells. The Helmholtz equation has two
/// components.
class Manufactured {
public:
    explicit Manufactured(const Setting& given);

    [[nodiscard]] Equation equation() const;
    SolveReport solve(SolveOptions options = {});
    /// In the maximum norm, apart from any constant that the equation leaves free.
    [[nodiscard]] double error() const;

    Setting setting;
    Hierarchy hierarchy;
    AmrField<double> u;
    AmrField<double> rhs;
    AmrField<double> alpha;
    AmrField<double> beta_on_cells;
    AmrField<double> beta[3];
    AmrField<double> kappa[3];

private:
    [[nodiscard]] bool is_singular() const;
};

/// A wall whose condition is unsound where x is past one half.
Boundary half_unsound_wall();
/// Insulated, but for the value 1 where x is between 0.5 and 0.51.
Boundary narrow_electrode();
/// The value `time * (1 + component) * y`.
Boundary rising_wall();

}  // namespace ashlar::test

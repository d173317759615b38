#pragma once

#include "ashlar/multigrid/equations.hpp"
#include "ashlar/multigrid/setup/level_values.hpp"

namespace ashlar::detail::inline multigrid {

class Discretisation;

/// Everything that a caller gave, checked and found on each level. Each equation derives a class from it.
class Problem {
public:
    /// The one place that asks which equation it is. Without `rhs`, the right-hand side is zero. Collective.
    static std::unique_ptr<Problem> of(const Equation& equation, const UnknownSpec& unknown,
                                       const Fields<const double>* rhs);

    Problem(const Problem&) = delete;
    Problem& operator=(const Problem&) = delete;
    virtual ~Problem() = default;

    /// Turns to another unknown and right-hand side, for which the Signature is the same.
    virtual void take_data(Stack unknown, const Fields<const double>& given_rhs);

    /// The runs of components that are solved in turn. By default, each by itself.
    [[nodiscard]] virtual std::vector<Part> parts() const;
    /// Collective.
    [[nodiscard]] virtual std::unique_ptr<Discretisation> discretise(Part part) const = 0;
    /// As `ashlar::fluxes`.
    virtual void store_fluxes(const Fields<double>& faces) const = 0;
    /// As `ashlar::wall_fluxes`. Throws unless there is a body.
    virtual void store_wall_fluxes(const Fields<double>& cells) const;

    /// What turns beta into an off-diagonal entry along each axis: zero where a point is its own neighbour. Unless
    /// the mesh is uniform, each face has a factor of its own too: see `coupling_at`.
    [[nodiscard]] Point off_diagonal_factors(int level) const;
    /// As `System::unit`.
    [[nodiscard]] virtual double unit() const;

    Stack stack;
    double a;
    double b;
    LevelValues rhs;
    LevelValues alpha;

protected:
    Problem(const Equation& equation, Stack unknown, const Fields<const double>* given_rhs);

private:
    /// A bound on the coefficient of the second derivative along `axis`, without `b`.
    [[nodiscard]] virtual double largest_beta(int axis) const = 0;
};

}  // namespace ashlar::detail::inline multigrid

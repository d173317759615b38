#include "ashlar/multigrid/cell/stress.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/multigrid/cell/flux_kernels.hpp"

namespace ashlar::detail::inline multigrid {

namespace {

/// For each component the axes are turned, so that direction 0 is its own. One formula then serves them all.
template <class Values>
struct Stress {
    static constexpr bool coupled = true;

    Views<const double> u;
    Values alpha;
    Values eta[3];
    Values kappa[3];
    double b;
    Point inverse_spacing;

    struct InBox {
        using View = decltype(Values{}.in(0, 0));

        const Stress& all;
        int turn;
        ashlar::View<const double> u;
        View alpha;
        View eta[3];
        View kappa;  ///< on the faces of direction 0

        template <int N>
        ASHLAR_INLINE int axis() const {
            return turn + N - (turn + N >= 3 ? 3 : 0);
        }
        template <int N>
        ASHLAR_INLINE Index step() const {
            return Index::unit(axis<N>());
        }
        template <int N>
        ASHLAR_INLINE double inverse() const {
            return all.inverse_spacing[axis<N>()];
        }
        /// Of the velocity in direction N; any, for an inactive axis.
        template <int N>
        ASHLAR_INLINE int component() const {
            return lesser(axis<N>(), u.components - 1);
        }

        /// At a face of direction N: the derivative of the velocity in direction C along direction D.
        template <int N, int C, int D>
        ASHLAR_INLINE double derivative(Index face) const {
            const auto at = [&](Index cell) { return u(cell, component<C>()); };
            const auto across = [&](Index cell) { return at(cell + step<D>()) - at(cell - step<D>()); };
            if constexpr (D == N)
                return (at(face) - at(face - step<N>())) * inverse<D>();
            else
                return (across(face) + across(face - step<N>())) * (0.25 * inverse<D>());
        }

        template <int N>
        ASHLAR_INLINE double flux(Index face) const {
            const double viscosity = eta[N](face);
            if constexpr (N == 0) {
                const double stretch = derivative<0, 0, 0>(face);
                const double divergence = stretch + derivative<0, 1, 1>(face) + derivative<0, 2, 2>(face);
                return -all.b * (2 * viscosity * stretch + (kappa(face) - 2.0 / 3 * viscosity) * divergence);
            } else {
                return -all.b * viscosity * (derivative<N, 0, N>(face) + derivative<N, N, 0>(face));
            }
        }
        ASHLAR_INLINE double stored(Index cell) const { return alpha(cell) * u(cell, component<0>()); }
    };

    ASHLAR_INLINE InBox in(int box, int n) const {
        // Selects, because an array indexed by a variable would go to a GPU's memory.
        const auto across = [&](const Values(&by_axis)[3], int axis) {
            Values chosen = by_axis[0];
            if (axis % 3 == 1) chosen = by_axis[1];
            if (axis % 3 == 2) chosen = by_axis[2];
            return chosen.in(box, n);
        };
        return {*this,           n, u[box], alpha.in(box, n), {across(eta, n), across(eta, n + 1), across(eta, n + 2)},
                across(kappa, n)};
    }
};

template <class Values, class Make>
Stress<Values> stress_of(const StressProblem& problem, const CellProblem::Operand& on, const Make& values) {
    return {on.u.views(on.u.ghosts()),
            values(problem.alpha),
            {values(problem.beta[0]), values(problem.beta[1]), values(problem.beta[2])},
            {values(problem.kappa[0]), values(problem.kappa[1]), values(problem.kappa[2])},
            problem.b,
            on.u.geometry().inverse_spacing()};
}

Stress<Source> stress_of(const StressProblem& problem, const CellProblem::Operand& on) {
    return stress_of<Source>(problem, on, [&](const LevelValues& values) { return values.on(on.level, 0); });
}

// Residuals are taken often enough to repay a kernel that reads no coefficients.
template <class Use>
void with_fastest(const StressProblem& problem, const CellProblem::Operand& on, const Use& use) {
    if (!problem.alpha.number() || !problem.beta.front().number() || !problem.kappa.front().number())
        return use(stress_of(problem, on));
    use(stress_of<Number>(problem, on, [](const LevelValues& values) { return Number{*values.number()}; }));
}

}  // namespace

StressProblem::StressProblem(const Equation& equation, Stack unknown, const Fields<const double>* given_rhs)
    : CellProblem(equation, std::move(unknown), given_rhs, "eta"), kappa(on_faces(equation.kappa, "kappa")) {
    const int dimensions = stack.geometry(0).dimensions();
    if (stack.components() != dimensions)
        fail("the velocity '{}' has {} components, but the viscous equation needs one for each of the {} dimensions",
             stack.name(), stack.components(), dimensions);
}

void StressProblem::residual(const Operand& on, const Shifts& shifts, Field<double>& r) const {
    with_fastest(*this, on, [&](const auto& flux) {
        store_double("multigrid: residual", residual_of(*this, on, flux, shifts), r);
    });
}

void StressProblem::residual(const Operand& on, const Shifts& shifts, double scale, Field<float>& r,
                             Reduction& largest) const {
    with_fastest(*this, on, [&](const auto& flux) {
        store_float("multigrid: residual", residual_of(*this, on, flux, shifts), scale, r, largest);
    });
}

void StressProblem::record_fluxes(const Operand& on, const FluxSheets& sheets, const PackedWorkList& cells) const {
    record_on_interface(stress_of(*this, on), sheets, cells);
}

void StressProblem::fluxes(const Operand& on, int axis, Field<double>& faces) const {
    store_on_faces(stress_of(*this, on), axis, faces);
}

}  // namespace ashlar::detail::inline multigrid

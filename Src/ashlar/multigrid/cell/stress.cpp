#include "ashlar/multigrid/cell/stress.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/multigrid/cell/flux_kernels.hpp"

namespace ashlar::detail::inline multigrid {

namespace {

/// The axes are turned so that direction 0 is the component's own. One kernel then serves all components, and is
/// small enough for any GPU's registers.
struct Stress {
    static constexpr bool is_small = false;

    int turn;
    int components[3];  ///< of the velocity, in each direction; any for an inactive axis
    double inverse_spacing[3];
    double b;
    Views<const double> u;
    Source alpha;
    Source eta[3];
    Source kappa;  ///< on the faces of direction 0

    struct InBox {
        const Stress& all;
        View<const double> u;
        View<const double> alpha;
        View<const double> eta[3];
        View<const double> kappa;

        template <int N>
        ASHLAR_INLINE Index step() const {
            return Index::unit((all.turn + N) % 3);
        }
        template <int N>
        ASHLAR_INLINE double inverse() const {
            return all.inverse_spacing[N];
        }

        /// At a face of direction N: the derivative of the velocity in direction C along direction D.
        template <int N, int C, int D>
        ASHLAR_INLINE double derivative(Index face) const {
            const auto at = [&](Index cell) { return u(cell, all.components[C]); };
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
        ASHLAR_INLINE double stored(Index cell) const { return alpha(cell) * u(cell, all.components[0]); }
    };

    ASHLAR_INLINE InBox in(int box) const {
        return {*this, u[box], alpha[box], {eta[0][box], eta[1][box], eta[2][box]}, kappa[box]};
    }
};

Stress stress_of(const StressProblem& problem, const CellProblem::Operand& on) {
    Stress stress{};
    stress.turn = on.component;
    stress.b = problem.b;
    stress.u = on.u.views(on.u.ghosts());
    stress.alpha = problem.alpha.on(on.level, on.component);
    stress.kappa = problem.kappa[on.component].on(on.level, on.component);
    for (int direction = 0; direction < 3; ++direction) {
        const int axis = (on.component + direction) % 3;
        stress.components[direction] = axis < on.part.count ? axis : 0;
        stress.inverse_spacing[direction] = on.u.geometry().inverse_spacing()[axis];
        stress.eta[direction] = problem.beta[axis].on(on.level, on.component);
    }
    return stress;
}

}  // namespace

StressProblem::StressProblem(const Equation& equation, Stack unknown, const Fields<const double>* given_rhs)
    : CellProblem(equation, std::move(unknown), given_rhs, "eta"), kappa(on_faces(equation.kappa, "kappa")) {
    const int dimensions = stack.geometry(0).dimensions();
    if (stack.components() != dimensions)
        fail("the velocity '{}' has {} components, but the viscous equation needs one for each of the {} dimensions",
             stack.name(), stack.components(), dimensions);
}

void StressProblem::residual(const Operand& on, Shift shift, Field<double>& r) const {
    store_double("multigrid: residual", residual_of(*this, on, stress_of(*this, on), shift), r, on.component);
}

std::uint64_t StressProblem::residual(const Operand& on, Shift shift, double scale, Field<float>& r) const {
    return store_float("multigrid: residual", residual_of(*this, on, stress_of(*this, on), shift), scale, r);
}

void StressProblem::record_fluxes(const Operand& on, const FluxSheets& sheets) const {
    record_on_interface(stress_of(*this, on), on.component, sheets);
}

void StressProblem::fluxes(const Operand& on, int axis, Field<double>& faces) const {
    store_on_faces(stress_of(*this, on), on.component, axis, faces);
}

}  // namespace ashlar::detail::inline multigrid

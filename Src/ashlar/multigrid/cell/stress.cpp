#include "ashlar/multigrid/cell/stress.hpp"

#include <utility>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/multigrid/cell/flux_kernels.hpp"
#include "ashlar/multigrid/cell/velocity_gradient.hpp"

namespace ashlar::detail::inline multigrid {

namespace {

/// For each component the axes are turned, so that direction 0 is its own. One formula then serves them all.
template <class Values, class Cells>
struct Stress {
    static constexpr bool coupled = true;
    static constexpr bool is_constant = std::is_same_v<Values, Number>;
    static constexpr bool is_uniform = Cells::is_uniform;

    Views<const double> u;
    Values alpha;
    Values eta[3];
    Values kappa[3];
    double b;
    Cells cells;
    Box readable;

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
            return all.cells.factors[axis<N>()];
        }
        ASHLAR_INLINE const Cells& scale() const { return all.cells; }
        /// Of the velocity in direction N; any, for an inactive axis.
        template <int N>
        ASHLAR_INLINE int component() const {
            return lesser(axis<N>(), u.components - 1);
        }

        /// At a face of direction N: the derivative of the velocity in direction C along direction D.
        template <int N, int C, int D>
        ASHLAR_INLINE double derivative(Index face) const {
            const auto at = [&](Index cell) { return u(cell, component<C>()); };
            [[maybe_unused]] const auto across = [&](Index cell) {
                return at(cell + step<D>()) - at(cell - step<D>());
            };
            if constexpr (D == N)
                return (at(face) - at(face - step<N>())) * inverse<D>();
            else
                return (across(face) + across(face - step<N>())) * (0.25 * inverse<D>());
        }

        template <int N>
        ASHLAR_INLINE double flux(Index face) const {
            const double viscosity = eta[N](face);
            if constexpr (!is_uniform) {
                return -all.b * curved_stress(axis<N>(), face, viscosity, N == 0 ? kappa(face) : 0);
            } else if constexpr (N == 0) {
                const double stretch = derivative<0, 0, 0>(face);
                const double divergence = stretch + derivative<0, 1, 1>(face) + derivative<0, 2, 2>(face);
                return -all.b * (2 * viscosity * stretch + (kappa(face) - 2.0 / 3 * viscosity) * divergence);
            } else {
                return -all.b * viscosity * (derivative<N, 0, N>(face) + derivative<N, N, 0>(face));
            }
        }
        ASHLAR_INLINE double stored(Index cell) const {
            const double mass = alpha(cell) * u(cell, component<0>());
            if constexpr (is_uniform)
                return mass;
            else
                return mass + all.b * geometric_source(cell);
        }

        /// Loops keep the gradient's long formula to one copy.
        ASHLAR_INLINE double curved_stress(int normal, Index face, double viscosity, double bulk) const {
            const VelocityGradient gradient{all.cells, u, all.readable};
            const bool is_shear = normal != turn;
            double sum = 0;
            const int terms = is_shear ? 2 : 3;
            ASHLAR_NO_UNROLL
            for (int n = 0; n < terms; ++n) {
                const int of = !is_shear ? n : n == 0 ? turn : normal;
                const double weight = is_shear ? viscosity : bulk + (n == turn ? 4.0 / 3 : -2.0 / 3) * viscosity;
                sum += weight * gradient.at_face(normal, of, is_shear ? turn + normal - of : n, face);
            }
            return sum;
        }

        /// Of the stress at the centre of the cell.
        ASHLAR_INLINE double geometric_source(Index cell) const {
            if (all.cells.coordinates() == Coordinates::cartesian) return 0;
            const VelocityGradient gradient{all.cells, u, all.readable};
            const double viscosity = (eta[0](cell) + eta[0](cell + step<0>())) / 2;
            const double bulk = (kappa(cell) + kappa(cell + step<0>())) / 2;
            Point stretch{};
            Point shear{};
            ASHLAR_NO_UNROLL
            for (int n = 0; n < 9; ++n) {
                const int of = n / 3;
                const int along = n % 3;
                const double entry = gradient.at_cell(of, along, cell);
                const auto in_place = [&](int axis) {
                    return Point{axis == 0 ? entry : 0, axis == 1 ? entry : 0, axis == 2 ? entry : 0};
                };
                stretch = stretch + in_place(of == along ? of : -1);
                shear = shear + in_place(of == along ? -1 : 3 - of - along);
            }
            const double tension = (bulk - 2.0 / 3 * viscosity) * (stretch.x + stretch.y + stretch.z);
            return all.cells.geometric_source(cell, 2 * viscosity * stretch + Point{tension, tension, tension},
                                              viscosity * shear)[turn];
        }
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

template <class Cells, class Make>
auto stress_of(const StressProblem& problem, const CellProblem::Operand& on, const Cells& cells, const Make& values) {
    return Stress<decltype(values(problem.alpha)), Cells>{
        on.u.views(on.u.ghosts()),
        values(problem.alpha),
        {values(problem.beta[0]), values(problem.beta[1]), values(problem.beta[2])},
        {values(problem.kappa[0]), values(problem.kappa[1]), values(problem.kappa[2])},
        problem.b,
        cells,
        VelocityGradient::readable_cells(on.u.geometry())};
}

template <class Use>
void with_stress(const StressProblem& problem, const CellProblem::Operand& on, const Use& use) {
    with_cells(on.u.layout(), [&](const auto& cells) {
        use(stress_of(problem, on, cells, [&](const LevelValues& values) { return values.on(on.level, 0); }));
    });
}

// On a uniform mesh, residuals are taken often enough to repay a kernel that reads no coefficients.
template <class Use>
void with_fastest(const StressProblem& problem, const CellProblem::Operand& on, const Use& use) {
    const Geometry& geometry = on.u.geometry();
    if (!problem.alpha.number() || !problem.beta.front().number() || !problem.kappa.front().number() ||
        !geometry.is_uniform())
        return with_stress(problem, on, use);
    use(stress_of(problem, on, UniformCells{{geometry.inverse_spacing()}},
                  [](const LevelValues& values) { return Number{*values.number()}; }));
}

// Steady directions mix the components, so each wall must treat those alike, and something must hold them in place.
bool can_mix_components(const StressProblem& problem) {
    const Stack& stack = problem.stack;
    const Geometry& geometry = stack.geometry(0);
    bool is_held = problem.alpha.least(0, 0) > 0;
    for (int axis = 0; axis < geometry.dimensions(); ++axis)
        for (const Side side : {Side::low(axis), Side::high(axis)}) {
            if (!geometry.has_walls(axis) || geometry.is_singular(axis, side.is_high)) continue;
            const WallCondition first = stack.walls().at(side, 0).condition;
            for (int component = 0; component < stack.components(); ++component) {
                const Boundary& wall = stack.walls().at(side, component);
                if (wall.kind != Boundary::Kind::condition || wall.condition.a != first.a ||
                    wall.condition.b != first.b)
                    return false;
            }
            is_held = is_held || first.a != 0;
        }
    return is_held;
}

}  // namespace

StressProblem::StressProblem(const Equation& equation, Stack unknown, const Fields<const double>* given_rhs)
    : CellProblem(equation, std::move(unknown), given_rhs, "eta"), kappa(on_faces(equation.kappa, "kappa")) {
    const int dimensions = stack.geometry(0).dimensions();
    if (stack.components() != dimensions)
        fail("the velocity '{}' has {} components, but the viscous equation needs one for each of the {} dimensions",
             stack.name(), stack.components(), dimensions);
    if (cut) {
        stack.geometry(0).require_uniform("the equation Viscous beside a body");
        cut->given_kappa = std::exchange(kappa, weighed_by_apertures(stack, kappa));
    }
    // A large bulk viscosity stiffens each component along its own axis, which only a local one has.
    const Geometry& geometry = stack.geometry(0);
    if (geometry.coordinates() == Coordinates::cartesian || kappa[0].largest() > beta[0].largest() ||
        !can_mix_components(*this))
        return;
    directions = {dimensions > 1 && geometry.coordinates() == Coordinates::spherical,
                  geometry.periodic().z != 0 && geometry.hi().z - geometry.lo().z > 2 * pi - 1e-9 &&
                      geometry.domain().extent().z > 2};
}

void StressProblem::residual(const Operand& on, const Shifts& shifts, Field<double>& r) const {
    with_fastest(*this, on, [&](const auto& flux) {
        store_double("multigrid: residual", residual_of(*this, on, flux, shifts), r);
    });
}

void StressProblem::residual(const Operand& on, const Shifts& shifts, double scale, Field<float>& r,
                             Reduction& largest) const {
    with_fastest(*this, on, [&](const auto& flux) {
        store_scaled_residual(residual_of(*this, on, flux, shifts), scale, r, largest);
    });
}

void StressProblem::record_fluxes(const Operand& on, const FluxSheets& sheets, const PackedWorkList& cells) const {
    with_stress(*this, on, [&](const auto& flux) { record_on_interface(flux, sheets, cells); });
}

void StressProblem::fluxes(const Operand& on, int axis, Field<double>& faces) const {
    with_stress(*this, on, [&](const auto& flux) { store_on_faces(flux, axis, faces); });
}

}  // namespace ashlar::detail::inline multigrid

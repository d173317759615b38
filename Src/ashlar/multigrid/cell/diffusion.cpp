#include "ashlar/multigrid/cell/diffusion.hpp"

#include "ashlar/multigrid/cell/flux_kernels.hpp"

namespace ashlar::detail::inline multigrid {

namespace {

template <class Values>
struct Diffusion {
    static constexpr bool coupled = false;

    Views<const double> u;
    Values alpha;
    Values beta[3];
    double a;
    Point conductance;  ///< b over the spacing
    Point inverse_spacing;

    struct InBox {
        using View = decltype(Values{}.in(0, 0));
        const Diffusion& all;
        ashlar::View<const double> u;
        View alpha;
        View beta[3];

        template <int N>
        ASHLAR_INLINE Index step() const {
            return Index::unit(N);
        }
        template <int N>
        ASHLAR_INLINE double inverse() const {
            return all.inverse_spacing[N];
        }
        template <int N>
        ASHLAR_INLINE double flux(Index face) const {
            return all.conductance[N] * beta[N](face) * (u(face - step<N>()) - u(face));
        }
        ASHLAR_INLINE double stored(Index cell) const { return all.a * alpha(cell) * u(cell); }
    };

    ASHLAR_INLINE InBox in(int box, int /*component*/) const {
        return {*this, u[box], alpha.in(box, 0), {beta[0].in(box, 0), beta[1].in(box, 0), beta[2].in(box, 0)}};
    }
};

template <class Values, class Make>
Diffusion<Values> diffusion_of(const CellProblem& problem, const CellProblem::Operand& on, const Make& values) {
    const Point inverse = on.u.geometry().inverse_spacing();
    return {on.u.views(on.u.ghosts()),
            values(problem.alpha),
            {values(problem.beta[0]), values(problem.beta[1]), values(problem.beta[2])},
            problem.a,
            {problem.b * inverse.x, problem.b * inverse.y, problem.b * inverse.z},
            inverse};
}

Diffusion<Source> diffusion_of(const CellProblem& problem, const CellProblem::Operand& on) {
    return diffusion_of<Source>(problem, on,
                                [&](const LevelValues& values) { return values.on(on.level, on.part.first); });
}

// Residuals are taken often enough to repay a kernel that reads no coefficients.
template <class Use>
void with_fastest(const DiffusionProblem& problem, const CellProblem::Operand& on, const Use& use) {
    if (!problem.alpha.number() || !problem.beta.front().number()) return use(diffusion_of(problem, on));
    use(diffusion_of<Number>(problem, on, [](const LevelValues& values) { return Number{*values.number()}; }));
}

}  // namespace

void DiffusionProblem::residual(const Operand& on, const Shifts& shifts, Field<double>& r) const {
    with_fastest(*this, on, [&](const auto& flux) {
        store_double("multigrid: residual", residual_of(*this, on, flux, shifts), r);
    });
}

void DiffusionProblem::residual(const Operand& on, const Shifts& shifts, double scale, Field<float>& r,
                                Reduction& largest) const {
    with_fastest(*this, on, [&](const auto& flux) {
        store_float("multigrid: residual", residual_of(*this, on, flux, shifts), scale, r, largest);
    });
}

void DiffusionProblem::record_fluxes(const Operand& on, const FluxSheets& sheets, const PackedWorkList& cells) const {
    record_on_interface(diffusion_of(*this, on), sheets, cells);
}

void DiffusionProblem::fluxes(const Operand& on, int axis, Field<double>& faces) const {
    store_on_faces(diffusion_of(*this, on), axis, faces);
}

}  // namespace ashlar::detail::inline multigrid

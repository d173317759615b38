#include "ashlar/multigrid/cell/diffusion.hpp"

#include "ashlar/multigrid/cell/flux_kernels.hpp"

namespace ashlar::detail::inline multigrid {

namespace {

/// A coefficient that needs no reading.
struct Number {
    double value;

    ASHLAR_INLINE Number operator[](int /*box*/) const { return *this; }
    ASHLAR_INLINE double operator()(Index /*point*/) const { return value; }
};

template <class Values>
struct Diffusion {
    static constexpr bool is_small = true;
    static constexpr int turn = 0;

    Views<const double> u;
    Values alpha;
    Values beta[3];
    double a;
    Point conductance;  ///< b over the spacing
    Point inverse_spacing;

    struct InBox {
        using View = decltype(Values{}[0]);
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

    ASHLAR_INLINE InBox in(int box) const {
        return {*this, u[box], alpha[box], {beta[0][box], beta[1][box], beta[2][box]}};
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
auto with_fastest(const CellProblem& problem, const CellProblem::Operand& on, const Use& use) {
    if (!problem.alpha.number() || !problem.beta.front().number()) return use(diffusion_of(problem, on));
    return use(diffusion_of<Number>(problem, on, [](const LevelValues& values) { return Number{*values.number()}; }));
}

}  // namespace

void DiffusionProblem::residual(const Operand& on, Shift shift, Field<double>& r) const {
    with_fastest(*this, on, [&](const auto& flux) {
        return store_double("multigrid: residual", residual_of(*this, on, flux, shift), r, on.component);
    });
}

std::uint64_t DiffusionProblem::residual(const Operand& on, Shift shift, double scale, Field<float>& r) const {
    return with_fastest(*this, on, [&](const auto& flux) {
        return store_float("multigrid: residual", residual_of(*this, on, flux, shift), scale, r);
    });
}

void DiffusionProblem::record_fluxes(const Operand& on, const FluxSheets& sheets) const {
    record_on_interface(diffusion_of(*this, on), on.component, sheets);
}

void DiffusionProblem::fluxes(const Operand& on, int axis, Field<double>& faces) const {
    store_on_faces(diffusion_of(*this, on), on.component, axis, faces);
}

}  // namespace ashlar::detail::inline multigrid

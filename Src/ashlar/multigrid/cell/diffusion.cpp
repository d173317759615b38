#include "ashlar/multigrid/cell/diffusion.hpp"

#include "ashlar/multigrid/cell/flux_kernels.hpp"

namespace ashlar::detail::inline multigrid {

namespace {

template <class Values, class Cells>
struct Diffusion {
    static constexpr bool coupled = false;
    static constexpr bool is_constant = std::is_same_v<Values, Number>;
    static constexpr bool is_uniform = Cells::is_uniform;

    Views<const double> u;
    Values alpha;
    Values beta[3];
    double a;
    Point conductance;  ///< b, over the spacing if there is one
    Cells cells;

    struct InBox {
        using View = decltype(Values{}.in(0, 0));
        const Diffusion& all;
        ashlar::View<const double> u;
        View alpha;
        View beta[3];

        template <int N>
        ASHLAR_INLINE int axis() const {
            return N;
        }
        ASHLAR_INLINE const Cells& scale() const { return all.cells; }
        template <int N>
        ASHLAR_INLINE double flux(Index face) const {
            double coupling = all.conductance[N];
            if constexpr (!is_uniform) coupling *= all.cells.inverse_distance(N, face);
            return coupling * beta[N](face) * (u(face - Index::unit(N)) - u(face));
        }
        ASHLAR_INLINE double stored(Index cell) const { return all.a * alpha(cell) * u(cell); }
    };

    ASHLAR_INLINE InBox in(int box, int /*component*/) const {
        return {*this, u[box], alpha.in(box, 0), {beta[0].in(box, 0), beta[1].in(box, 0), beta[2].in(box, 0)}};
    }
};

// Calls `use` with the flux that has `values(coefficient)` for its coefficients.
template <class Make, class Use>
void with_diffusion(const CellProblem& problem, const CellProblem::Operand& on, const Make& values, const Use& use) {
    with_cells(on.u.layout(), [&]<class Cells>(const Cells& cells) {
        const Point inverse = Cells::is_uniform ? on.u.geometry().inverse_spacing() : Point{1, 1, 1};
        use(Diffusion<decltype(values(problem.alpha)), Cells>{
            on.u.views(on.u.ghosts()),
            values(problem.alpha),
            {values(problem.beta[0]), values(problem.beta[1]), values(problem.beta[2])},
            problem.a,
            problem.b * inverse,
            cells});
    });
}

template <class Use>
void with_diffusion(const CellProblem& problem, const CellProblem::Operand& on, const Use& use) {
    with_diffusion(problem, on, [&](const LevelValues& values) { return values.on(on.level, on.part.first); }, use);
}

// Residuals are taken often enough to repay a kernel that reads no coefficients.
template <class Use>
void with_fastest(const DiffusionProblem& problem, const CellProblem::Operand& on, const Use& use) {
    if (!problem.alpha.number() || !problem.beta.front().number()) return with_diffusion(problem, on, use);
    with_diffusion(problem, on, [](const LevelValues& values) { return Number{*values.number()}; }, use);
}

}  // namespace

DiffusionProblem::DiffusionProblem(const Equation& equation, Stack unknown, const Fields<const double>* given_rhs)
    : CellProblem(equation, std::move(unknown), given_rhs, "beta"), zero_(LevelValues::of(stack, 0)) {
    if (given_rhs != nullptr && stack.has_open_side()) outside.emplace(equation, stack, rhs);
}

void DiffusionProblem::residual(const Operand& on, const Shifts& shifts, Field<double>& r) const {
    with_fastest(*this, on, [&](const auto& flux) {
        store_double("multigrid: residual", residual_of(*this, on, flux, shifts), r);
    });
}

void DiffusionProblem::residual(const Operand& on, const Shifts& shifts, double scale, Field<float>& r,
                                Reduction& largest) const {
    with_fastest(*this, on, [&](const auto& flux) {
        store_scaled_residual(residual_of(*this, on, flux, shifts), scale, r, largest);
    });
}

void DiffusionProblem::record_fluxes(const Operand& on, const FluxSheets& sheets, const PackedWorkList& cells) const {
    with_diffusion(*this, on, [&](const auto& flux) { record_on_interface(flux, sheets, cells); });
}

void DiffusionProblem::fluxes(const Operand& on, int axis, Field<double>& faces) const {
    with_diffusion(*this, on, [&](const auto& flux) { store_on_faces(flux, axis, faces); });
}

}  // namespace ashlar::detail::inline multigrid

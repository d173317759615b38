#include "ashlar/multigrid/cell_operator.hpp"

#include "ashlar/multigrid/cell_fluxes.hpp"
#include "ashlar/multigrid/imbalance.hpp"

namespace ashlar::detail {
namespace {

template <int N, class InBox>
ASHLAR_INLINE double outflow(const InBox& box, Index cell) {
    return (box.template flux<N>(cell + box.template step<N>()) - box.template flux<N>(cell)) *
           box.template inverse<N>();
}

template <class Operator>
struct Residual {
    Operator op;
    Source rhs;
    Shift shift;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [in = op.in(box), source = rhs[box], less = shift](int i, int j, int k) {
            const Index cell(i, j, k);
            return Imbalance{less.taken_from(source(cell)) - in.stored(cell) -
                             (outflow<0>(in, cell) + outflow<1>(in, cell) + outflow<2>(in, cell))};
        };
    }
};

// Calls `use(flux)` with the function that gives the flux through a face normal to `axis`.
template <class Operator, class Use>
ASHLAR_INLINE void with_flux(const Operator& op, int box, int axis, const Use& use) {
    const int direction = (axis + 3 - op.turn) % 3;
    if (direction == 0)
        use([in = op.in(box)](Index face) { return in.template flux<0>(face); });
    else if (direction == 1)
        use([in = op.in(box)](Index face) { return in.template flux<1>(face); });
    else
        use([in = op.in(box)](Index face) { return in.template flux<2>(face); });
}

template <class Operator>
struct StoreFluxes {
    Operator op;
    Views<double> faces;
    int axis;
    int component;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, box, to = faces[box]](int i, int j, int k) {
            with_flux(op, box, axis, [&](const auto& flux) { to(i, j, k, component) = flux({i, j, k}); });
        };
    }
};

template <class Operator>
struct RecordSeam {
    Operator op;
    const Seam* seams;
    Views<double> totals;
    int component;
    bool is_fine;
    Index ratio;  // 1 on the coarse side

    ASHLAR_INLINE void operator()(int item, Tile tile, std::byte* /*scratch*/) const {
        const Seam seam = seams[item];
        const Index parts = ratio.with(seam.axis, 1);
        int box = is_fine ? seam.fine_box : seam.coarse_box;
        ASHLAR_PER_THREAD(box);
        with_flux(op, box, seam.axis, [&](const auto& flux) {
            tile.for_each(tile.box, [&](int i, int j, int k) {
                const Index first = (Index(i, j, k) + seam.to_face(is_fine)) * ratio;
                double sum = 0;
                for (int z = 0; z < parts.z; ++z)
                    for (int y = 0; y < parts.y; ++y)
                        for (int x = 0; x < parts.x; ++x) sum += flux(first + Index(x, y, z));
                totals[item](i, j, k, component) = sum / (parts.x * parts.y * parts.z);
            });
        });
    }
};

template <class Values, class Make>
Diffusion<Values> diffusion_of(const CellOperator& on, const Make& values) {
    const Problem& problem = on.problem;
    const Point inverse = on.u.geometry().inverse_spacing();
    return {on.u.views(on.u.ghosts()),
            values(problem.alpha),
            {values(problem.beta[0]), values(problem.beta[1]), values(problem.beta[2])},
            problem.a,
            {problem.b * inverse.x, problem.b * inverse.y, problem.b * inverse.z},
            inverse};
}

Diffusion<Source> diffusion_of(const CellOperator& on) {
    return diffusion_of<Source>(on, [&](const LevelValues& values) { return values.on(on.level, on.part.first); });
}

Stress stress_of(const CellOperator& on) {
    const Problem& problem = on.problem;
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

template <class Use>
auto with_operator(const CellOperator& on, const Use& use) {
    return on.problem.is_viscous ? use(stress_of(on)) : use(diffusion_of(on));
}

// Residuals are taken often enough to repay a kernel that reads no coefficients.
template <class Use>
auto with_residual(const CellOperator& on, Shift shift, const Use& use) {
    const Problem& problem = on.problem;
    const auto use_residual = [&]<class Operator>(const Operator& op) {
        return use(Residual<Operator>{op, problem.rhs.on(on.level, on.part.first + on.component), shift});
    };
    if (problem.is_viscous || !problem.alpha.number() || !problem.beta.front().number())
        return with_operator(on, use_residual);
    return use_residual(diffusion_of<Number>(on, [](const LevelValues& values) { return Number{*values.number()}; }));
}

}  // namespace

template <class Values>
inline constexpr bool covers_whole_boxes<Residual<Diffusion<Values>>> = true;

// By itself nvcc saves registers, and has too few of a point's loads in flight.
template <class Operator>
[[maybe_unused]] inline constexpr int blocks_at_once<KeepNarrow<Residual<Operator>>> = 4;

void CellOperator::residual(Shift shift, Field<double>& r) const {
    with_residual(*this, shift, [&](const auto& body) { keep_wide("multigrid: residual", body, r, component); });
}

std::uint64_t CellOperator::residual(Shift shift, double scale, Field<float>& r) const {
    return with_residual(*this, shift,
                         [&](const auto& body) { return keep_narrow("multigrid: residual", body, scale, r); });
}

void CellOperator::record_fluxes(FluxRegister& fluxes, bool is_fine) const {
    const FluxPlan& plan = fluxes.plan();
    with_operator(*this, [&]<class Operator>(const Operator& op) {
        launch_tiles(
            "multigrid: record fluxes", is_fine ? plan.fine_side : plan.coarse_side, 0,
            RecordSeam<Operator>{op, plan.seams.data(), is_fine ? fluxes.fine_totals() : fluxes.coarse_totals(),
                                 component, is_fine, is_fine ? plan.ratio : 1});
    });
}

void CellOperator::fluxes(int axis, Field<double>& faces) const {
    const KernelRequest request("multigrid: fluxes", writes(faces));
    with_operator(*this, [&]<class Operator>(const Operator& op) {
        launch("multigrid: fluxes", request.points(), 1, StoreFluxes<Operator>{op, faces.views(0), axis, component});
    });
    faces.mark_written();
}

}  // namespace ashlar::detail

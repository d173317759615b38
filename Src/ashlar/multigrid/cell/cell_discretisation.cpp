#include "ashlar/multigrid/cell/cell_discretisation.hpp"

#include "ashlar/amr/average_down.hpp"
#include "ashlar/amr/operators/coarse_fine.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/measures.hpp"
#include "ashlar/multigrid/setup/from_below.hpp"
#include "ashlar/multigrid/setup/residuals.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

struct Shifted {
    [[maybe_unused]] static constexpr LaunchHints hints{.covers_whole_boxes = true};

    Source rhs;
    Shift shift;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [f = rhs[box], less = shift](int i, int j, int k) { return PointResidual{less.taken_from(f(i, j, k))}; };
    }
};

struct LessMassTerm {
    Shifted rhs;
    double a;
    Source alpha;
    Source u;

    ASHLAR_INLINE auto bind(int box, int layer) const {
        return [f = rhs.bind(box, layer), factor = a, mass = alpha[box], values = u[box]](int i, int j, int k) {
            return PointResidual{f(i, j, k).residual - factor * mass(i, j, k) * values(i, j, k)};
        };
    }
};

// Marks a cell of the level in a field of boundary weights, which are never negative.
constexpr float present = -1;

// The stress on a component is taken as diffusion that is stiffer along its own axis.
struct AssembleCellStencil {
    Source alpha;
    Source beta[3];
    Source kappa;
    double mass_factor;
    Point beta_factors;
    Point kappa_factors;
    Index kappa_step;
    Views<const float> boundary_weights;
    Views<int> stencil;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, mass = alpha[box], x = beta[0][box], y = beta[1][box], z = beta[2][box], bulk = kappa[box],
                boundary_weight = boundary_weights[box], to = stencil[box]](int i, int j, int k) -> std::uint64_t {
            const Index cell(i, j, k);
            const double low_bulk = bulk(cell);
            const double high_bulk = bulk(cell + kappa_step);
            StencilEntries found{};
            const auto along = [&](int axis, const View<const double>& faces) {
                const Index step = Index::unit(axis);
                const auto low = float(beta_factors[axis] * faces(cell) + kappa_factors[axis] * low_bulk);
                const auto high = float(beta_factors[axis] * faces(cell + step) + kappa_factors[axis] * high_bulk);
                found.off_diagonal[axis] = choose(boundary_weight(cell - step) == present, low, 0.0F);
                found.boundary_term[axis] = low * greater(boundary_weight(cell - step), 0.0F) +
                                            high * greater(boundary_weight(cell + step), 0.0F);
            };
            along(0, x);
            along(1, y);
            along(2, z);
            found.mass = float(mass_factor * mass(cell));
            return std::bit_cast<unsigned>(PackedStencil::store(to, cell, found));
        };
    }
};

// A coarse cell is coupled more strongly to the fine cells beside it than to the covered cell that stands for them, so
// a correction on the coarse level would overshoot there. Moving this share of that neighbour's residual under the
// cover makes up for it at all wavelengths, and takes the error left by an iteration from 0.16 to 0.06.
constexpr float inward_share = 0.125F;

struct TakeFromNeighbours {
    InterfacesByCell interfaces;
    Views<const float> r;
    Views<float> f;

    ASHLAR_INLINE auto bind(int interface, int /*layer*/) const {
        const int box = interfaces.interfaces[interface].coarse_box;
        return [this, interface, from = r[box], to = f[box]](int i, int j, int k) {
            int faces = 0;
            if (interfaces.for_each_at(interface, {i, j, k},
                                       [&](int /*number*/, const Interface& /*interface*/) { ++faces; }))
                to(i, j, k) -= float(faces) * inward_share * from(i, j, k);
        };
    }
};

struct AddUnderCover {
    Views<const float> r;
    Views<float> f;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [from = r[box], to = f[box]](int i, int j, int k) {
            to(i, j, k) +=
                inward_share * ((from(i - 1, j, k) + from(i + 1, j, k)) + (from(i, j - 1, k) + from(i, j + 1, k)) +
                                (from(i, j, k - 1) + from(i, j, k + 1)));
        };
    }
};

}  // namespace

CellDiscretisation::CellDiscretisation(const CellProblem& problem, Part part)
    : Discretisation(problem, part), problem_(problem), walls_(stack().size()) {
    for (int level = 0; level < stack().size(); ++level)
        for (int component = 0; component < part.count; ++component)
            walls_[level].emplace_back(stack(), level, part.first + component, problem.reads_edges());
    for (int level = 1; level < stack().size(); ++level) jumps_.emplace_back(problem, level, part.first);
}

void CellDiscretisation::synchronise(DoubleVector& values) {
    for (int level = stack().size() - 1; level > 0; --level) average_down(values[level], values[level - 1]);
}

double CellDiscretisation::mean(DoubleVector& values, int component) {
    synchronise(values);
    return sum(values.front(), component) / double(stack().layout(0).cell_count());
}

void CellDiscretisation::find_volumes(int level, Field<float>& shares) const {
    set_points(KernelRequest("multigrid: volumes", writes(shares)).points(), shares, 1);
    if (level + 1 < stack().size()) set_points(covered_cells(shares.layout(), stack().layout(level + 1)), shares, 0);
    shares.mark_written();
}

void CellDiscretisation::complete(DoubleVector& u) {
    synchronise(u);
    for (int level = 0; level < stack().size(); ++level) {
        if (level > 0) jumps_[level - 1].interpolate(Targets::coarse_fine, u[level - 1], u[level]);
        if (level == 0 && below()) take_from_below(Targets::coarse_fine, *below(), u[level]);
        exchange_ghosts(u[level]);
        for (int component = 0; component < part().count; ++component)
            walls_[level][component].fill_ghosts(u[level], component);
    }
}

void CellDiscretisation::residual_on(int level, const DoubleVector& u, Field<double>& r) {
    const auto on = [&](int n, int component) { return CellProblem::Operand{part(), n, component, u[n]}; };
    for (int component = 0; component < part().count; ++component)
        problem_.residual(on(level, component), shift(component), r);
    if (level + 1 == stack().size()) return;

    FluxRegister fluxes(stack().layout(level), stack().layout(level + 1), part().count);
    for (int component = 0; component < part().count; ++component) {
        problem_.record_fluxes(on(level, component), fluxes.coarse_side());
        problem_.record_fluxes(on(level + 1, component), fluxes.fine_side());
    }
    fluxes.correct(r);
    set_points(covered_cells(stack().layout(level), stack().layout(level + 1)), r, 0);
}

void CellDiscretisation::residual(DoubleVector& u, DoubleVector& r) {
    complete(u);
    for (int level = 0; level < stack().size(); ++level) residual_on(level, u, r[level]);
}

double CellDiscretisation::residual(DoubleVector& u, double scale, FloatVector& r) {
    complete(u);
    const int finest = stack().size() - 1;
    std::uint64_t largest = 0;
    // Fine and coarse fluxes nearly cancel, so a level that needs both is rounded only afterwards.
    for (int level = 0; level < finest; ++level) {
        Field<double> wide(stack().layout(level), {.name = "multigrid.residual", .components = part().count},
                           Unwritten{});
        residual_on(level, u, wide);
        for (int component = 0; component < part().count; ++component) {
            const Shifted stored{{wide.views(0).read_only(), component}, {}};
            largest = greater(largest, store_float("multigrid: round residual", stored, scale, r[component][level]));
        }
    }
    for (int component = 0; component < part().count; ++component) {
        const CellProblem::Operand on{part(), finest, component, u[finest]};
        largest = greater(largest, problem_.residual(on, shift(component), scale, r[component][finest]));
    }
    return largest_magnitude(stack().runtime(), largest);
}

double CellDiscretisation::largest_source(const DoubleVector* u) {
    const char* label = "multigrid: measure source";
    const auto with_source = [&](int level, int component, const auto& use) {
        const int n = part().first + component;
        const Shifted rhs{problem_.rhs.on(level, n), shift(component)};
        if (u == nullptr) return use(rhs);
        return use(LessMassTerm{rhs, problem_.a, problem_.alpha.on(level, n), {(*u)[level].views(0), component}});
    };
    DoubleVector means;
    if (stack().size() > 1) {
        means = stack().make(part());
        for (int level = 0; level < stack().size(); ++level)
            for (int component = 0; component < part().count; ++component)
                with_source(level, component,
                            [&](const auto& source) { store_double(label, source, means[level], component); });
        synchronise(means);
    }
    std::uint64_t largest = 0;
    const auto take = [&](const auto& source) { largest = greater(largest, measure(label, source, stack()[0])); };
    for (int component = 0; component < part().count; ++component) {
        if (means.empty())
            with_source(0, component, take);
        else
            take(Shifted{{means.front().views(0).read_only(), component}, {}});
    }
    return largest_magnitude(stack().runtime(), largest);
}

DoubleVector CellDiscretisation::fluxes(const DoubleVector& u, int axis) {
    DoubleVector faces;
    for (int level = 0; level < stack().size(); ++level) {
        faces.emplace_back(
            stack().layout(level),
            FieldSpec{.name = "multigrid.flux", .components = part().count, .centring = Centring::face(axis)},
            Unwritten{});
        for (int component = 0; component < part().count; ++component)
            problem_.fluxes({part(), level, component, u[level]}, axis, faces.back());
    }
    synchronise(faces);
    return faces;
}

LevelStencil CellDiscretisation::assemble_stencil(int level, int component) {
    const CellProblem& given = problem_;
    const Layout& layout = stack().layout(level);
    const int n = part().first + component;
    const double unit = std::abs(given.unit());
    const Index own = given.stiffening(component).axis;
    const LevelValues& kappa = given.stiffening(component).bulk;
    const auto per_axis = [](const auto& along) { return Point{along(0), along(1), along(2)}; };
    const Point links = given.off_diagonal_factors(level);
    const Point beta_factors = per_axis([&](int axis) { return unit * links[axis] * (1 + own[axis] / 3.0); });
    const Point kappa_factors = per_axis([&](int axis) { return unit * links[axis] * own[axis]; });

    Field<int> stencil(
        layout, {.name = "multigrid.stencil", .components = PackedStencil::words, .ghosts = cycle_ghosts}, Unwritten{});
    Field<float> boundary_weights(layout, {.name = "multigrid.boundary_weight", .ghosts = cycle_ghosts}, Unwritten{});
    const KernelRequest request("multigrid: assemble stencil", writes(stencil));
    set_points(request.points(), boundary_weights, present);
    exchange_ghosts(boundary_weights);
    set_absent(boundary_weights, 1);
    walls_[level][component].fill_boundary_weights(boundary_weights);
    const std::uint64_t row_sums = fold_over<Largest>(
        "multigrid: assemble stencil", request.points(),
        AssembleCellStencil{given.alpha.on(level, n),
                            {given.beta[0].on(level, n), given.beta[1].on(level, n), given.beta[2].on(level, n)},
                            kappa.on(level, n),
                            unit * std::abs(given.a),
                            beta_factors,
                            kappa_factors,
                            own,
                            boundary_weights.views(layout.geometry().active()).read_only(),
                            stencil.views(0)});

    const auto varies = [&](Side side) { return stack().walls().at(side, n).kind == Boundary::Kind::varying; };
    const double bulk = kappa.typical(level, n);
    const Point strength = per_axis([&](int axis) -> double {
        return PackedStencil::rounded(
            float(beta_factors[axis] * given.beta[axis].typical(level, n) + kappa_factors[axis] * bulk));
    });
    return {std::move(stencil), layout.runtime().ranks().max(std::int64_t(row_sums)) != 0, strength,
            given.beta.front().number() && kappa.number(),
            !given.alpha.number() || varies(Side::low(0)) || varies(Side::high(0))};
}

void CellDiscretisation::restrict_level(const Field<float>& fine, Field<float>& r, Field<float>& coarse) {
    average_down(fine, coarse);
    exchange_ghosts(r);
    const Views<const float> from = r.views(r.ghosts()).read_only();
    const FluxPlan& plan = FluxPlan::between(coarse.layout(), fine.layout());
    launch("multigrid: restrict level", covered_cells(coarse.layout(), fine.layout()), 1,
           AddUnderCover{from, coarse.views(0)});
    launch("multigrid: restrict level", plan.coarse_cells, 1,
           TakeFromNeighbours{plan.by_cell(), from, coarse.views(0)});
}

void CellDiscretisation::prolong(int level, const Field<float>& coarse, Field<float>& fine) {
    jumps_[level - 1].interpolate(Targets::whole, coarse, fine);
}

}  // namespace ashlar::detail::inline multigrid

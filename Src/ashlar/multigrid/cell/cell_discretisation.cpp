#include "ashlar/multigrid/cell/cell_discretisation.hpp"

#include "ashlar/amr/operators/average_near_edges.hpp"
#include "ashlar/amr/operators/coarse_fine.hpp"
#include "ashlar/amr/operators/point_weights.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/multigrid/cell/cell_vectors.hpp"
#include "ashlar/multigrid/setup/coupling_sizes.hpp"
#include "ashlar/multigrid/setup/from_below.hpp"
#include "ashlar/multigrid/setup/residuals.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

struct Shifted {
    [[maybe_unused]] static constexpr LaunchHints hints{.covers_whole_boxes = true};

    Source rhs;
    Shifts shifts;

    ASHLAR_INLINE auto bind(int box, int n) const {
        return [f = rhs.in(box, n), less = shifts[n]](int i, int j, int k) {
            return PointResidual{less.taken_from(f(i, j, k))};
        };
    }
};

struct LessMassTerm {
    Shifted rhs;
    double a;
    Source alpha;
    Source u;

    ASHLAR_INLINE auto bind(int box, int layer) const {
        return [f = rhs.bind(box, layer), factor = a, mass = alpha.in(box, layer), values = u.in(box, layer)](
                   int i, int j, int k) {
            return PointResidual{f(i, j, k).residual - factor * mass(i, j, k) * values(i, j, k)};
        };
    }
};

// The stress on a component is taken as diffusion that is stiffer along its own axis.
template <bool IsUniform>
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
    int component;  // of those two
    VolumeShares shares;
    double stiffness;  // the unit times b
    Index direction;   // the component's, if it turns

    ASHLAR_INLINE double coupling(int axis, Index face) const {
        return IsUniform ? 1 : coupling_at(shares, axis, face);
    }

    // A velocity that is the same in neighbouring cells still strains them where the directions turn. It acts as a
    // mass.
    ASHLAR_INLINE double strain_of_turning(Index cell) const {
        const Metric& metric = shares.metric;
        if (direction == 0 || metric.coordinates() == Coordinates::cartesian) return 0;
        if (direction.x != 0)
            return (metric.is_spherical() ? 2 : 1) * square(metric.along(0)(MetricAxis::per_z, cell.x));
        return direction.z != 0 || metric.is_spherical() ? square(metric.per_length(2, cell)) : 0;
    }

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, mass = alpha[box], x = beta[0][box], y = beta[1][box], z = beta[2][box], bulk = kappa[box],
                boundary_weight = boundary_weights.at(box, component),
                to = stencil.at(box, PackedStencil::words * component)](int i, int j, int k) -> std::uint64_t {
            const Index cell(i, j, k);
            const double low_bulk = bulk(cell);
            const double high_bulk = bulk(cell + kappa_step);
            StencilEntries found{};
            const auto along = [&](int axis, const View<const double>& faces) {
                const Index step = Index::unit(axis);
                const auto low =
                    float((beta_factors[axis] * faces(cell) + kappa_factors[axis] * low_bulk) * coupling(axis, cell));
                const auto high = float((beta_factors[axis] * faces(cell + step) + kappa_factors[axis] * high_bulk) *
                                        coupling(axis, cell + step));
                found.off_diagonal[axis] = choose(boundary_weight(cell - step) == present_cell, low, 0.0F);
                found.boundary_term[axis] = low * greater(boundary_weight(cell - step), 0.0F) +
                                            high * greater(boundary_weight(cell + step), 0.0F);
            };
            along(0, x);
            along(1, y);
            along(2, z);
            double own = mass_factor * mass(cell);
            if constexpr (!IsUniform)
                own = shares(cell) * (own + stiffness * (4.0 / 3 * x(cell) + low_bulk) * strain_of_turning(cell));
            found.mass = float(own);
            return std::bit_cast<unsigned>(PackedStencil::store(to, cell, found));
        };
    }
};

// A coarse cell is coupled more strongly to the fine cells beside it than to the covered cell that stands for them, so
// a correction on the coarse level would overshoot there. Moving this share of that neighbour's residual under the
// cover makes up for it at all wavelengths, and takes the error left by an iteration from 0.16 to 0.06. That is for
// pure diffusion. The mass couples nothing, so the share falls as that grows.
constexpr double inward_share = 0.125;

// The residual is zero under the cover, so this sums that of the uncovered neighbours.
struct FindInwardShares {
    Views<const float> r;
    Views<float> shares;
    float share;

    ASHLAR_INLINE auto bind(int box, int n) const {
        return [this, from = r.at(box, n), to = shares.at(box, n)](int i, int j, int k) {
            to(i, j, k) = share * ((from(i - 1, j, k) + from(i + 1, j, k)) + (from(i, j - 1, k) + from(i, j + 1, k)) +
                                   (from(i, j, k - 1) + from(i, j, k + 1)));
        };
    }
};

struct AddUnderCover {
    Views<const float> shares;
    Views<float> r;

    ASHLAR_INLINE auto bind(int box, int n) const {
        return [from = shares.at(box, n), to = r.at(box, n)](int i, int j, int k) { to(i, j, k) += from(i, j, k); };
    }
};

struct TakeFromNeighbours {
    InterfacesByCell interfaces;
    Views<float> r;
    float share;

    ASHLAR_INLINE auto bind(int interface, int n) const {
        const int box = interfaces.interfaces[interface].coarse_box;
        return [this, interface, own = r.at(box, n)](int i, int j, int k) {
            int faces = 0;
            if (interfaces.for_each_at(interface, {i, j, k},
                                       [&](int /*number*/, const Interface& /*interface*/) { ++faces; }))
                own(i, j, k) -= float(faces) * share * own(i, j, k);
        };
    }
};

template <class Along>
Point by_axis(const Along& along) {
    return {along(0), along(1), along(2)};
}

}  // namespace

CellDiscretisation::CellDiscretisation(const CellProblem& problem, Part part)
    : Discretisation(problem, part), problem_(problem) {
    for (int level = 0; level < stack().size(); ++level)
        walls_.emplace_back(stack(), level, part, problem.reads_edges(), problem.outside ? &*problem.outside : nullptr);
    for (int level = 1; level < stack().size(); ++level) jumps_.emplace_back(problem, level, part.first);
}

void CellDiscretisation::synchronise(DoubleVector& values) { average_all_down(values); }

double CellDiscretisation::mean(DoubleVector& values, int component) { return mean_over_cells(values, component); }

void CellDiscretisation::find_volumes(int level, Field<float>& shares) const {
    find_cell_volumes(stack(), level, shares);
}

void CellDiscretisation::complete(DoubleVector& u) {
    // Stencils reach one cell under a finer level. On the coarsest level that cell is the mean of several on the
    // others.
    for (int level = stack().size() - 1; level > 0; --level) {
        const Index depth =
            floor_divide(stack().geometry(level - 1).domain().extent(), stack().geometry(0).domain().extent());
        average_near_edges(u[level], u[level - 1], depth);
    }
    for (int level = 0; level < stack().size(); ++level) {
        if (level > 0) jumps_[level - 1].interpolate(Targets::coarse_fine, u[level - 1], u[level]);
        if (level == 0 && below()) take_from_below(Targets::coarse_fine, *below(), u[level]);
        exchange_ghosts(u[level]);
        walls_[level].fill_ghosts(u[level]);
    }
}

Shifts CellDiscretisation::shifts() {
    const auto of = [&](int component) { return component < part().count ? shift(component) : Shift{}; };
    return {of(0), of(1), of(2)};
}

void CellDiscretisation::residual_on(int level, const DoubleVector& u, Field<double>& r) {
    problem_.residual({part(), level, u[level]}, shifts(), r);
    if (level + 1 == stack().size()) return;

    const Layout& coarse = stack().layout(level);
    const Layout& fine = stack().layout(level + 1);
    const FluxPlan& plan = FluxPlan::between(coarse, fine);
    struct Key : CacheKey<PackedWorkList> {};
    const auto& fine_cells =
        fine.cached<Key>({}, coarse, [&] { return PackedWorkList(fine.runtime(), plan.fine_side_cells); });
    if (level == std::ssize(registers_)) registers_.emplace_back(coarse, fine, part().count);
    FluxRegister& fluxes = registers_[level];
    problem_.record_fluxes({part(), level, u[level]}, fluxes.coarse_side(), plan.coarse_cells);
    problem_.record_fluxes({part(), level + 1, u[level + 1]}, fluxes.fine_side(), fine_cells);
    finish_recording(level, fluxes.coarse_side(), plan.coarse_cells);
    finish_recording(level + 1, fluxes.fine_side(), fine_cells);
    fluxes.correct(r);
    set_points(covered_cells(coarse, fine), r, 0);
}

void CellDiscretisation::residual(DoubleVector& u, DoubleVector& r) {
    complete(u);
    for (int level = 0; level < stack().size(); ++level) residual_on(level, u, r[level]);
}

void CellDiscretisation::residual(DoubleVector& u, double scale, FloatVector& r, Reduction& largest) {
    complete(u);
    const int finest = stack().size() - 1;
    // Fine and coarse fluxes nearly cancel, so a level that needs both is rounded only afterwards.
    for (int level = 0; level < finest; ++level) {
        Field<double> wide(stack().layout(level), {.name = "multigrid.residual", .components = part().count},
                           Unwritten{});
        residual_on(level, u, wide);
        round_residual(wide, scale, r[level], largest);
    }
    problem_.residual({part(), finest, u[finest]}, shifts(), scale, r[finest], largest);
}

double CellDiscretisation::largest_source(const DoubleVector* u) {
    const char* label = "multigrid: measure source";
    const auto with_source = [&](int level, const auto& use) {
        const Shifted rhs{problem_.rhs.on(level, part().first), shifts()};
        if (u == nullptr) return use(rhs);
        return use(LessMassTerm{rhs, problem_.a, problem_.alpha.on(level, part().first), {(*u)[level].views(0), 0}});
    };
    const auto largest_of = [&](const auto& source) { return measure(label, source, stack()[0], part().count); };
    if (stack().size() == 1 && stack().geometry(0).is_uniform()) return with_source(0, largest_of);

    DoubleVector means = stack().make(part());
    for (int level = 0; level < stack().size(); ++level)
        with_source(level, [&](const auto& source) { store_double(label, source, means[level]); });
    return largest_on_coarsest(means);
}

DoubleVector CellDiscretisation::fluxes(const DoubleVector& u, int axis) {
    DoubleVector faces;
    for (int level = 0; level < stack().size(); ++level) {
        faces.emplace_back(
            stack().layout(level),
            FieldSpec{.name = "multigrid.flux", .components = part().count, .centring = Centring::face(axis)},
            Unwritten{});
        problem_.fluxes({part(), level, u[level]}, axis, faces.back());
        finish_fluxes(level, axis, faces.back());
    }
    synchronise(faces);
    return faces;
}

std::pair<Point, Point> CellDiscretisation::entry_factors(int level, int component) const {
    const double unit = std::abs(problem_.unit());
    const Index own = problem_.stiffening(component).axis;
    const Point couplings = problem_.off_diagonal_factors(level);
    // A steady direction may lie along any axis, or across it.
    const auto along = [&](int axis) { return problem_.directions ? 0.5 : own[axis]; };
    return {by_axis([&](int axis) { return unit * couplings[axis] * (1 + along(axis) / 3.0); }),
            by_axis([&](int axis) { return unit * couplings[axis] * own[axis]; })};
}

StencilSizes CellDiscretisation::stencil_sizes(int level, int component) const {
    const int n = part().first + component;
    const LevelValues& kappa = problem_.stiffening(component).bulk;
    const std::pair<Point, Point> factors = entry_factors(level, component);
    const CouplingSizes& couplings = CouplingSizes::of(stack().layout(level));
    const auto entry = [&](int axis, double beta, double bulk, Point coupling) -> double {
        return PackedStencil::rounded(
            float((factors.first[axis] * beta + factors.second[axis] * bulk) * coupling[axis]));
    };
    const double bulk = kappa.typical(level, n);
    return {
        by_axis([&](int axis) { return entry(axis, problem_.beta[axis].typical(level, n), bulk, couplings.typical); }),
        by_axis(
            [&](int axis) { return entry(axis, problem_.beta[axis].largest(), kappa.largest(), couplings.largest); }),
        problem_.a != 0
            ? std::abs(problem_.unit() * problem_.a) * problem_.alpha.least(level, n) * couplings.least_share
            : 0,
        problem_.beta.front().number() && kappa.number() && stack().geometry(level).is_uniform()};
}

Field<float> CellDiscretisation::weigh_boundaries(int level, Part components) const {
    Field<float> weights(stack().layout(level),
                         {.name = "multigrid.boundary_weight", .components = components.count, .ghosts = cycle_ghosts},
                         Unwritten{});
    set_points(KernelRequest("multigrid: assemble stencil", writes(weights)).points(), weights, present_cell);
    exchange_ghosts(weights);
    set_absent(weights, 1);
    walls_[level].fill_boundary_weights(weights, components.first);
    return weights;
}

LevelStencil CellDiscretisation::assemble_stencil(int level, Part components) {
    const char* label = "multigrid: assemble stencil";
    const CellProblem& given = problem_;
    const Layout& layout = stack().layout(level);
    LevelStencil result{
        {layout,
         {.name = "multigrid.stencil", .components = PackedStencil::words * components.count, .ghosts = cycle_ghosts},
         Unwritten{}},
        {},
        given.beta.front().number() && given.stiffening(components.first).bulk.number() &&
            layout.geometry().is_uniform(),
        !given.alpha.number(),
        given.beta.front().is_by_axis()};
    const Field<float> boundary_weights = weigh_boundaries(level, components);
    const KernelRequest request(label, writes(result.stencil));

    for (int own = 0; own < components.count; ++own) {
        const int component = components.first + own;
        const int n = part().first + component;
        const CellProblem::Stiffening stiffening = given.stiffening(component);
        const std::pair<Point, Point> factors = entry_factors(level, component);
        // Outwards from the axis turns with phi as much as phi's own direction does.
        const bool turns_with_phi = !given.directions.undoes_phi && component != 1;
        const Index direction = !given.directions ? stiffening.axis : turns_with_phi ? Index::unit(2) : 0;
        Reduction row_sums(layout.runtime().device());
        with_metric(layout, [&]<class AnyMetric>(const AnyMetric& /*metric*/) {
            fold_into<Largest>(row_sums, label, request.points(),
                               AssembleCellStencil<AnyMetric::is_uniform>{
                                   given.alpha.on(level, n),
                                   {given.beta[0].on(level, n), given.beta[1].on(level, n), given.beta[2].on(level, n)},
                                   stiffening.bulk.on(level, n),
                                   std::abs(given.unit() * given.a),
                                   factors.first,
                                   factors.second,
                                   stiffening.axis,
                                   boundary_weights.views(layout.geometry().active()).read_only(),
                                   result.stencil.views(0),
                                   own,
                                   VolumeShares::of(layout),
                                   std::abs(given.unit() * given.b),
                                   direction});
        });
        if (level == 0)
            result.has_row_sums.push_back(layout.runtime().ranks().max(std::int64_t(row_sums.folded<Largest>())) != 0);
        for (const Side side : {Side::low(0), Side::high(0)})
            result.row_sums_vary = result.row_sums_vary || stack().walls().at(side, n).kind >= Boundary::Kind::varying;
    }
    return result;
}

void CellDiscretisation::restrict_level(const Field<float>& fine, Field<float>& coarse, Field<float>& spare,
                                        double diffusion) {
    const char* label = "multigrid: restrict level";
    const auto share = float(inward_share * diffusion);
    const PackedWorkList& covered = covered_cells(coarse.layout(), fine.layout());
    exchange_ghosts(coarse);
    launch(label, covered, coarse.components(),
           FindInwardShares{coarse.views(coarse.ghosts()).read_only(), spare.views(0), share});
    average_down_by(PointWeights::By::count, fine, coarse);  // the residuals have their volumes in them
    launch(label, covered, coarse.components(), AddUnderCover{spare.views(0).read_only(), coarse.views(0)});
    const FluxPlan& plan = FluxPlan::between(coarse.layout(), fine.layout());
    launch(label, plan.coarse_cells, coarse.components(), TakeFromNeighbours{plan.by_cell(), coarse.views(0), share});
}

void CellDiscretisation::prolong(int level, const Field<float>& coarse, Field<float>& fine) {
    jumps_[level - 1].interpolate(Targets::whole, coarse, fine);
}

}  // namespace ashlar::detail::inline multigrid

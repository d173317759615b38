#include "ashlar/multigrid/node/node_discretisation.hpp"

#include <utility>

#include "ashlar/amr/operators/coarse_fine.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/launch/per_thread.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/kernel/in_body.hpp"
#include "ashlar/mesh/measures.hpp"
#include "ashlar/multigrid/cell/cell_vectors.hpp"
#include "ashlar/multigrid/cut/cut_nodes.hpp"
#include "ashlar/multigrid/node/dual_cells.hpp"
#include "ashlar/multigrid/setup/coupling_sizes.hpp"
#include "ashlar/multigrid/setup/from_below.hpp"
#include "ashlar/multigrid/setup/residuals.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

// The mean of the four cells around the edge that leaves `node` along `axis`, downwards or upwards.
ASHLAR_INLINE double edge_mean(const View<const double>& cells, Index node, int axis, bool upwards) {
    const Index first = upwards ? node : node - Index::unit(axis);
    const Index one = Index::unit((axis + 1) % 3);
    const Index other = Index::unit((axis + 2) % 3);
    return ((cells(first) + cells(first - one)) + (cells(first - other) + cells(first - one - other))) / 4;
}

// The two components of the wall terms: `leak * u - feed` flows out through the walls. A node that a wall fixes has
// a negative leak, and its value for a feed.
constexpr int leak = 0;
constexpr int feed = 1;

struct NodeWalls {
    WallEntries entries;
    Box nodes;
    Index walled;
    Point inverse_spacing;
    DualCells dual;

    // Calls `visit(condition, weight)` for each wall normal to `axis` through `node`. The weight turns a gradient into
    // a flow.
    template <class Visit>
    ASHLAR_INLINE void for_each(int box, const View<const double>& beta, Index node, int axis,
                                const Visit& visit) const {
        const bool is_high = node[axis] == nodes.hi[axis];
        if (walled[axis] == 0 || (!is_high && node[axis] != nodes.lo[axis])) return;
        // Beta on the wall itself, without which a given gradient would be first order. A jump must not spoil it.
        const Index inwards = (is_high ? -1 : 1) * Index::unit(axis);
        double on_wall = 0;
        for (int n = 0; n < 4; ++n) {
            const Index cell =
                node + lesser(inwards, 0) - n % 2 * Index::unit((axis + 1) % 3) - n / 2 * Index::unit((axis + 2) % 3);
            const double first = beta(cell);
            const double second = beta(cell + inwards);
            const double area = dual ? dual.outer_area(axis, node, 2 * (cell - node) + 1) : 1;
            on_wall += area * (second <= 2 * first && first <= 2 * second ? first + (first - second) / 2 : first);
        }
        visit(entries.at(box, {axis, is_high}, node), dual ? on_wall : on_wall / 4 * inverse_spacing[axis]);
    }
};

NodeWalls walls_of(const WallTable& table, const Layout& layout) {
    const Geometry& geometry = layout.geometry();
    return {table.entries(), Centring{geometry.active()}.points(geometry.domain()),
            geometry.active() * (1 - geometry.periodic()), geometry.inverse_spacing(), DualCells::of(layout)};
}

struct FindWallTerms {
    NodeWalls walls;
    Views<const double> beta;
    Views<double> terms;
    Views<double> volumes;
    Views<double> stiffnesses;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [own = per_thread(walls), box, cells = beta[box], to = terms[box], volume = volumes[box],
                stiffness = stiffnesses[box]](int i, int j, int k) {
            double leaked = 0;
            double fed = 0;
            double fixed = 0;
            int fixing = 0;
            for (int axis = 0; axis < 3; ++axis) {
                own.for_each(box, cells, {i, j, k}, axis, [&](WallCondition condition, double weight) {
                    const bool fixes = condition.b == 0;
                    const double divisor = fixes ? condition.a : condition.b;
                    fixing += int{fixes};
                    fixed += fixes ? condition.value / divisor : 0;
                    leaked += weight * (condition.a / divisor);
                    fed += weight * (condition.value / divisor);
                });
            }
            to(i, j, k, leak) = fixing > 0 ? -1 : leaked;
            to(i, j, k, feed) = fixing > 0 ? fixed / greater(fixing, 1) : fed;
            if (fixing > 0) volume(i, j, k) = 0;
            if (fixing == 0 && leaked > 0) stiffness(i, j, k) += 2 * leaked;
        };
    }
};

struct Fix {
    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> u, View<const double> terms) const {
        u(i, j, k) = choose(terms(i, j, k, leak) < 0, terms(i, j, k, feed), u(i, j, k));
    }
};

struct NodeCouplings {
    static constexpr bool is_uniform = true;

    double coupling[8];  // between two corners of a cell, by the axes on which they differ, as bits

    // Integrals across an axis are as near to exact as leaves no coupling negative. They are exact in cubes;
    // in stretched cells that would lose the maximum principle, and with it fast convergence.
    static NodeCouplings with_factors(Point couplings) {
        const double total = couplings.x + couplings.y + couplings.z;
        double far_to_near = 0.5;
        for (int axis = 0; axis < 3; ++axis)
            if (couplings[axis] > 0 && couplings[axis] < total)
                far_to_near = lesser(far_to_near, couplings[axis] / (total - couplings[axis]));
        const double near = 0.5 / (1 + far_to_near);
        NodeCouplings outflow{};
        for (int bits = 1; bits < 8; ++bits) {
            const auto differs = [bits](int axis) { return (bits >> axis % 3 & 1) == 1; };
            const auto across = [&](int axis) { return differs(axis) ? 0.5 - near : near; };
            for (int axis = 0; axis < 3; ++axis)
                outflow.coupling[bits] +=
                    (differs(axis) ? 1 : -1) * couplings[axis] * across(axis + 1) * across(axis + 2);
        }
        return outflow;
    }

    ASHLAR_INLINE void add_outflow(double& total, const View<const double>& u, const View<const double>& beta,
                                   Index node) const {
        for_cells_around(node, [&](Index cell, Index side) {
            const auto to = [&](int x, int y, int z) {
                return coupling[x + 2 * y + 4 * z] * (u(node) - u(node + side * Index(x, y, z)));
            };
            total += beta(cell) * ((to(1, 0, 0) + to(0, 1, 0) + to(0, 0, 1)) +
                                   (to(1, 1, 0) + to(1, 0, 1) + to(0, 1, 1)) + to(1, 1, 1));
        });
    }

    // The largest eigenvalue where beta is 1, which belongs to values that alternate along some axes.
    [[nodiscard]] double stiffness() const {
        double largest = 0;
        for (unsigned alternating = 1; alternating < 8; ++alternating) {
            double sum = 0;
            for (unsigned bits = 1; bits < 8; ++bits)
                sum += 16 * coupling[bits] * (std::popcount(bits & alternating) % 2);
            largest = greater(largest, sum);
        }
        return largest;
    }
};

// Where cells differ, a node is coupled along its edges alone. The couplings have beta in them, and are stored in its
// place.
struct EdgeCouplings {
    static constexpr bool is_uniform = false;

    ASHLAR_INLINE static void add_outflow(double& total, const View<const double>& u,
                                          const View<const double>& couplings, Index node) {
        ASHLAR_UNROLL
        for (int n = 0; n < 6; ++n)
            total += couplings(node, n) * (u(node) - u(node + (2 * (n % 2) - 1) * Index::unit(n / 2)));
    }
};

struct StoreCouplings {
    DualCells dual;
    Point factors;  // of a uniform mesh

    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> couplings, View<const double> beta) const {
        const DualCells& own = per_thread(dual);
        const auto beta_in = [&](Index cell, Index /*side*/) { return beta(cell); };
        ASHLAR_NO_UNROLL
        for (int n = 0; n < 6; ++n)
            couplings(i, j, k, n) = own.active[n / 2] == 0 ? 0
                                    : own                  ? own.coupling({i, j, k}, n / 2, n % 2 == 1, beta_in)
                                          : factors[n / 2] * edge_mean(beta, {i, j, k}, n / 2, n % 2 == 1);
    }
};

Field<double> couplings_of(const Field<double>& beta, Point factors) {
    Field<double> couplings(
        beta.layout(), {.name = "multigrid.couplings", .components = 6, .centring = Centring::node()}, Unwritten{});
    for_each_cell("multigrid: couple nodes", writes(couplings), reads(beta, Reach{1}),
                  StoreCouplings{DualCells::of(couplings.layout()), factors});
    couple_beside_body(beta, couplings);
    return couplings;
}

// Where a body meets the sides of the domain, they conduct as much less as their cells have less fluid.
Field<double> beta_of_walls(const Field<double>& beta) {
    Field<double> weighed(beta.layout(), beta.spec(), Unwritten{});
    copy(beta, weighed);
    weigh_by_fractions(weighed);
    set_absent(weighed, 0);
    exchange_ghosts(weighed);
    return weighed;
}

// What flows out of the part of a node's volume that is on its own level, and of the hanging nodes above that it stands
// for.
template <class Couplings>
struct NodeOutflow {
    Couplings couplings;
    Views<const double> values;
    Views<const double> betas;
    Views<const double> wall_terms;
    Views<const double> received;  // stored as the wall terms are; not read on the finest level
    bool is_finest;
    Box clear_of_walls;

    ASHLAR_INLINE auto in(int box) const {
        const Slot slot = wall_terms.slots[box];
        return [this, u = values[box], beta = betas[box], terms = wall_terms.in(slot),
                from_above = received.in(slot)](Index node) {
            // A GPU saves the loads, where a CPU would lose its vectors.
            const bool has_terms = !gpu_build || !clear_of_walls.contains(node);
            const double leaks = has_terms ? terms(node, leak) : 0;
            double total = leaks * u(node) - (has_terms ? terms(node, feed) : 0);
            const double handed = gpu_build && is_finest ? 0 : choose(is_finest, 0.0, from_above(node));
            couplings.add_outflow(total, u, beta, node);
            return choose(leaks < 0, 0.0, total) + handed;
        };
    }
};

template <class Couplings>
struct StoreOutflow {
    NodeOutflow<Couplings> outflow;
    Views<double> to;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [outflow_at = outflow.in(box), stored = to[box]](int i, int j, int k) {
            stored(i, j, k) = outflow_at({i, j, k});
        };
    }
};

template <class Couplings>
struct NodeResidual {
    static constexpr LaunchHints hints{.blocks_at_once = 6};

    NodeOutflow<Couplings> outflow;
    Views<const double> rhs;  // stored as the wall terms are
    Shift shift;
    Views<const float> volumes;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        ASHLAR_PER_THREAD(box);
        return [outflow_at = outflow.in(box), source = rhs.in(outflow.wall_terms.slots[box]), less = shift,
                volume = volumes[box]](int i, int j, int k) {
            const double share = volume(i, j, k);
            const double given = less.taken_from(source(i, j, k));
            const double found = outflow_at({i, j, k});
            // Nearly all nodes have a whole volume, and a GPU is slow to divide.
            const double per_volume = gpu_build && share == 1 ? found : found / (share + choose(share > 0, 0.0, 1.0));
            return PointResidual{choose(share > 0, given + per_volume, 0.0), share, Couplings::is_uniform ? 1 : share};
        };
    }
};

struct SourceInVolume {
    Views<const double> rhs;
    Shift shift;
    Views<const float> volumes;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [source = rhs[box], less = shift, volume = volumes[box]](int i, int j, int k) {
            const double share = volume(i, j, k);
            return PointResidual{choose(share > 0, less.taken_from(source(i, j, k)), 0.0) * share};
        };
    }
};

struct MarkFree {
    ASHLAR_INLINE void operator()(int i, int j, int k, View<float> is_free, View<const double> terms) const {
        is_free(i, j, k) = choose(terms(i, j, k, leak) < 0, 0.0F, 1.0F);
    }
};

struct AssembleNodeStencil {
    NodeWalls walls;
    Point factors;
    double unit;
    Views<const double> beta;
    Views<const double> couplings;  // with no slots unless it `has_edge_couplings`
    Views<const float> marks;
    Views<int> stencil;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        ASHLAR_PER_THREAD(box);
        return [this, own = per_thread(walls), box, cells = beta[box], is_free = marks[box], to = stencil[box]](
                   int i, int j, int k) -> std::uint64_t {
            const Index node(i, j, k);
            StencilEntries found{};
            const auto along = [&](int axis) {
                const Index step = Index::unit(axis);
                const auto entry = [&](bool is_up) {
                    if (couplings.slots == nullptr)
                        return float(unit * factors[axis] * edge_mean(cells, node, axis, is_up));
                    return factors[axis] > 0 ? float(unit * couplings[box](node, 2 * axis + int{is_up})) : 0;
                };
                const float low = entry(false);
                const float high = entry(true);
                found.off_diagonal[axis] = low * is_free(node - step);
                found.boundary_term[axis] = low * (1 - is_free(node - step)) + high * (1 - is_free(node + step));
                own.for_each(box, cells, node, axis, [&](WallCondition condition, double weight) {
                    found.boundary_term[axis] +=
                        float(unit * weight * (condition.a / (condition.b == 0 ? condition.a : condition.b)));
                });
            };
            if (is_free(node) != 0) {
                along(0);
                along(1);
                along(2);
            }
            return std::bit_cast<unsigned>(PackedStencil::store(to, node, found));
        };
    }
};

// Stored as the cycle's vectors are.
FloatVector rounded(const DoubleVector& values, double factor) {
    FloatVector result;
    for (const Field<double>& level : values) {
        result.emplace_back(level.layout(),
                            FieldSpec{.name = level.name(), .centring = level.centring(), .ghosts = cycle_ghosts},
                            Unwritten{});
        narrow(level, factor, result.back());
    }
    return result;
}

}  // namespace

NodeProblem::NodeProblem(const Equation& equation, Stack unknown, const Fields<const double>* given_rhs)
    : Problem(equation, std::move(unknown), given_rhs),
      beta(LevelValues::of_coefficient(stack, equation.beta, Centring::cell(), "beta")) {
    for (int component = 0; component < stack.components() && stack.layout(0).has_body(); ++component)
        for (const auto& [body, condition] : stack.walls().on_bodies(component))
            if (condition.function || condition.everywhere.a != 0 || condition.everywhere.value != 0)
                fail(
                    "field '{}' is on nodes, where the only condition on a body is neumann(); solve on cells for "
                    "others",
                    stack.name());
}

std::unique_ptr<Discretisation> NodeProblem::discretise(Part part) const {
    return std::make_unique<NodeDiscretisation>(*this, part);
}

void NodeProblem::store_fluxes(const Fields<double>& /*faces*/) const {
    fail("field '{}' is on nodes, so it has no fluxes through faces; see nodal_gradient", stack.name());
}

NodeDiscretisation::NodeDiscretisation(const NodeProblem& problem, Part part)
    : Discretisation(problem, part), problem_(problem), mesh_(stack()), rhs_(mesh_.on_nodes(problem.rhs, part.first)) {
    DoubleVector volumes = mesh_.volumes();
    DoubleVector stiffness = mesh_.on_nodes("multigrid.stiffness");
    total_volume_ = is_uniform() ? double(stack().layout(0).cell_count()) : 0;
    for (int level = 0; level < stack().size() && !is_uniform(); ++level)
        total_volume_ +=
            sum(volumes[level]) * (stack().geometry(level).mean_cell_volume() / stack().geometry(0).mean_cell_volume());
    for (int level = 0; level < stack().size(); ++level) {
        const WallTable& table = walls_.emplace_back(stack(), level, part, false);
        Field<double>& beta =
            beta_.emplace_back(mesh_.on_cells(level, problem.beta.on(level, part.first), NodeMesh::Cells::uncovered));
        if (!is_uniform()) couplings_.push_back(couplings_of(beta, problem.off_diagonal_factors(level)));
        if (beta.layout().has_body()) beta = beta_of_walls(beta);
        Field<double>& terms = wall_terms_.emplace_back(
            stack().layout(level), FieldSpec{.name = "multigrid.walls", .components = 2, .centring = Centring::node()},
            Unwritten{});
        if (is_uniform())
            NodeMesh::gather(beta, NodeCouplings::with_factors(problem.off_diagonal_factors(level)).stiffness(),
                             stiffness[level]);
        else
            fill(stiffness[level], 0);
        launch("multigrid: wall terms", KernelRequest("multigrid: wall terms", writes(terms)).points(), 1,
               FindWallTerms{walls_of(table, terms.layout()), std::as_const(beta).views(beta.ghosts()), terms.views(0),
                             volumes[level].views(0), stiffness[level].views(0)});
        terms.mark_written();

        if (level == 0) continue;
        restricted_.push_back(NodeMesh::make_shares<double>(stack().layout(level), stack().layout(level - 1)));
        received_.emplace_back(stack().layout(level - 1),
                               FieldSpec{.name = "multigrid.share", .centring = Centring::node()});
    }
    mesh_.assemble(stiffness);
    volumes_ = rounded(volumes, 1);  // which is exact if the ratios are powers of two
    stiffness_ = rounded(stiffness, std::abs(problem.unit()));
}

void NodeDiscretisation::take_data() {
    Discretisation::take_data();
    rhs_.clear();
    rhs_ = mesh_.on_nodes(problem_.rhs, part().first);
}

// Absent ghosts have no weight in a residual, but must be finite.
DoubleVector NodeDiscretisation::make_vector() const {
    DoubleVector values = Discretisation::make_vector();
    for (Field<double>& level : values) set_absent(level, 0);
    return values;
}

void NodeDiscretisation::impose_walls(DoubleVector& u) {
    for (int level = 0; level < stack().size(); ++level)
        for_each_cell("multigrid: fix walls", updates(u[level]), reads(wall_terms_[level]), Fix{});
}

void NodeDiscretisation::synchronise(DoubleVector& values) { NodeMesh::synchronise(values); }

double NodeDiscretisation::mean(DoubleVector& values, int /*component*/) {
    return dot(values, volumes_) / total_volume_;
}

void NodeDiscretisation::find_volumes(int level, Field<float>& shares) const { copy(volumes_[level], shares); }

template <class Store>
void NodeDiscretisation::find_residuals(DoubleVector& u, const Store& store) {
    if (below()) take_from_below(Targets::coarse_fine, *below(), u.front());
    NodeMesh::hang(u);
    for (int level = stack().size() - 1; level >= 0; --level) {
        const Geometry& geometry = stack().geometry(level);
        const bool is_finest = level + 1 == stack().size();
        exchange_ghosts(u[level]);
        const auto find = [&]<class Couplings>(const Couplings& couplings, const Field<double>& beta) {
            const NodeOutflow<Couplings> outflow{
                couplings,
                std::as_const(u[level]).views(geometry.active()),
                beta.views(beta.ghosts()),
                std::as_const(wall_terms_[level]).views(0),
                std::as_const((is_finest ? rhs_ : received_)[level]).views(0),
                is_finest,
                u[level].centring().points(geometry.domain()).grown(geometry.periodic() - geometry.active())};
            store(level, NodeResidual<Couplings>{outflow, rhs_[level].views(0).read_only(), shift(0),
                                                 volumes_[level].views(0).read_only()});
            if (level == 0) return;
            launch("multigrid: outflow", hanging_nodes(stack().layout(level)), 1,
                   StoreOutflow<Couplings>{outflow, restricted_[level - 1].views(0)});
            NodeMesh::restrict_hanging(restricted_[level - 1], received_[level - 1], false);
        };
        is_uniform() ? find(NodeCouplings::with_factors(problem_.off_diagonal_factors(level)), beta_[level])
                     : find(EdgeCouplings{}, couplings_[level]);
    }
}

void NodeDiscretisation::residual(DoubleVector& u, DoubleVector& r) {
    find_residuals(u, [&](int level, const auto& body) { store_double("multigrid: residual", body, r[level]); });
}

void NodeDiscretisation::residual(DoubleVector& u, double scale, FloatVector& r, Reduction& largest) {
    find_residuals(
        u, [&](int level, const auto& body) { store_float("multigrid: residual", body, scale, r[level], largest); });
}

double NodeDiscretisation::largest_source(const DoubleVector* /*u*/) {
    const char* label = "multigrid: measure source";
    const auto source = [&](int level) {
        return SourceInVolume{rhs_[level].views(0).read_only(), shift(0), volumes_[level].views(0).read_only()};
    };
    if (stack().size() == 1) return measure(label, source(0), rhs_.front(), 1);
    DoubleVector sums = mesh_.on_nodes("multigrid.source");
    for (int level = stack().size() - 1; level >= 0; --level) {
        store_double(label, source(level), sums[level]);
        if (level + 1 < stack().size())
            NodeMesh::add_down(sums[level + 1], KernelRequest(label, reads(sums[level + 1])).points(), sums[level]);
    }
    return norm_max(sums.front());
}

// The stencil is up to nine times too stiff for values that alternate along several axes. Two steps with these
// weights leave less than a tenth of any error in cubes, and up to a quarter in stretched cells.
std::vector<double> NodeDiscretisation::jacobi_weights() const {
    if (stack().geometry(0).dimensions() == 1 || !is_uniform()) return {};
    return {2.5, 1.3};
}

StencilSizes NodeDiscretisation::stencil_sizes(int level, int /*component*/) const {
    const Point factors = problem_.off_diagonal_factors(level);
    const CouplingSizes& couplings = CouplingSizes::of(stack().layout(level));
    const auto times = [&](Point coupling) {
        return Point{factors.x * coupling.x, factors.y * coupling.y, factors.z * coupling.z};
    };
    return {times(couplings.typical), times(couplings.largest), 0, problem_.beta.number() && is_uniform()};
}

LevelStencil NodeDiscretisation::assemble_stencil(int level, Part /*components*/) {
    const Layout& layout = stack().layout(level);
    const Index active = layout.geometry().active();
    std::optional<Field<double>> whole;
    if (level + 1 < stack().size())
        whole = mesh_.on_cells(level, problem_.beta.on(level, part().first), NodeMesh::Cells::all);
    std::optional<Field<double>> whole_couplings;
    if (whole && !is_uniform()) whole_couplings = couplings_of(*whole, problem_.off_diagonal_factors(level));
    if (whole && layout.has_body()) whole = beta_of_walls(*whole);
    const Field<double>& beta = whole ? *whole : beta_[level];
    const Views<const double> couplings =
        is_uniform() ? Views<const double>{}
                     : std::as_const(whole_couplings ? *whole_couplings : couplings_[level]).views(0);

    Field<int> stencil(layout,
                       {.name = "multigrid.stencil",
                        .components = PackedStencil::words,
                        .centring = Centring::node(),
                        .ghosts = cycle_ghosts},
                       Unwritten{});
    Field<float> marks(layout, {.name = "multigrid.free", .centring = Centring::node(), .ghosts = 1}, Unwritten{});
    for_each_cell("multigrid: mark unknowns", writes(marks), reads(wall_terms_[level]), MarkFree{});
    set_points(hanging_nodes(layout), marks, 0);
    set_absent(marks, 0);
    exchange_ghosts(marks);

    const Point factors = problem_.off_diagonal_factors(level);
    Reduction row_sums(layout.runtime().device());
    fold_into<Largest>(
        row_sums, "multigrid: assemble stencil", KernelRequest("multigrid: assemble stencil", writes(stencil)).points(),
        AssembleNodeStencil{walls_of(walls_[level], layout), factors, std::abs(problem_.unit()), beta.views(active),
                            couplings, marks.views(active).read_only(), stencil.views(0)});
    LevelStencil result{std::move(stencil), {}, false, true, false};
    if (level > 0 && layout.has_body()) result.unknowns = std::move(marks);
    if (level == 0)
        result.has_row_sums.push_back(layout.runtime().ranks().max(std::int64_t(row_sums.folded<Largest>())) != 0);
    return result;
}

void NodeDiscretisation::restrict_level(const Field<float>& fine, Field<float>& coarse, Field<float>& /*spare*/,
                                        double /*diffusion*/) {
    NodeMesh::add_down(fine, KernelRequest("multigrid: copy", reads(fine)).points(), coarse);
}

void NodeDiscretisation::prolong(int /*level*/, const Field<float>& coarse, Field<float>& fine) {
    take_from_below(Targets::whole, coarse, fine);
}

}  // namespace ashlar::detail::inline multigrid

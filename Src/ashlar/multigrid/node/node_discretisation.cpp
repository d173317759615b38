#include "ashlar/multigrid/node/node_discretisation.hpp"

#include "ashlar/amr/operators/coarse_fine.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/measures.hpp"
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
            on_wall += second <= 2 * first && first <= 2 * second ? first + (first - second) / 2 : first;
        }
        visit(entries.at(box, {axis, is_high}, node), on_wall / 4 * inverse_spacing[axis]);
    }
};

NodeWalls walls_of(const WallTable& table, const Geometry& geometry) {
    return {table.entries(), Centring{geometry.active()}.points(geometry.domain()),
            geometry.active() * (1 - geometry.periodic()), geometry.inverse_spacing()};
}

struct FindWallTerms {
    NodeWalls walls;
    Views<const double> beta;
    Views<double> terms;
    Views<double> volumes;
    Views<double> stiffnesses;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, box, cells = beta[box], to = terms[box], volume = volumes[box], stiffness = stiffnesses[box]](
                   int i, int j, int k) {
            double leaked = 0;
            double fed = 0;
            double fixed = 0;
            int fixing = 0;
            for (int axis = 0; axis < 3; ++axis) {
                walls.for_each(box, cells, {i, j, k}, axis, [&](WallCondition condition, double weight) {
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

struct NodeOutflow {
    double coupling[8];  // between two corners of a cell, by the axes on which they differ, as bits

    // Integrals across an axis are as near to exact as leaves no coupling negative. They are exact in cubes;
    // in stretched cells that would lose the maximum principle, and with it fast convergence.
    static NodeOutflow with_factors(Point links) {
        const double total = links.x + links.y + links.z;
        double far_to_near = 0.5;
        for (int axis = 0; axis < 3; ++axis)
            if (links[axis] > 0 && links[axis] < total)
                far_to_near = lesser(far_to_near, links[axis] / (total - links[axis]));
        const double near = 0.5 / (1 + far_to_near);
        NodeOutflow outflow{};
        for (int bits = 1; bits < 8; ++bits) {
            const auto differs = [bits](int axis) { return (bits >> axis % 3 & 1) == 1; };
            const auto across = [&](int axis) { return differs(axis) ? 0.5 - near : near; };
            for (int axis = 0; axis < 3; ++axis)
                outflow.coupling[bits] += (differs(axis) ? 1 : -1) * links[axis] * across(axis + 1) * across(axis + 2);
        }
        return outflow;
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

    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> outflow, View<const double> u,
                                  View<const double> beta, View<const double> terms) const {
        const Index node(i, j, k);
        double total = terms(node, leak) * u(node) - terms(node, feed);
        for_cells_around(node, [&](Index cell, Index side) {
            const auto to = [&](int x, int y, int z) {
                return coupling[x + 2 * y + 4 * z] * (u(node) - u(node + side * Index(x, y, z)));
            };
            total += beta(cell) * ((to(1, 0, 0) + to(0, 1, 0) + to(0, 0, 1)) +
                                   (to(1, 1, 0) + to(1, 0, 1) + to(0, 1, 1)) + to(1, 1, 1));
        });
        outflow(node) = choose(terms(node, leak) < 0, 0.0, total);
    }
};

struct AddJacobiStep {
    double factor;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<float> correction, View<const float> r,
                                  View<const double> stiffness) const {
        const auto divisor = float(factor * stiffness(i, j, k));
        correction(i, j, k) += choose(divisor > 0, r(i, j, k), 0.0F) / (divisor + choose(divisor > 0, 0.0F, 1.0F));
    }
};

struct NodeResidual {
    static constexpr LaunchHints hints{.covers_whole_boxes = true};

    Views<const double> rhs;
    Shift shift;
    Views<const double> outflows;
    Views<const double> volumes;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [source = rhs[box], less = shift, outflow = outflows[box], volume = volumes[box]](int i, int j, int k) {
            const double share = volume(i, j, k);
            const double rest =
                less.taken_from(source(i, j, k)) + outflow(i, j, k) / (share + choose(share > 0, 0.0, 1.0));
            return PointResidual{choose(share > 0, rest, 0.0), share};
        };
    }
};

struct SourceInVolume {
    Views<const double> rhs;
    Shift shift;
    Views<const double> volumes;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [source = rhs[box], less = shift, volume = volumes[box]](int i, int j, int k) {
            const double share = volume(i, j, k);
            return PointResidual{choose(share > 0, less.taken_from(source(i, j, k)), 0.0) * share};
        };
    }
};

struct Round {
    ASHLAR_INLINE void operator()(int i, int j, int k, View<float> to, View<const double> from) const {
        to(i, j, k) = float(from(i, j, k));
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
    Views<const float> marks;
    Views<int> stencil;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, box, cells = beta[box], is_free = marks[box], to = stencil[box]](int i, int j,
                                                                                       int k) -> std::uint64_t {
            const Index node(i, j, k);
            StencilEntries found{};
            const auto along = [&](int axis) {
                const Index step = Index::unit(axis);
                const auto low = float(unit * factors[axis] * edge_mean(cells, node, axis, false));
                const auto high = float(unit * factors[axis] * edge_mean(cells, node, axis, true));
                found.off_diagonal[axis] = low * is_free(node - step);
                found.boundary_term[axis] = low * (1 - is_free(node - step)) + high * (1 - is_free(node + step));
                walls.for_each(box, cells, node, axis, [&](WallCondition condition, double weight) {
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

}  // namespace

std::unique_ptr<Discretisation> NodeProblem::discretise(Part part) const {
    return std::make_unique<NodeDiscretisation>(*this, part);
}

void NodeProblem::store_fluxes(const Fields<double>& /*faces*/) const {
    fail("field '{}' is on nodes, so it has no fluxes through faces; see nodal_gradient", stack.name());
}

NodeDiscretisation::NodeDiscretisation(const NodeProblem& problem, Part part)
    : Discretisation(problem, part),
      problem_(problem),
      mesh_(stack()),
      rhs_(mesh_.on_nodes(problem.rhs, part.first)),
      volumes_(mesh_.volumes()),
      stiffness_(mesh_.on_nodes("multigrid.stiffness")) {
    for (int level = 0; level < stack().size(); ++level) {
        const WallTable& table = walls_.emplace_back(stack(), level, part.first, false);
        const Field<double>& beta =
            beta_.emplace_back(mesh_.on_cells(level, problem.beta.on(level, part.first), NodeMesh::Cells::uncovered));
        Field<double>& terms = wall_terms_.emplace_back(
            stack().layout(level), FieldSpec{.name = "multigrid.walls", .components = 2, .centring = Centring::node()},
            Unwritten{});
        NodeMesh::gather(beta, NodeOutflow::with_factors(problem.off_diagonal_factors(level)).stiffness(),
                         stiffness_[level]);
        launch("multigrid: wall terms", KernelRequest("multigrid: wall terms", writes(terms)).points(), 1,
               FindWallTerms{walls_of(table, terms.geometry()), beta.views(beta.ghosts()), terms.views(0),
                             volumes_[level].views(0), stiffness_[level].views(0)});
        terms.mark_written();
    }
    mesh_.assemble(stiffness_);
}

void NodeDiscretisation::take_data() {
    Discretisation::take_data();
    rhs_.clear();
    rhs_ = mesh_.on_nodes(problem_.rhs, part().first);
}

void NodeDiscretisation::impose_walls(DoubleVector& u) {
    for (int level = 0; level < stack().size(); ++level)
        for_each_cell("multigrid: fix walls", updates(u[level]), reads(wall_terms_[level]), Fix{});
}

void NodeDiscretisation::synchronise(DoubleVector& values) { NodeMesh::synchronise(values); }

double NodeDiscretisation::mean(DoubleVector& values, int /*component*/) {
    double total = 0;
    for (int level = 0; level < stack().size(); ++level)
        total += stack().geometry(level).cell_volume() * dot(values[level], volumes_[level]);
    return total / (stack().geometry(0).cell_volume() * double(stack().layout(0).cell_count()));
}

void NodeDiscretisation::find_volumes(int level, Field<float>& shares) const {
    for_each_cell("multigrid: volumes", writes(shares), reads(volumes_[level]), Round{});
}

DoubleVector NodeDiscretisation::outflows(DoubleVector& u) {
    if (below()) take_from_below(Targets::coarse_fine, *below(), u.front());
    NodeMesh::hang(u);
    DoubleVector sums = mesh_.on_nodes("multigrid.outflow");
    for (int level = 0; level < stack().size(); ++level) {
        set_absent(u[level], 0);
        exchange_ghosts(u[level]);
        for_each_cell("multigrid: outflow", writes(sums[level]), reads(u[level], Reach{1}),
                      reads(beta_[level], Reach{1}), reads(wall_terms_[level]),
                      NodeOutflow::with_factors(problem_.off_diagonal_factors(level)));
    }
    mesh_.assemble(sums);
    return sums;
}

void NodeDiscretisation::residual(DoubleVector& u, DoubleVector& r) {
    const DoubleVector sums = outflows(u);
    for (int level = 0; level < stack().size(); ++level) {
        const NodeResidual body{rhs_[level].views(0).read_only(), shift(0), sums[level].views(0),
                                volumes_[level].views(0).read_only()};
        store_double("multigrid: residual", body, r[level], 0);
    }
}

double NodeDiscretisation::residual(DoubleVector& u, double scale, FloatVector& r) {
    const DoubleVector sums = outflows(u);
    std::uint64_t largest = 0;
    for (int level = 0; level < stack().size(); ++level) {
        const NodeResidual body{rhs_[level].views(0).read_only(), shift(0), sums[level].views(0),
                                volumes_[level].views(0).read_only()};
        largest = greater(largest, store_float("multigrid: residual", body, scale, r.front()[level]));
    }
    return largest_magnitude(stack().runtime(), largest);
}

double NodeDiscretisation::largest_source(const DoubleVector* /*u*/) {
    const char* label = "multigrid: measure source";
    const auto source = [&](int level) {
        return SourceInVolume{rhs_[level].views(0).read_only(), shift(0), volumes_[level].views(0).read_only()};
    };
    if (stack().size() == 1) return largest_magnitude(stack().runtime(), measure(label, source(0), rhs_.front()));
    DoubleVector sums = mesh_.on_nodes("multigrid.source");
    for (int level = stack().size() - 1; level >= 0; --level) {
        store_double(label, source(level), sums[level], 0);
        if (level + 1 < stack().size())
            NodeMesh::add_down(sums[level + 1], KernelRequest(label, reads(sums[level + 1])).points(), sums[level]);
    }
    return norm_max(sums.front());
}

// The stencil is up to nine times too stiff for values that alternate along several axes. Two steps with these
// weights leave less than a tenth of any error in cubes, and up to a quarter in stretched cells.
std::vector<double> NodeDiscretisation::jacobi_weights() const {
    if (stack().geometry(0).dimensions() == 1) return {};
    return {2.5, 1.3};
}

void NodeDiscretisation::add_jacobi_step(double weight, const FloatVector& r, FloatVector& correction) {
    for (int level = 0; level < stack().size(); ++level)
        for_each_cell("multigrid: Jacobi step", updates(correction.front()[level]), reads(r.front()[level]),
                      reads(stiffness_[level]), AddJacobiStep{std::abs(problem_.unit()) / weight});
}

LevelStencil NodeDiscretisation::assemble_stencil(int level, int /*component*/) {
    const Layout& layout = stack().layout(level);
    const Index active = layout.geometry().active();
    std::optional<Field<double>> whole;
    if (level + 1 < stack().size())
        whole = mesh_.on_cells(level, problem_.beta.on(level, part().first), NodeMesh::Cells::all);
    const Field<double>& beta = whole ? *whole : beta_[level];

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
    const std::uint64_t row_sums = fold_over<Largest>(
        "multigrid: assemble stencil", KernelRequest("multigrid: assemble stencil", writes(stencil)).points(),
        AssembleNodeStencil{walls_of(walls_[level], layout.geometry()), factors, std::abs(problem_.unit()),
                            beta.views(active), marks.views(active).read_only(), stencil.views(0)});
    return {std::move(stencil), layout.runtime().ranks().max(std::int64_t(row_sums)) != 0, factors, false, true};
}

void NodeDiscretisation::restrict_level(const Field<float>& fine, Field<float>& /*r*/, Field<float>& coarse) {
    NodeMesh::add_down(fine, KernelRequest("multigrid: copy", reads(fine)).points(), coarse);
}

void NodeDiscretisation::prolong(int /*level*/, const Field<float>& coarse, Field<float>& fine) {
    take_from_below(Targets::whole, coarse, fine);
}

}  // namespace ashlar::detail::inline multigrid

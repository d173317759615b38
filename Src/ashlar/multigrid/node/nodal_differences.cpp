#include "ashlar/amr/average_down.hpp"
#include "ashlar/amr/operators/coarse_fine.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/launch/per_thread.hpp"
#include "ashlar/mesh/arithmetic.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/ghosts.hpp"
#include "ashlar/multigrid/cut/cut_nodes.hpp"
#include "ashlar/multigrid/node/dual_cells.hpp"
#include "ashlar/multigrid/node/node_mesh.hpp"
#include "ashlar/multigrid/solve.hpp"

namespace ashlar {
namespace {

using detail::DoubleVector;
using detail::NodeMesh;

// The flow out of the parts of a node's volume that lie in open cells, less what passes between those parts.
struct Outflow {
    Box nodes;  // from wall to wall, and past the sides that are periodic
    Point inverse_spacing;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> outflow, View<const double> velocity,
                                  View<const double> is_open) const {
        const Index node(i, j, k);
        double total = 0;

        const Index from_walls = lesser(node - nodes.lo, nodes.hi - node);

        // Unrolled, because clang 22 puts all of a kernel's arguments in scratch memory to index one at run time.
        ASHLAR_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            if (axis >= velocity.components) break;
            const bool on_wall = from_walls[axis] == 0;
            detail::for_cells_around(node, [&](Index cell, Index side) {
                if (is_open(cell) == 0) return;
                const double inside = velocity(cell, axis);
                const double at_wall = on_wall ? (inside + velocity(cell - side * Index::unit(axis), axis)) / 2 : 0;
                total += side[axis] * (inside - at_wall) * inverse_spacing[axis];
            });
        }
        outflow(node) = total / 4;
    }
};

// The same on a mesh that is not uniform.
struct DualOutflow {
    Box nodes;
    detail::DualCells dual;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> outflow, View<const double> velocity,
                                  View<const double> is_open) const {
        const Index node(i, j, k);
        const Index from_walls = lesser(node - nodes.lo, nodes.hi - node);
        const detail::DualCells& own = detail::per_thread(dual);
        double total = 0;
        ASHLAR_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            if (axis >= velocity.components) break;
            ASHLAR_NO_UNROLL
            for (int n = 0; n < 8; ++n) {
                const Index side = 2 * Index(n & 1, n >> 1 & 1, n >> 2) - 1;
                const Index cell = node + lesser(side, 0);
                if (is_open(cell) == 0) continue;
                const double inside = velocity(cell, axis);
                const double at_wall =
                    from_walls[axis] == 0 ? (inside + velocity(cell - side * Index::unit(axis), axis)) / 2 : 0;
                total += side[axis] *
                         (inside * own.inner_area(axis, node, side) - at_wall * own.outer_area(axis, node, side));
            }
        }
        outflow(node) = total;
    }
};

struct PerVolume {
    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> outflow, View<const double> volume) const {
        outflow(i, j, k) /= volume(i, j, k) + choose(volume(i, j, k) > 0, 0.0, 1.0);
    }
};

template <class AnyMetric>
struct Gradient {
    AnyMetric metric;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> gradient, View<const double> potential) const {
        for (int axis = 0; axis < gradient.components; ++axis) {
            const auto rise = [&](Index from) { return potential(from + Index::unit(axis)) - potential(from); };
            const Index cell(i, j, k);
            const Index one = Index::unit((axis + 1) % 3);
            const Index other = Index::unit((axis + 2) % 3);
            gradient(cell, axis) = ((rise(cell) + rise(cell + one)) + (rise(cell + other) + rise(cell + one + other))) *
                                   (metric.inverse_widths(cell)[axis] / 4);
        }
    }
};

}  // namespace

void detail::multigrid::nodal_divergence_less(const Unknown<const double>& velocity, const Fields<const double>& source,
                                              const Fields<double>& nodes) {
    const detail::Stack stack(velocity.spec());

    const detail::LaunchBatch batch(stack.runtime().device());
    const int dimensions = stack.geometry(0).dimensions();
    if (stack.centring() != Centring::cell() || stack.components() != dimensions)
        detail::fail("nodal_divergence needs a velocity on cells with {} components, which field '{}' is not",
                     dimensions, stack.name());
    stack.require(nodes, Centring::node(), 1, "the divergence");
    for (int axis = 0; axis < dimensions; ++axis)
        for (const Side side : {Side::low(axis), Side::high(axis)})
            if (stack.geometry(0).has_walls(axis) && !stack.geometry(0).is_singular(axis, side.is_high) &&
                stack.walls().at(side, axis).kind == Boundary::Kind::untouched)
                detail::fail(
                    "nodal_divergence needs the flow through each wall, but field '{}' is untouched() on the {} {} "
                    "side; "
                    "state it with dirichlet(), wall_condition() or boundary_function()",
                    stack.name(), side.is_high ? "high" : "low", "xyz"[axis]);

    const NodeMesh mesh(stack);
    const detail::LevelValues one = detail::LevelValues::of(stack, 1);
    DoubleVector values = stack.values({0, dimensions}, "nodal_divergence");
    DoubleVector sums = mesh.on_nodes("divergence");
    for (int level = 0; level < stack.size(); ++level) {
        const Geometry& geometry = stack.geometry(level);
        FieldSpec spec = values[level].spec();
        spec.boundaries = stack.walls();
        detail::set_absent(values[level], 0);
        detail::fill_together(
            {{.values = &values[level], .spec = &spec, .time = stack.time(), .is_within_level = true}});
        const Field<double> is_open = mesh.on_cells(level, one.on(level, 0), NodeMesh::Cells::uncovered);
        const Box within = Centring::node().points(geometry.domain()).grown(geometry.periodic());
        const auto find = [&](const auto& kernel) {
            for_each_cell("nodal divergence", writes(sums[level]), reads(values[level], Reach{1}),
                          reads(is_open, Reach{1}), kernel);
        };
        geometry.is_uniform() ? find(Outflow{within, geometry.inverse_spacing()})
                              : find(DualOutflow{within, DualCells::of(stack.layout(level))});
        find_outflow_beside_body(values[level], is_open, sums[level]);
    }
    if (!source.empty()) stack.require(source, Centring::cell(), 1, "the divergence");
    for (int level = 0; level < stack.size() && !source.empty(); ++level) {
        const Field<double>& cells = source.on(stack.layout(level), Centring::cell(), "the divergence");
        Field<double> shares(cells.layout(), sums[level].spec(), Unwritten{});
        NodeMesh::gather(mesh.on_cells(level, {cells.views(0), 0}, NodeMesh::Cells::uncovered), 1, shares);
        axpy(sums[level], -1, shares);
    }
    mesh.assemble(sums);
    const DoubleVector volumes = mesh.volumes();
    for (int level = 0; level < stack.size(); ++level)
        for_each_cell("nodal divergence", updates(sums[level]), reads(volumes[level]), PerVolume{});
    NodeMesh::synchronise(sums);
    stack.store(sums, {0, 1}, nodes, "the divergence");
}

void nodal_divergence(const Unknown<const double>& velocity, const Fields<double>& nodes) {
    detail::nodal_divergence_less(velocity, {}, nodes);
}

void nodal_gradient(const Unknown<const double>& potential, const Fields<double>& cells) {
    const detail::Stack stack(potential.spec());

    const detail::LaunchBatch batch(stack.runtime().device());
    const int dimensions = stack.geometry(0).dimensions();
    if (stack.centring() == Centring::cell() || stack.components() != 1)
        detail::fail("nodal_gradient needs a potential on nodes with one component, which field '{}' is not",
                     stack.name());
    stack.require(cells, Centring::cell(), dimensions, "the gradient");

    for (int level = stack.size() - 1; level >= 0; --level) {
        Field<double>& gradient = cells.on(stack.layout(level), Centring::cell(), "the gradient");
        with_metric(stack.layout(level), [&]<class AnyMetric>(const AnyMetric& metric) {
            for_each_cell("nodal gradient", writes(gradient), reads(stack[level]), Gradient<AnyMetric>{metric});
        });
        detail::find_gradient_beside_body(stack[level], gradient);
        if (level + 1 < stack.size())
            average_down(cells.on(stack.layout(level + 1), Centring::cell(), "the gradient"), gradient);
    }
}

}  // namespace ashlar

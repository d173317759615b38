#include "ashlar/multigrid/cut/cut_nodes.hpp"

#include "ashlar/device/launch/launch.hpp"
#include "ashlar/device/launch/per_thread.hpp"
#include "ashlar/mesh/layout/cut_table.hpp"
#include "ashlar/multigrid/cut/cut_corners.hpp"
#include "ashlar/multigrid/node/dual_cells.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

// Calls `visit(cell, side)` for the cells around a node in which `cells` is not zero.
template <class Visit>
ASHLAR_INLINE void for_counted_cells(const View<const double>& cells, Index node, const Visit& visit) {
    ASHLAR_NO_UNROLL
    for (int n = 0; n < 8; ++n)
        if (const Index cell = node + corner_of(n) - 1; cells(cell) != 0) visit(cell, 2 * corner_of(n) - 1);
}

struct GatherCutCells {
    DualCells dual;
    CutCorners corners;
    Views<const double> cells;
    Views<double> nodes;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, from = cells[box], to = nodes[box]](int i, int j, int k) {
            const DualCells& whole = per_thread(dual);
            double sum = 0;
            for_counted_cells(from, {i, j, k}, [&](Index cell, Index side) {
                sum += from(cell) * whole.volume({i, j, k}, side) * corners.at(cell, side).of_volume();
            });
            to(i, j, k) = sum;
        };
    }
};

struct CoupleCutCells {
    DualCells dual;
    CutCorners corners;
    Views<const double> beta;
    Views<double> couplings;

    ASHLAR_INLINE auto bind(int box, int n) const {
        return [this, n, cells = beta[box], to = couplings[box]](int i, int j, int k) {
            to(i, j, k, n) = per_thread(dual).coupling({i, j, k}, n / 2, n % 2 == 1, [&](Index cell, Index side) {
                return cells(cell) != 0 ? cells(cell) * corners.at(cell, side).of_inner_area(n / 2) : 0;
            });
        };
    }
};

struct CutOutflow {
    DualCells dual;
    CutCorners corners;
    Views<const double> velocities;
    Views<const double> open_cells;
    Views<double> outflows;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        ASHLAR_PER_THREAD(box);
        return [this, velocity = velocities[box], is_open = open_cells[box], to = outflows[box]](int i, int j, int k) {
            const Index node(i, j, k);
            const DualCells& whole = per_thread(dual);
            double total = 0;
            for_counted_cells(is_open, node, [&](Index cell, Index side) {
                const CutCorners::Shares shares = corners.at(cell, side);
                ASHLAR_UNROLL
                for (int axis = 0; axis < 3; ++axis) {
                    if (axis >= velocity.components) continue;
                    const double inside = velocity(cell, axis);
                    total += side[axis] * inside * whole.inner_area(axis, node, side) * shares.of_inner_area(axis);
                    const Index beyond = cell - side * Index::unit(axis);
                    if (corners.cuts.is_beyond_wall(beyond * whole.active))
                        total -= side[axis] * (inside + velocity(beyond, axis)) / 2 *
                                 whole.outer_area(axis, node, side) * shares.of_outer_area(axis);
                }
            });
            to(node) = total;
        };
    }
};

struct CutGradient {
    CutCorners corners;
    Point inverse_widths;
    Views<const double> potentials;
    Views<double> gradients;

    ASHLAR_INLINE auto bind(int box, int axis) const {
        return [this, axis, potential = potentials[box], gradient = gradients[box]](int i, int j, int k) {
            const Index cell(i, j, k);
            if (corners.cuts.is_covered(cell)) gradient(cell, axis) = 0;
            if (!corners.cuts.is_cut(cell)) return;
            double sum = 0;
            double weights = 0;
            ASHLAR_NO_UNROLL
            for (int n = 0; n < 8; ++n) {
                const Index corner = corner_of(n);
                if (corner[axis] != 0) continue;
                const double weight = corners.at(cell, 1 - 2 * corner).of_inner_area(axis);
                sum += weight * (potential(cell + corner + Index::unit(axis)) - potential(cell + corner));
                weights += weight;
            }
            gradient(cell, axis) = sum / weights * inverse_widths[axis];
        };
    }
};

const WorkList& nodes_of_cut_cells(const Field<double>& nodes) {
    return points_near_wall(nodes.layout(), 0, nodes.centring());
}

}  // namespace

void gather_beside_body(const Field<double>& cells, Field<double>& nodes) {
    const Layout& layout = nodes.layout();
    if (!layout.has_body()) return;
    launch("multigrid: cells to nodes", nodes_of_cut_cells(nodes), 1,
           GatherCutCells{DualCells::with_tables(layout), CutCorners::of(layout), cells.views(cells.ghosts()),
                          nodes.views(0)});
}

void couple_beside_body(const Field<double>& beta, Field<double>& couplings) {
    const Layout& layout = couplings.layout();
    if (!layout.has_body()) return;
    launch("multigrid: couple nodes", nodes_of_cut_cells(couplings), 2 * layout.geometry().dimensions(),
           CoupleCutCells{DualCells::with_tables(layout), CutCorners::of(layout), beta.views(beta.ghosts()),
                          couplings.views(0)});
}

void find_outflow_beside_body(const Field<double>& velocity, const Field<double>& is_open, Field<double>& outflow) {
    const Layout& layout = outflow.layout();
    if (!layout.has_body()) return;
    const Index active = layout.geometry().active();
    launch("nodal divergence", nodes_of_cut_cells(outflow), 1,
           CutOutflow{DualCells::with_tables(layout), CutCorners::of(layout), velocity.views(active),
                      is_open.views(active), outflow.views(0)});
}

void find_gradient_beside_body(const Field<double>& potential, Field<double>& gradient) {
    const Layout& layout = gradient.layout();
    if (!layout.has_body()) return;
    launch("nodal gradient", points_in_or_on_body(layout), gradient.components(),
           CutGradient{CutCorners::of(layout), layout.geometry().flattened().inverse_spacing(), potential.views(0),
                       gradient.views(0)});
}

}  // namespace ashlar::detail::inline multigrid

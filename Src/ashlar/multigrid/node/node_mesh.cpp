#include "ashlar/multigrid/node/node_mesh.hpp"

#include "ashlar/amr/average_down.hpp"
#include "ashlar/amr/operators/coarse_fine.hpp"
#include "ashlar/amr/operators/static_ratio.hpp"
#include "ashlar/geometry/ratio.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/exchange/copy_kernel.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/kernel/in_body.hpp"
#include "ashlar/multigrid/cut/cut_nodes.hpp"
#include "ashlar/multigrid/node/dual_cells.hpp"
#include "ashlar/multigrid/setup/from_below.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

void take(Source values, Field<double>& to) {
    copy_points("multigrid: copy", KernelRequest("multigrid: copy", writes(to)).points(), values.views, to.views(0),
                {.first_from = values.component});
}

template <class T, class Ratio>
struct SumsUnderTents {
    static constexpr bool fills_ghosts = false;
    static constexpr bool in_batches = false;
    static constexpr bool may_be_added = true;

    Views<const T> fine;
    Ratio ratio_of;

    ASHLAR_INLINE auto in(int box) const {
        return [this, from = fine[box]](Index node, int /*component*/) {
            const Index ratio = ratio_of();
            T sum = 0;
            for (int z = 1 - ratio.z; z < ratio.z; ++z) {
                for (int y = 1 - ratio.y; y < ratio.y; ++y) {
                    for (int x = 1 - ratio.x; x < ratio.x; ++x) {
                        const Index offset(x, y, z);
                        const Index height = ratio - greater(offset, -offset);
                        sum += T(height.x * height.y * height.z) * from(node * ratio + offset);
                    }
                }
            }
            return sum / T(square(ratio.x * ratio.y * ratio.z));
        };
    }
};

struct RoundToSingle {
    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> values) const {
        values(i, j, k) = float(values(i, j, k));
    }
};

struct MeanOfCells {
    double factor;
    DualCells dual;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> nodes, View<const double> cells) const {
        double sum = 0;
        for_cells_around({i, j, k}, [&](Index cell, Index side) {
            sum += cells(cell) * (dual ? 8 * dual.volume({i, j, k}, side) : 1);
        });
        nodes(i, j, k) = factor * sum / 8;
    }
};

}  // namespace

Field<double> NodeMesh::on_cells(int level, Source values, Cells which) const {
    const Layout& layout = stack_.layout(level);
    Field<double> cells(layout, {.name = "multigrid.cells", .ghosts = 1}, Unwritten{});
    take(values, cells);
    if (which == Cells::uncovered && level + 1 < stack_.size())
        set_points(covered_cells(layout, stack_.layout(level + 1)), cells, 0);
    set_in_body(cells, 0);
    set_absent(cells, 0);
    exchange_ghosts(cells);
    return cells;
}

DoubleVector NodeMesh::on_nodes(const char* name) const {
    DoubleVector nodes;
    for (int level = 0; level < stack_.size(); ++level)
        nodes.emplace_back(stack_.layout(level), FieldSpec{.name = name, .centring = Centring::node()}, Unwritten{});
    return nodes;
}

DoubleVector NodeMesh::on_nodes(const LevelValues& values, int component) const {
    DoubleVector nodes = on_nodes("multigrid.nodes");
    for (int level = 0; level < stack_.size(); ++level) {
        take(values.on(level, component), nodes[level]);
        exchange_ghosts(nodes[level]);
    }
    return nodes;
}

void NodeMesh::gather(const Field<double>& cells, double factor, Field<double>& nodes) {
    for_each_cell("multigrid: cells to nodes", writes(nodes), reads(cells, Reach{1}),
                  MeanOfCells{factor, DualCells::of(cells.layout())});
    gather_beside_body(cells, nodes);
}

DoubleVector NodeMesh::volumes() const {
    const LevelValues one = LevelValues::of(stack_, 1);
    DoubleVector volumes = on_nodes("multigrid.volume");
    for (int level = 0; level < stack_.size(); ++level)
        gather(on_cells(level, one.on(level, 0), Cells::uncovered), 1, volumes[level]);
    assemble(volumes);
    // A solve keeps them in single precision, and a divergence must be divided by those very numbers.
    for (Field<double>& level : volumes)
        if (has_edge_couplings(level.layout())) for_each_cell("multigrid: round", updates(level), RoundToSingle{});
    return volumes;
}

void NodeMesh::assemble(DoubleVector& sums) const {
    for (int level = stack_.size() - 1; level >= 0; --level) {
        const PackedWorkList& hanging = hanging_nodes(stack_.layout(level));
        if (level > 0) add_down(sums[level], hanging, sums[level - 1]);
        set_points(hanging, sums[level], 0);
    }
}

void NodeMesh::hang(DoubleVector& values) {
    for (std::size_t level = 1; level < values.size(); ++level)
        take_from_below(Targets::coarse_fine, values[level - 1], values[level]);
}

void NodeMesh::synchronise(DoubleVector& values) {
    hang(values);
    for (std::size_t level = values.size() - 1; level > 0; --level) average_down(values[level], values[level - 1]);
}

template <class T>
Field<T> NodeMesh::make_shares(const Layout& fine, const Layout& coarse) {
    return {fine,
            {.name = "multigrid.share",
             .centring = Centring::node(),
             .ghosts = ratio_between(coarse.geometry(), fine.geometry()) - 1}};
}

template <class T>
void NodeMesh::restrict_hanging(Field<T>& shares, Field<T>& coarse, bool adds) {
    const Index ratio = ratio_between(coarse.geometry(), shares.geometry());
    exchange_ghosts(shares);
    const CopyPlan& plan = copy_plan_between(shares.layout().coarsened(ratio), coarse.layout(), coarse.centring());
    with_ratio(ratio, [&]<class Ratio>(Ratio known) {
        const ComputedSource<T, SumsUnderTents<T, Ratio>> sums({shares.views(shares.ghosts()).read_only(), known});
        plan.run<T>("multigrid: restrict nodes", {.computed = &sums}, coarse.views(0), adds);
    });
    coarse.mark_written();
}

template <class T, class List>
void NodeMesh::add_down(const Field<T>& fine, const List& points, Field<T>& coarse) {
    Field<T> shares = make_shares<T>(fine.layout(), coarse.layout());
    copy_points("multigrid: copy", points, fine.views(0), shares.views(0));
    restrict_hanging(shares, coarse, true);
}

template Field<double> NodeMesh::make_shares(const Layout&, const Layout&);
template void NodeMesh::restrict_hanging(Field<double>&, Field<double>&, bool);
template void NodeMesh::add_down(const Field<float>&, const WorkList&, Field<float>&);
template void NodeMesh::add_down(const Field<float>&, const PackedWorkList&, Field<float>&);
template void NodeMesh::add_down(const Field<double>&, const WorkList&, Field<double>&);

}  // namespace ashlar::detail::inline multigrid

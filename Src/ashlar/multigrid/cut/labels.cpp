#include "ashlar/multigrid/cut/labels.hpp"

#include <set>

#include "ashlar/mesh/kernel/cut_stencil.hpp"
#include "ashlar/mesh/kernel/kernel_request.hpp"
#include "ashlar/mesh/kernel/point_list.hpp"
#include "ashlar/mesh/layout/cut_table.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

struct OpenFaces {
    Source x, y, z;

    static OpenFaces of(const CellProblem& problem, int level, int component) {
        const auto along = [&](int axis) { return problem.beta[axis].on(level, component); };
        return {along(0), along(1), along(2)};
    }
    ASHLAR_INLINE bool is_open(int box, int axis, Index face) const {
        return (axis == 0 ? x[box](face) : axis == 1 ? y[box](face) : z[box](face)) > 0;
    }
};

// A forest over the cells of one box. Each holds how far back in memory its parent lies from the box's first cell,
// complemented, so that the atomic maximum finds the earliest. A root is its own parent.
struct Forest {
    View<int> parents;

    ASHLAR_INLINE unsigned& entry(int node) const { return reinterpret_cast<unsigned&>(parents.data[node]); }
    ASHLAR_INLINE int node_of(Index cell) const { return int(&parents(cell) - parents.data); }
    ASHLAR_INLINE int root_of(int node) const {
        for (int parent = int(~entry(node)); parent != node; parent = int(~entry(node))) node = parent;
        return node;
    }
    ASHLAR_INLINE Index cell_of(int node) const {
        const int plane = parents.stride_z != 0 ? node / parents.stride_z : 0;
        const int rest = node - plane * parents.stride_z;
        return parents.lo + Index(rest % parents.stride_y, rest / parents.stride_y, plane);
    }
};

enum class Pass : std::uint8_t { plant, flatten, join };

// Threads may overwrite each other's joins, so the passes are repeated until none is left to make.
struct GrowForest {
    Pass pass;
    OpenFaces faces;
    Views<int> parents;
    std::uint8_t* has_joined;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, box, forest = Forest{parents[box]}](int i, int j, int k) {
            const Index cell(i, j, k);
            const int own = forest.node_of(cell);
            if (pass == Pass::flatten) {
                forest.entry(own) = ~unsigned(forest.root_of(own));
                return;
            }
            int parent = own;
            ASHLAR_UNROLL
            for (int axis = 0; axis < 3; ++axis) {
                if (cell[axis] == forest.parents.lo[axis]) continue;
                const int other = forest.node_of(cell - Index::unit(axis));
                if (pass == Pass::join && forest.entry(own) == forest.entry(other)) continue;
                if (!faces.is_open(box, axis, cell)) continue;
                parent = other;
                if (pass == Pass::plant) continue;
                const int first = forest.root_of(own);
                const int second = forest.root_of(other);
                if (first == second) continue;
                raise_atomically(forest.entry(greater(first, second)), ~unsigned(lesser(first, second)));
                raise_flag(*has_joined);
            }
            if (pass == Pass::plant) forest.entry(own) = ~unsigned(parent);
        };
    }
};

struct IsRoot {
    CutCells cuts;
    Views<int> parents;

    ASHLAR_INLINE bool operator()(int box, Index cell) const {
        const Forest forest{parents[box]};
        return int(~forest.entry(forest.node_of(cell))) == forest.node_of(cell) && !cuts.is_covered(cell);
    }
};

struct StoreLabels {
    CutCells cuts;
    Views<int> parents;
    Box domain;
    double offset;
    Views<double> labels;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, forest = Forest{parents[box]}, label = labels[box]](int i, int j, int k) {
            const int own = forest.node_of({i, j, k});
            const int root = forest.root_of(own);
            label(i, j, k) =
                root == own && cuts.is_covered({i, j, k}) ? -1 : offset + double(domain.ordinal(forest.cell_of(root)));
        };
    }
};

// The items are six times a box, plus a side.
struct StoreMeetings {
    OpenFaces faces;
    Views<const double> labels;
    Views<double> pairs;

    ASHLAR_INLINE auto bind(int item, int /*layer*/) const {
        return [this, item, label = labels[item / 6], pair = pairs[item]](int i, int j, int k) {
            const Index cell(i, j, k);
            const Index next = cell + step_to(item % 6);
            const bool is_open = faces.is_open(item / 6, item % 6 / 2, greater(cell, next));
            pair(cell, 0) = label(cell);
            pair(cell, 1) = is_open ? label(next) : -1;
        };
    }
};

}  // namespace

Labels::Labels(const CellProblem& problem, int level, int component, double offset)
    : of_cells(problem.stack.layout(level), {.name = "multigrid.label", .ghosts = 1}, Unwritten{}) {
    const char* label = "multigrid: find pockets";
    const Layout& layout = of_cells.layout();
    Field<int> parents(layout, {.name = "multigrid.parent"}, Unwritten{});
    const KernelRequest request(label, writes(parents));
    const WorkList& cells = request.points();
    DeviceArray<std::uint8_t> has_joined(layout.runtime(), 1);
    const auto run = [&](Pass pass) {
        launch(label, cells, 1,
               GrowForest{pass, OpenFaces::of(problem, level, component), parents.views(0), has_joined.data()});
    };
    run(Pass::plant);
    do {
        has_joined.set_to_zero();
        run(Pass::flatten);
        run(Pass::join);
    } while (has_joined.to_host().front() != 0);

    const Box domain = layout.geometry().domain();
    launch(label, cells, 1, StoreLabels{layout.cut_cells(), parents.views(0), domain, offset, of_cells.views(0)});
    of_cells.mark_written();
    for (const ListedPoint& root : list_points(label, cells, IsRoot{layout.cut_cells(), parents.views(0)}).to_host())
        all.push_back(offset + double(domain.ordinal(root.point)));
}

std::vector<std::array<double, 2>> labels_that_meet(const CellProblem& problem, int level, int component,
                                                    const Field<double>& labels) {
    const Layout& layout = labels.layout();
    const Geometry& geometry = layout.geometry();
    std::vector<Box> sheets(6 * std::size_t(layout.local_count()));
    std::vector<WorkBox> work;
    for (int item = 0; item < std::ssize(sheets); ++item) {
        const auto [axis, is_high] = Side::numbered(item % 6);
        const Box& box = layout.local_box(item / 6);
        const int layer = (is_high ? box.hi : box.lo)[axis];
        if (geometry.periodic()[axis] == 0 && layer == (is_high ? geometry.domain().hi : geometry.domain().lo)[axis])
            continue;
        sheets[item] = box.with(axis, layer, layer);
        work.push_back({sheets[item], item});
    }
    const Storage storage(layout.runtime(), sheets, geometry.active());
    const Buffer<double> pairs(layout.runtime(), storage, 2, "labels");
    launch("multigrid: find pockets", WorkList(layout.runtime(), work), 1,
           StoreMeetings{OpenFaces::of(problem, level, component), labels.views(labels.ghosts()), pairs.views});

    const std::vector<double> found = pairs.array.to_host();
    std::set<std::array<double, 2>> distinct;
    for (const WorkBox& sheet : work) {
        const Slot& slot = storage.slots()[sheet.item];
        for (std::int64_t n = 2 * slot.start; n < 2 * slot.start + slot.size; ++n)
            if (found[n + slot.size] >= 0 && found[n] != found[n + slot.size])
                distinct.insert({found[n], found[n + slot.size]});
    }
    return {distinct.begin(), distinct.end()};
}

}  // namespace ashlar::detail::inline multigrid

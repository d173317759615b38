#include "ashlar/multigrid/edge/edge_mesh.hpp"

#include "ashlar/amr/operators/coarse_fine.hpp"
#include "ashlar/base/numerics/box_lists.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/geometry/ratio.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/exchange/copy_kernel.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/multigrid/node/node_mesh.hpp"
#include "ashlar/multigrid/setup/wall_table.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

// What a cell is to a level, as bits, so that those around a point can be united.
constexpr int own_cell = 1;
constexpr int covered_cell = 2;
constexpr int lacking_cell = 4;

// What the conditions along a wall turn out to be, the worst last.
enum WallKind : std::uint8_t { all_fixed, some_free, unusable };

// Of the cells around a point that lies between them along the axes where `nodal` is 1; some may come twice or more.
template <class Visit>
ASHLAR_INLINE void for_cells_beside(Index point, Index nodal, const Visit& visit) {
    for_cells_around(point, [&](Index cell, Index /*side*/) { visit(point + (cell - point) * nodal); });
}

struct ReadWalls {
    Views<const double> table;
    Views<double> is_fixed;
    Views<double> values;

    ASHLAR_INLINE auto bind(int slot, int /*layer*/) const {
        return [wall = table[slot], mark = is_fixed[slot / 6], value = values[slot / 6]](int i, int j,
                                                                                         int k) -> std::uint64_t {
            const WallCondition condition = WallEntries::in(wall, {i, j, k});
            if (condition.b != 0) return condition.a == 0 && condition.value == 0 ? some_free : unusable;
            mark(i, j, k) = 1;
            value(i, j, k) = condition.value / condition.a;
            return all_fixed;
        };
    }
};

struct FindRoles {
    Index active;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<int> roles, View<const int> cells,
                                  View<const double> is_fixed) const {
        const Index point(i, j, k);
        const auto role = [&](Index nodal, bool is_on_wall) {
            int kinds = 0;
            for_cells_beside(point, nodal, [&](Index cell) { kinds |= cells(cell); });
            return int((kinds & (own_cell | covered_cell)) == 0 ? Role::none
                       : is_on_wall                             ? Role::fixed
                       : (kinds & lacking_cell) != 0            ? Role::hanging
                       : (kinds & own_cell) != 0                ? Role::free
                                                                : Role::covered);
        };
        int all = 0;
        bool ends_fixed_edge = false;
        ASHLAR_UNROLL
        for (int d = 0; d < 3; ++d) {
            all |= role(Centring::edge(d).nodal, is_fixed(point, d) != 0) << Roles::bits * d;
            ends_fixed_edge |= active[d] * (is_fixed(point, d) + is_fixed(point - Index::unit(d), d)) != 0;
        }
        roles(point) = all | role(1, ends_fixed_edge) << Roles::bits * Roles::node;
    }
};

struct WeighPoints {
    bool is_for_edges;
    bool has_own_values;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> weights, View<const double> cells) const {
        ASHLAR_UNROLL
        for (int d = 0; d < 3; ++d) {
            double sum = 0;
            for_cells_beside({i, j, k}, (is_for_edges ? Centring::edge(d) : Centring::face(d)).nodal,
                             [&](Index cell) { sum += cells(cell); });
            weights(i, j, k, d) = sum / 8 * choose(has_own_values, weights(i, j, k, d), 1.0);
        }
    }
};

struct ImposeOnEdges {
    Views<const int> roles;
    Views<const double> given;  // with no slots if all are zero
    Views<double> values;

    ASHLAR_INLINE auto bind(int box, int d) const {
        return [this, box, d, role = Roles{roles[box]}, u = values[box]](int i, int j, int k) {
            if (role({i, j, k}, d) == Role::fixed) u(i, j, k, d) = given.slots != nullptr ? given[box](i, j, k, d) : 0;
        };
    }
};

template <class T>
struct InterpolateEdges {
    Views<const T> parents;
    Views<T> values;
    Views<const int> roles;
    Index ratio;
    bool only_hanging;

    ASHLAR_INLINE auto bind(int box, int d) const {
        return [this, d, coarse = parents[box], fine = values[box], role = Roles{roles[box]}](int i, int j, int k) {
            const Index point(i, j, k);
            if (only_hanging && role(point, d) != Role::hanging) return;
            const Index parent = floor_divide(point, ratio);
            const Index past = (point - parent * ratio).with(d, 0);
            const auto between = [&](int axis, const auto& value_at) {
                const T low = value_at(Index(0));
                return low + T(past[axis]) / T(ratio[axis]) * (value_at(lesser(past, 1) * Index::unit(axis)) - low);
            };
            const T value = between((d + 1) % 3, [&](Index one) {
                return between((d + 2) % 3, [&](Index other) { return coarse(parent + one + other, d); });
            });
            fine(point, d) = value;
        };
    }
};

template <class T>
struct SumsAlongEdges {
    static constexpr bool fills_ghosts = false;
    static constexpr bool in_batches = false;
    static constexpr bool may_be_added = true;

    Views<const T> fine;
    Index ratio;

    ASHLAR_INLINE auto in(int box) const {
        return [this, from = fine[box]](Index node, int d) {
            const Index first = (1 - ratio).with(d, 0);
            T sum = 0;
            for (int z = first.z; z < ratio.z; ++z)
                for (int y = first.y; y < ratio.y; ++y)
                    for (int x = first.x; x < ratio.x; ++x) {
                        const Index offset(x, y, z);
                        const Index height = ratio - greater(offset, -offset).with(d, 0);
                        sum += T(height.x * height.y * height.z) * from(node * ratio + offset, d);
                    }
            return sum / T(square(ratio.x * ratio.y * ratio.z));
        };
    }
};

Field<int> kinds_of_cells(const Stack& stack, int level) {
    const Layout& layout = stack.layout(level);
    Field<int> cells(layout, {.name = "multigrid.cells", .ghosts = 1}, Unwritten{});
    fill(cells, own_cell);
    if (level + 1 < stack.size()) set_points(covered_cells(layout, stack.layout(level + 1)), cells, covered_cell);
    set_absent(cells, 0);
    set_points(PackedWorkList(layout.runtime(), coarse_fine_ghosts(layout)), cells, lacking_cell);
    exchange_ghosts(cells);
    return cells;
}

PackedWorkList nodes_on_walls(const Layout& layout) {
    const Geometry& geometry = layout.geometry();
    const Centring nodal{geometry.active()};
    std::vector<WorkBox> work;
    for (const auto& [nodes, box] : local_points(layout, nodal)) {
        std::vector<Box> shell{nodes};
        const Box inside = nodal.points(geometry.domain()).grown(geometry.periodic() - geometry.active());
        if (!inside.empty()) subtract(shell, inside);
        for (const Box& piece : shell) work.push_back({piece, box});
    }
    return {layout.runtime(), work};
}

bool has_wall_values(const EdgeStacks& stacks) {
    for (const Stack& stack : stacks)
        for (const Side side : walls_of(stack.geometry(0)))
            if (const Boundary& wall = stack.walls().at(side, 0); wall.condition.value != 0 || wall.function)
                return true;
    return false;
}

}  // namespace

EdgeStacks stacks_of(const std::array<UnknownSpec, 3>& components) {
    EdgeStacks stacks;
    stacks.reserve(3);
    for (int axis = 0; axis < 3; ++axis) {
        const Stack& stack = stacks.emplace_back(components[axis], Centring::edge(axis));
        const Stack& first = stacks.front();
        stack.geometry(0).require_uniform("CurlCurl");
        stack.layout(0).require_no_body("CurlCurl");
        if (stack.components() != 1)
            fail("field '{}' has {} components, and CurlCurl takes one for each axis's edges", stack.name(),
                 stack.components());
        for (int level = 0; level < stack.size(); ++level)
            if (stack.size() != first.size() || stack.layout(level) != first.layout(level) ||
                stack.is_homogeneous() != first.is_homogeneous())
                fail(
                    "fields '{}' and '{}' cannot be components of one unknown: they differ in their levels or layouts, "
                    "or only one is homogeneous",
                    first.name(), stack.name());
        for (int earlier = 0; earlier < axis; ++earlier)
            if (stack[0].overlaps(stacks[earlier][0]))
                fail("field '{}' was given for two components of an unknown", stack.name());
    }
    return stacks;
}

EdgeCoefficient EdgeCoefficient::of(const EdgeStacks& stacks, const Coefficient& given, bool is_for_edges,
                                    const char* name) {
    const Stack& stack = stacks.front();
    // In any dimension, these are not cells.
    const bool has_own_points =
        given.fields.find(stack.layout(0), is_for_edges ? Centring::edge(1) : Centring::face(0)) != nullptr;
    EdgeCoefficient made{is_for_edges, {}};
    for (int axis = 0; axis < (has_own_points ? 3 : 1); ++axis) {
        const Centring centring = !has_own_points ? Centring::cell()
                                  : is_for_edges  ? Centring::edge(axis)
                                                  : Centring::face(axis);
        for (int level = 0; level < stack.size() && has_own_points; ++level)
            static_cast<void>(given.fields.on(stack.layout(level), centring, name));
        made.values.push_back(
            LevelValues::of_coefficient(stack, given, {centring.nodal * stack.geometry(0).active()}, name));
    }
    return made;
}

double EdgeCoefficient::largest() const {
    double found = 0;
    for (const LevelValues& along : values) found = greater(found, along.largest());
    return found;
}

double EdgeCoefficient::least(int level) const {
    double found = HUGE_VAL;
    for (const LevelValues& along : values) found = lesser(found, along.least(level, 0));
    return found;
}

EdgeMesh::EdgeMesh(const EdgeStacks& stacks)
    : stacks_(stacks),
      is_plain_(stack().size() == 1 && stack().layout(0).cell_count() == stack().geometry(0).domain().size()) {
    for (int level = 0; level < stack().size(); ++level) add_level(level);
}

void EdgeMesh::add_level(int level) {
    const char* label = "multigrid: read walls";
    const Layout& layout = stack().layout(level);
    Field<double> is_fixed = make_field(layout, 1);
    if (has_wall_values(stacks_)) wall_values_.push_back(make_field(layout, 0));
    for (int d = 0; d < 3; ++d) {
        const Stack& along = stacks_[d];
        const WallTable table(along, level, {0, 1}, false);
        const FieldSpec spec{.name = along.name(), .centring = along.centring(), .ghosts = 1};
        Field<double> marks(layout, spec);
        Field<double> values(layout, spec);
        Reduction kinds(layout.runtime().device());
        for (const int axis : {(d + 1) % 3, (d + 2) % 3})
            fold_into<Largest>(kinds, label, table.points_along(axis),
                               ReadWalls{table.entries().table, marks.views(0), values.views(0)});
        const std::int64_t worst = layout.runtime().ranks().max(std::int64_t(kinds.folded<Largest>()));
        if (worst == unusable)
            fail(
                "field '{}' lies along a wall whose condition CurlCurl cannot use; give it dirichlet(value), or "
                "neumann() with no gradient",
                along.name());
        is_plain_ = is_plain_ && worst == all_fixed;
        pack(marks, is_fixed, d);
        if (!wall_values_.empty()) pack(values, wall_values_.back(), d);
    }
    exchange_ghosts(is_fixed);
    Field<int>& roles =
        roles_.emplace_back(layout, FieldSpec{.name = "multigrid.roles", .centring = Centring::node(), .ghosts = 1});
    for_each_cell(label, writes(roles), reads(kinds_of_cells(stack(), level), Reach{1}), reads(is_fixed, Reach{1}),
                  FindRoles{layout.geometry().active()});
    exchange_ghosts(roles);
    on_walls_.push_back(nodes_on_walls(layout));
}

Field<double> EdgeMesh::make_field(const Layout& layout, Index ghosts) {
    Field<double> field(layout,
                        {.name = "multigrid.edges", .components = 3, .centring = Centring::node(), .ghosts = ghosts},
                        Unwritten{});
    set_absent(field, 0);
    return field;
}

// A box's last nodes start edges that are another box's, or nobody's, so those come from the ghosts.
void EdgeMesh::pack(Field<double>& staggered, Field<double>& nodes, int axis) {
    set_absent(staggered, 0);
    exchange_ghosts(staggered);
    copy_points("multigrid: copy", KernelRequest("multigrid: copy", writes(nodes)).points(),
                staggered.views(staggered.ghosts()).read_only(), nodes.views(0), {.first_to = axis});
    nodes.mark_written();
}

void EdgeMesh::pack(Source values, Centring centring, Field<double>& nodes, int axis) {
    Field<double> staggered(nodes.layout(), {.name = "multigrid.edges", .centring = centring, .ghosts = 1},
                            Unwritten{});
    copy_points("multigrid: copy", KernelRequest("multigrid: copy", writes(staggered)).points(), values.views,
                staggered.views(0));
    pack(staggered, nodes, axis);
}

Field<double> EdgeMesh::weights(const EdgeCoefficient& coefficient, int level, bool with_covered_cells) const {
    const bool has_own_values = coefficient.values.size() == 3;
    Field<double> weights = make_field(stack().layout(level), 1);
    for (int axis = 0; axis < 3 && has_own_values; ++axis)
        pack(coefficient.values[axis].on(level, 0),
             coefficient.is_for_edges ? Centring::edge(axis) : Centring::face(axis), weights, axis);
    const LevelValues ones = LevelValues::of(stack(), 1);
    const Field<double> cells =
        NodeMesh(stack()).on_cells(level, (has_own_values ? ones : coefficient.values.front()).on(level, 0),
                                   with_covered_cells ? NodeMesh::Cells::all : NodeMesh::Cells::uncovered);
    for_each_cell("multigrid: weigh edges", writes(weights), reads(cells, Reach{1}),
                  WeighPoints{coefficient.is_for_edges, has_own_values});
    exchange_ghosts(weights);
    return weights;
}

void EdgeMesh::impose_walls(DoubleVector& u) const {
    for (int level = 0; level < stack().size(); ++level)
        launch("multigrid: fix walls", on_walls_[level], 3,
               ImposeOnEdges{roles(level), wall_values_.empty() ? Views<const double>{} : wall_values_[level].views(0),
                             u[level].views(0)});
}

template <class T>
void EdgeMesh::interpolate(int level, const Field<T>& coarse, Field<T>& fine, bool only_hanging) const {
    const char* label = "multigrid: interpolate edges";
    const Index ratio = ratio_between(coarse.geometry(), fine.geometry());
    const Layout& cover = fine.layout().coarsened(ratio);
    const Index ghosts = only_hanging ? 0 : fine.geometry().active();
    Field<T> parents(cover, {.name = fine.name(), .components = 3, .centring = Centring::node(), .ghosts = ghosts});
    struct Key : CacheKey<CopyPlan, Index> {};
    const CopyPlan& plan = cover.cached<Key>({ghosts}, coarse.layout(), [&] {
        const std::vector<WorkBox> wanted = local_points(cover, fine.centring(), ghosts);
        return CopyPlan(coarse.layout(),
                        Sources::of(coarse.layout(), fine.centring(), wanted, Sources::Gaps::ignored).transfers);
    });
    plan.run<T>(label, {coarse.views(0)}, parents.views(ghosts));
    const InterpolateEdges<T> body{parents.views(ghosts).read_only(), fine.views(ghosts), roles(level), ratio,
                                   only_hanging};
    if (only_hanging)
        launch(label, hanging_nodes(fine.layout()), 3, body);
    else if constexpr (std::is_same_v<T, float>)
        launch(label, KernelRequest(label, over(fine.layout(), fine.centring(), ghosts)).points(), 3, body);
    fine.mark_written();
}

template <class T>
Field<T> EdgeMesh::make_shares(const Layout& fine, const Layout& coarse) {
    return {fine,
            {.name = "multigrid.share",
             .components = 3,
             .centring = Centring::node(),
             .ghosts = ratio_between(coarse.geometry(), fine.geometry()) - 1}};
}

template <class T>
void EdgeMesh::restrict_hanging(Field<T>& shares, Field<T>& coarse) {
    const Index ratio = ratio_between(coarse.geometry(), shares.geometry());
    exchange_ghosts(shares);
    const ComputedSource<T, SumsAlongEdges<T>> sums({shares.views(shares.ghosts()).read_only(), ratio});
    copy_plan_between(shares.layout().coarsened(ratio), coarse.layout(), coarse.centring())
        .template run<T>("multigrid: restrict edges", {.computed = &sums}, coarse.views(0), true);
    coarse.mark_written();
}

#define ASHLAR_INSTANTIATE(T)                                                         \
    template void EdgeMesh::interpolate(int, const Field<T>&, Field<T>&, bool) const; \
    template Field<T> EdgeMesh::make_shares(const Layout&, const Layout&);            \
    template void EdgeMesh::restrict_hanging(Field<T>&, Field<T>&);
ASHLAR_INSTANTIATE(double)
ASHLAR_INSTANTIATE(float)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar::detail::inline multigrid

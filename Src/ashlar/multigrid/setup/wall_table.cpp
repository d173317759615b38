#include "ashlar/multigrid/setup/wall_table.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/numbering.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/exchange/sound_condition.hpp"
#include "ashlar/mesh/exchange/wall_plan.hpp"
#include "ashlar/mesh/layout/metric_tables.hpp"
#include "ashlar/multigrid/setup/open_space.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

using Kind = Boundary::Kind;

struct Tabulate {
    Views<double> table;
    WallCondition low;
    WallCondition high;

    ASHLAR_INLINE auto bind(int slot, int /*layer*/) const {
        const bool is_high = slot % 2 == 1;
        return [entry = table[slot], a = is_high ? high.a : low.a, b = is_high ? high.b : low.b,
                value = is_high ? high.value : low.value](int i, int j, int k) {
            entry(i, j, k, 0) = a;
            entry(i, j, k, 1) = b;
            entry(i, j, k, 2) = value;
        };
    }
};

struct DropValues {
    Views<double> table;

    ASHLAR_INLINE auto bind(int slot, int /*layer*/) const {
        return [entry = table[slot]](int i, int j, int k) { entry(i, j, k, 2) = 0; };
    }
};

// Marks an entry that involves the value of u with 1, and unsound ones with more, the first with the most.
struct Inspect {
    Views<const double> table;
    Box space;

    ASHLAR_INLINE auto bind(int slot, int /*layer*/) const {
        return [this, slot, wall = table[slot]](int i, int j, int k) -> std::uint64_t {
            const WallCondition condition = WallEntries::in(wall, {i, j, k});
            return is_sound(condition) ? int{condition.a != 0}
                                       : 2 * (space.size() - space.ordinal({i, j, k})) + slot % 2;
        };
    }
};

template <class T>
struct FillBeyond {
    [[maybe_unused]] static constexpr LaunchHints hints{.has_short_rows = true};

    Views<const double> table;
    std::size_t table_size;
    Views<T> field;
    Point spacings;
    Metric metric;

    ASHLAR_INLINE auto bind(int slot, int n) const {
        const int axis = slot % 6 / 2;
        Views<const double> own = table;
        own.array += n * table_size;
        return [this, n, axis, wall = own[slot], u = field[slot / 6],
                outwards = (2 * (slot % 2) - 1) * Index::unit(axis)](int i, int j, int k) {
            const Index inside(i, j, k);
            const WallCondition condition = WallEntries::in(wall, inside);
            const double spacing =
                metric ? 1 / metric.inverse_distance(axis, greater(inside, inside + outwards)) : spacings[axis];
            if constexpr (std::is_same_v<T, double>)
                u(inside + outwards, n) = condition.offset(spacing) + condition.mirror_weight(spacing) * u(inside, n);
            else
                u(inside + outwards, n) = float(condition.a / (condition.b / spacing + condition.a / 2));
        };
    }
};

// For a wall whose condition varies, any that is sound.
WallCondition condition_of(const Stack& stack, int level, Side side, int component) {
    if (stack.geometry(level).is_singular(side.axis, side.is_high)) return neumann();
    const Boundary& boundary = stack.walls().at(side, component);
    if (boundary.kind == Kind::condition) return boundary.condition;
    if (boundary.kind == Kind::varying || boundary.kind == Kind::constant) return neumann();
    if (boundary.kind == Kind::open) return dirichlet();
    if (boundary.kind == Kind::fixed && stack.centring() == Centring::cell() && stack.geometry(level).is_uniform())
        return robin(1, stack.geometry(level).spacing()[side.axis] / 2, boundary.condition.value);
    fail(
        "field '{}' has {} on the {} {} side, for component {}; the solver needs dirichlet(), neumann(), robin() or "
        "wall_condition() there, in the field's `boundaries`, or a periodic axis (mesh.periodic)",
        stack.name(), boundary.kind == Kind::unset ? "no boundary" : "a boundary that states no condition",
        side.is_high ? "high" : "low", name_of_axis(stack.geometry(level).coordinates(), side.axis),
        numbered(component));
}

}  // namespace

const WallTable::Plan& WallTable::plan_for(const Layout& layout, Centring centring, bool with_edges) {
    struct Key : CacheKey<Plan, Centring, bool> {};
    return layout.cached<Key>({centring, with_edges}, [&] {
        const Geometry& geometry = layout.geometry();
        const Box domain = centring.points(geometry.domain());
        std::vector<Box> walls(6 * std::size_t(layout.local_count()));
        std::array<std::vector<WorkBox>, 3> work;
        for (int slot = 0; slot < std::ssize(walls); ++slot) {
            const auto [axis, is_high] = Side::numbered(slot % 6);
            const Box valid = centring.points(layout.local_box(slot / 6));
            const int layer = is_high ? domain.hi[axis] : domain.lo[axis];
            if (!geometry.has_walls(axis) || layer != (is_high ? valid.hi[axis] : valid.lo[axis])) continue;
            // The pass along each axis covers the ghosts that those before it have filled.
            const Box reach = valid.grown(with_edges ? geometry.active() : 0);
            Box wall = geometry.within_walls(reach, centring).with(axis, layer, layer);
            for (int earlier = 0; earlier < axis; ++earlier)
                wall = wall.with(earlier, reach.lo[earlier], reach.hi[earlier]);
            walls[slot] = wall;
            work[axis].push_back({wall, slot});
        }
        Plan plan{Storage(layout.runtime(), walls, geometry.active()), {}, {}};
        for (const auto& boxes : work) plan.by_axis.emplace_back(layout.runtime(), boxes);
        if (with_edges) {
            for (const auto& boxes : work) plan.passes.emplace_back(layout.runtime(), boxes);
            return plan;
        }
        std::vector<WorkBox> all;
        for (const auto& boxes : work) all.insert(all.end(), boxes.begin(), boxes.end());
        plan.passes.emplace_back(layout.runtime(), all);
        return plan;
    });
}

WallTable::WallTable(const Stack& stack, int level, Part part, bool with_edges, const OpenSpace* outside)
    : geometry_(stack.geometry(level)),
      plan_(&plan_for(stack.layout(level), stack.centring(), with_edges)),
      values_(stack.runtime(), part.count * plan_->storage.values(3)),
      holds_somewhere_(part.count) {
    for (int n = 0; n < part.count; ++n) tabulate(stack, level, part, n, outside);
}

Views<double> WallTable::table_of(int component) const {
    return plan_->storage.views(const_cast<double*>(values_.data()) + component * plan_->storage.values(3), 3,
                                "wall conditions");
}

void WallTable::tabulate(const Stack& stack, int level, Part part, int n, const OpenSpace* outside) {
    const int component = part.first + n;
    const Views<double> table = table_of(n);
    const Box space = stack.centring().points(geometry_.domain()).grown(geometry_.active());
    for (int axis = 0; axis < 3; ++axis) {
        if (!geometry_.has_walls(axis)) continue;
        const WorkList& work_list = plan_->by_axis[axis];
        launch("multigrid: tabulate walls", work_list, 1,
               Tabulate{table, condition_of(stack, level, Side::low(axis), component),
                        condition_of(stack, level, Side::high(axis), component)});
        bool varies = false;
        for (const Side side : {Side::low(axis), Side::high(axis)}) {
            const Boundary& boundary = stack.walls().at(side, component);
            if (boundary.kind != Kind::varying || geometry_.is_singular(axis, side.is_high)) continue;
            boundary.function->tabulate({work_list, stack[level].spec(), geometry_, side, component, stack.time()},
                                        table);
            varies = true;
        }
        if (stack.is_homogeneous()) launch("multigrid: tabulate walls", work_list, 1, DropValues{table});
        for (const Side side : {Side::low(axis), Side::high(axis)}) {
            if (stack.walls().at(side, component).kind != Kind::open || geometry_.is_singular(axis, side.is_high))
                continue;
            if (outside == nullptr)
                fail(
                    "field '{}' has an open side, whose values only a solve of Poisson or Helmholtz on cells can find; "
                    "for a gradient there, fill the field's ghosts",
                    stack.name());
            outside->tabulate(stack.layout(level), side, component, plan_->storage, table);
        }
        if (!varies) continue;
        const std::int64_t mark = stack.runtime().ranks().max(
            std::int64_t(fold_over<Largest>("multigrid: check walls", work_list, Inspect{table.read_only(), space})));
        holds_somewhere_[n] = holds_somewhere_[n] || mark == 1;
        if (mark > 1)
            fail("the wall_condition of field '{}' on the {} {} side is unsound beside {}{}, for component {}: {}",
                 stack.name(), mark % 2 == 1 ? "high" : "low", "xyz"[axis],
                 to_string(space.point(space.size() - mark / 2)), stack.place_of(level), numbered(component),
                 sound_conditions);
    }
}

template <class T>
void WallTable::fill_beyond(Field<T>& field, int first) const {
    for (const PackedWorkList& pass : plan_->passes)
        launch("multigrid: fill walls", pass, field.components(),
               FillBeyond<T>{table_of(first).read_only(), plan_->storage.values(3), field.views(field.ghosts()),
                             geometry_.spacing(), metric_if_any(field.layout())});
}

void WallTable::fill_ghosts(Field<double>& field) const { fill_beyond(field, 0); }
void WallTable::fill_boundary_weights(Field<float>& field, int first) const { fill_beyond(field, first); }

}  // namespace ashlar::detail::inline multigrid

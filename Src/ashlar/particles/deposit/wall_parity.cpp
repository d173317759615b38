#include "ashlar/particles/deposit/wall_parity.hpp"

#include "ashlar/device/launch/launch.hpp"
#include "ashlar/geometry/axes/crossing.hpp"
#include "ashlar/mesh/exchange/wall_plan.hpp"

namespace ashlar::detail::inline particles {
namespace {

ASHLAR_INLINE bool is_odd(WallCondition condition) { return condition.b == 0 && condition.value == 0; }

// This rank's points along one wall, in the slots that `BoundaryFunction::tabulate` expects.
struct PointsOnWall {
    Storage storage;
    WorkList work_list;

    static const PointsOnWall& of(const Layout& layout, Centring centring, Side side) {
        struct Key : CacheKey<PointsOnWall, Centring, Side> {};
        return layout.cached<Key>({centring, side}, [&] {
            const Box domain = centring.points(layout.geometry().domain());
            const int layer = (side.is_high ? domain.hi : domain.lo)[side.axis];
            std::vector<Box> slots(6 * std::size_t(layout.local_count()));
            std::vector<WorkBox> work;
            for (int box = 0; box < layout.local_count(); ++box) {
                const Box points = centring.points(layout.local_box(box)) & domain.with(side.axis, layer, layer);
                if (points.empty()) continue;
                work.push_back({points, 6 * box + side.number()});
                slots[work.back().item] = points;
            }
            return PointsOnWall{Storage(layout.runtime(), slots, layout.geometry().active()),
                                WorkList(layout.runtime(), work)};
        });
    }
};

struct MarkIfNotOdd {
    Views<const double> conditions;

    ASHLAR_INLINE auto bind(int slot, int /*layer*/) const {
        return [at = conditions[slot]](int i, int j, int k) -> std::uint64_t {
            return is_odd({at(i, j, k, 0), at(i, j, k, 1), at(i, j, k, 2)}) ? 0 : 1;
        };
    }
};

bool is_odd_at(const Hierarchy& hierarchy, const FieldSpec& spec, Side side, int component, int along) {
    // Where the far side is elsewhere, a vector need not vanish on the axis, so its share stays as it is.
    if (const Geometry& geometry = hierarchy.coarsest_geometry(); geometry.is_singular(side.axis, side.is_high))
        return !FarSide::of(geometry, side.axis).is_elsewhere() && is_odd_beyond(spec, geometry, side, component);
    const Boundary& boundary = spec.boundaries.at(side, component);
    if (boundary.kind == Boundary::Kind::unset) return side.axis == along;
    if (boundary.kind != Boundary::Kind::varying)
        return boundary.kind == Boundary::Kind::condition && is_odd(boundary.condition);

    // A `wall_condition` has to be asked. Level 0 reaches along the whole wall.
    const Level& level = hierarchy[0];
    const Runtime& runtime = level.layout.runtime();
    const PointsOnWall& points = PointsOnWall::of(level.layout, spec.centring, side);
    const Buffer<double> conditions(runtime, points.storage, 3, "wall conditions");
    runtime.ranks().together([&] {
        boundary.function->tabulate({points.work_list, spec, level.geometry, side, component, level.time},
                                    conditions.views);
    });
    const std::uint64_t mark =
        fold_over<Largest>("particles: find wall parity", points.work_list, MarkIfNotOdd{conditions.views.read_only()});
    return runtime.ranks().max(std::int64_t(mark)) == 0;
}

}  // namespace

WallParity WallParity::of(const Hierarchy& hierarchy, const FieldSpec& spec, int component, int along) {
    WallParity parity;
    for (int axis = 0; axis < 3; ++axis) {
        if (!hierarchy.coarsest_geometry().has_walls(axis)) continue;
        if (is_odd_at(hierarchy, spec, Side::low(axis), component, along)) parity.low = parity.low.with(axis, -1);
        if (is_odd_at(hierarchy, spec, Side::high(axis), component, along)) parity.high = parity.high.with(axis, -1);
    }
    return parity;
}

}  // namespace ashlar::detail::inline particles

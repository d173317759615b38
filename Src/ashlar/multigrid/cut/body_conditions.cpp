#include "ashlar/multigrid/cut/body_conditions.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/numbering.hpp"
#include "ashlar/mesh/exchange/body_function.hpp"
#include "ashlar/mesh/exchange/sound_condition.hpp"
#include "ashlar/mesh/kernel/wall_of_cell.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

struct DescribeWalls {
    const ListedPoint* cells;
    CutCells cuts;
    CutPlaces places;
    Box domain;
    BodyWall* walls;
    WallCondition* conditions;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        // A ghost beyond a periodic side has the condition of the cell that it stands for.
        const Index cell = cells[n].point - floor_divide(cells[n].point - domain.lo, domain.extent()) * domain.extent();
        const CutCell& cut = cuts[cell];
        walls[n] = places.wall(cell, cut, cut.wall);
        if (cut.wall_area == 0) walls[n].body = -1;
        conditions[n] = cut.wall_area == 0 ? neumann() : WallCondition{};
    }
};

struct SameEverywhere {
    WallCondition condition;

    ASHLAR_INLINE WallCondition operator()(const BodyWall& /*wall*/, int /*component*/, double /*time*/) const {
        return condition;
    }
};

struct Inspection {
    int has_unsound;
    BodyWall unsound;
    WallCondition condition;
    std::uint8_t has_held;
    std::uint8_t has_free;
};

struct InspectConditions {
    const BodyWall* walls;
    WallCondition* conditions;
    bool is_homogeneous;
    Inspection* result;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        if (walls[n].body < 0) return;
        if (!is_sound(conditions[n]) && claim(result->has_unsound)) {
            result->unsound = walls[n];
            result->condition = conditions[n];
        }
        raise_flag(conditions[n].a != 0 ? result->has_held : result->has_free);
        if (is_homogeneous) conditions[n].value = 0;
    }
};

}  // namespace

BodyConditions::BodyConditions(const Stack& stack, int level, int component, const DeviceArray<ListedPoint>& cells)
    : all(stack.runtime(), cells.size()) {
    const char* label = "multigrid: conditions on the body";
    const Layout& layout = stack.layout(level);
    const Runtime& runtime = layout.runtime();
    const std::int64_t count = std::ssize(cells);
    DeviceArray<BodyWall> walls(runtime, count);
    launch_indices(label, runtime, count,
                   DescribeWalls{cells.data(), layout.cut_cells(), CutPlaces::of(layout), layout.geometry().domain(),
                                 walls.data(), all.data()});
    for (const auto& [body, condition] : stack.walls().on_bodies(component)) {
        const BodyWalls on{walls.data(), count,     body, stack.walls().first_component() + component,
                           stack.time(), all.data()};
        if (condition.function)
            condition.function->tabulate(runtime, on);
        else
            TypedBodyFunction(SameEverywhere{condition.everywhere}).tabulate(runtime, on);
    }
    DeviceArray<Inspection> inspection(runtime, 1);
    inspection.set_to_zero();
    launch_indices(label, runtime, count,
                   InspectConditions{walls.data(), all.data(), stack.is_homogeneous(), inspection.data()});
    const Inspection found = inspection.to_host().front();
    runtime.ranks().together([&] {
        if (found.has_unsound == 0) return;
        const auto [x, y, z] = found.unsound.position;
        const bool is_unset = found.condition.a == 0 && found.condition.b == 0 && found.condition.value == 0;
        fail("field '{}' has {} condition on body {} at ({:.6g}, {:.6g}, {:.6g}){}, for component {}; {}", stack.name(),
             is_unset ? "no" : "an unsound", found.unsound.body, x, y, z, stack.place_of(level), numbered(component),
             is_unset ? "give its boundaries one with on_body" : sound_conditions);
    });
    hold_everywhere = runtime.ranks().max(std::int64_t{found.has_free != 0 ? 2 : found.has_held}) == 1;
}

}  // namespace ashlar::detail::inline multigrid

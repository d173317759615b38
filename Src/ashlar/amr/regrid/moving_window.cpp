// The members of Hierarchy that move its domain.

#include "ashlar/amr/follower.hpp"
#include "ashlar/amr/state/hierarchy_state.hpp"
#include "ashlar/base/support/fail.hpp"

namespace ashlar {
namespace {

void require_movable(const detail::HierarchyState& state, int axis) {
    const Geometry& geometry = state.unshifted;
    const Coordinates coordinates = geometry.coordinates();
    const char* cause =
        axis >= geometry.dimensions()    ? "the mesh has no such axis"
        : geometry.periodic()[axis] != 0 ? "that axis is periodic (mesh.periodic)"
        : geometry.is_graded(axis)       ? "that axis is graded (mesh.grading)"
        : coordinates == Coordinates::spherical || (coordinates == Coordinates::cylindrical && axis != 1)
            ? "that axis is a radius or an angle"
        : state.cutter ? "the mesh has a body"
                       : nullptr;
    if (cause != nullptr) detail::fail("the window cannot move along {}: {}", name_of_axis(coordinates, axis), cause);
}

}  // namespace

// Always from the start, so that rounding does not build up, and a restart finds the same.
Geometry detail::HierarchyState::shifted_geometry(Index cells) const {
    if (cells == 0) return unshifted;
    DomainSpec spec = unshifted.spec();
    for (int axis = 0; axis < 3; ++axis) {
        if (cells[axis] == 0) continue;
        require_movable(*this, axis);
        const double distance = cells[axis] * unshifted.spacing()[axis];
        spec.lo[axis] += distance;
        spec.hi[axis] += distance;
    }
    return Geometry(spec).spaced_like(unshifted);
}

void detail::HierarchyState::place_window(Index cells) {
    if (cells == shift) return;
    geometry = shifted_geometry(cells);
    shift = cells;
    regridder->move_to(geometry);
}

Geometry Hierarchy::shifted_geometry(Index cells) const { return state_->shifted_geometry(cells); }
Index Hierarchy::cells_shifted() const { return state_->shift; }

Box Hierarchy::shift(int axis, int cells, const Entrance& enter) {
    detail::HierarchyState& state = *state_;
    if (axis < 0 || axis > 2) detail::fail("the window cannot move along axis {}; choose 0, 1 or 2", axis);
    require_movable(state, axis);
    require_one_time("move the window");
    if (is_within_step()) detail::fail("the window cannot move within a step; synchronise the levels first");
    const Box domain = state.geometry.domain();
    if (std::abs(std::int64_t{cells}) > domain.extent()[axis] ||
        std::abs(std::int64_t{cells} + state.shift[axis]) > Geometry::index_limit)
        detail::fail("the window cannot move by {} cells; it may move by its own {} at once, and by {} in all", cells,
                     domain.extent()[axis], Geometry::index_limit);
    if (cells == 0) return {};
    const Index step = cells * Index::unit(axis);
    const Geometry moved = shifted_geometry(state.shift + step);
    for (const Follower* follower : followers()) follower->prepare_shift(moved);

    state.place_window(state.shift + step);
    const Box entered = domain & domain.shifted((cells > 0 ? 1 : -1) * domain.extent() * Index::unit(axis) - step);
    for (Level& level : state.levels) {
        level.geometry = settings().geometry_of(level, moved);
        level.layout = level.layout.with_same_boxes(level.geometry);
        detail::describe_to_fields(level);
        const Index ratio = floor_divide(level.geometry.domain().extent(), domain.extent());
        for (Follower* follower : followers()) follower->shift_level(level, step * ratio);
        if (enter) enter(level, entered.refined(ratio));
    }
    for (Follower* follower : followers()) follower->finish_regrid(0);
    return entered;
}

}  // namespace ashlar

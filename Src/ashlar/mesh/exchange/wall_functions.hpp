#pragma once

// The kernels that call a program's own boundary functions.

#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/exchange/wall_plan.hpp"

namespace ashlar::detail::inline mesh {

ASHLAR_INLINE Wall wall_at(const Geometry& geometry, Point near, Side side, int component, double time) {
    const Point corner = side.is_high ? geometry.hi() : geometry.lo();
    const int axis = side.axis;
    return {side,
            component,
            time,
            {axis == 0 ? corner.x : near.x, axis == 1 ? corner.y : near.y, axis == 2 ? corner.z : near.z}};
}

template <class Kernel>
struct TabulateCondition {
    Kernel kernel;
    Views<double> table;
    Geometry geometry;
    Centring centring;
    Side side;
    int component;
    double time;

    ASHLAR_INLINE auto bind(int slot, int /*layer*/) const {
        return [this, slot, entry = table[slot]](int i, int j, int k) {
            if (slot % 6 != side.number()) return;
            const WallCondition condition =
                kernel(wall_at(geometry, geometry.position(i, j, k, centring), side, component, time));
            entry(i, j, k, 0) = condition.a;
            entry(i, j, k, 1) = condition.b;
            entry(i, j, k, 2) = condition.value;
        };
    }
};

template <class T, class Kernel>
struct FillByFunction {
    Kernel kernel;
    Views<T> values;
    Geometry geometry;
    Centring centring;
    Side side;
    int component;
    double time;

    ASHLAR_INLINE auto bind(int slot, int /*layer*/) const {
        return [this, u = values[slot]](int i, int j, int k) {
            const Index point(i, j, k);
            const Box inside = centring.points(geometry.domain());
            const int edge = side.is_high ? inside.hi[side.axis] : inside.lo[side.axis];
            const int outwards = side.is_high ? 1 : -1;
            if ((point[side.axis] - edge) * outwards <= 0) return;  // a ghost of the opposite side
            const int mirror = 2 * edge - point[side.axis] + outwards * (1 - centring.nodal[side.axis]);
            const Ghost ghost{
                side, component, time, geometry.position(i, j, k, centring),
                point.with(side.axis, lesser(greater(mirror, inside.lo[side.axis]), inside.hi[side.axis]))};
            if constexpr (std::is_invocable_v<Kernel, Wall>) {
                const WallCondition condition = kernel(wall_at(geometry, ghost.position, side, component, time));
                const double spacing = geometry.spacing()[side.axis];
                const double distance = (mirror - point[side.axis]) * -outwards * spacing;
                u(point, component) =
                    T(condition.offset(distance) + condition.mirror_weight(distance) * u(ghost.mirror, component));
            } else {
                u(point, component) = kernel(i, j, k, ghost, View<const T>(u).for_component(component));
            }
        };
    }
};

template <class T, class Kernel>
class TypedBoundaryFunction final : public BoundaryFunction {
public:
    explicit TypedBoundaryFunction(const Kernel& kernel) : kernel_(kernel) {}

    using BoundaryFunction::apply;
    void apply(const WallJob& job, const Views<T>& values) const override {
        launch("boundary function", job.work_list, 1,
               FillByFunction<T, Kernel>{kernel_, values, job.geometry, job.spec.centring, job.side, job.component,
                                         job.time});
    }

    void tabulate([[maybe_unused]] const WallJob& job, [[maybe_unused]] const Views<double>& table) const override {
        if constexpr (std::is_invocable_v<Kernel, Wall>)
            launch("wall condition", job.work_list, 1,
                   TabulateCondition<Kernel>{kernel_, table, job.geometry, job.spec.centring, job.side, job.component,
                                             job.time});
    }

private:
    Kernel kernel_;
};

}  // namespace ashlar::detail::inline mesh

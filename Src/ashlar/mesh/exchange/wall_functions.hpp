#pragma once

// The kernels that call a program's own boundary functions.

#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/exchange/ghost_fill.hpp"
#include "ashlar/mesh/exchange/wall_job.hpp"
#include "ashlar/mesh/kernel/bound_kernel.hpp"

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
    int first_component;  ///< what the kernel calls component 0 of a subfield
    Metric metric;        ///< with no tables on a uniform mesh

    ASHLAR_INLINE auto bind(int slot, int /*layer*/) const {
        return [this, slot, entry = table[slot]](int i, int j, int k) {
            if (slot % 6 != side.number()) return;
            const WallCondition condition = kernel(wall_at(geometry, position_of(geometry, metric, {i, j, k}, centring),
                                                           side, first_component + component, time));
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
    int first_component;  ///< what the kernel calls component 0 of a subfield
    Metric metric;        ///< with no tables on a uniform mesh

    ASHLAR_INLINE auto bind(int slot, int /*layer*/) const {
        ASHLAR_PER_THREAD(slot);
        return [this, place = Place{slot}, u = values[slot]](int i, int j, int k) {
            const Index point(i, j, k);
            const Box inside = centring.points(geometry.domain());
            const int edge = side.is_high ? inside.hi[side.axis] : inside.lo[side.axis];
            const int outwards = side.is_high ? 1 : -1;
            if ((point[side.axis] - edge) * outwards <= 0) return;  // a ghost of the opposite side
            const int mirror = 2 * edge - point[side.axis] + outwards * (1 - centring.nodal[side.axis]);
            const Ghost ghost{
                side, first_component + component, time, position_of(geometry, metric, {i, j, k}, centring),
                point.with(side.axis, lesser(greater(mirror, inside.lo[side.axis]), inside.hi[side.axis]))};
            if constexpr (std::is_invocable_v<Kernel, Wall>) {
                const WallCondition condition = kernel(wall_at(geometry, ghost.position, side, ghost.component, time));
                const int axis = side.axis;
                const double distance =
                    metric ? std::abs(ghost.position[axis] - metric.coordinate(axis, mirror, centring)) *
                                 greater(metric.scale_factor(axis, point, centring), 1e-300)
                           : (mirror - point[axis]) * -outwards * geometry.spacing()[axis];
                u(point, component) =
                    T(condition.offset(distance) + condition.mirror_weight(distance) * u(ghost.mirror, component));
            } else {
                const View<const T> own =
                    View<const T>(u).from_component(-first_component).for_component(ghost.component);
                u(point, component) = kernel.at(place)(i, j, k, ghost, own);
            }
        };
    }
};

template <class T, class Kernel>
void fill_by_function(const WallJob& job, const Views<T>& values, const Kernel& kernel) {
    launch("boundary function", job.work_list, 1,
           FillByFunction<T, Kernel>{kernel, values, job.geometry, job.spec.centring, job.side, job.component, job.time,
                                     job.spec.boundaries.first_component(), job.metric()});
}

/// Of `wall_condition`.
template <class T, class Kernel>
class VaryingCondition final : public BoundaryFunction {
public:
    explicit VaryingCondition(const Kernel& kernel) : kernel_(kernel) {}

    using BoundaryFunction::apply;
    void apply(const WallJob& job, const Views<T>& values) const override { fill_by_function(job, values, kernel_); }

    void tabulate(const WallJob& job, const Views<double>& table) const override {
        launch("wall condition", job.work_list, 1,
               TabulateCondition<Kernel>{kernel_, table, job.geometry, job.spec.centring, job.side, job.component,
                                         job.time, job.spec.boundaries.first_component(), job.metric()});
    }

private:
    Kernel kernel_;
};

/// The values of `other`, a Field or an AmrField, that go with those of `filled`. It fills their ghosts if need be.
template <class Other>
const auto& values_beside(const FieldBase& filled, const Other& other) {
    if constexpr (std::is_base_of_v<FieldBase, Other>) {
        if (has_stale_ghosts(other)) fill_together({{&other, &other.spec(), filled.time()}});
        return other;
    } else {
        return other.values_beside(filled);
    }
}

/// Of `boundary_function`.
template <class T, class Kernel, class... Others>
class GhostFunction final : public BoundaryFunction {
public:
    explicit GhostFunction(const Kernel& kernel, const Others&... others) : kernel_(kernel), others_(&others...) {}

    [[nodiscard]] bool reads_other_fields() const override { return sizeof...(Others) > 0; }

    using BoundaryFunction::apply;
    void apply(const WallJob& job, const Views<T>& values) const override {
        if constexpr (sizeof...(Others) == 0) {
            fill_by_function(job, values, KernelEnd<Kernel>{kernel_});
        } else {
            const FieldBase& filled = *job.field;
            const auto with = [&](const auto&... arguments) {
                KernelRequest request("boundary function", over(filled.layout(), filled.centring()), arguments...);
                fill_by_function(job, values, bind_kernel(request, kernel_, arguments...));
            };
            std::apply(
                [&](const Others*... other) { with(reads(values_beside(filled, *other), Reach{filled.ghosts()})...); },
                others_);
        }
    }

private:
    Kernel kernel_;
    std::tuple<const Others*...> others_;
};

}  // namespace ashlar::detail::inline mesh

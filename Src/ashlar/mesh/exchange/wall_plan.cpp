#include "ashlar/mesh/exchange/wall_plan.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/launch/launch.hpp"

namespace ashlar::detail::inline mesh {
namespace {

using Kind = Boundary::Kind;

struct Rule {
    Kind kind;
    WallCondition condition;
};

// The built-in boundaries on both sides of one axis.
template <class T>
struct FillBeyondWalls {
    Views<T> values;
    const Rule* rules;  // low and high for each component
    int axis;
    int first;  // the points within the walls
    int last;
    int nodal;
    double spacing;

    // A ghost layer wider than the domain is mirrored onto the far side's ghosts, and so back and forth.
    ASHLAR_INLINE void fill(const View<T>& u, Index point, int component) const {
        const auto value_at = [&](int position) { return double(u(point.with(axis, position), component)); };
        double weight = 1;
        double offset = 0;
        double value = 0;
        for (int at = point[axis];;) {
            const bool high = at > last;
            const Rule rule = at < first || high ? rules[2 * component + high] : Rule{Kind::untouched, {}};
            const int edge = high ? last : first;
            const int inwards = high ? -1 : 1;
            if (rule.kind == Kind::condition) {
                const int mirror = 2 * edge - at - inwards * (1 - nodal);
                const double distance = (mirror - at) * inwards * spacing;
                offset += weight * rule.condition.offset(distance);
                weight *= rule.condition.mirror_weight(distance);
                at = mirror;
                continue;
            }
            if (rule.kind == Kind::fixed)
                value = rule.condition.value;
            else if (rule.kind == Kind::linear && last > first)
                value = value_at(edge) + (edge - at) * inwards * (value_at(edge) - value_at(edge + inwards));
            else if (rule.kind == Kind::linear || rule.kind == Kind::constant)
                value = value_at(edge);
            else if (at != point[axis])
                value = value_at(at);
            else
                return;
            break;
        }
        u(point, component) = T(offset + weight * value);
    }

    ASHLAR_INLINE auto bind(int slot, int component) const {
        return [this, u = values[slot], component](int i, int j, int k) { fill(u, {i, j, k}, component); };
    }
};

[[noreturn]] void refuse_type(const WallJob& job) {
    fail(
        "the boundary function of field '{}' is for another type of value; name the field's type, as in "
        "boundary_function<float>(...)",
        job.spec.name);
}

}  // namespace

void BoundaryFunction::apply(const WallJob& job, const Views<double>& /*values*/) const { refuse_type(job); }
void BoundaryFunction::apply(const WallJob& job, const Views<float>& /*values*/) const { refuse_type(job); }
void BoundaryFunction::apply(const WallJob& job, const Views<int>& /*values*/) const { refuse_type(job); }

void require_boundaries(const FieldSpec& spec, const Geometry& geometry, Index reach) {
    for (int axis = 0; axis < geometry.dimensions(); ++axis) {
        if (reach[axis] == 0 || !geometry.has_walls(axis)) continue;
        for (int component = 0; component < spec.components; ++component)
            for (const Side side : {Side::low(axis), Side::high(axis)})
                if (spec.boundaries.at(side, component).kind == Kind::unset)
                    fail(
                        "field '{}' needs values beyond the {} {} side, which is not periodic, but has no boundary for "
                        "component {} there; set its `boundaries`, or make the axis periodic (mesh.periodic)",
                        spec.name, side.is_high ? "high" : "low", "xyz"[axis], component);
    }
}

WallPlan::WallPlan(const Runtime& runtime, const Geometry& geometry, Centring centring, const Storage& storage)
    : geometry_(geometry) {
    std::array<std::vector<WorkBox>, 3> work;
    for (int slot = 0; slot < std::ssize(storage.slots()); ++slot) {
        const Box& stored = storage.slots()[slot].box;
        Box filled = geometry.within_walls(stored, centring);
        for (int axis = 0; axis < 3 && filled != stored; ++axis) {
            work[axis].push_back({filled.with(axis, stored.lo[axis], filled.lo[axis] - 1), slot});
            work[axis].push_back({filled.with(axis, filled.hi[axis] + 1, stored.hi[axis]), slot});
            filled = filled.with(axis, stored.lo[axis], stored.hi[axis]);
        }
    }
    for (const auto& boxes : work) by_axis_.emplace_back(runtime, boxes);
}

template <class T>
void WallPlan::run(const FieldSpec& spec, double time, const Views<T>& values, const FieldBase* field,
                   Kind otherwise) const {
    const Box inside = spec.centring.points(geometry_.domain());
    for (int axis = 0; axis < 3; ++axis) {
        const WorkList& work_list = by_axis_[axis];
        // A rank with no ghosts beyond these walls goes on, so that all ranks refuse a function of the wrong type.
        if (!geometry_.has_walls(axis)) continue;
        std::vector<Rule> rules;
        for (int component = 0; component < spec.components; ++component) {
            for (const Side side : {Side::low(axis), Side::high(axis)}) {
                const Boundary& boundary = spec.boundaries.at(side, component);
                const bool is_unable = boundary.function && field == nullptr && boundary.function->reads_other_fields();
                const bool silent = boundary.kind == Kind::unset || boundary.kind == Kind::untouched || is_unable;
                rules.push_back({silent ? otherwise : boundary.kind, boundary.condition});
                if (boundary.function && !is_unable)
                    boundary.function->apply({work_list, spec, geometry_, side, component, time, field}, values);
            }
        }
        if (work_list.size() == 0) continue;
        const DeviceArray<Rule> device_rules(work_list.runtime(), rules);
        launch("fill ghosts beyond walls", work_list, spec.components,
               FillBeyondWalls<T>{values, device_rules.data(), axis, inside.lo[axis], inside.hi[axis],
                                  spec.centring.nodal[axis], geometry_.spacing()[axis]});
    }
}

#define ASHLAR_INSTANTIATE(T) \
    template void WallPlan::run(const FieldSpec&, double, const Views<T>&, const FieldBase*, Kind) const;
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar::detail::inline mesh

#include "ashlar/mesh/exchange/wall_plan.hpp"

#include <algorithm>
#include <limits>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/numbering.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/geometry/axes/crossing.hpp"

namespace ashlar::detail::inline mesh {
namespace {

using Kind = Boundary::Kind;

// The built-in boundaries. An edge or corner gets what filling the axes in turn would give it: the rule of its last
// axis, applied to values that the rules of the others give. So it reads no ghost that the same launch writes.
template <class T>
struct FillBeyondWalls {
    [[maybe_unused]] static constexpr LaunchHints hints{.has_short_rows = true};

    using From = GhostSource::From;

    Views<T> values;
    const GhostSource* sources;
    int depth;
    Box inside;  // without bounds along the axes that are not to be filled

    // Null within the walls.
    ASHLAR_INLINE const GhostSource* source_of(int axis, int index, int component) const {
        const int side = index > inside.hi[axis] ? 1 : 0;
        if (side == 0 && index >= inside.lo[axis]) return nullptr;
        const int layer = side == 1 ? index - inside.hi[axis] - 1 : inside.lo[axis] - 1 - index;
        return sources + ((3 * component + axis) * 2 + side) * depth + layer;
    }

    // After the axes up to `Axis` have been filled.
    template <int Axis>
    ASHLAR_INLINE T value_at(const View<T>& u, Index point, int component) const {
        if constexpr (Axis < 0) {
            return u(point, component);
        } else {
            const GhostSource* source = source_of(Axis, point[Axis], component);
            const From from = source != nullptr ? source->from : From::point;
            if (from == From::nothing) return T(source->offset);
            point = point.with(Axis, source != nullptr ? source->at : point[Axis]);
            if (from == From::itself) return u(point, component);
            if (from == From::stored) return T(source->offset + source->weight * u(point, component));

            // A loop, so that the kernel holds one copy of the earlier axes.
            double value = 0;
            for (int n = 0; n < (from == From::line ? 2 : 1); ++n) {
                const double found = value_at<Axis - 1>(u, point, component);
                if (source == nullptr) return T(found);
                value = n == 0 ? found : value + source->steps * (value - found);
                point = point + source->inwards * Index::unit(Axis);
            }
            return T(source->offset + source->weight * value);
        }
    }

    ASHLAR_INLINE auto bind(int slot, int component) const {
        return [this, u = values[slot], component](int i, int j, int k) {
            // Most ghosts lie beyond one wall alone, and take one point.
            const Index point(i, j, k);
            const Index beyond = point - lesser(greater(point, inside.lo), inside.hi);
            if (int{beyond.x != 0} + int{beyond.y != 0} + int{beyond.z != 0} == 1) {
                const int axis = beyond.x != 0 ? 0 : beyond.y != 0 ? 1 : 2;
                const int layers = beyond.x + beyond.y + beyond.z;
                const GhostSource source =
                    sources[((3 * component + axis) * 2 + int{layers > 0}) * depth + std::abs(layers) - 1];
                if (source.from == From::point) {
                    u(point, component) = T(source.offset + source.weight * u(point.with(axis, source.at), component));
                    return;
                }
            }
            const GhostSource* last = source_of(2, k, component);
            if (last == nullptr) last = source_of(1, j, component);
            if (last == nullptr) last = source_of(0, i, component);
            if (last->from != From::itself) u(i, j, k, component) = value_at<2>(u, {i, j, k}, component);
        };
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

bool is_odd_beyond(const FieldSpec& spec, const Geometry& geometry, Side side, int component) {
    if (spec.along.empty()) return spec.boundaries.singles_out_as_odd(side, component);
    const int axis = component < std::ssize(spec.along) ? spec.along[component] : FieldSpec::scalar;
    return axis != FieldSpec::scalar && FarSide::of(geometry, side.axis).reversed[axis] != 0;
}

void require_boundaries(const FieldSpec& spec, const Geometry& geometry, Index reach) {
    for (int axis = 0; axis < geometry.dimensions(); ++axis) {
        if (reach[axis] == 0 || !geometry.has_walls(axis)) continue;
        for (int component = 0; component < spec.components; ++component)
            for (const Side side : {Side::low(axis), Side::high(axis)})
                if (spec.boundaries.at(side, component).kind == Kind::unset &&
                    !geometry.is_singular(axis, side.is_high))
                    fail(
                        "field '{}' needs values beyond the {} {} side, which is not periodic, but has no boundary for "
                        "component {} there; set its `boundaries`, or make the axis periodic (mesh.periodic)",
                        spec.name, side.is_high ? "high" : "low", name_of_axis(geometry.coordinates(), axis),
                        numbered(component));
    }
}

WallPlan::WallPlan(const Runtime& runtime, const Geometry& geometry, Centring centring, const Storage& storage)
    : runtime_(runtime), geometry_(geometry), centring_(centring) {
    const Box inside = centring.points(geometry.domain());
    for (int slot = 0; slot < std::ssize(storage.slots()); ++slot) {
        const Box& stored = storage.slots()[slot].box;
        Box filled = geometry.within_walls(stored, centring);
        for (int axis = 0; axis < 3 && filled != stored; ++axis) {
            if (!geometry.has_walls(axis)) continue;
            for (const Box& slab : {filled.with(axis, stored.lo[axis], filled.lo[axis] - 1),
                                    filled.with(axis, filled.hi[axis] + 1, stored.hi[axis])})
                if (!slab.empty()) beyond_[axis].push_back({slab, slot});
            filled = filled.with(axis, stored.lo[axis], stored.hi[axis]);
            depth_ = std::max({depth_, inside.lo[axis] - stored.lo[axis], stored.hi[axis] - inside.hi[axis]});
        }
    }
}

const WorkList& WallPlan::work_list(int axis) const {
    std::optional<WorkList>& kept = work_lists_[axis];
    return kept ? *kept : kept.emplace(runtime_, beyond_[axis]);
}

const PackedWorkList& WallPlan::packed_list(std::optional<int> axis) const {
    std::optional<PackedWorkList>& kept = packed_lists_[axis.value_or(3)];
    if (kept) return *kept;
    if (axis) return kept.emplace(runtime_, beyond_[*axis]);
    std::vector<WorkBox> all;
    for (const std::vector<WorkBox>& boxes : beyond_) all.insert(all.end(), boxes.begin(), boxes.end());
    return kept.emplace(runtime_, all);
}

const GhostSource* WallPlan::sources_for(const std::vector<WallRule>& rules) const {
    const auto kept = std::ranges::find(tables_, rules, &Table::rules);
    if (kept != tables_.end()) return kept->sources.data();
    // A program may give its walls new values in every step.
    constexpr std::size_t most_tables = 32;
    if (tables_.size() == most_tables) tables_.erase(tables_.begin());
    tables_.push_back({rules, DeviceArray<GhostSource>(runtime_, ghost_sources(geometry_, centring_, rules, depth_))});
    return tables_.back().sources.data();
}

template <class T>
void WallPlan::run(const FieldSpec& spec, double time, const Views<T>& values, const FieldBase* field,
                   Kind otherwise) const {
    if (geometry_.periodic() == geometry_.active()) return;
    std::vector<WallRule> rules(6 * std::size_t(spec.components), {Kind::untouched, {}});
    std::vector<int> with_functions;  // the numbers of those rules
    for (int number = 0; number < std::ssize(rules); ++number) {
        const Side side = Side::numbered(number % 6);
        if (!geometry_.has_walls(side.axis)) continue;
        if (geometry_.is_singular(side.axis, side.is_high)) {
            rules[number] = {otherwise == Kind::linear ? Kind::linear : Kind::condition,
                             is_odd_beyond(spec, geometry_, side, number / 6) ? dirichlet() : neumann()};
            continue;
        }
        const Boundary& boundary = spec.boundaries.at(side, number / 6);
        const auto [a, b, value] = boundary.condition;
        if (boundary.kind == Kind::condition && is_angle(geometry_.coordinates(), side.axis) && b != 0 &&
            (a != 0 || value != 0))
            fail(
                "field '{}' has a gradient on a side of {}, where the distance to a ghost varies; state it with "
                "wall_condition()",
                spec.name, name_of_axis(geometry_.coordinates(), side.axis));
        const bool is_unable = boundary.function && field == nullptr && boundary.function->reads_other_fields();
        const bool silent = boundary.kind == Kind::unset || boundary.kind == Kind::untouched || is_unable;
        rules[number] = {silent                        ? otherwise
                         : boundary.kind == Kind::open ? Kind::linear
                                                       : boundary.kind,
                         boundary.condition};
        if (boundary.function && !is_unable) with_functions.push_back(number);
    }

    const auto fill = [&](std::optional<int> only) {
        if (packed_list(only).size() == 0) return;
        Box inside = centring_.points(geometry_.domain());
        for (int axis = 0; axis < 3; ++axis)
            if (!geometry_.has_walls(axis) || axis != only.value_or(axis))
                inside = inside.with(axis, std::numeric_limits<int>::min(), std::numeric_limits<int>::max());
        launch("fill ghosts beyond walls", packed_list(only), spec.components,
               FillBeyondWalls<T>{values, sources_for(rules), depth_, inside});
    };
    if (with_functions.empty()) return fill(std::nullopt);

    // A function reads what the axes before it have stored, so they take turns. A rank with no ghosts beyond walls goes
    // on, so that all ranks refuse a function of the wrong type.
    for (int axis = 0; axis < 3; ++axis) {
        for (const int number : with_functions) {
            const Side side = Side::numbered(number % 6);
            if (side.axis == axis)
                spec.boundaries.at(side, number / 6)
                    .function->apply({work_list(axis), spec, geometry_, side, number / 6, time, field}, values);
        }
        fill(axis);
    }
}

#define ASHLAR_INSTANTIATE(T) \
    template void WallPlan::run(const FieldSpec&, double, const Views<T>&, const FieldBase*, Kind) const;
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar::detail::inline mesh

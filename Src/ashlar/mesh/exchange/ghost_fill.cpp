#include "ashlar/mesh/exchange/ghost_fill.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/exchange/crossing_plan.hpp"
#include "ashlar/mesh/exchange/ghost_plan.hpp"
#include "ashlar/mesh/exchange/joint_copies.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/kernel/nan_check.hpp"
#include "ashlar/mesh/layout/visit_field.hpp"

namespace ashlar::detail::inline mesh {

namespace {

void fill_from_below(const std::vector<GhostFill>& fills) {
    std::vector<PlannedCopy> gathers;
    for (const GhostFill& fill : fills)
        if (fill.from_below) gathers.push_back(fill.from_below->gather());
    copy_together("gather coarse values", gathers);
    for (const GhostFill& fill : fills)
        if (fill.from_below) fill.from_below->interpolate();
}

void finish_vectors(const std::vector<GhostFill>& fills) {
    for (const GhostFill& first : fills) {
        if (first.part.vector == nullptr || first.part.axis != 0) continue;
        std::array<const Field<double>*, 3> components{};
        for (const GhostFill& fill : fills)
            if (fill.part.vector == first.part.vector && fill.time == first.time &&
                fill.values->layout() == first.values->layout())
                components[fill.part.axis] = static_cast<const Field<double>*>(fill.values);
        // Those along inactive axes have no part in the divergence.
        for (int axis = first.values->geometry().dimensions(); axis < 3; ++axis) components[axis] = components[0];
        if (components[1] != nullptr && components[2] != nullptr) first.part.finish(components, first.part.ratio);
    }
}

void require_whole_fill(const FieldBase& field) {
    if (field.ghosts() == 0 || field.layout().cell_count() == field.geometry().domain().size()) return;
    if (const int level = field.layout().level(); level > 0)
        fail(
            "field '{}' is on level {}, where some ghosts come from the level below, so it cannot be filled by itself; "
            "use the fill_ghosts of an AmrField, which also takes values that stand for its own, or "
            "fill_ghosts_within_level to leave those ghosts as they are",
            field.name(), level);
}

}  // namespace

void fill_together(const std::vector<GhostFill>& fills, const std::function<void()>& meanwhile) {
    if (fills.empty()) return meanwhile ? meanwhile() : void();
    const LaunchBatch batch(fills.front().values->runtime().device());
    // Planning is collective, so it must be over before any message is sent.
    std::vector<PlannedCopy> copies;
    copies.reserve(fills.size());
    for (const GhostFill& fill : fills) {
        visit_field(*fill.values, [&]<class T>(const Field<T>& field) {
            if (fill.foreseen == nullptr) field.require_values("fill_ghosts");
            if (!fill.is_within_level) require_whole_fill(field);
            require_boundaries(*fill.spec, field.geometry(), field.ghosts());
            const Views<T> values = field.views_to_fill();
            CopyPlan::Job<T> job{{values.read_only()}, values};
            if constexpr (std::is_same_v<T, double>) job.foreseen = fill.foreseen;
            copies.push_back({&ghost_plan(field).copies, job});
        });
    }
    fill_from_below(fills);
    copy_together("fill ghosts", copies, meanwhile);
    finish_vectors(fills);
    for (const GhostFill& fill : fills) {
        visit_field(*fill.values, [&]<class T>(const Field<T>& field) {
            const double time = fill.time ? *fill.time : field.time();
            ghost_plan(field).walls.run(*fill.spec, time, field.views_to_fill(), &field);
            if (const CrossingPlan* across = CrossingPlan::of(field))
                across->run(field, *fill.spec, time, fill.from_below.get());
            field.mark_filled();
            check_for_nan<T>("fill ghosts", field);
        });
    }
}

template <FieldValue T>
void exchange_ghosts(Field<T>& field) {
    const Views<T> values = field.views(field.ghosts());
    ghost_plan(field).copies.template run<T>("exchange ghosts", {values.read_only()}, values);
    field.mark_written(field.ghosts());
}

template <FieldValue T>
void set_absent(Field<T>& field, std::type_identity_t<T> value) {
    set_points(absent_ghosts(field), field, value);
}

bool has_stale_ghosts(const FieldBase& field) {
    return field.runtime().ranks().max(
               int{field.layout().local_count() > 0 && field.fresh_ghosts() != field.ghosts()}) > 0;
}

std::string how_to_fill_ghosts(const Layout& layout) {
    const std::string advice = "fill them after writing the field";
    return layout.level() == 0 ? advice
                               : fmt::format("{}, by the AmrField's fill_ghosts for level {}", advice, layout.level());
}

#define ASHLAR_INSTANTIATE(T)                 \
    template void exchange_ghosts(Field<T>&); \
    template void set_absent(Field<T>&, T);
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar::detail::inline mesh

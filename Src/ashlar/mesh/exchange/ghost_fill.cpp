#include "ashlar/mesh/exchange/ghost_fill.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/exchange/ghost_plan.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/kernel/nan_check.hpp"
#include "ashlar/mesh/layout/visit_field.hpp"

namespace ashlar::detail::inline mesh {

namespace {

struct PlannedFill {
    const GhostFill* fill;
    const GhostPlan* plan;
};

// Ghosts only repeat other values, so those of a const field may be written.
template <class T>
Views<T> with_all_ghosts(const Field<T>& field) {
    return const_cast<Field<T>&>(field).views(field.ghosts());
}

// Fields of one plan and type form a group. Each group's exchange starts before the earlier ones are waited for, so
// that their messages overlap.
void copy_ghosts(const std::vector<PlannedFill>& fills, const std::function<void()>& meanwhile) {
    if (fills.empty()) return meanwhile ? meanwhile() : void();
    const PlannedFill first = fills.front();
    with_type(first.fill->values->type(), [&]<class T>(T /*zero*/) {
        std::vector<CopyPlan::Job<T>> jobs;
        std::vector<PlannedFill> others;
        for (const PlannedFill& one : fills) {
            if (one.fill->values->type() != value_type_of<T> || one.plan != first.plan) {
                others.push_back(one);
                continue;
            }
            const Views<T> values = with_all_ghosts(static_cast<const Field<T>&>(*one.fill->values));
            jobs.push_back({{values.read_only()}, values});
        }
        first.plan->copies.template run_together<T>("fill ghosts", jobs, [&] { copy_ghosts(others, meanwhile); });
    });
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
    // Planning is collective, so it must be over before any message is sent.
    std::vector<PlannedFill> planned;
    planned.reserve(fills.size());
    for (const GhostFill& fill : fills) {
        const FieldBase& field = *fill.values;
        field.require_values("fill_ghosts");
        if (!fill.is_within_level) require_whole_fill(field);
        require_boundaries(*fill.spec, field.geometry(), field.ghosts());
        planned.push_back({&fill, &ghost_plan(field)});
    }
    copy_ghosts(planned, meanwhile);
    for (const PlannedFill& one : planned) {
        visit_field(*one.fill->values, [&]<class T>(const Field<T>& field) {
            const double time = one.fill->time ? *one.fill->time : field.time();
            one.plan->walls.run(*one.fill->spec, time, with_all_ghosts(field), &field);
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

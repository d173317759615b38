#include "ashlar/mesh/ghosts.hpp"

#include "ashlar/base/fail.hpp"
#include "ashlar/mesh/ghost_plan.hpp"
#include "ashlar/mesh/nan_check.hpp"
#include "ashlar/mesh/refined_level.hpp"

namespace ashlar {
namespace {

// For every point of each box and `width` layers around it, except those that the box owns.
detail::Sources sources_around_boxes(const FieldBase& field, Index width) {
    const Layout& layout = field.layout();
    detail::Sources sources;
    for (int box = 0; box < layout.local_count(); ++box)
        sources.find(layout, field.centring(), {field.valid_points(box).grown(width), box});
    std::erase_if(sources.transfers, [&local = layout.local()](const detail::Transfer& transfer) {
        return transfer.source == local[transfer.item] && transfer.shift == 0;
    });
    return sources;
}

struct PlannedFill {
    const detail::GhostFill* fill;
    const detail::GhostPlan* plan;
};

// Each kind of field sets off while the messages of the kinds before it travel.
void copy_ghosts(const std::vector<PlannedFill>& fills, const std::function<void()>& meanwhile) {
    if (fills.empty()) return meanwhile ? meanwhile() : void();
    const PlannedFill first = fills.front();
    const auto with_its_kind = [&]<class T>(Field<T>* /*type*/) {
        std::vector<detail::CopyPlan::Job<T>> jobs;
        std::vector<PlannedFill> others;
        for (const PlannedFill& one : fills) {
            Field<T>* const* field = std::get_if<Field<T>*>(&one.fill->values.field);
            if (field == nullptr || one.plan != first.plan) {
                others.push_back(one);
                continue;
            }
            const detail::Views<T> values = (*field)->views((*field)->ghosts());
            jobs.push_back({{values.read_only()}, values});
        }
        first.plan->copies.template run_together<T>("fill ghosts", jobs, [&] { copy_ghosts(others, meanwhile); });
    };
    std::visit(with_its_kind, first.fill->values.field);
}

void require_whole_fill(const FieldBase& field) {
    if (field.ghosts() == 0 || field.layout().cell_count() == field.geometry().domain().size()) return;
    if (const int level = detail::refined_level_of(field.layout()); level > 0)
        detail::fail(
            "field '{}' is on level {}, where some ghosts come from the level below, so it cannot be filled by itself; "
            "use the fill_ghosts of an AmrField, which also takes values that stand for its own, or "
            "fill_ghosts_within_level to leave those ghosts as they are",
            field.name(), level);
}

void fill_by_own_boundaries(const std::vector<FieldToFill>& fields, std::optional<double> time, bool is_within_level) {
    std::vector<detail::GhostFill> fills;
    fills.reserve(fields.size());
    for (const FieldToFill& any : fields) {
        const FieldSpec* spec = std::visit([](const FieldBase* field) { return &field->spec(); }, any.field);
        fills.push_back({any, spec, time, is_within_level});
    }
    detail::fill_together(fills);
}

}  // namespace

const detail::GhostPlan& detail::ghost_plan(const FieldBase& field) {
    const Layout& layout = field.layout();
    return layout.cached<GhostPlan>({"ghosts", {field.centring().nodal, field.ghosts()}}, [&] {
        const detail::HostTimer timer(field.runtime().device(), "plan ghost fills");
        Sources sources = sources_around_boxes(field, field.ghosts());
        return std::make_shared<GhostPlan>(
            GhostPlan{CopyPlan(layout, sources.transfers),
                      WallPlan(field.runtime(), field.geometry(), field.centring(), field.storage()),
                      std::move(sources.uncovered)});
    });
}

void detail::fill_together(const std::vector<GhostFill>& fills, const std::function<void()>& meanwhile) {
    // Planning is collective, so it must be over before any message sets off.
    std::vector<PlannedFill> planned;
    planned.reserve(fills.size());
    for (const GhostFill& fill : fills) {
        const FieldBase& field = *std::visit([](const FieldBase* base) { return base; }, fill.values.field);
        field.require_values("fill_ghosts");
        if (!fill.is_within_level) require_whole_fill(field);
        require_boundaries(*fill.spec, field.geometry(), field.ghosts());
        planned.push_back({&fill, &ghost_plan(field)});
    }
    copy_ghosts(planned, meanwhile);
    for (const PlannedFill& one : planned) {
        const auto finish = [&]<class T>(Field<T>* field) {
            const double time = one.fill->time ? *one.fill->time : field->time();
            one.plan->walls.run(*one.fill->spec, time, field->views(field->ghosts()));
            field->mark_filled();
            check_for_nan<T>("fill ghosts", *field);
        };
        std::visit(finish, one.fill->values.field);
    }
}

template <FieldValue T>
void fill_ghosts(const Field<T>& field, std::optional<double> time) {
    detail::fill_together({{field, &field.spec(), time}});
}

void fill_ghosts(const std::vector<FieldToFill>& fields, std::optional<double> time) {
    fill_by_own_boundaries(fields, time, false);
}

void fill_ghosts_within_level(const std::vector<FieldToFill>& fields, std::optional<double> time) {
    fill_by_own_boundaries(fields, time, true);
}

template <FieldValue T>
void unify_shared_points(Field<T>& field) {
    field.require_values("unify_shared_points");
    const Layout& layout = field.layout();
    const auto& plan = layout.cached<detail::CopyPlan>({"shared points", {field.centring().nodal}}, [&] {
        return std::make_shared<detail::CopyPlan>(layout, sources_around_boxes(field, 0).transfers);
    });
    const detail::Views<T> values = field.views(0);
    plan.template run<T>("unify shared points", {values.read_only()}, values);
}

#define ASHLAR_INSTANTIATE(T)                                          \
    template void fill_ghosts(const Field<T>&, std::optional<double>); \
    template void unify_shared_points(Field<T>&);
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar

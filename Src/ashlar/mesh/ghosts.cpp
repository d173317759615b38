#include "ashlar/mesh/ghosts.hpp"

#include "ashlar/mesh/ghost_plan.hpp"
#include "ashlar/mesh/nan_check.hpp"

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

}  // namespace

const detail::GhostPlan& detail::ghost_plan(const FieldBase& field) {
    const Layout& layout = field.layout();
    return layout.cached<GhostPlan>({"ghosts", {field.centring().nodal, field.ghosts()}}, [&] {
        const HostTimer timer(field.runtime().device(), "plan ghost fills");
        Sources sources = sources_around_boxes(field, field.ghosts());
        return std::make_shared<GhostPlan>(
            GhostPlan{CopyPlan(layout, sources.transfers),
                      WallPlan(field.runtime(), field.geometry(), field.centring(), field.storage()),
                      std::move(sources.uncovered)});
    });
}

template <FieldValue T>
void detail::fill_ghosts_as(const FieldSpec& spec, Field<T>& field, double time) {
    field.require_values("fill_ghosts");
    detail::require_boundaries(spec, field.geometry(), field.ghosts());
    const detail::GhostPlan& plan = detail::ghost_plan(field);
    const detail::Views<T> values = field.views(field.ghosts());
    plan.copies.run<T>("fill ghosts", {values.read_only()}, values);
    plan.walls.run(spec, time, values);
    field.mark_written(field.ghosts());
    detail::check_for_nan<T>("fill ghosts", field);
}

template <FieldValue T>
void fill_ghosts(Field<T>& field, double time) {
    detail::fill_ghosts_as(field.spec(), field, time);
}

template <FieldValue T>
void synchronise(Field<T>& field) {
    field.require_values("synchronise");
    const Layout& layout = field.layout();
    const auto& plan = layout.cached<detail::CopyPlan>({"shared points", {field.centring().nodal}}, [&] {
        return std::make_shared<detail::CopyPlan>(layout, sources_around_boxes(field, 0).transfers);
    });
    const detail::Views<T> values = field.views(0);
    plan.template run<T>("synchronise", {values.read_only()}, values);
}

#define ASHLAR_INSTANTIATE(T)                                                  \
    template void detail::fill_ghosts_as(const FieldSpec&, Field<T>&, double); \
    template void fill_ghosts(Field<T>&, double);                              \
    template void synchronise(Field<T>&);
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)

}  // namespace ashlar

#include "ashlar/amr/tag_rules.hpp"
#include "convert.hpp"
#include "hooks.hpp"

using namespace ashlar;
using namespace ashlar::c;

static_assert(ASHLAR_BELOW_RULE == int(TagBy::below) && ASHLAR_CURVATURE_RULE == int(TagBy::curvature));

int ashlar_hierarchy_create(ashlar_handle runtime, const ashlar_geometry* geometry, ashlar_handle inputs,
                            ashlar_handle* hierarchy) {
    return guarded(__func__, [&] {
        const Geometry coarsest = geometry_of(NAMED(geometry));
        required(NAMED(hierarchy)) =
            make<Hierarchy>(object_of<Runtime>(NAMED(runtime)), coarsest,
                            AmrSettings::from_inputs(object_of<Inputs>(NAMED(inputs)), coarsest, {}));
    });
}

int ashlar_hierarchy_create_like(ashlar_handle other, ashlar_handle* hierarchy) {
    return guarded(__func__, [&] {
        const Hierarchy model = hierarchy_of(NAMED(other));
        required(NAMED(hierarchy)) = make<Hierarchy>(model.runtime(), model.coarsest_geometry(), model.settings());
    });
}

int ashlar_hierarchy_describe(ashlar_handle hierarchy, ashlar_hierarchy_facts* facts) {
    return guarded(__func__, [&] {
        const Hierarchy found = hierarchy_of(NAMED(hierarchy));
        required(NAMED(facts)) = {found.level_count(), found.settings().max_level, {}};
        store(found.ratio(1), facts->ratio);
    });
}

int ashlar_hierarchy_level(ashlar_handle hierarchy, int number, ashlar_level* level) {
    return guarded(__func__, [&] { required(NAMED(level)) = to_c(hierarchy_of(NAMED(hierarchy))[number], hierarchy); });
}

int ashlar_hierarchy_coarsest_geometry(ashlar_handle hierarchy, ashlar_geometry* geometry) {
    return guarded(__func__,
                   [&] { required(NAMED(geometry)) = to_c(hierarchy_of(NAMED(hierarchy)).coarsest_geometry()); });
}

int ashlar_hierarchy_ratio(ashlar_handle hierarchy, int level, int ratio[3]) {
    return guarded(__func__, [&] {
        const Hierarchy& levels = hierarchy_of(NAMED(hierarchy));
        store(level == ASHLAR_ALL ? levels.ratio() : levels.ratio(level), &required(NAMED(ratio)));
    });
}

int ashlar_hierarchy_build(ashlar_handle hierarchy, ashlar_hook initialise, ashlar_hook tag, double time) {
    return guarded(__func__, [&] {
        hierarchy_of(NAMED(hierarchy)).build(level_hook(initialise, hierarchy), tag_hook(tag, hierarchy), time);
    });
}

int ashlar_hierarchy_regrid(ashlar_handle hierarchy, int base, ashlar_hook tag, int finest) {
    return guarded(__func__, [&] {
        outside_stages(hierarchy_of(NAMED(hierarchy)))
            .regrid(base, tag_hook(tag, hierarchy), finest == ASHLAR_ALL ? AmrSettings::deepest_level : finest);
    });
}

int ashlar_hierarchy_balance(ashlar_handle hierarchy) {
    return guarded(__func__, [&] { outside_stages(hierarchy_of(NAMED(hierarchy))).balance(); });
}

int ashlar_hierarchy_shift(ashlar_handle hierarchy, int axis, int cells, ashlar_hook enter, ashlar_box* entered) {
    return guarded(__func__, [&] {
        ashlar_box& result = required(NAMED(entered));
        result =
            to_c(outside_stages(hierarchy_of(NAMED(hierarchy)))
                     .shift(index_within(NAMED(axis), 3, "axis", "space"), cells, entrance_hook(enter, hierarchy)));
    });
}

int ashlar_hierarchy_add_work_time(ashlar_handle hierarchy, int level, double seconds) {
    return guarded(__func__, [&] { hierarchy_of(NAMED(hierarchy)).add_work_time(level, seconds); });
}

int ashlar_hierarchy_begin_step(ashlar_handle hierarchy, int level, double time) {
    return guarded(__func__, [&] { hierarchy_of(NAMED(hierarchy)).begin_step(level, time); });
}

int ashlar_hierarchy_synchronise(ashlar_handle hierarchy, int coarse) {
    return guarded(__func__, [&] { hierarchy_of(NAMED(hierarchy)).synchronise(coarse); });
}

int ashlar_hierarchy_declare_value(ashlar_handle hierarchy, const char* name, int type, void** place) {
    return guarded(__func__, [&] {
        void*& result = required(NAMED(place));
        const auto declare = [&](auto zero) -> void* {
            return &hierarchy_of(NAMED(hierarchy)).declare_value(text_of(NAMED(name)), zero);
        };
        result = type == ASHLAR_DOUBLE                                         ? declare(0.0)
                 : one_of(NAMED(type), ASHLAR_INT, ASHLAR_INT64) == ASHLAR_INT ? declare(0)
                                                                               : declare(std::int64_t{0});
    });
}

int ashlar_tag_by(ashlar_handle tags, ashlar_handle field, int rule, double threshold, int component) {
    return guarded(__func__, [&] {
        Field<int>& marks = field_of<int>(NAMED(tags), Use::write);
        const auto by = TagBy(one_of(NAMED(rule), ASHLAR_ABOVE_RULE, ASHLAR_CURVATURE_RULE));
        std::visit(
            [&](const auto* found) {
                detail::mark_by(marks, *found, by, threshold, component_of(NAMED(component), found->spec()));
            },
            field_of(NAMED(field), Use::read));
    });
}

int ashlar_savepoint_create(ashlar_handle hierarchy, ashlar_handle* savepoint) {
    return guarded(__func__, [&] {
        Hierarchy found = hierarchy_of(NAMED(hierarchy));
        required(NAMED(savepoint)) = make<Savepoint>(Savepoint{found, found.followers().size(), found.savepoint()});
    });
}

int ashlar_savepoint_go_back(ashlar_handle savepoint) {
    return guarded(__func__, [&] {
        const auto& saved = object_of<Savepoint>(NAMED(savepoint));
        // None can be added to a hierarchy that has levels.
        if (outside_stages(saved.hierarchy).followers().size() != saved.follower_count)
            refuse("savepoint", "holds a field or species that has since been destroyed; create another savepoint");
        saved.go_back();
    });
}

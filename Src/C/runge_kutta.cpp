#include "ashlar/amr/runge_kutta.hpp"

#include <utility>

#include "convert.hpp"
#include "hooks.hpp"

using namespace ashlar;
using namespace ashlar::c;

namespace {

/// Leaves the remaining stages of a rejected step.
struct Abandoned {};

struct Stepping;
thread_local const Stepping* innermost_step = nullptr;

/// A step that is under way.
struct Stepping {
    const Hierarchy& hierarchy;
    const Stepping* outer = std::exchange(innermost_step, this);

    explicit Stepping(const Hierarchy& on) : hierarchy(on) {}
    Stepping(const Stepping&) = delete;
    Stepping& operator=(const Stepping&) = delete;
    ~Stepping() { innermost_step = outer; }
};

}  // namespace

Hierarchy ashlar::c::outside_stages(const Hierarchy& hierarchy) {
    for (const Stepping* step = innermost_step; step != nullptr; step = step->outer)
        if (&step->hierarchy.levels() == &hierarchy.levels())
            detail::fail(
                "this cannot be done within a Runge-Kutta stage of the same hierarchy; let the step return first");
    return hierarchy;
}

int ashlar_runge_kutta_create(int count, const ashlar_handle amr_fields[], int order, ashlar_handle* runge_kutta) {
    return guarded(__func__, [&] {
        ashlar_handle& result = required(NAMED(runge_kutta));
        if (list_of(NAMED(amr_fields), count).empty()) refuse("amr_fields", "is empty; give the fields to step");
        Keepers needs;
        std::vector<AmrField<double>*> fields;
        for (const ashlar_handle field : std::span(amr_fields, count)) {
            fields.push_back(&amr_field_of<double>({field, "amr_fields"}));
            needs.push_back(keeper_of({field, "amr_fields"}));
            if (&fields.back()->hierarchy().levels() != &fields[0]->hierarchy().levels())
                refuse("amr_fields", "has '{}' and '{}', which are on different hierarchies; give each its own stepper",
                       fields[0]->spec().name, fields.back()->spec().name);
        }
        result = make_keeping<Stepper>(needs, Stepper{fields[0]->hierarchy(), RungeKutta(fields, order)});
    });
}

int ashlar_runge_kutta_step(ashlar_handle runge_kutta, int level, ashlar_hook rates) {
    return guarded(__func__, [&] {
        auto& stepper = object_of<Stepper>(NAMED(runge_kutta));
        required(Named{rates.routine, "rates"});
        const Hierarchy hierarchy = outside_stages(stepper.hierarchy);
        const Stepping stepping(hierarchy);
        try {
            stepper.method.step(stepper.hierarchy[level], [&](const Stage& stage) {
                call_hook(rates, runge_kutta, {&stage.level, 1}, &stage);
                if (is_step_rejected()) throw Abandoned{};
            });
        } catch (const Abandoned&) {
            return;
        }
    });
}

int ashlar_stage_describe(ashlar_handle stage, ashlar_stage_facts* facts) {
    return guarded(__func__, [&] {
        const auto& found = object_of<const Stage>(NAMED(stage));
        required(NAMED(facts)) = {found.time, found.duration};
    });
}

int ashlar_stage_values(ashlar_handle stage, ashlar_handle amr_field, ashlar_handle* field) {
    return guarded(__func__, [&] {
        const Field<double>& values =
            object_of<const Stage>(NAMED(stage)).values(amr_field_of<double>(NAMED(amr_field)));
        required(NAMED(field)) = view_of(add_part(const_cast<Field<double>*>(&values), stage), Kind::field, {}, true);
    });
}

int ashlar_stage_rate(ashlar_handle stage, ashlar_handle amr_field, ashlar_handle* field) {
    return guarded(__func__, [&] {
        Field<double>& rate = object_of<const Stage>(NAMED(stage)).rate(amr_field_of<double>(NAMED(amr_field)));
        required(NAMED(field)) = add_part(&rate, stage);
    });
}

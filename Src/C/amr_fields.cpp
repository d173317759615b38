#include "ashlar/amr/probe.hpp"
#include "ashlar/amr/reflux/outflow_tally.hpp"
#include "convert.hpp"
#include "hooks.hpp"

using namespace ashlar;
using namespace ashlar::c;

namespace {

ashlar_handle level_of(ashlar_handle amr_field, int level, bool old) {
    std::visit([&](const auto* found) { static_cast<void>(old ? found->old(level) : (*found)[level]); },
               amr_field_of(NAMED(amr_field)));
    return view_of(amr_field, Kind::field, level, old);
}

}  // namespace

int ashlar_amr_field_create(ashlar_handle hierarchy, const ashlar_field_spec* spec, ashlar_handle* amr_field) {
    return guarded(__func__, [&] {
        ashlar_handle& result = required(NAMED(amr_field));
        result = with_field_type({required(NAMED(spec)).type, "type"}, [&]<class T>(T /*zero*/) {
            return make<AmrField<T>>(hierarchy_of(NAMED(hierarchy)), spec_of(*spec));
        });
    });
}

int ashlar_amr_field_at(ashlar_handle amr_field, int level, ashlar_handle* field) {
    return guarded(__func__, [&] { required(NAMED(field)) = level_of(amr_field, level, false); });
}

int ashlar_amr_field_old(ashlar_handle amr_field, int level, ashlar_handle* field) {
    return guarded(__func__, [&] { required(NAMED(field)) = level_of(amr_field, level, true); });
}

int ashlar_amr_field_fill_ghosts(ashlar_handle amr_field, int level) {
    return guarded(__func__, [&] {
        std::visit([&](auto* found) { level == ASHLAR_ALL ? found->fill_ghosts() : found->fill_ghosts(level); },
                   amr_field_of(NAMED(amr_field)));
    });
}

int ashlar_amr_field_fill_ghosts_of(ashlar_handle amr_field, int level, ashlar_handle values, double time) {
    return guarded(__func__, [&] {
        std::visit([&]<class T>(
                       AmrField<T>* found) { found->fill_ghosts(level, field_of<T>(NAMED(values), Use::write), time); },
                   amr_field_of(NAMED(amr_field)));
    });
}

int ashlar_amr_field_probe(ashlar_handle amr_field, int dimensions, const double place[], int component,
                           double* result) {
    return guarded(__func__, [&] {
        required(NAMED(result)) = std::visit(
            [&](const auto* found) {
                return probe(*found, point_of(NAMED(place), dimensions, found->hierarchy().coarsest_geometry()),
                             component_of(NAMED(component), found->spec()));
            },
            amr_field_of(NAMED(amr_field)));
    });
}

int ashlar_amr_field_track_outflow(ashlar_handle amr_field) {
    return guarded(__func__,
                   [&] { std::visit([](auto* found) { found->track_outflow(); }, amr_field_of(NAMED(amr_field))); });
}

int ashlar_amr_field_outflow(ashlar_handle amr_field, int component, double* result) {
    return guarded(__func__, [&] {
        const AnyLevels field = amr_field_of(NAMED(amr_field));
        const detail::OutflowTally* outflow = std::visit([](const auto* found) { return found->outflow(); }, field);
        if (outflow == nullptr)
            refuse("amr_field", "is field '{}', whose outflow is not tracked; call track_outflow before it is stepped",
                   spec_of(field).name);
        required(NAMED(result)) = outflow->totals()[component_of(NAMED(component), spec_of(field))];
    });
}

int ashlar_amr_field_compute_new_cells(ashlar_handle amr_field, ashlar_hook compute) {
    return guarded(__func__, [&] {
        required(Named{compute.routine, "compute"});
        std::visit(
            [&]<class T>(AmrField<T>* found) {
                found->compute_new_cells([found, compute](const Level& level, Field<T>& values) {
                    // The level's layout is named through the hierarchy, since the field does not yet have the new one.
                    Hierarchy hierarchy = found->hierarchy();
                    const Loan owner(&hierarchy);
                    call_hook(compute, owner.handle(), {&level, 1}, AnyLevel(&values));
                });
            },
            amr_field_of(NAMED(amr_field)));
    });
}

int ashlar_amr_field_flux_mismatch(ashlar_handle amr_field, int coarse, ashlar_handle* field) {
    return guarded(__func__, [&] {
        ashlar_handle& result = required(NAMED(field));
        std::visit([&](auto* found) { result = make<Field<double>>(found->flux_mismatch(coarse)); },
                   amr_field_of(NAMED(amr_field)));
    });
}

int ashlar_amr_field_take_flux_mismatch(ashlar_handle amr_field, int coarse, ashlar_handle* field) {
    return guarded(__func__, [&] {
        ashlar_handle& result = required(NAMED(field));
        std::visit([&](auto* found) { result = make<Field<double>>(found->take_flux_mismatch(coarse)); },
                   amr_field_of(NAMED(amr_field)));
    });
}

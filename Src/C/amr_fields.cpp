#include "ashlar/amr/probe.hpp"
#include "convert.hpp"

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
                const int needed = found->hierarchy().coarsest_geometry().dimensions();
                if (dimensions < needed || dimensions > 3)
                    refuse("place", "has {} coordinates, and the mesh has {} axes", dimensions, needed);
                const std::span given = list_of(NAMED(place), dimensions);
                const auto along = [&](int axis) { return axis < needed ? given[axis] : 0.5; };
                return probe(*found, {along(0), along(1), along(2)}, component_of(NAMED(component), found->spec()));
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
        const std::vector<double>* totals = std::visit([](const auto* found) { return found->outflow(); }, field);
        if (totals == nullptr)
            refuse("amr_field", "is field '{}', whose outflow is not tracked; call track_outflow before it is stepped",
                   spec_of(field).name);
        required(NAMED(result)) = (*totals)[component_of(NAMED(component), spec_of(field))];
    });
}

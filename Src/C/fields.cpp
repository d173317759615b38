#include "ashlar/amr/average_down.hpp"
#include "ashlar/mesh/ghosts.hpp"
#include "ashlar/mesh/metric_fields.hpp"
#include "convert.hpp"

using namespace ashlar;
using namespace ashlar::c;

namespace {

std::vector<FieldToFill> fields_to_fill(int count, const ashlar_handle fields[]) {
    std::vector<FieldToFill> all;
    for (const ashlar_handle field : list_of(NAMED(fields), count))
        std::visit([&](auto* found) { all.emplace_back(*found); }, field_of({field, "fields"}, Use::read));
    return all;
}

std::optional<double> time_if_given(double time) {
    if (time == ASHLAR_FIELD_TIME) return std::nullopt;
    return time;
}

}  // namespace

int ashlar_field_create(ashlar_handle layout, const ashlar_field_spec* spec, ashlar_handle* field) {
    return guarded(__func__, [&] {
        required(NAMED(field)) = with_field_type({required(NAMED(spec)).type, "type"}, [&]<class T>(T /*zero*/) {
            return make<Field<T>>(layout_of(NAMED(layout)), spec_of(*spec));
        });
    });
}

int ashlar_field_describe(ashlar_handle field, ashlar_field_facts* facts) {
    return guarded(__func__, [&] {
        const AnyLevel found = field_of(NAMED(field), Use::read);
        required(NAMED(facts)) = {
            view_of(field, Kind::layout), int(found.index()), base_of(found).components(), {}, {}};
        store(base_of(found).centring().nodal, facts->nodal);
        store(base_of(found).ghosts(), facts->ghosts);
    });
}

int ashlar_field_subfield(ashlar_handle field, int first, int count, ashlar_handle* subfield) {
    return guarded(__func__, [&] {
        require_components(NAMED(first), NAMED(count), base_of(field_of(NAMED(field), Use::read)).spec());
        required(NAMED(subfield)) = handle_of(Subfield{field, first, count});
    });
}

int ashlar_field_mark_written(ashlar_handle field, int ghosts) {
    return guarded(__func__, [&] {
        FieldBase& found = base_of(field_of(NAMED(field), Use::write));
        const Index layers = lesser(Index(ghosts), found.ghosts());
        if (ghosts < 0 || (layers.x != ghosts && layers.y != ghosts && layers.z != ghosts))
            refuse("ghosts", "is {}, but field '{}' has {}", ghosts, found.name(), to_string(found.ghosts()));
        found.mark_written(layers);
    });
}

int ashlar_fill_ghosts(int count, const ashlar_handle fields[], double time) {
    return guarded(__func__, [&] { fill_ghosts(fields_to_fill(count, fields), time_if_given(time)); });
}

int ashlar_fill_ghosts_within_level(int count, const ashlar_handle fields[], double time) {
    return guarded(__func__, [&] { fill_ghosts_within_level(fields_to_fill(count, fields), time_if_given(time)); });
}

int ashlar_field_unify_shared_points(ashlar_handle field) {
    return guarded(__func__, [&] {
        std::visit([](auto* found) { unify_shared_points(*found); }, field_of(NAMED(field), Use::write));
    });
}

int ashlar_field_average_down_from(ashlar_handle field, ashlar_handle fine) {
    return guarded(__func__, [&] {
        std::visit([&]<class T>(Field<T>* coarse) { average_down(field_of<T>(NAMED(fine), Use::read), *coarse); },
                   field_of(NAMED(field), Use::write));
    });
}

int ashlar_field_store_metric(ashlar_handle field, int quantity) {
    static_assert(ASHLAR_METRIC_VOLUME == int(MetricQuantity::volume) &&
                  ASHLAR_METRIC_PRESSURE_SOURCE == int(MetricQuantity::pressure_source));
    return guarded(__func__, [&] {
        store_metric(MetricQuantity(one_of(NAMED(quantity), 0, ASHLAR_METRIC_PRESSURE_SOURCE)),
                     field_of<double>(NAMED(field), Use::write));
    });
}

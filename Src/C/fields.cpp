#include "ashlar/amr/average_down.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/ghosts.hpp"
#include "ashlar/mesh/measures.hpp"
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

int ashlar_field_copy_from(ashlar_handle field, ashlar_handle source) {
    return guarded(__func__, [&] {
        std::visit([&]<class T>(Field<T>* to) { copy(field_of<T>(NAMED(source), Use::read), *to); },
                   field_of(NAMED(field), Use::write));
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

int ashlar_field_reduce(ashlar_handle field, int how, int component, double* result) {
    return guarded(__func__, [&] {
        required(NAMED(result)) = std::visit(
            [&]<class T>(const Field<T>* found) {
                const std::array<double (*)(const Field<T>&, int), 6> measures{sum<T>,    minimum<T>, maximum<T>,
                                                                               norm_1<T>, norm_2<T>,  norm_max<T>};
                return measures[one_of(NAMED(how), ASHLAR_SUM, ASHLAR_NORM_MAX)](
                    *found, component_of(NAMED(component), found->spec()));
            },
            field_of(NAMED(field), Use::read));
    });
}

int ashlar_field_dot(ashlar_handle field, ashlar_handle other, int component, double* result) {
    return guarded(__func__, [&] {
        required(NAMED(result)) = std::visit(
            [&]<class T>(const Field<T>* first) {
                const Field<T>& second = field_of<T>(NAMED(other), Use::read);
                component_of(NAMED(component), second.spec());
                return dot(*first, second, component_of(NAMED(component), first->spec()));
            },
            field_of(NAMED(field), Use::read));
    });
}

int ashlar_field_digest(ashlar_handle field, int64_t* digest) {
    return guarded(__func__, [&] {
        const auto of = [](const auto* found) { return int64_t(ashlar::digest(*found)); };
        required(NAMED(digest)) = kind_of(NAMED(field)) == Kind::amr_field
                                      ? std::visit(of, amr_field_of(NAMED(field)))
                                      : std::visit(of, field_of(NAMED(field), Use::read));
    });
}

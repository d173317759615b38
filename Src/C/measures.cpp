// Numbers that describe a field, or all levels of an AMR field.

#include "ashlar/amr/measures.hpp"

#include "convert.hpp"

using namespace ashlar;
using namespace ashlar::c;

namespace {

int one_or_all(int component, const FieldSpec& spec) {
    return component == ASHLAR_ALL ? all_components : component_of(NAMED(component), spec);
}

template <class T>
double sum_or_extreme(const Field<T>& field, int how, int component) {
    if (how == ASHLAR_SUM) return sum(field, component);
    return how == ASHLAR_MINIMUM ? minimum(field, component) : maximum(field, component);
}

template <class T>
double sum_or_extreme(const AmrField<T>& field, int how, int component) {
    if (how == ASHLAR_SUM) refuse("field", "is an AMR field, which has no plain sum; take its integral");
    if (component == all_components) refuse("component", "is all, but the extremes of an AMR field are those of one");
    return how == ASHLAR_MINIMUM ? minimum(field, component) : maximum(field, component);
}

Intervals intervals_of(Named<const ashlar_intervals*> intervals) {
    const ashlar_intervals& given = required(intervals);
    return {given.lo, given.hi, given.count};
}

const Geometry& coarsest_geometry_of(const FieldBase& field) { return field.geometry(); }
const Geometry& coarsest_geometry_of(const Follower& field) { return field.hierarchy().coarsest_geometry(); }

}  // namespace

int ashlar_field_reduce(ashlar_handle field, int how, int component, double* result) {
    return guarded(__func__, [&] {
        required(NAMED(result)) = visit_values(NAMED(field), Use::read, [&](const auto* found) {
            const int chosen = one_or_all(component, found->spec());
            switch (one_of(NAMED(how), ASHLAR_SUM, ASHLAR_NORM_MAX)) {
                case ASHLAR_NORM_1: return norm_1(*found, chosen);
                case ASHLAR_NORM_2: return norm_2(*found, chosen);
                case ASHLAR_NORM_MAX: return norm_max(*found, chosen);
                default: return sum_or_extreme(*found, how, chosen);
            }
        });
    });
}

int ashlar_field_dot(ashlar_handle field, ashlar_handle other, int component, double* result) {
    return guarded(__func__, [&] {
        required(NAMED(result)) = visit_values(NAMED(field), Use::read, [&](const auto* first) {
            const auto& second = values_like(*first, NAMED(other));
            one_or_all(component, second.spec());
            return dot(*first, second, one_or_all(component, first->spec()));
        });
    });
}

int ashlar_field_digest(ashlar_handle field, int64_t* digest) {
    return guarded(__func__, [&] {
        required(NAMED(digest)) =
            visit_values(NAMED(field), Use::read, [](const auto* found) { return int64_t(ashlar::digest(*found)); });
    });
}

int ashlar_field_histogram(ashlar_handle field, const ashlar_intervals* values, int component, const double** amounts) {
    return guarded(__func__, [&] {
        required(NAMED(amounts)) = visit_values(NAMED(field), Use::read, [&](const auto* found) {
            return kept(histogram(*found, intervals_of(NAMED(values)), component_of(NAMED(component), found->spec())))
                ->data();
        });
    });
}

int ashlar_field_plane_means(ashlar_handle field, int axis, int component, int* count, const double** means) {
    return guarded(__func__, [&] {
        const std::vector<double>* list = std::visit(
            [&](const auto* found) {
                index_within(NAMED(axis), found->geometry().dimensions(), "axis", "the mesh");
                return kept(plane_means(*found, axis, component_of(NAMED(component), found->spec())));
            },
            field_of(NAMED(field), Use::read));
        required(NAMED(count)) = int(list->size());
        required(NAMED(means)) = list->data();
    });
}

int ashlar_field_radial_means(ashlar_handle field, int dimensions, const double centre[], const ashlar_intervals* radii,
                              int component, const double** means) {
    return guarded(__func__, [&] {
        required(NAMED(means)) = visit_values(NAMED(field), Use::read, [&](const auto* found) {
            const Point place = point_of(NAMED(centre), dimensions, coarsest_geometry_of(*found));
            const int chosen = component_of(NAMED(component), found->spec());
            return kept(radial_means(*found, place, intervals_of(NAMED(radii)), chosen))->data();
        });
    });
}

int ashlar_field_locate(ashlar_handle field, int how, int component, ashlar_extreme* extreme) {
    return guarded(__func__, [&] {
        const bool is_least = one_of(NAMED(how), ASHLAR_MINIMUM, ASHLAR_MAXIMUM) == ASHLAR_MINIMUM;
        const Extreme best = visit_values(NAMED(field), Use::read, [&](const auto* found) {
            const int chosen = component_of(NAMED(component), found->spec());
            return is_least ? locate_minimum(*found, chosen) : locate_maximum(*found, chosen);
        });
        required(NAMED(extreme)) = {best.value, {}, {}, best.level};
        store(best.point, extreme->point);
        store(best.position, extreme->position);
    });
}

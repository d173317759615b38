#pragma once

// Between the structs of ashlar.h and the library's own types.

#include "ashlar/particles/species.hpp"
#include "handles.hpp"

namespace ashlar::c {

inline Index index_of(const int (&numbers)[3]) { return {numbers[0], numbers[1], numbers[2]}; }
inline Box box_of(const ashlar_box& box) { return {index_of(box.lo), index_of(box.hi)}; }

template <class Vector, class T>
void store(const Vector& vector, T* numbers) {
    for (int axis = 0; axis < 3; ++axis) numbers[axis] = vector[axis];
}

inline ashlar_box to_c(const Box& box) { return {{box.lo.x, box.lo.y, box.lo.z}, {box.hi.x, box.hi.y, box.hi.z}}; }
ashlar_geometry to_c(const Geometry& geometry);
/// Of the hierarchy, simulation or Runge-Kutta stepper that has this handle.
ashlar_level to_c(const Level& level, ashlar_handle owner);

Geometry geometry_of(Named<const ashlar_geometry*> geometry);
/// For `DomainSpec::maps`. None if `maps` is null.
std::vector<std::function<double(double)>> maps_of(const ashlar_maps* maps);
FieldSpec spec_of(const ashlar_field_spec& spec);
SpeciesSpec spec_of(const ashlar_species_spec& spec);

/// A condition that a routine on the host gives.
Boundary varying_wall(ashlar_wall_routine routine, void* context);
/// Ghosts that a routine on the host sets.
Boundary function_wall(const ashlar_boundary& given);
/// For a boundary that `is_on_body`.
BodyCondition body_condition_of(const ashlar_boundary& given);
/// Gives `spec` the interpolator and the averaging rule that `given` has, if any.
void add_rules(const ashlar_field_spec& given, FieldSpec& spec);

/// From a caller's `dimensions` coordinates.
Point point_of(Named<const double*> coordinates, int dimensions, const Geometry& geometry);

template <FieldValue T>
inline constexpr int type_code = std::is_same_v<T, double>  ? ASHLAR_DOUBLE
                                 : std::is_same_v<T, float> ? ASHLAR_FLOAT
                                                            : ASHLAR_INT;

/// Calls `use` with a zero of a field's type.
template <class Use>
auto with_field_type(Named<int> type, const Use& use) {
    if (one_of(type, ASHLAR_DOUBLE, ASHLAR_INT) == ASHLAR_INT) return use(0);
    return type.value == ASHLAR_FLOAT ? use(0.0F) : use(0.0);
}

/// Throws unless the caller's array, the argument `name`, is of the type that `holder` has.
void require_type(const char* name, int given, int held, std::string_view holder);

inline FieldBase& base_of(AnyLevel field) {
    return *std::visit([](FieldBase* base) { return base; }, field);
}
inline const FieldSpec& spec_of(AnyLevels field) {
    return *std::visit([](const auto* typed) { return &typed->spec(); }, field);
}

/// The one of `any` that is a `Typed*`, for work that needs several fields of one type.
template <class Typed, class Any>
Typed& typed(const Any& any, Handle handle) {
    return *std::visit(
        [&]<class Held>(Held* held) -> Typed* {
            if constexpr (std::is_same_v<Held, Typed>)
                return held;
            else
                refuse(handle.name, "is field '{}', whose type of value does not suit this call or its other fields",
                       held->spec().name);
        },
        any);
}

template <class T>
Field<T>& field_of(Handle handle, Use use) {
    return typed<Field<T>>(field_of(handle, use), handle);
}

template <class T>
AmrField<T>& amr_field_of(Handle handle) {
    return typed<AmrField<T>>(amr_field_of(handle), handle);
}

/// Calls `take` with a pointer to the Field or the AmrField that a handle names.
template <class Take>
auto visit_values(Handle handle, Use use, const Take& take) {
    if (kind_of(handle) == Kind::amr_field) return std::visit(take, amr_field_of(handle));
    return std::visit(take, field_of(handle, use));
}

/// Another field, of the same kind and type as the first, to be read.
template <class T>
const Field<T>& values_like(const Field<T>& /*first*/, Handle handle) {
    return field_of<T>(handle, Use::read);
}

template <class T>
const AmrField<T>& values_like(const AmrField<T>& first, Handle handle) {
    const AmrField<T>& other = amr_field_of<T>(handle);
    if (&other.hierarchy().levels() != &first.hierarchy().levels())
        refuse(handle.name, "has field '{}', which is not on the hierarchy of '{}'", other.spec().name,
               first.spec().name);
    return other;
}

inline int component_of(Named<int> component, const FieldSpec& spec) {
    return index_within(component, spec.components, "component", "field '" + spec.name + "'");
}

/// Refuses `count` components from `first` on, unless the field has them.
void require_components(Named<int> first, Named<int> count, const FieldSpec& spec);

}  // namespace ashlar::c

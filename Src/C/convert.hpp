#pragma once

// Between the structs of ashlar.h and the library's own types.

#include "ashlar/particles/species.hpp"
#include "handles.hpp"

namespace ashlar::c {

inline Index index_of(const int (&numbers)[3]) { return {numbers[0], numbers[1], numbers[2]}; }
inline Box box_of(const ashlar_box& box) { return {index_of(box.lo), index_of(box.hi)}; }

template <class Vector, class T>
void store(const Vector& vector, T (&numbers)[3]) {
    for (int axis = 0; axis < 3; ++axis) numbers[axis] = vector[axis];
}

inline ashlar_box to_c(const Box& box) { return {{box.lo.x, box.lo.y, box.lo.z}, {box.hi.x, box.hi.y, box.hi.z}}; }
ashlar_geometry to_c(const Geometry& geometry);
/// Of the hierarchy, simulation or Runge-Kutta stepper that has this handle.
ashlar_level to_c(const Level& level, ashlar_handle owner);

Geometry geometry_of(Named<const ashlar_geometry*> geometry);
FieldSpec spec_of(const ashlar_field_spec& spec);
SpeciesSpec spec_of(const ashlar_species_spec& spec);

/// A condition that a routine on the host gives.
Boundary varying_wall(ashlar_wall_routine routine, void* context);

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

inline int component_of(Named<int> component, const FieldSpec& spec) {
    return index_within(component, spec.components, "component", "field '" + spec.name + "'");
}

}  // namespace ashlar::c

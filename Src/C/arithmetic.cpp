// Sums, products and quotients of any number of terms, from the library's operations on two fields.

#include "ashlar/amr/arithmetic.hpp"

#include <algorithm>
#include <limits>

#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/kernel/kernel_request.hpp"
#include "convert.hpp"

using namespace ashlar;
using namespace ashlar::c;

namespace {

enum class Operation : std::uint8_t { sum, product, quotient };

template <class T>
struct Argument {
    double factor;
    Field<T> values;
};

// One component, or ASHLAR_ALL.
template <class T>
Field<T> part_of(const Field<T>& field, Named<int> component) {
    auto& whole = const_cast<Field<T>&>(field);  // a const subfield could not be moved
    if (component.value == ASHLAR_ALL) return whole.subfield(0, whole.components());
    return whole.subfield(component_of(component, whole.spec()));
}

template <class T>
Field<T> unwritten_like(const Field<T>& field) {
    return {field.layout(),
            {.name = field.name(), .components = field.components(), .centring = field.centring()},
            Unwritten{}};
}

template <class T>
void set_scaled(Field<T>& result, const Argument<T>& operand) {
    // Unlike `copy`, this involves no other rank.
    const detail::KernelRequest request("copy", writes(result), reads(operand.values));
    detail::copy_points<T>("copy", request.points(), operand.values.views(0), result.views(0), {result.components()});
    request.mark_written();
    if (operand.factor != 1) rescale(result, operand.factor, -0.0);  // adding -0 keeps the sign of a zero
}

template <class T>
void take_in_factor(Argument<T>& operand) {
    if (operand.factor == 1) return;
    Field<T> scaled = unwritten_like(operand.values);
    set_scaled(scaled, operand);
    operand = {1, std::move(scaled)};
}

template <class T>
void apply(Operation operation, Field<T>& result, Argument<T>& x, Argument<T>& y) {
    if (operation == Operation::sum) return linear_combination(result, x.factor, x.values, y.factor, y.values);
    take_in_factor(x);
    take_in_factor(y);
    operation == Operation::product ? multiply(result, x.values, y.values) : divide(result, x.values, y.values);
}

template <class T>
void fold(Operation operation, Field<T>& result, std::span<Argument<T>> operands) {
    if (operands.size() == 1) return set_scaled(result, operands[0]);
    // The result cannot hold a partial answer while a later operand needs its values.
    const bool is_needed = std::ranges::any_of(operands.subspan(2),
                                               [&](const Argument<T>& later) { return result.overlaps(later.values); });
    Argument<T> partial{1, is_needed ? unwritten_like(result) : result.subfield(0, result.components())};
    for (std::size_t n = 1; n < operands.size(); ++n)
        apply(operation, n + 1 == operands.size() ? result : partial.values, n == 1 ? operands[0] : partial,
              operands[n]);
}

// `fields` are those of the terms. All are checked first, so that a refused call changes nothing.
template <class T>
void combine(Operation operation, Field<T>& result, int component, std::span<const ashlar_term> terms,
             const std::vector<const Field<T>*>& fields) {
    Field<T> target = part_of(result, NAMED(component));
    std::vector<detail::Access> accesses{writes(target)};
    std::vector<Argument<T>> operands;
    operands.reserve(terms.size());
    bool one_serves_all = false;
    for (std::size_t n = 0; n < terms.size(); ++n) {
        const Field<T>& field = *fields[n];
        const int number = GIVEN(terms[n], component).value_or(component);
        const Field<T>& values =
            operands.emplace_back(Argument<T>{terms[n].factor, part_of(field, {number, "terms"})}).values;
        if (number == ASHLAR_ALL && field.components() != result.components())
            refuse("terms", "has field '{}' with {} components, and '{}' has {}; name the components", field.name(),
                   field.components(), result.name(), result.components());
        if (field.centring() != result.centring())
            refuse("terms", "has field '{}', whose centring is not that of '{}'", field.name(), result.name());
        if (values.components() != target.components() && values.overlaps(target))
            refuse("terms", "takes one component of '{}' while all are being set; set them one by one", field.name());
        target.require_aligned_with(values, "arithmetic");
        accesses.push_back(reads(values));
        one_serves_all = one_serves_all || values.components() != target.components();
    }
    const detail::KernelRequest checked("arithmetic", accesses);
    if (!one_serves_all) return fold<T>(operation, target, operands);
    for (int one = 0; one < result.components(); ++one) combine(operation, result, one, terms, fields);
}

// Calls `work(on)`, where `on(values)` gives the Field of the level in turn.
template <class T, class Work>
void for_each_level(const Field<T>& /*field*/, const Work& work) {
    work([](auto& field) -> auto& { return field; });
}

template <class T, class Work>
void for_each_level(const AmrField<T>& field, const Work& work) {
    static_cast<void>(field[0]);  // refuses a hierarchy that is not built
    for (const Level& level : field.hierarchy().levels()) work([&](auto& levels) -> auto& { return levels[level]; });
}

// Calls `take` with the Field or AmrField, unless it holds integers.
template <class Take>
void with_reals(Handle field, const Take& take) {
    visit_values(field, Use::write, [&]<template <class> class Values, class T>(Values<T>* found) {
        if constexpr (std::is_integral_v<T>)
            refuse(field.name, "is field '{}', whose type of value does not suit this call; it must hold reals",
                   found->spec().name);
        else
            take(*found);
    });
}

void set_from_terms(Operation operation, Handle field, int component, std::span<const ashlar_term> terms) {
    if (terms.empty()) refuse("terms", "is empty; give at least one");
    with_reals(field, [&](auto& result) {
        for_each_level(result, [&](const auto& on) {
            std::vector<const std::remove_reference_t<decltype(on(result))>*> fields;
            fields.reserve(terms.size());
            for (const ashlar_term& term : terms) fields.push_back(&on(values_like(result, {term.field, "terms"})));
            combine(operation, on(result), component, terms, fields);
        });
    });
}

template <class T>
void fill_component(Field<T>& field, int component, double value) {
    const bool fits = std::isfinite(value) && std::abs(value) <= std::numeric_limits<int>::max();
    if (std::is_integral_v<T> && !(fits && value == std::trunc(value)))
        refuse("value", "is {}, but field '{}' holds integers", value, field.name());
    fill(part_of(field, NAMED(component)), T(value));
}

}  // namespace

int ashlar_field_fill(ashlar_handle field, double value, int component) {
    return guarded(__func__, [&] {
        visit_values(NAMED(field), Use::write, [&](auto* found) {
            for_each_level(*found, [&](const auto& on) { fill_component(on(*found), component, value); });
        });
    });
}

int ashlar_field_copy_from(ashlar_handle field, ashlar_handle source) {
    return guarded(__func__, [&] {
        visit_values(NAMED(field), Use::write, [&](auto* to) { copy(values_like(*to, NAMED(source)), *to); });
    });
}

int ashlar_field_rescale(ashlar_handle field, double factor, double constant, int component) {
    return guarded(__func__, [&] {
        with_reals(NAMED(field), [&](auto& found) {
            for_each_level(found, [&](const auto& on) {
                auto part = part_of(on(found), NAMED(component));
                rescale(part, factor, constant);
            });
        });
    });
}

int ashlar_field_set_sum(ashlar_handle field, int count, const ashlar_term terms[], int component) {
    return guarded(__func__,
                   [&] { set_from_terms(Operation::sum, NAMED(field), component, list_of(NAMED(terms), count)); });
}

int ashlar_field_set_product(ashlar_handle field, int count, const ashlar_term terms[], int component) {
    return guarded(__func__,
                   [&] { set_from_terms(Operation::product, NAMED(field), component, list_of(NAMED(terms), count)); });
}

int ashlar_field_set_quotient(ashlar_handle field, int count, const ashlar_term terms[], int component) {
    return guarded(__func__,
                   [&] { set_from_terms(Operation::quotient, NAMED(field), component, list_of(NAMED(terms), count)); });
}

// What a C++ program would write as a short kernel, for languages that cannot write one.

#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "convert.hpp"

using namespace ashlar;
using namespace ashlar::c;

namespace {

constexpr int most_terms = 4;

template <class T>
struct SetComponent {
    int component;
    T value;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<T> u) const { u(i, j, k, component) = value; }
};

template <class T>
struct Operand {
    detail::Views<const T> views;
    double factor;
    int component;
};

template <class T, int Count>
struct Combine {
    detail::Views<T> result;
    int component;
    bool multiplies;
    std::array<Operand<T>, most_terms> operands;

    ASHLAR_INLINE auto bind(int box, int layer) const {
        const auto chosen = [layer](auto view, int number) {
            view.data += std::ptrdiff_t{number == ASHLAR_ALL ? layer : number} * view.stride_component;
            return view;
        };
        std::array<View<const T>, Count> from{};
        for (int n = 0; n < Count; ++n) from[n] = chosen(operands[n].views[box], operands[n].component);
        return [this, from, to = chosen(result[box], component)](int i, int j, int k) {
            double total = operands[0].factor * from[0](i, j, k);
            for (int n = 1; n < Count; ++n) {
                const double term = operands[n].factor * from[n](i, j, k);
                total = multiplies ? total * term : total + term;
            }
            to(i, j, k) = T(total);
        };
    }
};

// With one of several components set, the others must have values already.
template <class T>
detail::FieldAccess<T> sets(Field<T>& field, int component) {
    if (component == ASHLAR_ALL) return writes(field);
    component_of(NAMED(component), field.spec());
    return field.components() == 1 ? writes(field) : updates(field);
}

template <class T>
void combine(Field<T>& result, int component, std::span<const ashlar_term> terms, bool multiplies) {
    if (terms.empty() || terms.size() > most_terms)
        refuse("terms", "has {} entries; give 1 to {}, and more in a second call", terms.size(), most_terms);
    const char* label = multiplies ? "set product" : "set sum";
    std::vector<detail::Access> accesses{sets(result, component)};
    std::array<Operand<T>, most_terms> operands{};
    for (std::size_t n = 0; n < terms.size(); ++n) {
        const Field<T>& field = field_of<T>({terms[n].field, "terms"}, Use::read);
        const int number = GIVEN(terms[n], component).value_or(component);
        if (number != ASHLAR_ALL)
            component_of({number, "terms"}, field.spec());
        else if (field.components() != result.components())
            refuse("terms", "has field '{}' with {} components, and '{}' has {}; name the components", field.name(),
                   field.components(), result.name(), result.components());
        if (field.centring() != result.centring())
            refuse("terms", "has field '{}', whose centring is not that of '{}'", field.name(), result.name());
        if (&field == &result && component == ASHLAR_ALL && number != ASHLAR_ALL && result.components() > 1)
            refuse("terms", "takes one component of '{}' while all are being set; set them one by one", field.name());
        accesses.push_back(reads(field));
        operands[n] = {field.views(0), terms[n].factor, number};
    }

    const detail::KernelRequest request(label, accesses);
    const auto run = [&]<int Count>(std::integral_constant<int, Count> /*count*/) {
        if (terms.size() != Count) return;
        detail::launch(label, request.points(), component == ASHLAR_ALL ? result.components() : 1,
                       Combine<T, Count>{result.views(0), component, multiplies, operands});
    };
    [&]<int... N>(std::integer_sequence<int, N...> /*counts*/) {
        (run(std::integral_constant<int, N + 1>()), ...);
    }(std::make_integer_sequence<int, most_terms>());
    request.mark_written();
}

void combine(Handle field, int component, std::span<const ashlar_term> terms, bool multiplies) {
    const AnyLevel result = field_of(field, Use::write);
    if (auto* const* single = std::get_if<Field<float>*>(&result))
        return combine(**single, component, terms, multiplies);
    combine(typed<Field<double>>(result, field), component, terms, multiplies);
}

template <class T>
void fill_component(Field<T>& field, int component, double value) {
    const bool fits = std::isfinite(value) && std::abs(value) <= std::numeric_limits<int>::max();
    if (std::is_integral_v<T> && !(fits && value == std::trunc(value)))
        refuse("value", "is {}, but field '{}' holds integers", value, field.name());
    if (component == ASHLAR_ALL) return fill(field, T(value));
    for_each_cell("fill", sets(field, component), SetComponent<T>{component, T(value)});
}

}  // namespace

int ashlar_field_fill(ashlar_handle field, double value, int component) {
    return guarded(__func__, [&] {
        std::visit([&](auto* found) { fill_component(*found, component, value); }, field_of(NAMED(field), Use::write));
    });
}

int ashlar_field_set_sum(ashlar_handle field, int count, const ashlar_term terms[], int component) {
    return guarded(__func__, [&] { combine(NAMED(field), component, list_of(NAMED(terms), count), false); });
}

int ashlar_field_set_product(ashlar_handle field, int count, const ashlar_term terms[], int component) {
    return guarded(__func__, [&] { combine(NAMED(field), component, list_of(NAMED(terms), count), true); });
}

#include "ashlar/mesh/measures.hpp"

#include "ashlar/base/hash.hpp"
#include "ashlar/base/numerics/magnitude.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/kernel/largest_magnitude.hpp"
#include "ashlar/mesh/kernel/selection.hpp"
#include "ashlar/mesh/reduce.hpp"

namespace ashlar {
namespace {

template <class T>
struct Value {
    int component;
    ASHLAR_INLINE double operator()(int i, int j, int k, View<const T> u) const { return u(i, j, k, component); }
};

template <class T>
struct Magnitude {
    int component;
    ASHLAR_INLINE double operator()(int i, int j, int k, View<const T> u) const {
        return std::fabs(double(u(i, j, k, component)));
    }
};

template <class T>
struct Product {
    int component;
    ASHLAR_INLINE double operator()(int i, int j, int k, View<const T> a, View<const T> b) const {
        return double(a(i, j, k, component)) * double(b(i, j, k, component));
    }
};

template <class T>
using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

template <class T>
struct Hash {
    int level;
    ASHLAR_INLINE std::uint64_t operator()(int i, int j, int k, View<const T> u) const {
        const auto pair = [](int high, int low) { return std::uint64_t(unsigned(high)) << 32 | unsigned(low); };
        std::uint64_t hash = mix_bits(mix_bits(pair(level, k)) ^ pair(j, i));
        for (int component = 0; component < u.components; ++component)
            hash = mix_bits(hash ^ std::bit_cast<Bits<T>>(u(i, j, k, component)));
        return hash;
    }
};

template <class T>
struct NonFiniteOrdinal {
    Box domain;
    int component;
    ASHLAR_INLINE std::int64_t operator()(int i, int j, int k, View<const T> u) const {
        return detail::is_finite(u(i, j, k, component)) ? domain.size() : domain.ordinal({i, j, k});
    }
};

template <bool Smallest, class T>
double extreme_of_components(const Field<T>& field, double (*of_one)(const Field<T>&, int)) {
    double extreme = of_one(field, 0);
    for (int component = 1; component < field.components(); ++component) {
        const double next = of_one(field, component);
        if (detail::Ranking<Smallest>::mark(next) > detail::Ranking<Smallest>::mark(extreme)) extreme = next;
    }
    return extreme;
}

template <class T>
auto reads_component(const Field<T>& field, int component) {
    field.require_component(component);
    return reads(field);
}

}  // namespace

template <FieldValue T>
double sum(const Field<T>& field, int component) {
    if (component == all_components)
        return detail::sum_of_terms("sum", {&field, component}, detail::Term::value, field);
    return reduce_sum("sum", reads_component(field, component), Value<T>{component});
}

template <FieldValue T>
double minimum(const Field<T>& field, int component) {
    if (component == all_components) return extreme_of_components<true>(field, minimum<T>);
    return reduce_min("minimum", reads_component(field, component), Value<T>{component});
}

template <FieldValue T>
double maximum(const Field<T>& field, int component) {
    if (component == all_components) return extreme_of_components<false>(field, maximum<T>);
    return reduce_max("maximum", reads_component(field, component), Value<T>{component});
}

template <FieldValue T>
double dot(const Field<T>& a, const Field<T>& b, int component) {
    if (component == all_components) return detail::sum_of_terms("dot", {&a, component}, detail::Term::product, b);
    if (a.centring() != b.centring())
        detail::fail("fields '{}' and '{}' have no dot product: their centrings differ", a.name(), b.name());
    return reduce_sum("dot", reads_component(a, component), reads_component(b, component), Product<T>{component});
}

template <FieldValue T>
double norm_1(const Field<T>& field, int component) {
    if (component == all_components)
        return detail::sum_of_terms("norm_1", {&field, component}, detail::Term::magnitude, field);
    return reduce_sum("norm_1", reads_component(field, component), Magnitude<T>{component});
}

template <FieldValue T>
double norm_2(const Field<T>& field, int component) {
    return std::sqrt(dot(field, field, component));
}

template <FieldValue T>
double norm_max(const Field<T>& field, int component) {
    if (component == all_components) return extreme_of_components<false>(field, norm_max<T>);
    return greater(0.0, reduce_max("norm_max", reads_component(field, component), Magnitude<T>{component}));
}

template <FieldValue T>
std::uint64_t digest(const Field<T>& field, int level) {
    return std::uint64_t(reduce_sum("digest", reads(field), Hash<T>{level}));
}

template <FieldValue T>
std::optional<FieldPoint> first_non_finite(const Field<T>& field) {
    if constexpr (std::is_floating_point_v<T>) {
        if (detail::is_finite(detail::largest_magnitude("look for NaN", {&field}))) return std::nullopt;
        const Box domain = field.centring().points(field.geometry().domain());
        for (int component = 0; component < field.components(); ++component) {
            const std::int64_t first = reduce_min("look for NaN", reads(field), NonFiniteOrdinal<T>{domain, component});
            if (first < domain.size()) return FieldPoint{domain.point(first), component};
        }
    }
    return std::nullopt;
}

#define ASHLAR_INSTANTIATE(T)                                   \
    template double sum(const Field<T>&, int);                  \
    template double minimum(const Field<T>&, int);              \
    template double maximum(const Field<T>&, int);              \
    template double dot(const Field<T>&, const Field<T>&, int); \
    template double norm_1(const Field<T>&, int);               \
    template double norm_2(const Field<T>&, int);               \
    template double norm_max(const Field<T>&, int);             \
    template std::uint64_t digest(const Field<T>&, int);        \
    template std::optional<FieldPoint> first_non_finite(const Field<T>&);
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar

#include "ashlar/multigrid/vectors.hpp"

#include "ashlar/base/hash.hpp"
#include "ashlar/base/magnitude.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/measures.hpp"

namespace ashlar::detail {
namespace {

template <class T>
struct Combine {
    T factor;
    int component;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<T> result, View<const T> x, View<const float> y) const {
        result(i, j, k, component) = x(i, j, k, component) + factor * y(i, j, k);
    }
};

struct Rescale {
    double factor;
    double constant;
    int component;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> values) const {
        values(i, j, k, component) = factor * values(i, j, k, component) + constant;
    }
};

struct TakeMagnitudes {
    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> values) const {
        for (int n = 0; n < values.components; ++n) values(i, j, k, n) = std::abs(values(i, j, k, n));
    }
};

// A NaN wins.
double larger(double a, double b) { return magnitude_bits(a) > magnitude_bits(b) ? a : b; }

struct Jitter {
    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> result, View<const double> x) const {
        const std::uint64_t bits = mix_bits(mix_bits(mix_bits(i) + j) + k);
        for (int n = 0; n < x.components; ++n) result(i, j, k, n) = double(bits >> n & 2) * x(i, j, k, n);
    }
};

}  // namespace

void combine(Field<float>& result, const Field<float>& x, double factor, const Field<float>& y) {
    for_each_cell("multigrid: combine", writes(result), reads(x), reads(y), Combine<float>{float(factor), 0});
}

void combine(Narrow& result, const Narrow& x, double factor, const Narrow& y) {
    for (std::size_t component = 0; component < x.size(); ++component)
        for (std::size_t level = 0; level < x[component].size(); ++level)
            combine(result[component][level], x[component][level], factor, y[component][level]);
}

void combine(Wide& result, const Wide& x, double factor, const Narrow& y) {
    for (int component = 0; component < std::ssize(y); ++component)
        for (std::size_t level = 0; level < x.size(); ++level)
            for_each_cell("multigrid: update", writes(result[level]), reads(x[level]), reads(y[component][level]),
                          Combine<double>{factor, component});
}

void rescale(Wide& values, int component, double factor, double constant) {
    for (Field<double>& level : values)
        for_each_cell("multigrid: rescale", updates(level), Rescale{factor, constant, component});
}

void take_magnitudes(Wide& values) {
    for (Field<double>& level : values) for_each_cell("multigrid: magnitudes", updates(level), TakeMagnitudes{});
}

double norm_max(const Wide& values) {
    double largest = 0;
    for (const Field<double>& level : values)
        for (int n = 0; n < level.components(); ++n) largest = larger(largest, ashlar::norm_max(level, n));
    return largest;
}

double norm_max(const Narrow& values) {
    double largest = 0;
    for (const auto& component : values)
        for (const Field<float>& level : component) largest = larger(largest, ashlar::norm_max(level));
    return largest;
}

double dot(const Narrow& x, const Narrow& y) {
    const double coarsest_volume = x.front().front().geometry().cell_volume();
    double total = 0;
    for (std::size_t component = 0; component < x.size(); ++component) {
        for (std::size_t level = 0; level < x[component].size(); ++level) {
            const Field<float>& field = x[component][level];
            total += field.geometry().cell_volume() / coarsest_volume * ashlar::dot(field, y[component][level]);
        }
    }
    return total;
}

void jitter(Wide& result, const Wide& x) {
    for (std::size_t level = 0; level < x.size(); ++level)
        for_each_cell("multigrid: jitter", writes(result[level]), reads(x[level]), Jitter{});
}

}  // namespace ashlar::detail

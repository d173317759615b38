#include "ashlar/linear/krylov/vectors.hpp"

#include "ashlar/base/hash.hpp"
#include "ashlar/base/numerics/magnitude.hpp"
#include "ashlar/mesh/arithmetic.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/measures.hpp"

namespace ashlar::detail::inline linear {
namespace {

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
    mesh::combine("multigrid: combine", result, 1, x, factor, y);
}

void combine(FloatVector& result, const FloatVector& x, double factor, const FloatVector& y) {
    for (std::size_t component = 0; component < x.size(); ++component)
        for (std::size_t level = 0; level < x[component].size(); ++level)
            combine(result[component][level], x[component][level], factor, y[component][level]);
}

void combine(DoubleVector& result, const DoubleVector& x, double factor, const FloatVector& y) {
    for (int component = 0; component < std::ssize(y); ++component)
        for (std::size_t level = 0; level < x.size(); ++level)
            mesh::combine("multigrid: update", result[level], 1, x[level], factor, y[component][level], component);
}

void rescale(DoubleVector& values, int component, double factor, double constant) {
    for (Field<double>& level : values) ashlar::rescale(level.subfield(component), factor, constant);
}

void take_magnitudes(DoubleVector& values) {
    for (Field<double>& level : values) for_each_cell("multigrid: magnitudes", updates(level), TakeMagnitudes{});
}

double norm_max(const DoubleVector& values) {
    double largest = 0;
    for (const Field<double>& level : values)
        for (int n = 0; n < level.components(); ++n) largest = larger(largest, ashlar::norm_max(level, n));
    return largest;
}

double norm_max(const FloatVector& values) {
    double largest = 0;
    for (const auto& component : values)
        for (const Field<float>& level : component) largest = larger(largest, ashlar::norm_max(level));
    return largest;
}

double dot(const FloatVector& x, const FloatVector& y) {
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

void jitter(DoubleVector& result, const DoubleVector& x) {
    for (std::size_t level = 0; level < x.size(); ++level)
        for_each_cell("multigrid: jitter", writes(result[level]), reads(x[level]), Jitter{});
}

}  // namespace ashlar::detail::inline linear

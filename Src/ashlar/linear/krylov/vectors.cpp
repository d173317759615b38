#include "ashlar/linear/krylov/vectors.hpp"

#include "ashlar/base/hash.hpp"
#include "ashlar/base/numerics/magnitude.hpp"
#include "ashlar/mesh/arithmetic.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/kernel/largest_magnitude.hpp"
#include "ashlar/mesh/measures.hpp"
#include "ashlar/mesh/reduce.hpp"

namespace ashlar::detail::inline linear {
namespace {

struct TakeMagnitudes {
    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> values) const {
        for (int n = 0; n < values.components; ++n) values(i, j, k, n) = std::abs(values(i, j, k, n));
    }
};

struct TakeJacobiStep {
    double factor;
    float weight;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> result, View<const double> x,
                                  View<float> correction, View<const float> r, View<const float> diagonal) const {
        const double start = x(i, j, k);
        const float divisor = diagonal(i, j, k);
        const float step = correction(i, j, k) +
                           weight * choose(divisor > 0, r(i, j, k), 0.0F) / (divisor + choose(divisor > 0, 0.0F, 1.0F));
        correction(i, j, k) = step;
        result(i, j, k) = start + factor * step;
    }
};

// Of two magnitudes in single precision, side by side.
struct LargestOfEach {
    static constexpr std::uint64_t low = 0xffffffff;

    ASHLAR_INLINE static std::uint64_t of(float first, float second) {
        const auto bits = [](float x) { return std::uint64_t{std::bit_cast<std::uint32_t>(x) << 1 >> 1}; };
        return bits(first) | bits(second) << 32;
    }
    ASHLAR_INLINE static std::uint64_t combine(std::uint64_t a, std::uint64_t b) {
        return greater(a & low, b & low) | greater(a & ~low, b & ~low);
    }
    ASHLAR_INLINE static void combine_atomically(std::uint64_t& a, std::uint64_t b) {
        raise_atomically(reinterpret_cast<std::uint32_t*>(&a)[0], std::uint32_t(b));
        raise_atomically(reinterpret_cast<std::uint32_t*>(&a)[1], std::uint32_t(b >> 32));
    }
};

struct TakeStep {
    [[maybe_unused]] static constexpr LaunchHints hints{.covers_whole_boxes = true};

    Views<double> results;
    Views<const double> starts;
    Views<const float> steps;
    Views<float> residuals;
    Views<const float> effects;
    Views<const float> shares;
    bool has_shares;
    double factor;
    float length;

    // The vectors in single precision are stored alike, and so are the others.
    ASHLAR_INLINE auto bind(int box, int n) const {
        const Slot wide = results.slots[box];
        const Slot narrow = steps.slots[box];
        return [this, n, result = results.in(wide), start = starts.in(wide), step = steps.in(narrow),
                r = residuals.in(narrow), effect = effects.in(narrow), share = shares.in(narrow)](int i, int j, int k) {
            const float along = step(i, j, k, n);
            const double moved = start(i, j, k, n) + factor * along;
            const float rest = r(i, j, k, n) - length * effect(i, j, k, n);
            const float volume = choose(has_shares, share(i, j, k), 1.0F);
            result(i, j, k, n) = moved;
            r(i, j, k, n) = rest;
            return LargestOfEach::of(rest / (volume + choose(volume > 0, 0.0F, 1.0F)), along);
        };
    }
};

template <class T, int Components>
struct WeightedProducts {
    Views<const T> xs;
    Views<const float> ys;
    double weight;
    int first;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [x = xs.at(box, first), y = ys.at(box, first), times = weight](int i, int j, int k) {
            double sum = 0;
            ASHLAR_UNROLL
            for (int n = 0; n < Components; ++n) sum += double(x(i, j, k, n)) * y(i, j, k, n);
            return times * sum;
        };
    }
};

template <class T>
double weighted_dot(const std::vector<Field<T>>& x, const FloatVector& y) {
    const Runtime& runtime = x.front().runtime();
    Reduction reduction(runtime.device());
    for (std::size_t level = 0; level < x.size(); ++level) {
        const KernelRequest request("dot", reads(x[level]), reads(y[level]));
        const double weight = x[level].geometry().mean_cell_volume() / x.front().geometry().mean_cell_volume();
        const auto add = [&]<int Components>(std::integral_constant<int, Components> /*count*/, int first) {
            sum_into(reduction, "dot", request.distinct_points(),
                     WeightedProducts<T, Components>{x[level].views(0), y[level].views(0), weight, first});
        };
        // Three products take little longer than one, since an exact sum is bound by its additions.
        int first = 0;
        if constexpr (std::is_same_v<T, float>)
            for (; first + 3 <= x[level].components(); first += 3) add(std::integral_constant<int, 3>(), first);
        for (; first < x[level].components(); ++first) add(std::integral_constant<int, 1>(), first);
    }
    ExactSum total = reduction.sum();
    runtime.ranks().sum(total.words());
    return total.value();
}

template <class T>
double largest_on_levels(const std::vector<Field<T>>& values) {
    std::vector<const FieldBase*> levels;
    levels.reserve(values.size());
    for (const Field<T>& level : values) levels.push_back(&level);
    return largest_magnitude("norm_max", levels);
}

struct Jitter {
    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> result, View<const double> x) const {
        const std::uint64_t bits = mix_bits(mix_bits(mix_bits(i) + j) + k);
        for (int n = 0; n < x.components; ++n) result(i, j, k, n) = double(bits >> n % 62 & 2) * x(i, j, k, n);
    }
};

}  // namespace

void combine(FloatVector& result, const FloatVector& x, double factor, const FloatVector& y) {
    for (std::size_t level = 0; level < x.size(); ++level)
        mesh::combine("multigrid: combine", result[level], 1, x[level], factor, y[level]);
}

void combine(DoubleVector& result, const DoubleVector& x, double factor, const FloatVector& y) {
    for (std::size_t level = 0; level < x.size(); ++level)
        mesh::combine("multigrid: update", result[level], 1, x[level], factor, y[level]);
}

void combine(DoubleVector& result, const DoubleVector& x, double factor, const DoubleVector& y) {
    for (std::size_t level = 0; level < x.size(); ++level)
        mesh::combine("multigrid: combine", result[level], 1, x[level], factor, y[level]);
}

void scale(FloatVector& result, double factor, const FloatVector& x) {
    for (std::size_t level = 0; level < x.size(); ++level)
        mesh::combine("multigrid: combine", result[level], factor, x[level], 0, x[level]);
}

void scale(DoubleVector& result, double factor, const DoubleVector& x) {
    for (std::size_t level = 0; level < x.size(); ++level)
        mesh::combine("multigrid: combine", result[level], factor, x[level], 0, x[level]);
}

void take_jacobi_step(DoubleVector& result, const DoubleVector& x, double factor, FloatVector& correction,
                      double weight, const FloatVector& r, const FloatVector& diagonal) {
    for (std::size_t level = 0; level < x.size(); ++level)
        for_each_cell("multigrid: Jacobi step", writes(result[level]), reads(x[level]), updates(correction[level]),
                      reads(r[level]), reads(diagonal[level]), TakeJacobiStep{factor, float(weight)});
}

StepSizes take_step(DoubleVector& result, const DoubleVector& x, double factor, const FloatVector& step, FloatVector& r,
                    double length, const FloatVector& effect, const FloatVector* shares) {
    const char* label = "multigrid: update";
    const Runtime& runtime = x.front().runtime();
    Reduction reduction(runtime.device());
    for (std::size_t level = 0; level < x.size(); ++level) {
        const KernelRequest request(label, writes(result[level]), updates(r[level]));
        fold_into<LargestOfEach>(
            reduction, label, request.points(),
            TakeStep{result[level].views(0), x[level].views(0), step[level].views(0), r[level].views(0),
                     effect[level].views(0), (shares != nullptr ? *shares : step)[level].views(0), shares != nullptr,
                     factor, float(length)},
            x[level].components());
        request.mark_written();
    }
    const std::uint64_t both = reduction.folded<LargestOfEach>();
    const auto over_ranks = [&](std::uint64_t bits) {
        return largest_magnitude(runtime, magnitude_bits(std::bit_cast<float>(std::uint32_t(bits))));
    };
    return {over_ranks(both), over_ranks(both >> 32)};
}

void rescale(DoubleVector& values, int component, double factor, double constant) {
    for (Field<double>& level : values) ashlar::rescale(level.subfield(component), factor, constant);
}

void take_magnitudes(DoubleVector& values) {
    for (Field<double>& level : values) for_each_cell("multigrid: magnitudes", updates(level), TakeMagnitudes{});
}

double norm_max(const DoubleVector& values) { return largest_on_levels(values); }
double norm_max(const FloatVector& values) { return largest_on_levels(values); }

double dot(const FloatVector& x, const FloatVector& y) { return weighted_dot(x, y); }
double dot(const DoubleVector& x, const FloatVector& y) { return weighted_dot(x, y); }

void jitter(DoubleVector& result, const DoubleVector& x) {
    for (std::size_t level = 0; level < x.size(); ++level)
        for_each_cell("multigrid: jitter", writes(result[level]), reads(x[level]), Jitter{});
}

}  // namespace ashlar::detail::inline linear

#include "ashlar/fft/poisson/inverse_laplacian.hpp"

#include <algorithm>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/fft/poisson/heat_kernels.hpp"

namespace ashlar::detail::inline fft {
namespace {

struct OverSymbol {
    const double* symbols[3];
    double a;
    double b;
    double scale;

    ASHLAR_INLINE double operator()(Index /*orbit*/, Index /*which*/, Index k) const {
        const double symbol = a + b * (symbols[0][k.x] + (symbols[1][k.y] + symbols[2][k.z]));
        return choose(symbol != 0, scale, 0.0) / (symbol + choose(symbol != 0, 0.0, 1.0));
    }
};

// Waves that differ only in their direction share an entry.
struct GreenTable {
    double* values;
    Box orbits;
    Index has_walls;

    ASHLAR_INLINE double& at(Index orbit, Index which) const {
        return values[Box{0, has_walls}.ordinal(which * has_walls) * orbits.size() + orbits.ordinal(orbit)];
    }
};

struct TimesGreen {
    GreenTable green;
    double scale;

    ASHLAR_INLINE double operator()(Index orbit, Index which, Index /*k*/) const {
        return scale * green.at(orbit, which);
    }
};

template <class Factor, bool AlongX>
struct MultiplyModes {
    Coefficients coefficients;
    Factor factor;

    ASHLAR_INLINE auto bind(int /*item*/, int /*layer*/) const {
        return [this](int i, int j, int k) {
            const Index orbit(i, j, k);
            Orbit v = coefficients.load<AlongX>(orbit);
            for_each_in_orbit<AlongX>(
                [&](Index which) { v[which] = factor(orbit, which, coefficients.index_of(orbit, which)) * v[which]; });
            coefficients.store<AlongX>(orbit, v);
        };
    }
};

struct SumHeatKernels {
    GreenTable green;
    Index lengths;
    const double* weights;
    const double* factors[3];
    int terms;
    bool has_own_zero;
    double at_zero;

    ASHLAR_INLINE auto bind(int /*item*/, int layer) const {
        return [this, which = Box{0, green.has_walls}.point(layer)](int i, int j, int k) {
            const Index orbit(i, j, k);
            const Index index = orbit + which * (lengths - 2 * orbit);
            const auto row = [&](int axis) { return factors[axis] + std::int64_t{index[axis]} * terms; };
            double sums[4]{};
            for (int first = 0; first < terms; first += 4) {
                ASHLAR_UNROLL
                for (int n = first; n < first + 4; ++n)
                    sums[n - first] += weights[n] * row(0)[n] * row(1)[n] * row(2)[n];
            }
            green.at(orbit, which) = has_own_zero && index == 0 ? at_zero : (sums[0] + sums[1]) + (sums[2] + sums[3]);
        };
    }
};

bool is_any_open(const Ends& ends) { return std::ranges::find(ends, End::open) != ends.end(); }

TransformAxes checked_axes(const Ends& ends, const Geometry& geometry) {
    if (is_any_open(ends) && geometry.domain().extent().largest() > InverseLaplacian::most_points_if_open)
        fail("a domain with an open side may have {} cells along an axis, and this one has {}",
             InverseLaplacian::most_points_if_open, geometry.domain().extent().largest());
    return axes_between(ends, geometry);
}

GreenTable table_in(DeviceArray<double>& values, const Pencils& pencils) {
    const TransformAxes& axes = pencils.axes();
    return {values.data(),
            pencils.orbits_of(pencils.runtime().ranks().rank()),
            {axes[0].has_walls(), axes[1].has_walls(), axes[2].has_walls()}};
}

}  // namespace

InverseLaplacian::InverseLaplacian(const Runtime& runtime, const Geometry& geometry, const Ends& ends, bool is_spectral)
    : ends_(ends), is_spectral_(is_spectral), pencils_(runtime, geometry, checked_axes(ends, geometry)) {
    for (int axis = 0; axis < 3; ++axis) {
        const TransformAxis& along = pencils_.axes()[axis];
        std::vector<double> symbols(along.length + 1);
        for (int k = 0; k <= along.length; ++k)
            symbols[k] = symbol_of(along.angle_of(k), is_spectral) * square(geometry.inverse_spacing()[axis]);
        symbols_[axis] = DeviceArray<double>(runtime, symbols);
    }
}

bool InverseLaplacian::is_for(const Geometry& geometry, const Ends& ends, bool is_spectral) const {
    const Geometry& own = pencils_.geometry();
    return geometry.domain() == own.domain() && geometry.spacing() == own.spacing() &&
           geometry.dimensions() == own.dimensions() && ends == ends_ && is_spectral == is_spectral_;
}

bool InverseLaplacian::leaves_mean_free() const {
    return std::ranges::all_of(ends_, [](End end) { return end == End::periodic || end == End::even; });
}

void InverseLaplacian::tabulate_green(double screening) {
    const Runtime& runtime = pencils_.runtime();
    const TransformAxes& axes = pencils_.axes();
    const HeatKernels kernels(axes, pencils_.geometry().spacing(), screening, is_spectral_);
    const DeviceArray<double> weights(runtime, kernels.weights);
    const DeviceArray<double> x(runtime, kernels.factors[0]);
    const DeviceArray<double> y(runtime, kernels.factors[1]);
    const DeviceArray<double> z(runtime, kernels.factors[2]);
    const GreenTable shape = table_in(green_, pencils_);
    const auto layers = int((shape.has_walls + 1).product());
    if (!screening_) green_ = DeviceArray<double>(runtime, layers * shape.orbits.size());
    launch("fft: Green's function", pencils_.orbits(), layers,
           SumHeatKernels{table_in(green_, pencils_),
                          {axes[0].length, axes[1].length, axes[2].length},
                          weights.data(),
                          {x.data(), y.data(), z.data()},
                          int(weights.size()),
                          kernels.at_zero.has_value(),
                          kernels.at_zero.value_or(0)});
    screening_ = screening;
}

void InverseLaplacian::apply(double a, double b, DeviceArray<double>& coefficients) {
    const TransformAxes& axes = pencils_.axes();
    const double scale = 1 / (double(axes[0].length) * axes[1].length * axes[2].length);
    const auto multiply = [&]<class Factor>(const Factor& factor) {
        const char* label = "fft: solve for modes";
        if (axes[0].has_walls())
            launch(label, pencils_.orbits(), 1, MultiplyModes<Factor, true>{pencils_.view(coefficients), factor});
        else
            launch(label, pencils_.orbits(), 1, MultiplyModes<Factor, false>{pencils_.view(coefficients), factor});
    };
    if (!is_any_open(ends_) || b == 0)
        return multiply(OverSymbol{{symbols_[0].data(), symbols_[1].data(), symbols_[2].data()}, a, b, scale});
    if (screening_ != std::abs(a / b)) tabulate_green(std::abs(a / b));
    multiply(TimesGreen{table_in(green_, pencils_), scale / b});
}

}  // namespace ashlar::detail::inline fft

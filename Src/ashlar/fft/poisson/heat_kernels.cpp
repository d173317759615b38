#include "ashlar/fft/poisson/heat_kernels.hpp"

#include <algorithm>

namespace ashlar::detail::inline fft {
namespace {

// Whatever has decayed by a greater exponent is lost in rounding.
constexpr double negligible_exponent = 42;

// How many cells heat spreads over in that time, which is in units of the square of their width.
double reach_after(double time) { return 2 * std::sqrt(negligible_exponent * time) + 8; }

double decay_by(double exponent) { return exponent < 2 * negligible_exponent ? std::exp(-exponent) : 0; }

struct TimeNode {
    double time;
    double weight;
};

// The trapezoidal rule in the logarithm of the time, stretched at both ends so that the terms soon vanish.
std::vector<TimeNode> times_between(double shortest, double longest) {
    constexpr double step = 0.25;
    const double first = std::log(shortest);
    const double last = std::log(longest);
    std::vector<TimeNode> nodes(round_up(int((last - first + 8.2) / step), 4));
    for (int n = 0; n < std::ssize(nodes); ++n) {
        const double s = first - 3.7 + n * step;
        const double time = std::exp(s - std::exp(first - s) + std::exp(s - last));
        nodes[n] = {time, step * time * (1 + std::exp(first - s) + std::exp(s - last))};
    }
    return nodes;
}

// The Fourier coefficients of the heat kernel of an endless axis, over one `period` about its middle.
class TruncatedKernel {
public:
    // The kernel is an integral over waves, for which the midpoint rule serves with a few dozen of them.
    TruncatedKernel(double time, double period, bool is_spectral) : period_(period) {
        const double cells = 2 * std::ceil((period / 2 + reach_after(time)) / 2);
        for (int n = 0; 2 * n < cells; ++n) {
            const double angle = pi * (2 * n + 1) / cells;
            const double exponent = time * symbol_of(angle, is_spectral);
            if (exponent > negligible_exponent) break;
            waves_.push_back({angle, std::exp(-exponent) / cells, std::sin(angle * period / 2) * std::sin(angle),
                              square(std::sin(angle / 2))});
        }
    }

    [[nodiscard]] double coefficient(double angle) const {
        const double sign = std::lround(angle * period_ / (2 * pi)) % 2 == 0 ? 1 : -1;
        const double own = square(std::sin(angle / 2));
        double sum = 0;
        for (const Wave& wave : waves_) {
            // The two forms are equal, but the first loses its digits in a wide kernel, and the second near a pole.
            const bool is_near = std::abs(angle - wave.angle) * period_ < 1;
            sum += wave.amplitude * (is_near ? over_period(angle - wave.angle) + over_period(angle + wave.angle)
                                             : sign * wave.sines / (wave.half_sine_squared - own));
        }
        return sum;
    }

private:
    struct Wave {
        double angle;
        double amplitude;
        double sines;
        double half_sine_squared;
    };

    // The sum of cos(angle m), with half weights at both ends.
    [[nodiscard]] double over_period(double angle) const {
        return angle == 0 ? period_ : std::sin(angle * period_ / 2) / std::tan(angle / 2);
    }

    double period_;
    std::vector<Wave> waves_;
};

double period_of(const TransformAxis& axis) { return axis.has_walls() ? 2.0 * axis.length : axis.length; }

std::vector<double> factors_along(const TransformAxis& axis, double spacing, const std::vector<TimeNode>& nodes,
                                  bool is_spectral) {
    std::vector<double> factors((axis.length + 1) * nodes.size());
    for (std::size_t n = 0; n < nodes.size(); ++n) {
        const double time = nodes[n].time / square(spacing);
        std::optional<TruncatedKernel> wide;
        if (axis.is_open && reach_after(time) > period_of(axis) / 2) wide.emplace(time, period_of(axis), is_spectral);
        for (int k = 0; k < axis.length; ++k) {
            if (axis.mode_of(k) < 0) continue;
            const double angle = axis.angle_of(k);
            factors[k * nodes.size() + n] =
                wide ? wide->coefficient(angle) : decay_by(time * symbol_of(angle, is_spectral));
        }
    }
    return factors;
}

}  // namespace

HeatKernels::HeatKernels(const TransformAxes& axes, Point spacing, double screening, bool is_spectral) {
    double shortest = screening > 0 ? 1 / screening : HUGE_VAL;
    double widest = 0;
    double open_size = 1;  // of the period along the open axes
    std::vector<int> open_axes;
    for (int axis = 0; axis < 3; ++axis) {
        if (period_of(axes[axis]) == 1) continue;
        shortest = lesser(shortest, square(spacing[axis]));
        widest = greater(widest, period_of(axes[axis]) * spacing[axis]);
        if (!axes[axis].is_open) continue;
        open_axes.push_back(axis);
        open_size *= period_of(axes[axis]) * spacing[axis];
    }
    const double longest = greater(25 * square(widest), screening > 0 ? negligible_exponent / screening : 0);
    const std::vector<TimeNode> nodes = times_between(shortest / negligible_exponent, longest);
    weights.reserve(nodes.size());
    for (const auto [time, weight] : nodes) weights.push_back(weight * decay_by(time * screening));
    for (int axis = 0; axis < 3; ++axis) factors[axis] = factors_along(axes[axis], spacing[axis], nodes, is_spectral);

    // With fewer than three open axes, the potential of a net charge grows for ever. Its constant is chosen to make it
    // -|x| / 2, or -log(r) / (2 pi).
    const bool has_constant_mode = std::ranges::all_of(
        axes, [](const TransformAxis& axis) { return axis.mode_of(0) >= 0 && axis.angle_of(0) == 0; });
    if (screening > 0 || !has_constant_mode || open_axes.size() == 3) return;
    if (open_axes.size() == 1) {
        at_zero = -square(open_size) / 8 - (is_spectral ? square(spacing[open_axes[0]]) / 12 : 0);
        return;
    }
    double sum = -open_size * std::log(widest) / (2 * pi);
    for (std::size_t n = 0; n < nodes.size(); ++n) {
        const double at_widest = decay_by(square(widest) / (4 * nodes[n].time)) / (4 * pi * nodes[n].time);
        sum += weights[n] * (factors[0][n] * factors[1][n] * factors[2][n] - open_size * at_widest);
    }
    at_zero = sum;
}

}  // namespace ashlar::detail::inline fft

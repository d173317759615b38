#include "ashlar/io/picture/scale.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <fmt/core.h>

namespace ashlar::detail::inline io {
namespace {

// The whole length may overflow.
double half_length(double from, double to) { return to / 2 - from / 2; }

std::string number_text(double value, int digits) { return fmt::format("{:.{}g}", value == 0 ? 0.0 : value, digits); }

// 1, 2 or 5 times a power of ten.
double round_step(double at_least) {
    const double power = std::pow(10.0, std::floor(std::log10(at_least)));
    for (const double factor : {1, 2, 5})
        if (factor * power >= at_least) return factor * power;
    return 10 * power;
}

}  // namespace

double Scale::fraction(double value) const {
    if (value < low) return 0;
    if (value > high) return 1;
    const double half = half_length(low, high);
    return half > 0 ? half_length(low, value) / half : 0.5;
}

std::vector<Tick> Scale::ticks(double gap) const {
    constexpr int usual_digits = 4;
    constexpr int exact_digits = 17;
    const double half = half_length(low, high);
    if (half == 0) return {{0.5, number_text(low, usual_digits + 2)}};

    // Ends that are close for their size need more digits to tell them apart.
    const double magnitude = std::max(std::abs(low), std::abs(high));
    const int digits = std::min(exact_digits, usual_digits + std::max(0, int(std::log10(magnitude / half))));

    std::vector<Tick> ticks{{0, number_text(low, digits)}};
    if (gap <= 0.5 && digits < exact_digits && std::isnormal(half * gap)) {
        const double step = round_step(half * (2 * gap));
        for (auto count = std::int64_t(std::ceil(low / step)); double(count) <= high / step; ++count) {
            const double value = double(count) * step;
            const double place = fraction(value);
            if (place >= gap && 1 - place >= gap) ticks.push_back({place, number_text(value, digits)});
        }
    }
    ticks.push_back({1, number_text(high, digits)});
    return ticks;
}

}  // namespace ashlar::detail::inline io

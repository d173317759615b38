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
    if (is_logarithmic) return Scale{std::log(low), std::log(high)}.fraction(std::log(value));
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
    const auto add_if_clear = [&](double value) {
        const double place = fraction(value);
        // Round numbers may be exactly the gap apart, but for rounding.
        if (place - ticks.back().fraction >= gap * (1 - 1e-9) && 1 - place >= gap)
            ticks.push_back({place, number_text(value, digits)});
    };
    if (const double decades = is_logarithmic ? std::log10(high) - std::log10(low) : 0; decades >= 1) {
        const int step = int(std::max(1.0, round_step(decades * std::min(gap, 1.0))));
        for (int power = step * int(std::floor(std::log10(low) / step)); power < std::log10(high); power += step)
            for (const double factor : decades* gap < 0.3 ? std::vector{1.0, 2.0, 5.0} : std::vector{1.0})
                if (power + std::log10(factor) < std::log10(high)) add_if_clear(factor * std::pow(10.0, power));
    } else if (gap <= 0.5 && digits < exact_digits && std::isnormal(half * gap)) {
        const double step = round_step(half * (2 * gap));
        for (auto count = std::int64_t(std::ceil(low / step)); double(count) <= high / step; ++count)
            add_if_clear(double(count) * step);
    }
    ticks.push_back({1, number_text(high, digits)});
    return ticks;
}

}  // namespace ashlar::detail::inline io

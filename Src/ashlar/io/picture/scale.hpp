#pragma once

#include <cmath>
#include <string>
#include <vector>

namespace ashlar::detail::inline io {

struct Tick {
    double fraction = 0;
    std::string label;
};

/// The numbers along an axis or a colour bar. Its ends are finite, and may be equal.
struct Scale {
    double low = 0;
    double high = 1;
    bool is_logarithmic = false;  ///< its ends are then positive

    [[nodiscard]] bool has_place_for(double value) const {
        return std::isfinite(value) && (!is_logarithmic || value > 0);
    }
    /// How far along such a `value` is, held between 0 and 1. If the ends are equal, their value is in the middle.
    [[nodiscard]] double fraction(double value) const;
    /// Both ends and round numbers between, in ascending order and at least the fraction `gap` apart.
    [[nodiscard]] std::vector<Tick> ticks(double gap) const;
};

}  // namespace ashlar::detail::inline io

#pragma once

#include "ashlar/io/stored_state.hpp"

namespace ashlar::command {

/// Of a difference: its mean magnitude and its root mean square, both by volume, and its largest magnitude.
struct Norms {
    double l1 = 0;
    double l2 = 0;
    double max = 0;
    double largest_value = 0;  ///< in magnitude, of either side
};

/// A NaN equals a NaN, and is infinitely far from all else.
double gap_between(double a, double b);

/// Each place counts once, in the cells of whichever state is coarser there along each axis, over which the values are
/// averaged. Only the fluid counts. Throws unless the two have one domain, and their cells nest.
Norms difference_between(const StoredState& a, const StoredState& b, const std::string& component);

}  // namespace ashlar::command

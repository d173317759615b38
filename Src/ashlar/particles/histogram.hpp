#pragma once

#include "ashlar/mesh/statistics.hpp"
#include "ashlar/particles/species.hpp"

namespace ashlar {

/// One axis of a histogram of particles.
struct HistogramAxis {
    std::string column;  ///< an attribute's name, or `position_x` to `position_z`
    Intervals intervals;
};

/// How many particles lie in each bin of one to three axes, or the sum of their attribute `weight`, with the first axis
/// fastest. Those outside are left out. Throws for an unknown name, an empty range, or over 131,072 bins. Collective.
std::vector<double> histogram(const Species& species, const std::vector<HistogramAxis>& axes,
                              const std::string& weight = {});

}  // namespace ashlar

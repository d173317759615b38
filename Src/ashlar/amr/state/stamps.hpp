#pragma once

#include "ashlar/amr/hierarchy.hpp"

namespace ashlar::detail::inline amr {

/// Gives out the stamps of a hierarchy's levels.
///
/// The low bits of a stamp count the steps of level 0, and the high bits tell apart the steps within one of those. A
/// level that is at the time of level 0 has its own number there, and any other the next of a running count. All levels
/// of a checkpoint are at one time, so their stamps follow from what it stores anyway.
class Stamps {
public:
    /// For a level that is new, or has just begun a step.
    [[nodiscard]] std::int64_t next(const Level& level, const Level& coarsest) {
        if (level.number == 0) next_substep_ = first_substep;
        const std::uint64_t within = level.time == coarsest.time ? std::uint64_t(level.number) : next_substep_++;
        return std::int64_t((within << coarse_step_bits) + std::uint64_t(coarsest.steps));
    }

private:
    static constexpr int coarse_step_bits = 34;
    static constexpr std::uint64_t first_substep = AmrSettings::deepest_level + 1;

    std::uint64_t next_substep_ = first_substep;
};

}  // namespace ashlar::detail::inline amr

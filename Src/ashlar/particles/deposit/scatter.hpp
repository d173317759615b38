#pragma once

#include "ashlar/mesh/exchange/copy_plan.hpp"
#include "ashlar/particles/cell_of.hpp"
#include "ashlar/particles/deposit/wall_parity.hpp"
#include "ashlar/particles/storage/population.hpp"

namespace ashlar::detail::inline particles {

/// What each particle of a store deposits.
struct Amounts {
    const void* values;
    ValueType type;

    ASHLAR_INLINE double operator[](int n) const {
        if (type == ValueType::float64) return static_cast<const double*>(values)[n];
        return type == ValueType::float32 ? double(static_cast<const float*>(values)[n])
                                          : static_cast<const int*>(values)[n];
    }
};

struct ScaleFindings {
    std::uint8_t is_filled;    ///< some amount is at least half of what the scale allows
    std::uint8_t is_exceeded;  ///< some amount is more than it allows, or NaN
    std::uint8_t padding[2];
};

/// How amounts are spread, on every level.
struct Spreading {
    Centring centring;
    Shape shape;
    WallParity parity;
    double scale;  ///< on every amount
    /// Where the kernels say how that scale suits. Amounts that are too large for it are left out.
    ScaleFindings* findings;
};

/// The amounts of one level's particles, as FixedSums at the points of each local box and of a halo around it.
/// Only the points of open cells get any: see EdgeCloud.
class Scatter {
public:
    /// `states` are the level's `cell_states`, or null if there is no other level. Involves no other rank.
    Scatter(Population::OnLevel& particles, const Layout& layout, const Field<int>* states, Amounts amounts,
            const Spreading& spreading);

    [[nodiscard]] Views<const std::int64_t> sums() const { return sums_.views.read_only(); }

    [[nodiscard]] const Views<std::int64_t>& sums_to_change() const { return sums_.views; }

    /// The transfers by which `CopyPlan::add` collects the sums of all boxes and periodic images at `wanted`.
    static void find_sources(const Layout& layout, Centring centring, const WorkBox& wanted,
                             std::vector<Transfer>& transfers);

private:
    Buffer<std::int64_t> sums_;
};

}  // namespace ashlar::detail::inline particles

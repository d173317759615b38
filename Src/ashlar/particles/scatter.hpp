#pragma once

#include "ashlar/mesh/copy_plan.hpp"
#include "ashlar/particles/population.hpp"
#include "ashlar/particles/shape.hpp"

namespace ashlar::detail {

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

/// The amounts of one level's particles, as FixedSums at the points of each local box and of a halo around it.
/// What would lie beyond a wall is mirrored back.
class Scatter {
public:
    /// Amounts are multiplied by `scale`. Involves no other rank.
    Scatter(Population::OnLevel& particles, const Layout& layout, Centring centring, Shape shape, Amounts amounts,
            double scale);

    [[nodiscard]] Views<const std::int64_t> sums() const { return sums_.views.read_only(); }

    /// The transfers by which `CopyPlan::add` collects the sums of all boxes and periodic images at `wanted`.
    static void find_sources(const Layout& layout, Centring centring, const WorkBox& wanted,
                             std::vector<Transfer>& transfers);

private:
    Buffer<std::int64_t> sums_;
};

}  // namespace ashlar::detail

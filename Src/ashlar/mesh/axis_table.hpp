#pragma once

#include <functional>

#include "ashlar/device/device_array.hpp"
#include "ashlar/geometry/geometry.hpp"

namespace ashlar {

/// A function of one coordinate, evaluated on the host once per point along an axis, for kernels to look up: a
/// background profile, a metric, a factor too dear to compute in every cell.
class AxisTable {
public:
    /// What a kernel captures. `lookup(i)` is the value at index `i`.
    struct Lookup {
        /// @cond LIBRARY
        DeviceSpan<const double> values;
        int first;
        /// @endcond

        ASHLAR_INLINE double operator()(int index) const { return values[index - first]; }
    };

    /// Covers the domain and `ghosts` points beyond each end. Along a periodic axis those repeat the values inside
    /// exactly, so that the two sides of the domain agree to the last bit. Throws unless `axis` is 0, 1 or 2, and
    /// `ghosts` is not negative.
    AxisTable(const Runtime& runtime, const Geometry& geometry, int axis, Centring centring, int ghosts,
              const std::function<double(double)>& function);

    /// Good while the table lives.
    [[nodiscard]] Lookup lookup() const { return {values_.span(), first_}; }

private:
    DeviceArray<double> values_;
    int first_;
};

}  // namespace ashlar

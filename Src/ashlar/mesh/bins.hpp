#pragma once

#include "ashlar/device/launch/accumulators.hpp"

namespace ashlar {

/// Sums that a kernel of `reduce_bins` adds to.
class Bins {
public:
    /// As often as need be. If there is no such bin, the launch throws.
    ASHLAR_INLINE void add(int bin, double term = 1) const { sums_->add(bin, term); }
    ASHLAR_INLINE int size() const { return sums_->count(); }

    /// @cond LIBRARY
    ASHLAR_INLINE Bins(detail::BinSums* sums) : sums_(sums) {}
    /// @endcond

private:
    detail::BinSums* sums_;
};

}  // namespace ashlar

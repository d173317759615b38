#pragma once

#include "ashlar/base/box.hpp"
#include "ashlar/base/error.hpp"
#include "ashlar/device/launch/atomic.hpp"

namespace ashlar {

/// What a kernel gets for a `may_fail` among its arguments.
class Failure {
public:
    /// Makes the launch throw once it is over. The kernel itself goes on, so it should return or write something
    /// harmless.
    ASHLAR_INLINE void at(int i, int j, int k) const { at({i, j, k}); }
    /// The same.
    ASHLAR_INLINE void at(Index point) const {
        detail::raise_atomically(*mark_,
                                 ~std::uint64_t(points_.ordinal(lesser(greater(point, points_.lo), points_.hi))));
    }

    /// @cond LIBRARY
    /// The largest mark is that of the first of `points`.
    Failure(std::uint64_t* mark, const Box& points) : mark_(mark), points_(points) {}
    /// @endcond

private:
    std::uint64_t* mark_;
    Box points_;
};

/// A kernel has used its Failure. Of all the points at which it did, this has the first in order of z, y and x.
class KernelFailure : public Error {
public:
    KernelFailure(const std::string& message, int on_level, Index at) : Error(message), level(on_level), point(at) {}

    int level;
    Index point;
};

/// It comes from `may_fail`.
struct MayFail {
    /// @cond LIBRARY
    std::string reason;
    /// @endcond
};

/// An argument of `for_each_cell`, `for_each_tile` or a reduction over a level, for which the kernel gets a Failure. If
/// it uses that, all ranks throw a KernelFailure that gives the `reason` and the place. Give one for each reason. The
/// launch becomes collective, and waits for its kernel.
inline MayFail may_fail(std::string reason) { return {std::move(reason)}; }

}  // namespace ashlar

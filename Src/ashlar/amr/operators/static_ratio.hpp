#pragma once

#include "ashlar/base/index.hpp"

namespace ashlar::detail::inline amr {

// A kernel that loops over a cell's children takes its ratio as one of these types. With the usual ratio known to
// the compiler the loops unroll, which more than halves their cost; the kernel is written once all the same.
struct AnyRatio {
    Index value;
    ASHLAR_INLINE Index operator()() const { return value; }
};

struct RatioTwo {
    ASHLAR_INLINE Index operator()() const { return 2; }
};

template <class Use>
void with_ratio(Index ratio, const Use& use) {
    if (ratio == 2)
        use(RatioTwo{});
    else
        use(AnyRatio{ratio});
}

}  // namespace ashlar::detail::inline amr

#pragma once

#include <array>
#include <bit>

#include "ashlar/base/portable.hpp"

namespace ashlar::detail::inline device {

/// ASHLAR_PER_THREAD for a whole object, such as a metric. On other devices it is the object itself.
template <class T>
ASHLAR_INLINE decltype(auto) per_thread(const T& shared) {
#ifdef __AMDGCN__
    auto words = std::bit_cast<std::array<int, sizeof(T) / sizeof(int)>>(shared);
    ASHLAR_UNROLL
    for (int& word : words) ASHLAR_PER_THREAD(word);
    return std::bit_cast<T>(words);
#else
    return (shared);
#endif
}

}  // namespace ashlar::detail::inline device

#pragma once

#include <cstdint>

#include "ashlar/base/portable.hpp"
#if ASHLAR_GPU_COMPILER
#include "ashlar/device/gpu_runtime.hpp"
#endif

namespace ashlar::detail {

/// Sets a flag that other threads of the kernel may be setting too.
ASHLAR_INLINE void raise_flag(std::uint8_t& flag) {
#if ASHLAR_DEVICE_PASS
    flag = 1;
#else
    __atomic_store_n(&flag, 1, __ATOMIC_RELAXED);
#endif
}

/// Sets `flag`, and returns true to the one thread that found it clear.
ASHLAR_INLINE bool claim(int& flag) {
#if ASHLAR_DEVICE_PASS
    return atomicExch(&flag, 1) == 0;
#else
    return __atomic_exchange_n(&flag, 1, __ATOMIC_RELAXED) == 0;
#endif
}

}  // namespace ashlar::detail

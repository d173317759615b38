#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include "ashlar/base/portable.hpp"
#if ASHLAR_GPU_COMPILER
#include "ashlar/device/backend/gpu_runtime.hpp"
#endif

namespace ashlar::detail::inline device {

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

/// Wraps on overflow. Returns the value before.
template <class Integer>
ASHLAR_INLINE Integer add_atomically(Integer& total, std::type_identity_t<Integer> term) {
#if ASHLAR_DEVICE_PASS
    using Word = std::conditional_t<sizeof(Integer) == 8, unsigned long long, unsigned>;
    return Integer(atomicAdd(reinterpret_cast<Word*>(&total), Word(term)));
#else
    return __atomic_fetch_add(&total, term, __ATOMIC_RELAXED);
#endif
}

/// Makes `largest` at least `value`.
template <std::unsigned_integral Integer>
ASHLAR_INLINE void raise_atomically(Integer& largest, std::type_identity_t<Integer> value) {
#if ASHLAR_DEVICE_PASS
    using Word = std::conditional_t<sizeof(Integer) == 8, unsigned long long, unsigned>;
    atomicMax(reinterpret_cast<Word*>(&largest), Word(value));
#else
    Integer seen = __atomic_load_n(&largest, __ATOMIC_RELAXED);
    while (seen < value &&
           !__atomic_compare_exchange_n(&largest, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
#endif
}

}  // namespace ashlar::detail::inline device

#pragma once

// The launchers that everything else is built on. Each takes a Sweep and a `body`, trivially copyable, whose
// `bind(item, layer)` returns the function `(i, j, k)` for the points of one item. `layers` repeats the sweep, once
// per component for instance.
//
//   launch(label, sweep, layers, body)        calls that function
//   sum_over(label, sweep, body)              adds up the doubles it returns, on this rank
//   fold_over<Fold>(label, sweep, body)       folds the 64-bit integers it returns, on this rank; it takes layers last
//   launch_tiles(label, sweep, bytes, body)   calls body(item, tile, scratch) instead

#include <cstdint>

#include "ashlar/base/exact_sum.hpp"
#include "ashlar/device/atomic.hpp"
#include "ashlar/device/sweep.hpp"
#include "ashlar/device/tile.hpp"
#include "ashlar/device/tile_budget.hpp"

namespace ashlar::detail {

// Folds start from zero.
struct WrappingSum {
    ASHLAR_INLINE static std::uint64_t combine(std::uint64_t a, std::uint64_t b) { return a + b; }
    ASHLAR_INLINE static void combine_atomically(std::uint64_t& a, std::uint64_t b) { add_atomically(a, b); }
};

struct Largest {
    ASHLAR_INLINE static std::uint64_t combine(std::uint64_t a, std::uint64_t b) { return greater(a, b); }
    ASHLAR_INLINE static void combine_atomically(std::uint64_t& a, std::uint64_t b) { raise_atomically(a, b); }
};

/// Refuses, on every backend, a kernel that could not be sent to a GPU. nvcc wraps lambdas, and checks them itself.
template <class Kernel>
constexpr void require_captures_by_value() {
#ifndef __NVCC__
    // Not is_trivially_copyable, on which GCC 12 changes its mind about a lambda.
    static_assert(std::is_trivially_copy_constructible_v<Kernel> && std::is_trivially_destructible_v<Kernel>,
                  "A kernel cannot capture a vector, string, Field or DeviceArray: capture numbers and DeviceSpans.");
    static_assert(std::is_standard_layout_v<Kernel>,
                  "A kernel cannot refer to the host's variables: capture by value, with [=], and only standard-layout "
                  "types.");
#endif
}

}  // namespace ashlar::detail

#if !ASHLAR_GPU
#include "ashlar/device/launch_cpu.hpp"
#elif ASHLAR_GPU_COMPILER
#include "ashlar/device/launch_gpu.hpp"
#else
#error "This file can launch kernels, so the GPU compiler must build it: call ashlar_enable_kernels(<target>) in CMake."
#endif

namespace ashlar {

namespace detail {

template <class Kernel>
void launch_indices(const char* label, const Runtime& runtime, std::int64_t count, const Kernel& kernel) {
    if (count > 0) runtime.device().run_kernel(label, [&] { run_indices(runtime.device(), count, kernel); });
}

template <class Run>
void labelled(const char* label, const Sweep& sweep, const Run& run) {
    if (sweep.size() > 0) sweep.runtime().device().run_kernel(label, run);
}

template <class Body>
void launch(const char* label, const Sweep& sweep, int layers, const Body& body) {
    labelled(label, sweep, [&] { run_points(sweep, layers, body); });
}

template <class Body>
void launch_tiles(const char* label, const Sweep& sweep, std::size_t scratch_bytes, const Body& body) {
    if (!scratch_may_spill<Body>) require_scratch_fits(label, scratch_bytes);
    labelled(label, sweep, [&] { run_tiles(sweep, scratch_bytes, body); });
}

template <class Body>
ExactSum sum_over(const char* label, const Sweep& sweep, const Body& body) {
    ExactSum total;
    labelled(label, sweep, [&] { total = run_sum(sweep, body); });
    return total;
}

template <class Fold, class Body>
std::uint64_t fold_over(const char* label, const Sweep& sweep, const Body& body, int layers = 1) {
    std::uint64_t total = 0;
    labelled(label, sweep, [&] {
        for (const std::uint64_t part : run_fold<Fold>(sweep, layers, body)) total = Fold::combine(total, part);
    });
    return total;
}

}  // namespace detail

/// Calls `kernel(std::int64_t n)` on the device for each n from 0 to `count` - 1, in any order. No call may touch what
/// another writes.
template <class Kernel>
void for_each_index(const char* label, const Runtime& runtime, std::int64_t count, const Kernel& kernel) {
    detail::require_captures_by_value<Kernel>();
    detail::launch_indices(label, runtime, count, kernel);
}

}  // namespace ashlar

#pragma once

// The launchers that everything else is built on. Each takes a WorkList and a `body`, trivially copyable, whose
// `bind(item, layer)` returns the function `(i, j, k)` for the points of one item. `layers` repeats the work list, once
// per component for instance.
//
//   launch(label, work, layers, body)        calls that function
//   sum_over(label, work, body)              adds up the doubles it returns, on this rank
//   fold_over<Fold>(label, work, body)       folds the 64-bit integers it returns, on this rank; it takes layers last
//   launch_tiles(label, work, bytes, body)   calls body(item, tile, scratch) instead

#include <cstdint>

#include "ashlar/base/numerics/exact_sum.hpp"
#include "ashlar/device/launch/atomic.hpp"
#include "ashlar/device/launch/hints.hpp"
#include "ashlar/device/launch/tile_shapes.hpp"
#include "ashlar/device/launch/work_list.hpp"
#include "ashlar/device/tile.hpp"

namespace ashlar::detail::inline device {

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

}  // namespace ashlar::detail::inline device

#if !ASHLAR_GPU
#include "ashlar/device/launch/launch_cpu.hpp"
#elif ASHLAR_GPU_COMPILER
#include "ashlar/device/launch/launch_gpu.hpp"
#else
#error "This file can launch kernels, so the GPU compiler must build it: call ashlar_enable_kernels(<target>) in CMake."
#endif

namespace ashlar::detail::inline device {

template <class Kernel>
void launch_indices(const char* label, const Runtime& runtime, std::int64_t count, const Kernel& kernel) {
    if (count > 0) runtime.device().run_kernel(label, [&] { run_indices(runtime.device(), count, kernel); });
}

template <class Run>
void labelled(const char* label, const WorkList& work_list, const Run& run) {
    if (work_list.size() > 0) work_list.runtime().device().run_kernel(label, run);
}

template <class Body>
void launch(const char* label, const WorkList& work_list, int layers, const Body& body) {
    labelled(label, work_list, [&] { run_points(work_list, layers, body); });
}

template <class Body>
void launch_tiles(const char* label, const WorkList& work_list, std::size_t scratch_bytes, const Body& body) {
    if (!scratch_may_spill<Body>) require_scratch_fits(label, scratch_bytes);
    labelled(label, work_list, [&] { run_tiles(work_list, scratch_bytes, body); });
}

template <class Body>
ExactSum sum_over(const char* label, const WorkList& work_list, const Body& body) {
    ExactSum total;
    labelled(label, work_list, [&] { total = run_sum(work_list, body); });
    return total;
}

template <class Fold, class Body>
std::uint64_t fold_over(const char* label, const WorkList& work_list, const Body& body, int layers = 1) {
    std::uint64_t total = 0;
    labelled(label, work_list, [&] {
        for (const std::uint64_t part : run_fold<Fold>(work_list, layers, body)) total = Fold::combine(total, part);
    });
    return total;
}

}  // namespace ashlar::detail::inline device

#pragma once

// The launchers that everything else is built on. Each takes a WorkList and a `body`, trivially copyable, whose
// `bind(item, layer)` returns the function `(i, j, k)` for the points of one item. `layers` repeats the work list, once
// per component for instance.
//
//   launch(label, work, layers, body)        calls that function
//   sum_over(label, work, body)              adds up the doubles it returns, on this rank
//   fold_over<Fold>(label, work, body)       folds the 64-bit integers it returns, on this rank; it takes layers last
//   sum_into and fold_into                   do the same into a Reduction, which several launches can share
//   launch_tiles(label, work, bytes, body)   calls body(item, tile, scratch) instead

#include <cstdint>

#include "ashlar/base/numerics/exact_sum.hpp"
#include "ashlar/device/launch/atomic.hpp"
#include "ashlar/device/launch/folds.hpp"
#include "ashlar/device/launch/hints.hpp"
#include "ashlar/device/launch/reduction.hpp"
#include "ashlar/device/launch/tile_shapes.hpp"
#include "ashlar/device/launch/work_list.hpp"
#include "ashlar/device/tile.hpp"

namespace ashlar::detail::inline device {

template <class Body>
ASHLAR_INLINE void call_on_tile(const Body& body, const Patch& patch, std::byte* scratch, [[maybe_unused]] int layer) {
    if constexpr (requires { body(0, Tile{}, scratch, layer); })
        body(patch.item, Tile{patch.box}, scratch, layer);
    else
        body(patch.item, Tile{patch.box}, scratch);
}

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
void launch(const char* label, const PackedWorkList& work_list, int layers, const Body& body) {
    labelled(label, work_list.patches(), [&] { run_packed_points(work_list, layers, body); });
}

/// One launch for up to `most_joined_lists` lists of tiles, of which at least one must be given. The body's item is
/// `most_joined_lists` times that in its own list, plus the number of that list.
template <class Body>
void launch_tiles(const char* label, std::span<const WorkList* const> lists, std::size_t scratch_bytes,
                  const Body& body) {
    if (!scratch_may_spill<Body>) require_scratch_fits(label, scratch_bytes);
    int tiles = 0;
    for (const WorkList* list : lists) tiles += list->size();
    if (tiles > 0)
        lists.front()->runtime().device().run_kernel(label, [&] { run_joined_tiles(lists, scratch_bytes, body); });
}

/// With several `layers`, the body takes the layer as a last argument, and its scratch may not spill.
template <class Body>
void launch_tiles(const char* label, const WorkList& work_list, std::size_t scratch_bytes, const Body& body,
                  int layers = 1) {
    if (!scratch_may_spill<Body>) require_scratch_fits(label, scratch_bytes);
    labelled(label, work_list, [&] { run_tiles(work_list, scratch_bytes, body, layers); });
}

template <class Body>
void sum_into(Reduction& reduction, const char* label, const WorkList& work_list, const Body& body) {
    labelled(label, work_list, [&] { run_sum(work_list, body, reduction.words<std::int64_t>()); });
}

template <class Body>
ExactSum sum_over(const char* label, const WorkList& work_list, const Body& body) {
    Reduction reduction(work_list.runtime().device());
    sum_into(reduction, label, work_list, body);
    return reduction.sum();
}

template <class Fold, class Body>
void fold_into(Reduction& reduction, const char* label, const WorkList& work_list, const Body& body, int layers = 1) {
    labelled(label, work_list, [&] { run_fold<Fold>(work_list, layers, body, reduction.words<std::uint64_t>()); });
}

template <class Fold, class Body>
std::uint64_t fold_over(const char* label, const WorkList& work_list, const Body& body, int layers = 1) {
    Reduction reduction(work_list.runtime().device());
    fold_into<Fold>(reduction, label, work_list, body, layers);
    return reduction.folded<Fold>();
}

}  // namespace ashlar::detail::inline device

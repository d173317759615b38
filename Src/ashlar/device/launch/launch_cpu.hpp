#pragma once

// The CPU's side of launch.hpp. The functions that loop take the body by value: as a local, its pointers and
// captures provably do not change when the loop stores, so they stay in registers.

#include "ashlar/base/numerics/exact_sum.hpp"
#include "ashlar/device/launch/accumulated.hpp"
#include "ashlar/device/launch/hints.hpp"
#include "ashlar/device/launch/threads.hpp"
#include "ashlar/device/launch/work_list.hpp"
#include "ashlar/device/tile.hpp"

namespace ashlar::detail::inline device {

template <class Kernel>
ASHLAR_FLATTEN void loop_indices(std::int64_t first, std::int64_t end, const Kernel kernel) {
    ASHLAR_INDEPENDENT
    for (std::int64_t n = first; n < end; ++n) kernel(n);
}

template <class Kernel>
void run_indices(Device& device, std::int64_t count, const Kernel& kernel) {
    const int threads = count < 4096 ? 1 : device.facts().workers;
    const auto share = ceil_divide<std::int64_t>(count, threads);
    on_threads(threads, [&](int thread) { loop_indices(thread * share, lesser(count, (thread + 1) * share), kernel); });
}

template <class Body>
ASHLAR_FLATTEN void loop_points(std::span<const Patch> patches, int layers, const Body body) {
    // A component at a time, so that the boxes around one are still in the cache when it copies from them.
    for (int layer = 0; layer < layers; ++layer) {
        for (const Patch& patch : patches) {
            const Box box = patch.box;
            const auto point = body.bind(patch.item, layer);
            if (!hints_of<Body>.has_short_rows || box.extent().x > 3) {
                loop_over(box, point);
                continue;
            }
            // Rows as short as a ghost layer would be all loop overhead, so one or two columns go along y.
            const int width = box.extent().x;
            for (int k = box.lo.z; k <= box.hi.z; ++k) {
                for (int j = box.lo.y; width > 1 && j <= box.hi.y; ++j)
                    for (int n = 0; n < 2; ++n) point(box.lo.x + n, j, k);
                for (int j = box.lo.y; width != 2 && j <= box.hi.y; ++j) point(box.hi.x, j, k);
            }
        }
    }
}

template <class Body>
void run_points(const WorkList& work_list, int layers, const Body& body) {
    on_threads(work_list.threads(), [&](int thread) { loop_points(work_list.share(thread), layers, body); });
}

template <class Body>
void run_packed_points(const PackedWorkList& work_list, int layers, const Body& body) {
    run_points(work_list.patches(), layers, body);
}

template <class Body>
ASHLAR_FLATTEN void loop_tiles(std::span<const Patch> patches, std::byte* scratch, int layer, const Body body) {
    for (const Patch& patch : patches) call_on_tile(body, patch, scratch, layer);
}

template <class Body>
void run_tiles(const WorkList& work_list, std::size_t scratch_bytes, const Body& body, int layers = 1) {
    const std::size_t stride = round_up(scratch_bytes, std::size_t{256});
    DeviceArray<std::byte> scratch(work_list.runtime(), stride * work_list.threads());
    on_threads(work_list.threads(), [&](int thread) {
        for (int layer = 0; layer < layers; ++layer)
            loop_tiles(work_list.share(thread), scratch.data() + stride * thread, layer, body);
    });
}

template <class Body>
struct InJoinedList {
    Body body;
    int list;

    ASHLAR_INLINE void operator()(int item, Tile tile, std::byte* scratch) const {
        body(most_joined_lists * item + list, tile, scratch);
    }
};

template <class Body>
void run_joined_tiles(std::span<const WorkList* const> lists, std::size_t scratch_bytes, const Body& body) {
    for (int list = 0; list < std::ssize(lists); ++list)
        run_tiles(*lists[list], scratch_bytes, InJoinedList<Body>{body, list});
}

template <class Body>
ASHLAR_FLATTEN ExactSum loop_sum(std::span<const Patch> patches, const Body body) {
    constexpr int batch = ExactSum::batch_limit;
    alignas(64) double terms[batch];
    int held = 0;
    ExactSum total;
    ExactSum::Window window = total.window();
    for (const Patch& patch : patches) {
        const Box box = patch.box;
        const auto term = body.bind(patch.item, 0);
        for (int k = box.lo.z; k <= box.hi.z; ++k) {
            for (int j = box.lo.y; j <= box.hi.y; ++j) {
                for (int i = box.lo.x; i <= box.hi.x;) {
                    const int count = lesser(batch - held, box.hi.x + 1 - i);
                    // With so much arithmetic between its loads, a processor does not look far enough ahead by itself.
                    if constexpr (!checked_build && requires { body.prefetch(0, box); })
                        body.prefetch(patch.item, {{i, j, k}, {i + count - 1, j, k}});
                    // Summed as they are computed, so that the arithmetic hides behind the wait for memory.
                    for (int n = 0; n < count; ++n) window.take(terms[held + n] = term(i + n, j, k));
                    i += count;
                    held = (held + count) % batch;
                    if (held > 0) continue;
                    total.add_batch(terms, batch, window);
                    window = total.window();
                }
            }
        }
    }
    total.add_batch(terms, held, window);
    return total;
}

template <class Body>
void run_sum(const WorkList& work_list, const Body& body, std::int64_t* words) {
    std::vector<ExactSum> parts(work_list.threads());
    on_threads(work_list.threads(), [&](int thread) { parts[thread] = loop_sum(work_list.share(thread), body); });
    for (ExactSum& part : parts)
        for (int n = 0; const std::int64_t word : part.words()) words[n++] += word;
}

template <class Fold, class Body>
ASHLAR_FLATTEN std::uint64_t loop_fold(std::span<const Patch> patches, int layer, const Body body) {
    std::uint64_t total = 0;
    for (const Patch& patch : patches) {
        const Box box = patch.box;
        const auto term = body.bind(patch.item, layer);
        for (int k = box.lo.z; k <= box.hi.z; ++k) {
            for (int j = box.lo.y; j <= box.hi.y; ++j) {
                ASHLAR_INDEPENDENT
                for (int i = box.lo.x; i < box.hi.x + 1; ++i) total = Fold::combine(total, term(i, j, k));
            }
        }
    }
    return total;
}

template <class Fold, class Body>
void run_fold(const WorkList& work_list, int layers, const Body& body, std::uint64_t* total) {
    std::vector<std::uint64_t> parts(work_list.threads());
    on_threads(work_list.threads(), [&](int thread) {
        for (int layer = 0; layer < layers; ++layer)
            parts[thread] = Fold::combine(parts[thread], loop_fold<Fold>(work_list.share(thread), layer, body));
    });
    for (const std::uint64_t part : parts) *total = Fold::combine(*total, part);
}

template <class Accumulator, class Body>
ASHLAR_FLATTEN void loop_accumulate(std::span<const Patch> patches, int layer, Accumulator own, const Body body) {
    for (const Patch& patch : patches) {
        const auto term = body.bind(patch.item, layer);
        for_each_point(patch.box, [&](Index point) { own.take(term, point.x, point.y, point.z); });
    }
    own.finish([](auto& /*mine*/, const auto& /*absorb*/) { return true; });
}

template <class Accumulator, class Body>
void run_accumulate(const WorkList& work_list, int layers, const Body& body, const WordCopies& copies) {
    on_threads(work_list.threads(), [&](int thread) {
        for (int layer = 0; layer < layers; ++layer) {
            std::int64_t* words = copies.from_entry(layer, Accumulator::words_per_entry).one_for(thread);
            loop_accumulate(work_list.share(thread), layer, Accumulator(words, copies.entries), body);
        }
    });
}

}  // namespace ashlar::detail::inline device

#pragma once

// The GPU's side of launch.hpp. Nothing assumes a width of the wavefront.

#include <bit>

#include "ashlar/base/numerics/exact_sum.hpp"
#include "ashlar/device/launch/accumulated.hpp"
#include "ashlar/device/launch/atomic.hpp"
#include "ashlar/device/launch/enqueue.hpp"
#include "ashlar/device/launch/hints.hpp"
#include "ashlar/device/launch/pair_sum.hpp"
#include "ashlar/device/launch/tile_shapes.hpp"
#include "ashlar/device/launch/work_list.hpp"
#include "ashlar/device/tile.hpp"

/// @cond LIBRARY

#ifdef __CUDACC__
// Bodies hand out closures that point back at them. Without this nvcc gives each thread a copy to point at, and
// version 13.0 then takes the closure's other pointers for thread-local ones too, which faults.
#define ASHLAR_PARAMETER const __grid_constant__
#define ASHLAR_BOUNDS(threads, Body) __launch_bounds__(threads, blocks_at_once<Body>)
#else
#define ASHLAR_PARAMETER const
#define ASHLAR_BOUNDS(threads, Body) __launch_bounds__(threads)
#endif

namespace ashlar::detail::inline device {

/// Enough blocks to fill the device, for kernels whose blocks loop over the work.
inline unsigned resident_blocks(const Device& device, std::int64_t wanted) {
    return unsigned(lesser<std::int64_t>(wanted, lesser(32 * device.facts().workers, device.facts().most_blocks)));
}

inline LaunchShape in_layers(unsigned blocks, int layers) {
    return {.blocks = blocks, .threads = block_threads, .layers = unsigned(layers)};
}

/// Calls `launch(first, count)` on runs of so many blocks, none longer than `longest` or than the device takes.
template <class Launch>
void in_launches(const Device& device, std::int64_t blocks, const Launch& launch, std::int64_t longest = INT64_MAX) {
    const auto most_blocks = lesser<std::int64_t>(longest, device.facts().most_blocks);
    for (std::int64_t first = 0; first < blocks; first += most_blocks)
        launch(unsigned(first), unsigned(lesser(most_blocks, blocks - first)));
}

/// A block can do nothing until it has its patch, so it also asks the cache for that of a later one.
__device__ inline Patch patch_at(const Patch* patches, unsigned number, [[maybe_unused]] unsigned count) {
#ifdef __CUDA_ARCH__
    constexpr unsigned ahead = 4096;
    if (threadIdx.x == 0 && number + ahead < count)
        asm volatile("prefetch.global.L2 [%0];" ::"l"(patches + number + ahead));
#endif
    return patches[number];
}

__device__ inline Patch own_patch(const Patch* patches) { return patch_at(patches, blockIdx.x, gridDim.x); }

/// This thread's points in a patch: `count` of them upwards from `foot`.
struct Column {
    Index foot;
    int count;

    __device__ Column(const Patch& patch, int depth)
        : Column(patch, depth, patch.block * block_threads + threadIdx.x) {}

    __device__ Column(const Patch& patch, int depth, unsigned column) {
        const auto nx = unsigned(patch.box.extent().x) + patch.lead + patch.tail;
        const auto ny = unsigned(patch.box.extent().y);
        const unsigned row = column / nx;
        const unsigned slab = row / ny;
        foot = patch.box.lo + Index(int(column - row * nx - patch.lead), int(row - slab * ny), int(slab) * depth);
        count = foot.x < patch.box.lo.x || foot.x > patch.box.hi.x ? 0 : lesser(depth, patch.box.hi.z + 1 - foot.z);
    }

    /// Clang 22 would make a call of this for a long kernel, whose closure then goes to scratch memory.
    template <bool Unrolled, class Point>
    __device__ __forceinline__ void for_each(const Point& point) const {
        if constexpr (Unrolled) {
            if (count == deepest_column) {
#pragma unroll
                for (int n = 0; n < deepest_column; ++n) point(foot.x, foot.y, foot.z + n);
                return;
            }
        }
#pragma unroll 1
        for (int n = 0; n < count; ++n) point(foot.x, foot.y, foot.z + n);
    }
};

template <class Kernel>
__global__ void __launch_bounds__(block_threads) index_kernel(std::int64_t count, ASHLAR_PARAMETER Kernel kernel) {
    await_earlier_kernels();
    const std::int64_t stride = std::int64_t{gridDim.x} * block_threads;
    for (std::int64_t n = std::int64_t{blockIdx.x} * block_threads + threadIdx.x; n < count; n += stride) kernel(n);
}

template <class Kernel>
void run_indices(Device& device, std::int64_t count, const Kernel& kernel) {
    const unsigned blocks = resident_blocks(device, ceil_divide<std::int64_t>(count, block_threads));
    enqueue(device, {blocks, block_threads}, index_kernel<Kernel>, count, kernel);
}

template <class Body>
__global__ void ASHLAR_BOUNDS(block_threads, Body)
    point_kernel(const Patch* patches, int depth, ASHLAR_PARAMETER Body body) {
    await_earlier_kernels();
    const Patch patch = own_patch(patches);
    Column(patch, depth).for_each<covers_whole_boxes<Body>>(body.bind(patch.item, int(blockIdx.y)));
}

template <class Body>
void run_points(const WorkList& work_list, int layers, const Body& body) {
    Device& device = work_list.runtime().device();
    in_launches(device, work_list.size(), [&](unsigned first, unsigned count) {
        enqueue(device, in_layers(count, layers), point_kernel<Body>, work_list.patches() + first,
                work_list.column_depth(), body);
    });
}

template <class Body>
__global__ void ASHLAR_BOUNDS(block_threads, Body)
    packed_kernel(const Patch* patches, unsigned count, int lane_bits, int depth, ASHLAR_PARAMETER Body body) {
    await_earlier_kernels();
    const unsigned number = blockIdx.x * (block_threads >> lane_bits) + (threadIdx.x >> lane_bits);
    if (number >= count) return;
    const Patch patch = patch_at(patches, number, count);
    const Column column(patch, depth, (unsigned(patch.block) << lane_bits) + threadIdx.x % (1U << lane_bits));
    column.for_each<false>(body.bind(patch.item, int(blockIdx.y)));
}

template <class Body>
void run_packed_points(const PackedWorkList& packed, int layers, const Body& body) {
    const WorkList& list = packed.patches();
    Device& device = list.runtime().device();
    const int per_block = block_threads >> packed.lane_bits();
    in_launches(device, ceil_divide(list.size(), per_block), [&](unsigned first, unsigned count) {
        const unsigned skipped = first * per_block;
        enqueue(device, in_layers(count, layers), packed_kernel<Body>, list.patches() + skipped,
                unsigned(list.size()) - skipped, packed.lane_bits(), list.column_depth(), body);
    });
}

/// The scratch of all blocks of a launch, if it is in main memory.
struct SpilledScratch {
    std::byte* memory = nullptr;
    std::size_t bytes_per_block = 0;
};

/// The patches of several lists, as if they were one.
struct JoinedPatches {
    const Patch* lists[most_joined_lists];
    unsigned starts[most_joined_lists];
    unsigned skipped;

    JoinedPatches operator+(unsigned more) const {
        JoinedPatches later = *this;
        later.skipped += more;
        return later;
    }
};

__device__ inline Patch own_patch(const JoinedPatches& patches) {
    const unsigned number = patches.skipped + blockIdx.x;
    const Patch* own = patches.lists[0] + number;
    int list = 0;
#pragma unroll
    for (int n = 1; n < most_joined_lists; ++n) {
        if (number < patches.starts[n]) continue;
        own = patches.lists[n] + (number - patches.starts[n]);
        list = n;
    }
    Patch patch = *own;
    patch.item = most_joined_lists * patch.item + list;
    return patch;
}

template <class Body, class Patches>
__global__ void ASHLAR_BOUNDS(threads_of_tile<Body>, Body)
    tile_kernel(const Patches patches, SpilledScratch spilled, ASHLAR_PARAMETER Body body) {
    await_earlier_kernels();
    // So that the loops of a Tile have a constant stride. HIP's blockDim is a call, which an assumption may not make.
    const unsigned threads = blockDim.x;
    __builtin_assume(threads == threads_of_tile<Body>);
    extern __shared__ double2 tile_scratch[];
    const Patch patch = own_patch(patches);
    auto* scratch = reinterpret_cast<std::byte*>(tile_scratch);
    if (scratch_may_spill<Body> && spilled.memory != nullptr)
        scratch = spilled.memory + blockIdx.x * spilled.bytes_per_block;
    call_on_tile(body, patch, scratch, int(blockIdx.y));
}

template <class Body, class Patches>
void run_tiles(const Runtime& runtime, const Patches& patches, int tiles, std::size_t scratch_bytes, const Body& body,
               int layers) {
    // If the scratch spills, the launches take turns at one piece of memory, so its size does not grow with the mesh.
    constexpr std::size_t most_bytes = 256 << 20;
    const bool spills = scratch_bytes > shared_memory_bytes;
    const std::size_t stride = spills ? round_up(scratch_bytes, std::size_t{256}) : 0;
    const std::int64_t longest =
        spills ? lesser<std::int64_t>(tiles, std::int64_t(ceil_divide(most_bytes, stride))) : tiles;
    DeviceArray<std::byte> memory(runtime, stride * longest);
    const SpilledScratch spilled{memory.data(), stride};
    const auto launch = [&](unsigned first, unsigned count) {
        enqueue(runtime.device(), {count, threads_of_tile<Body>, spills ? 0 : scratch_bytes, unsigned(layers)},
                tile_kernel<Body, Patches>, patches + first, spilled, body);
    };
    in_launches(runtime.device(), tiles, launch, longest);
}

template <class Body>
void run_tiles(const WorkList& work_list, std::size_t scratch_bytes, const Body& body, int layers) {
    run_tiles(work_list.runtime(), work_list.patches(), work_list.size(), scratch_bytes, body, layers);
}

template <class Body>
void run_joined_tiles(std::span<const WorkList* const> lists, std::size_t scratch_bytes, const Body& body) {
    JoinedPatches patches{};
    int tiles = 0;
    for (std::size_t n = 0; n < most_joined_lists; ++n) {
        patches.starts[n] = unsigned(tiles);
        if (n >= lists.size()) continue;
        patches.lists[n] = lists[n]->patches();
        tiles += lists[n]->size();
    }
    run_tiles(lists.front()->runtime(), patches, tiles, scratch_bytes, body, 1);
}

/// The `value` of the thread `distance` further along the wavefront.
template <class T>
__device__ T from_later_lane(T value, unsigned distance) {
    struct Words {
        unsigned at[sizeof(T) / sizeof(unsigned)];
    };
    auto words = std::bit_cast<Words>(value);
    for (unsigned& word : words.at) {
#ifdef __CUDACC__
        word = __shfl_down_sync(~0U, word, distance);
#else
        word = __shfl_down(word, distance);
#endif
    }
    return std::bit_cast<T>(words);
}

/// Leaves the combination of all threads' `mine` in thread 0's.
template <class T, class Absorb>
__device__ void gather_in_block(T& mine, const Absorb& absorb) {
    constexpr unsigned fewest_lanes = 32;
    const auto lanes = unsigned(warpSize);
    const unsigned lane = threadIdx.x % lanes;
    for (unsigned distance = lanes / 2; distance > 0; distance /= 2) {
        const T other = from_later_lane(mine, distance);
        if (lane < distance) absorb(other);
    }
    __shared__ T offered[block_threads / fewest_lanes];
    if (lane == 0) offered[threadIdx.x / lanes] = mine;
    __syncthreads();
    for (unsigned n = 1; n < block_threads / lanes && threadIdx.x == 0; ++n) absorb(offered[n]);
}

template <class Body>
__global__ void __launch_bounds__(block_threads)
    sum_kernel(const Patch* patches, int patch_count, int depth, ASHLAR_PARAMETER Body body, std::int64_t* copies) {
    await_earlier_kernels();
    std::int64_t* words = copies + blockIdx.x % Reduction::sum_copies * ExactSum::word_count;
    PairSum total{0, 0};
    for (unsigned n = blockIdx.x; n < unsigned(patch_count); n += gridDim.x) {
        const Patch patch = patches[n];
        const Column column(patch, depth);
        const auto term = body.bind(patch.item, 0);
        // All loads first, so that they are in flight together.
        double terms[deepest_column];
#pragma unroll
        for (int m = 0; m < deepest_column; ++m)
            terms[m] = m < column.count ? term(column.foot.x, column.foot.y, column.foot.z + m) : 0.0;
#pragma unroll
        for (int m = 0; m < deepest_column; ++m) total.add(terms[m], words);
    }
    gather_in_block(total, [&](PairSum other) {
        total.add(other.high, words);
        total.add(other.low, words);
    });
    if (threadIdx.x == 0) PairSum::spill(total, words);
}

template <class Body>
void run_sum(const WorkList& work_list, const Body& body, std::int64_t* copies) {
    Device& device = work_list.runtime().device();
    enqueue(device, {resident_blocks(device, work_list.size()), block_threads}, sum_kernel<Body>, work_list.patches(),
            work_list.size(), work_list.column_depth(), body, copies);
}

struct GatherInBlock {
    /// Returns whether this thread then holds the block's result.
    template <class T, class Absorb>
    __device__ bool operator()(T& mine, const Absorb& absorb) const {
        gather_in_block(mine, absorb);
        __syncthreads();  // the next call uses the same shared memory
        return threadIdx.x == 0;
    }
};

template <class Accumulator, class Body>
__global__ void __launch_bounds__(block_threads)
    accumulate_kernel(const Patch* patches, int patch_count, int depth, ASHLAR_PARAMETER Body body, WordCopies copies) {
    await_earlier_kernels();
    const int layer = int(blockIdx.y);
    Accumulator own(copies.from_entry(layer, Accumulator::words_per_entry).one_for(int(blockIdx.x)), copies.entries);
    for (unsigned n = blockIdx.x; n < unsigned(patch_count); n += gridDim.x) {
        const Patch patch = patches[n];
        int item = patch.item;
        ASHLAR_PER_THREAD(item);
        const auto term = body.bind(item, layer);
        Column(patch, depth).for_each<false>([&](int i, int j, int k) { own.take(term, i, j, k); });
    }
    own.finish(GatherInBlock{});
}

template <class Accumulator, class Body>
void run_accumulate(const WorkList& work_list, int layers, const Body& body, const WordCopies& copies) {
    Device& device = work_list.runtime().device();
    enqueue(device, in_layers(resident_blocks(device, work_list.size()), layers), accumulate_kernel<Accumulator, Body>,
            work_list.patches(), work_list.size(), work_list.column_depth(), body, copies);
}

// A block takes one patch. In a loop over several, the whole body would stay in AMD's few scalar registers.
template <class Fold, class Body>
__global__ void ASHLAR_BOUNDS(block_threads, Body)
    fold_kernel(const Patch* patches, int depth, ASHLAR_PARAMETER Body body, std::uint64_t* copies) {
    await_earlier_kernels();
    const Patch patch = own_patch(patches);
    const auto term = body.bind(patch.item, int(blockIdx.y));
    std::uint64_t total = 0;
    Column(patch, depth).for_each<covers_whole_boxes<Body>>([&](int i, int j, int k) {
        total = Fold::combine(total, term(i, j, k));
    });
    gather_in_block(total, [&](std::uint64_t other) { total = Fold::combine(total, other); });
    if (threadIdx.x == 0) Fold::combine_atomically(copies[blockIdx.x % Reduction::fold_copies], total);
}

template <class Fold, class Body>
void run_fold(const WorkList& work_list, int layers, const Body& body, std::uint64_t* copies) {
    Device& device = work_list.runtime().device();
    in_launches(device, work_list.size(), [&](unsigned first, unsigned count) {
        enqueue(device, in_layers(count, layers), fold_kernel<Fold, Body>, work_list.patches() + first,
                work_list.column_depth(), body, copies);
    });
}

}  // namespace ashlar::detail::inline device

/// @endcond

#pragma once

// The GPU's side of launch.hpp. Blocks cooperate through shared memory only, so nothing depends on the width of a
// wavefront.

#include "ashlar/base/exact_sum.hpp"
#include "ashlar/device/atomic.hpp"
#include "ashlar/device/gpu_runtime.hpp"
#include "ashlar/device/sweep.hpp"
#include "ashlar/device/tile.hpp"

#ifdef __CUDACC__
// Bodies hand out closures that point back at them. Without this nvcc gives each thread a copy to point at, and
// version 13.0 then takes the closure's other pointers for thread-local ones too, which faults.
#define ASHLAR_PARAMETER const __grid_constant__
#define ASHLAR_RARE __noinline__
#define ASHLAR_TILE_BOUNDS(Body) __launch_bounds__(tile_threads, resident_tiles<Body>)
#else
#define ASHLAR_PARAMETER const
#define ASHLAR_RARE  // inlined all the same, because any call needs a stack in scratch memory
#define ASHLAR_TILE_BOUNDS(Body) __launch_bounds__(tile_threads)
#endif

namespace ashlar::detail {

inline auto stream_of(const Device& device) { return static_cast<ASHLAR_GPU_API(Stream_t)>(device.stream()); }

/// Enough blocks to fill the device, for kernels whose blocks loop over the work.
inline unsigned resident_blocks(const Device& device, std::int64_t wanted) {
    return unsigned(lesser<std::int64_t>(wanted, 32 * device.facts().workers));
}

/// Calls `launch(patches, count)` on runs of a sweep's patches: HIP takes fewer than 2^32 threads in a launch.
template <class Launch>
void in_launches(const Sweep& sweep, const Launch& launch) {
    constexpr std::int64_t most_blocks = 1 << 23;
    for (std::int64_t first = 0; first < sweep.size(); first += most_blocks)
        launch(sweep.patches() + first, unsigned(lesser(most_blocks, sweep.size() - first)));
}

/// This thread's points in a patch: `count` of them upwards from `foot`.
struct Column {
    Index foot;
    int count;

    __device__ Column(const Patch& patch, int depth) {
        const auto column = unsigned(patch.first_column) + threadIdx.x;
        const auto nx = unsigned(patch.box.extent().x);
        const auto ny = unsigned(patch.box.extent().y);
        const unsigned row = column / nx;
        const unsigned slab = row / ny;
        foot = patch.box.lo + Index(int(column - row * nx), int(row - slab * ny), int(slab) * depth);
        count = lesser(depth, patch.box.hi.z + 1 - foot.z);
    }

    template <bool Unrolled, class Point>
    __device__ void for_each(const Point& point) const {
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
    const std::int64_t stride = std::int64_t{gridDim.x} * block_threads;
    for (std::int64_t n = std::int64_t{blockIdx.x} * block_threads + threadIdx.x; n < count; n += stride) kernel(n);
}

template <class Kernel>
void run_indices(Device& device, std::int64_t count, const Kernel& kernel) {
    const unsigned blocks = resident_blocks(device, ceil_divide<std::int64_t>(count, block_threads));
    index_kernel<<<blocks, block_threads, 0, stream_of(device)>>>(count, kernel);
}

template <class Body>
__global__ void __launch_bounds__(block_threads)
    point_kernel(const Patch* patches, int depth, ASHLAR_PARAMETER Body body) {
    const Patch patch = patches[blockIdx.x];
    Column(patch, depth).for_each<covers_whole_boxes<Body>>(body.bind(patch.item, int(blockIdx.y)));
}

template <class Body>
void run_points(const Sweep& sweep, int layers, const Body& body) {
    in_launches(sweep, [&](const Patch* patches, unsigned count) {
        point_kernel<<<dim3(count, layers), block_threads, 0, stream_of(sweep.runtime().device())>>>(
            patches, sweep.column_depth(), body);
    });
}

template <class Body>
__global__ void ASHLAR_TILE_BOUNDS(Body) tile_kernel(const Patch* patches, ASHLAR_PARAMETER Body body) {
    extern __shared__ double tile_scratch[];
    const Patch patch = patches[blockIdx.x];
    body(patch.item, Tile{patch.box}, reinterpret_cast<std::byte*>(tile_scratch));
}

template <class Body>
void run_tiles(const Sweep& sweep, std::size_t scratch_bytes, const Body& body) {
    in_launches(sweep, [&](const Patch* patches, unsigned count) {
        tile_kernel<<<count, tile_threads, scratch_bytes, stream_of(sweep.runtime().device())>>>(patches, body);
    });
}

/// Leaves the combination of all threads' `mine` in thread 0's.
template <class T, class Absorb>
__device__ void gather_in_block(T& mine, const Absorb& absorb) {
    __shared__ T offered[block_threads];
    for (unsigned half = block_threads / 2; half > 0; half /= 2) {
        if (threadIdx.x >= half && threadIdx.x < 2 * half) offered[threadIdx.x] = mine;
        __syncthreads();
        if (threadIdx.x < half) absorb(offered[threadIdx.x + half]);
    }
}

/// A thread's running sum, exact as an unevaluated pair of doubles. The rare term that the pair cannot take without
/// loss sends the pair to the words of an ExactSum.
struct PairSum {
    double high;
    double low;

    __device__ void add(double term, std::int64_t* words) {
#ifdef __AMDGCN__
        asm("" : "+v"(term));  // there the intrinsics below are plain operators
#endif
        double carried = 0;
        double lost = 0;
        const double new_high = two_sum(high, term, carried);
        const double new_low = two_sum(low, carried, lost);
        // Overflow, infinity and NaN all make `lost` NaN, and so take the same way out.
        if (lost == 0) {
            *this = {new_high, new_low};
        } else {
            spill(*this, words);
            *this = {term, 0};
        }
    }

    __device__ static ASHLAR_RARE void spill(PairSum pair, std::int64_t* words) {
        const auto add = [words](int word, std::int64_t amount) { add_atomically(words[word], amount); };
        ExactSum::split(pair.high, add);
        ExactSum::split(pair.low, add);
    }

    // Knuth's error-free addition. The intrinsics keep a multiplication in the caller from being fused into it.
    __device__ static double two_sum(double a, double b, double& error) {
        const double sum = __dadd_rn(a, b);
        const double b_taken = sum - a;
        error = (a - (sum - b_taken)) + __dsub_rn(b, b_taken);
        return sum;
    }
};

/// Copies of the words, so that blocks do not all contend for the same ones.
inline constexpr int sum_copies = 16;
inline constexpr int fold_copies = 64;

template <class Body>
__global__ void __launch_bounds__(block_threads)
    sum_kernel(const Patch* patches, int patch_count, int depth, ASHLAR_PARAMETER Body body, std::int64_t* copies) {
    std::int64_t* words = copies + blockIdx.x % sum_copies * ExactSum::word_count;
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
ExactSum run_sum(const Sweep& sweep, const Body& body) {
    const Device& device = sweep.runtime().device();
    DeviceArray<std::int64_t> copies(sweep.runtime(), sum_copies * ExactSum::word_count);
    copies.set_to_zero();
    sum_kernel<<<resident_blocks(device, sweep.size()), block_threads, 0, stream_of(device)>>>(
        sweep.patches(), sweep.size(), sweep.column_depth(), body, copies.data());
    const std::vector<std::int64_t> words = copies.to_host();
    ExactSum total;
    for (int copy = 0; copy < sum_copies; ++copy)
        total.merge(std::span(words).subspan(copy * ExactSum::word_count).first<ExactSum::word_count>());
    return total;
}

// A block takes one patch. In a loop over several, the whole body would stay in AMD's few scalar registers.
template <class Fold, class Body>
__global__ void __launch_bounds__(block_threads)
    fold_kernel(const Patch* patches, int depth, ASHLAR_PARAMETER Body body, std::uint64_t* copies) {
    const Patch patch = patches[blockIdx.x];
    const auto term = body.bind(patch.item, 0);
    std::uint64_t total = 0;
    Column(patch, depth).for_each<covers_whole_boxes<Body>>([&](int i, int j, int k) {
        total = Fold::combine(total, term(i, j, k));
    });
    gather_in_block(total, [&](std::uint64_t other) { total = Fold::combine(total, other); });
    if (threadIdx.x == 0) Fold::combine_atomically(copies[blockIdx.x % fold_copies], total);
}

template <class Fold, class Body>
std::vector<std::uint64_t> run_fold(const Sweep& sweep, const Body& body) {
    DeviceArray<std::uint64_t> copies(sweep.runtime(), fold_copies);
    copies.set_to_zero();
    in_launches(sweep, [&](const Patch* patches, unsigned count) {
        fold_kernel<Fold><<<count, block_threads, 0, stream_of(sweep.runtime().device())>>>(
            patches, sweep.column_depth(), body, copies.data());
    });
    return copies.to_host();
}

}  // namespace ashlar::detail

#include "ashlar/device/backend/small_copies.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "ashlar/base/math.hpp"
#include "ashlar/device/launch/enqueue.hpp"

namespace ashlar::detail::inline device {

namespace {

constexpr unsigned copy_threads = 256;

__device__ uint4 load_afresh(const void* from) {
#ifdef __CUDA_ARCH__
    return __ldcv(static_cast<const uint4*>(from));  // it may be the host's memory, which the host has written again
#else
    return *static_cast<const uint4*>(from);
#endif
}

// Each layer of blocks makes one copy, and a thread moves 16 bytes at a time.
__global__ void __launch_bounds__(copy_threads) copy_kernel(const SmallCopies::List copies) {
    await_earlier_kernels();
    SmallCopies::Copy copy = copies.at[0];
#pragma unroll
    for (unsigned n = 1; n < SmallCopies::most_copies; ++n)
        if (blockIdx.y == n) copy = copies.at[n];

    const auto words = unsigned(copy.bytes / 4);
    auto* const to = static_cast<unsigned*>(copy.to);
    auto* const from = static_cast<unsigned*>(const_cast<void*>(copy.from));
    for (unsigned first = 4 * (blockIdx.x * copy_threads + threadIdx.x); first < words;
         first += 4 * gridDim.x * copy_threads) {
        if (first + 4 <= words && !copy.clears_source) {
            *reinterpret_cast<uint4*>(to + first) = from != nullptr ? load_afresh(from + first) : uint4{0, 0, 0, 0};
            continue;
        }
        for (unsigned word = first; word < lesser(words, first + 4); ++word) {
            to[word] = from != nullptr ? static_cast<volatile unsigned*>(from)[word] : 0;
            if (copy.clears_source) from[word] = 0;
        }
    }
}

std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

}  // namespace

bool SmallCopies::suits(const Copy& copy) {
    constexpr std::size_t most_bytes = 1 << 20;
    return copy.bytes <= most_bytes && copy.bytes % 4 == 0 && (address_of(copy.to) | address_of(copy.from)) % 16 == 0;
}

bool SmallCopies::admits(const Copy& copy) const {
    const auto is_apart = [&](const Copy& other) {
        const auto overlap = [&](const void* mine, const void* theirs) {
            return mine != nullptr && theirs != nullptr && address_of(mine) < address_of(theirs) + other.bytes &&
                   address_of(theirs) < address_of(mine) + copy.bytes;
        };
        return !overlap(copy.to, other.to) && !overlap(copy.to, other.from) && !overlap(copy.from, other.to) &&
               !overlap(copy.from, other.from);
    };
    return count_ < most_copies && std::all_of(copies_.at, copies_.at + count_, is_apart);
}

KernelLaunch SmallCopies::take(int most_blocks) {
    std::size_t longest = 0;
    for (int n = 0; n < count_; ++n) longest = greater(longest, copies_.at[n].bytes);
    argument_ = {&copies_, sizeof copies_};
    const auto blocks = unsigned(lesser(int(ceil_divide(longest, sizeof(uint4) * copy_threads)), most_blocks));
    return {reinterpret_cast<const void*>(copy_kernel),
            {.blocks = blocks, .threads = copy_threads, .layers = unsigned(std::exchange(count_, 0))},
            kernels_start_early,
            {&argument_, 1}};
}

}  // namespace ashlar::detail::inline device

#pragma once

#include "kernel/code_object.hpp"

namespace emulator {

inline constexpr uint32_t most_threads_in_block = 1024;
inline constexpr std::size_t most_lds_bytes = 64 << 10;

using Extent = std::array<uint32_t, 3>;

inline uint64_t product(Extent extent) { return uint64_t{extent[0]} * extent[1] * extent[2]; }

struct Launch {
    const Kernel* kernel;
    Extent blocks;
    Extent threads;
    std::size_t dynamic_lds_bytes;
    std::vector<std::byte> arguments{};

    [[nodiscard]] std::size_t lds_bytes() const {
        return kernel->descriptor.group_segment_fixed_size + dynamic_lds_bytes;
    }

    /// Lays out the values that `addresses` point to, and the hidden arguments, as the kernel expects them.
    void take_arguments(void* const* addresses);
};

}  // namespace emulator

#pragma once

#include <cstddef>
#include <span>

namespace ashlar::detail::inline device {

struct KernelArgument {
    const void* address;
    std::size_t bytes;
};

struct LaunchShape {
    unsigned blocks;
    unsigned threads;
    std::size_t scratch_bytes = 0;
    unsigned layers = 1;  ///< of blocks

    friend bool operator==(const LaunchShape&, const LaunchShape&) = default;
};

/// A launch on a GPU, with the types of its arguments erased.
struct KernelLaunch {
    static constexpr std::size_t most_arguments = 8;

    const void* kernel;
    LaunchShape shape;
    bool starts_early;  ///< whether it may be set up while the kernel before it drains
    std::span<const KernelArgument> arguments;
};

}  // namespace ashlar::detail::inline device

#pragma once

#include <cstdint>
#include <string>

namespace ashlar {

/// What a Runtime tells of its device.
struct DeviceFacts {
    std::string name;
    int workers = 1;               ///< CPU threads, or a GPU's compute units
    std::size_t memory_bytes = 0;  ///< this rank's share
    /// The scratch that `for_each_tile` sizes its tiles to. ASHLAR_TILE_SCRATCH_KIB in the environment sets it.
    std::size_t tile_scratch_bytes = 0;

    std::string architecture{};  ///< of a GPU; empty on the CPU
    std::string bus_address{};   ///< likewise
    int wavefront_width = 0;     ///< of a GPU; 0 on the CPU
    int gpus_on_node = 0;        ///< with those hidden from this rank
    int most_blocks = 0;         ///< in one launch on a GPU; 0 on the CPU
    int host_threads = 1;        ///< that share a routine on the host; on the CPU, the `workers`
    int visible_gpus = 0;        ///< to this rank
    int gpu_number = 0;          ///< which of those it uses
};

/// Bytes of device memory.
struct MemoryUse {
    std::size_t in_use = 0;
    std::size_t reserved = 0;  ///< held by the pool, in use or not
    std::size_t peak = 0;      ///< of `reserved`
};

/// The time that this rank has spent under one label.
struct ProfileEntry {
    std::string label;
    bool on_host = false;  ///< bookkeeping on the host rather than a kernel
    std::int64_t calls = 0;
    double seconds = 0;
};

}  // namespace ashlar

#pragma once

#include <map>

#include "basics.hpp"

namespace emulator {

/// A range of addresses that kernels may touch.
struct Region {
    enum class Kind : uint8_t {
        device,
        pinned,
        managed,
        lent,  ///< the emulator's own memory: code objects and the arguments of a launch
    };

    uint64_t start;
    uint64_t bytes;
    Kind kind;
    int gpu;
    std::byte* contents;  ///< for device memory, somewhere else than `start`

    [[nodiscard]] bool holds(uint64_t address, uint64_t count) const {
        return address >= start && count <= bytes && address - start <= bytes - count;
    }
    [[nodiscard]] std::byte* contents_at(uint64_t address) const { return contents + (address - start); }
};

inline uint64_t address_of(const void* pointer) { return reinterpret_cast<uint64_t>(pointer); }

/// All the memory of the GPUs. The host's pages at a device address are closed, so a host that follows a device pointer
/// crashes. No address is used twice, so a pointer to freed memory stays invalid.
class AddressSpace {
public:
    AddressSpace();

    /// Full of poison. Null if there is no room.
    void* allocate(Region::Kind kind, int gpu, std::size_t bytes);
    /// Whether `start` was that of an allocation.
    bool release(const void* start);
    [[nodiscard]] static uint64_t capacity();
    [[nodiscard]] uint64_t bytes_free(int gpu) const;

    void lend(void* start, std::size_t bytes);
    void take_back(const void* start);

    /// The region that holds `address`, or null.
    [[nodiscard]] const Region* find(uint64_t address) const;
    /// The region that holds all of `bytes` bytes at `address`. Faults if there is none.
    [[nodiscard]] const Region& region_of(uint64_t address, uint64_t bytes) const;
    /// Where those bytes really are.
    [[nodiscard]] std::byte* translate(uint64_t address, uint64_t bytes) const {
        return region_of(address, bytes).contents_at(address);
    }

private:
    std::map<uint64_t, Region> regions_;
    std::byte* next_;
    std::byte* end_;
};

}  // namespace emulator

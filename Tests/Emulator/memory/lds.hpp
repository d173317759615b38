#pragma once

#include <cstring>
#include <vector>

#include "basics.hpp"

namespace emulator {

/// The local data share: the shared memory of the block that is running.
///
/// Wavefronts run in turn here, so a race would give the same result every time. Instead each byte remembers which
/// wavefronts have touched it since the last barrier, and how. Two of them race unless both read, both use atomics,
/// or one writes the value that is there already.
class Lds {
public:
    /// For a new block. A block of one wavefront has no races to look for.
    void reset(std::size_t bytes, bool finds_races);
    void pass_barrier();

    template <int Bytes>
    const std::byte* read(int wavefront, uint32_t address) {
        require_within(address, Bytes);
        if (finds_races_) {
            if (others<Bytes>(writers_, wavefront, address) || others<Bytes>(updaters_, wavefront, address))
                refuse_race("reads", "wrote", address);
            note<Bytes>(readers_, wavefront, address);
        }
        return &contents_[address];
    }

    template <int Bytes>
    void write(int wavefront, uint32_t address, const void* value) {
        require_within(address, Bytes);
        if (finds_races_) {
            if (others<Bytes>(updaters_, wavefront, address)) refuse_race("writes", "wrote", address);
            if (std::memcmp(&contents_[address], value, Bytes) != 0) require_alone<Bytes>(wavefront, address);
            note<Bytes>(writers_, wavefront, address);
        }
        std::memcpy(&contents_[address], value, Bytes);
    }

    /// For an atomic operation.
    template <int Bytes>
    std::byte* update(int wavefront, uint32_t address) {
        require_within(address, Bytes);
        if (finds_races_) {
            require_alone<Bytes>(wavefront, address);
            note<Bytes>(updaters_, wavefront, address);
        }
        return &contents_[address];
    }

private:
    /// For each byte, a bit for each of the at most 16 wavefronts of a block.
    using Visitors = std::vector<uint16_t>;

    template <int Bytes>
    static bool others(const Visitors& visitors, int wavefront, uint32_t address) {
        const uint16_t* first = &visitors[address];
        uint16_t all = 0;
        for (int n = 0; n < Bytes; ++n) all |= first[n];
        return (all & ~(1U << wavefront)) != 0;
    }

    template <int Bytes>
    static void note(Visitors& visitors, int wavefront, uint32_t address) {
        uint16_t* first = &visitors[address];
        for (int n = 0; n < Bytes; ++n) first[n] |= uint16_t(1U << wavefront);
    }

    template <int Bytes>
    void require_alone(int wavefront, uint32_t address) const {
        if (others<Bytes>(writers_, wavefront, address)) refuse_race("writes", "wrote", address);
        if (others<Bytes>(readers_, wavefront, address)) refuse_race("writes", "read", address);
    }

    void require_within(uint32_t address, uint32_t bytes) const {
        if (uint64_t{address} + bytes > contents_.size()) refuse_address(address, bytes);
    }

    [[noreturn]] void refuse_address(uint32_t address, uint32_t bytes) const;
    [[noreturn]] static void refuse_race(const char* does, const char* other_did, uint32_t address);

    std::vector<std::byte> contents_;
    bool finds_races_ = false;
    Visitors readers_;
    Visitors writers_;
    Visitors updaters_;
};

}  // namespace emulator

#pragma once

#include <array>
#include <bit>
#include <vector>

#include "basics.hpp"

namespace emulator {

class Lds;

inline constexpr int lanes = 64;
inline constexpr uint64_t all_lanes = ~uint64_t{0};

/// A vector register: a word for each lane.
struct alignas(64) Register : std::array<uint32_t, lanes> {};

// The numbers of the scalar registers that have names. All but `m0` are the first of a pair.
inline constexpr int flat_scratch_register = 102;
inline constexpr int vcc_register = 106;
inline constexpr int m0_register = 124;
inline constexpr int exec_register = 126;
/// The accumulation registers follow the ordinary vector registers.
inline constexpr int first_accumulation_register = 256;

// The upper halves of the flat addresses that lead into LDS and into scratch memory. No address of the host has them.
inline constexpr uint32_t shared_aperture = 0x10000;
inline constexpr uint32_t private_aperture = 0x20000;

struct Wavefront {
    enum class State : uint8_t { running, at_barrier, sleeping, ended };

    std::array<Register, 2 * first_accumulation_register> v;
    std::array<uint32_t, exec_register + 2> s;
    bool scc;
    uint64_t pc;  ///< while an instruction runs, the address of the next
    State state;
    int indexed_operands;  ///< see register_indexing.hpp

    int number;  ///< in its block
    Lds* lds;
    std::vector<std::byte> scratch;  ///< each lane's in turn

    [[nodiscard]] uint64_t pair(int first) const { return s[first] | uint64_t{s[first + 1]} << 32; }
    void set_pair(int first, uint64_t value) {
        s[first] = uint32_t(value);
        s[first + 1] = uint32_t(value >> 32);
    }
    /// The lanes that are active.
    [[nodiscard]] uint64_t exec() const { return pair(exec_register); }
};

inline bool has_lane(uint64_t mask, int lane) { return (mask >> lane & 1) != 0; }

/// Calls `visit(lane)` for the lanes of `mask`, in ascending order.
template <class Visit>
__attribute__((always_inline)) inline void for_each_lane(uint64_t mask, const Visit& visit) {
    for (; mask != 0; mask &= mask - 1) visit(std::countr_zero(mask));
}

}  // namespace emulator

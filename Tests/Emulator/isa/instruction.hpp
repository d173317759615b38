#pragma once

#include <optional>
#include <string>

#include "isa/wavefront.hpp"

namespace emulator {

/// The bytes of a register that an instruction of the SDWA form ("sub-dword addressing") reads or writes.
struct Bytes {
    int first = 0;
    int count = 4;
};

struct Operand {
    enum class Kind : uint8_t {
        off,  ///< an address that is left out
        vector,
        scalar,
        scc,
        integer,   ///< a small one, which is part of the instruction's encoding
        real,      ///< likewise
        literal,   ///< 32 bits that follow the instruction
        aperture,  ///< the upper half of an address
    };

    Kind kind = Kind::off;
    int first = 0;  ///< register
    int count = 1;  ///< of registers
    int64_t integer = 0;
    double real = 0;

    bool negated = false;
    bool absolute = false;
    bool sign_extended = false;
    Bytes bytes{};
    bool is_permuted = false;      ///< by the instruction's `dpp`
    bool is_plain_vector = false;  ///< a vector register with none of the above
};

/// Of an instruction of the DPP form ("data-parallel primitives"), whose first source comes from other lanes.
struct Dpp {
    std::array<int8_t, lanes> source_lane{};  ///< -1: none
    int row_mask = 15;
    int bank_mask = 15;
    bool reads_zero = false;  ///< from a lane that is missing or inactive; otherwise the result is not written
};

/// Of an instruction on two halves at once. Each number has a bit for each source.
struct Packing {
    std::array<int, 2> takes_upper{0, 7};  ///< for the result's lower and upper half
    std::array<int, 2> negates{0, 0};
};

struct Instruction;
using Execute = void (*)(Wavefront&, const Instruction&);

struct Instruction {
    Execute execute = nullptr;
    int size = 0;  ///< in bytes
    std::vector<Operand> operands;

    // Of a vector result.
    bool has_plain_result = true;  ///< none of the next five applies
    Bytes result_bytes;
    bool keeps_other_bytes = false;
    bool clamps = false;
    double scale = 1;
    std::optional<Dpp> dpp;

    Packing packing;

    // Of an access to memory.
    int offset = 0;
    std::array<int, 2> offsets{};  ///< of two accesses to LDS
    bool returns_old_value = false;

    std::string text;
};

}  // namespace emulator

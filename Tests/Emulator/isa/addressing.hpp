#pragma once

// The ways in which an instruction addresses memory. Each class is made from the instruction and the number of its
// operand with the lanes' addresses, and lets a lane `read`, `write`, or `update` atomically.

#include <algorithm>

#include "isa/operands.hpp"
#include "memory/address_space.hpp"
#include "memory/lds.hpp"

namespace emulator {

/// For memory that needs no record of who touches it, and has only `place(lane, bytes)`.
template <class Addressing>
struct PlainAccess {
    template <int Bytes>
    const std::byte* read(int lane) {
        return static_cast<Addressing*>(this)->place(lane, Bytes);
    }
    template <int Bytes>
    void write(int lane, const void* value) {
        std::memcpy(static_cast<Addressing*>(this)->place(lane, Bytes), value, Bytes);
    }
    template <int Bytes>
    std::byte* update(int lane) {
        std::byte* place = static_cast<Addressing*>(this)->place(lane, Bytes);
        if (address_of(place) % Bytes != 0) fault("memory access fault: an atomic operation is misaligned");
        return place;
    }

private:
    PlainAccess() = default;
    friend Addressing;
};

/// `global_`: 64 bits for each lane, or 32 that are added to a scalar base.
class Global : public PlainAccess<Global> {
public:
    Global(const Wavefront& wave, const Instruction& instruction, int operand) {
        const Register* words = &wave.v[instruction.operands[operand].first];
        const Operand& base = instruction.operands.back();
        const auto offset = uint64_t(instruction.offset);
        if (base.kind == Operand::Kind::scalar) {
            const uint64_t start = wave.pair(base.first) + offset;
            for (int lane = 0; lane < lanes; ++lane) addresses_[lane] = start + words[0][lane];
        } else {
            for (int lane = 0; lane < lanes; ++lane)
                addresses_[lane] = (words[0][lane] | uint64_t{words[1][lane]} << 32) + offset;
        }
    }

    [[nodiscard]] uint64_t address(int lane) const { return addresses_[lane]; }

    std::byte* place(int lane, uint64_t bytes) {
        // Nearly always the lanes share a region.
        if (!region_.holds(addresses_[lane], bytes)) region_ = the<AddressSpace>().region_of(addresses_[lane], bytes);
        return region_.contents_at(addresses_[lane]);
    }

private:
    std::array<uint64_t, lanes> addresses_;
    Region region_{};
};

inline std::byte* place_in_scratch(Wavefront& wave, int lane, uint32_t address, uint64_t bytes) {
    const std::size_t per_lane = wave.scratch.size() / lanes;
    if (address + bytes > per_lane)
        fault("scratch access fault: {} bytes at offset {} of a thread's {}", bytes, int32_t(address), per_lane);
    return &wave.scratch[lane * per_lane + address];
}

/// `scratch_`, and `buffer_`, which HIP's compiler uses for nothing but a thread's scratch memory. The scalar offset of
/// the latter counts the bytes of all lanes.
template <uint32_t ScalarDivisor>
class Scratch : public PlainAccess<Scratch<ScalarDivisor>> {
public:
    Scratch(Wavefront& wave, const Instruction& instruction, int operand)
        : wave_(wave), addresses_(instruction.operands[operand]), offset_(uint32_t(instruction.offset)) {
        const Operand& base = instruction.operands.back();
        if (base.kind != Operand::Kind::off) offset_ += read_scalar<uint32_t>(wave, base) / ScalarDivisor;
    }

    std::byte* place(int lane, uint64_t bytes) {
        const uint32_t own = addresses_.kind == Operand::Kind::vector ? wave_.v[addresses_.first][lane] : 0;
        return place_in_scratch(wave_, lane, own + offset_, bytes);
    }

private:
    Wavefront& wave_;
    const Operand& addresses_;
    uint32_t offset_;
};
using Buffer = Scratch<lanes>;

/// `ds_`: offsets in LDS.
class Shared {
public:
    Shared(const Wavefront& wave, const Instruction& instruction, int operand)
        : Shared(wave, wave.v[instruction.operands[operand].first], instruction.offset) {}
    Shared(const Wavefront& wave, const Register& addresses, int offset) : lds_(*wave.lds), wavefront_(wave.number) {
        for (int lane = 0; lane < lanes; ++lane) addresses_[lane] = addresses[lane] + uint32_t(offset);
    }

    template <int Bytes>
    const std::byte* read(int lane) {
        return lds_.read<Bytes>(wavefront_, addresses_[lane]);
    }
    template <int Bytes>
    void write(int lane, const void* value) {
        lds_.write<Bytes>(wavefront_, addresses_[lane], value);
    }
    template <int Bytes>
    std::byte* update(int lane) {
        return lds_.update<Bytes>(wavefront_, addresses_[lane]);
    }

private:
    Lds& lds_;
    int wavefront_;
    Register addresses_;
};

/// `flat_`: any of the three memories, as the upper half of each lane's address says.
class Flat {
public:
    Flat(Wavefront& wave, const Instruction& instruction, int operand)
        : wave_(wave), global_(wave, instruction, operand), shared_(wave, instruction, operand) {}

    template <int Bytes>
    const std::byte* read(int lane) {
        return is_shared(lane) ? shared_.read<Bytes>(lane) : place(lane, Bytes);
    }
    template <int Bytes>
    void write(int lane, const void* value) {
        if (is_shared(lane))
            shared_.write<Bytes>(lane, value);
        else
            std::memcpy(place(lane, Bytes), value, Bytes);
    }
    template <int Bytes>
    std::byte* update(int lane) {
        return is_shared(lane) ? shared_.update<Bytes>(lane) : global_.update<Bytes>(lane);
    }

private:
    [[nodiscard]] bool is_shared(int lane) const { return global_.address(lane) >> 32 == shared_aperture; }

    std::byte* place(int lane, uint64_t bytes) {
        const uint64_t address = global_.address(lane);
        if (address >> 32 == private_aperture) return place_in_scratch(wave_, lane, uint32_t(address), bytes);
        return global_.place(lane, bytes);
    }

    Wavefront& wave_;
    Global global_;
    Shared shared_;
};

}  // namespace emulator

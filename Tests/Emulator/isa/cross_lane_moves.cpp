// Instructions that pass values between lanes, or that depend on a lane's number.

#include "isa/instruction_set.hpp"
#include "isa/operands.hpp"

namespace emulator {
namespace {

uint32_t chosen_lane(const Wavefront& wave, const Instruction& instruction) {
    return read_scalar<uint32_t>(wave, instruction.operands[2]) % lanes;
}

void read_first_lane(Wavefront& wave, const Instruction& instruction) {
    const int lane = std::countr_zero(wave.exec()) % lanes;
    write_scalar(wave, instruction.operands[0], wave.v[instruction.operands[1].first][lane]);
}

// These two ignore which lanes are active.
void read_lane(Wavefront& wave, const Instruction& instruction) {
    write_scalar(wave, instruction.operands[0], wave.v[instruction.operands[1].first][chosen_lane(wave, instruction)]);
}
void write_lane(Wavefront& wave, const Instruction& instruction) {
    wave.v[instruction.operands[0].first][chosen_lane(wave, instruction)] =
        read_scalar<uint32_t>(wave, instruction.operands[1]);
}

// Adds the number of earlier lanes that are set in one half of a mask.
template <int FirstLane>
void count_earlier_lanes(Wavefront& wave, const Instruction& instruction) {
    const Source<uint32_t> mask(wave, instruction, 1);
    const Source<uint32_t> before(wave, instruction, 2);
    write_result(wave, instruction, [&](int lane) {
        const uint64_t earlier = (uint64_t{1} << lane) - 1;
        return before[lane] + uint32_t(std::popcount(mask[lane] & uint32_t(earlier >> FirstLane)));
    });
}

// Each lane names another by its number times four. An inactive one gives 0.
void pull(Wavefront& wave, const Instruction& instruction) {
    const Source<uint32_t> addresses(wave, instruction, 1);
    const Source<uint32_t> values(wave, instruction, 2);
    write_result(wave, instruction, [&](int lane) {
        const int from = int((addresses[lane] + instruction.offset) / 4 % lanes);
        return has_lane(wave.exec(), from) ? values[from] : 0;
    });
}

void push(Wavefront& wave, const Instruction& instruction) {
    const Source<uint32_t> addresses(wave, instruction, 1);
    const Source<uint32_t> values(wave, instruction, 2);
    Register arrived{};
    for_each_lane(wave.exec(),
                  [&](int lane) { arrived[(addresses[lane] + instruction.offset) / 4 % lanes] = values[lane]; });
    write_result(wave, instruction, [&](int lane) { return arrived[lane]; });
}

// The offset is a pattern: a permutation of each four lanes, or masks that act on the numbers of each 32.
void swizzle(Wavefront& wave, const Instruction& instruction) {
    const int pattern = instruction.offset;
    if (pattern >= 0xc000) fault("this pattern of swizzling is not emulated");
    const Source<uint32_t> values(wave, instruction, 1);
    write_result(wave, instruction, [&](int lane) {
        const int in_quad = (lane & ~3) | (pattern >> 2 * (lane % 4) & 3);
        const int by_masks = (lane & 32) | ((((lane & pattern) | pattern >> 5) ^ pattern >> 10) & 31);
        const int from = pattern >= 0x8000 ? in_quad : by_masks;
        return has_lane(wave.exec(), from) ? values[from] : 0;
    });
}

}  // namespace

void define_cross_lane_moves(InstructionSet& set) {
    set["v_readfirstlane_b32"] = read_first_lane;
    set["v_readlane_b32"] = read_lane;
    set["v_writelane_b32"] = write_lane;
    set["v_mbcnt_lo_u32_b32"] = count_earlier_lanes<0>;
    set["v_mbcnt_hi_u32_b32"] = count_earlier_lanes<32>;
    set["ds_bpermute_b32"] = pull;
    set["ds_permute_b32"] = push;
    set["ds_swizzle_b32"] = swizzle;
}

}  // namespace emulator

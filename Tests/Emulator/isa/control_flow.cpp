// Branches, calls, barriers, and the instructions that mean nothing here.

#include "isa/instruction_set.hpp"
#include "isa/operands.hpp"

namespace emulator {
namespace {

template <class Condition>
Execute branch_if(Condition /*condition*/) {
    return [](Wavefront& wave, const Instruction& instruction) {
        if (Condition{}(wave)) wave.pc += 4 * int16_t(instruction.operands[0].integer);
    };
}

template <Wavefront::State Next>
void enter(Wavefront& wave, const Instruction& /*instruction*/) {
    wave.state = Next;
}

}  // namespace

void define_control_flow(InstructionSet& set) {
    set["s_branch"] = branch_if([](const Wavefront& /*wave*/) { return true; });
    set["s_cbranch_scc0"] = branch_if([](const Wavefront& wave) { return !wave.scc; });
    set["s_cbranch_scc1"] = branch_if([](const Wavefront& wave) { return wave.scc; });
    set["s_cbranch_vccz"] = branch_if([](const Wavefront& wave) { return wave.pair(vcc_register) == 0; });
    set["s_cbranch_vccnz"] = branch_if([](const Wavefront& wave) { return wave.pair(vcc_register) != 0; });
    set["s_cbranch_execz"] = branch_if([](const Wavefront& wave) { return wave.exec() == 0; });
    set["s_cbranch_execnz"] = branch_if([](const Wavefront& wave) { return wave.exec() != 0; });

    set["s_getpc_b64"] = [](Wavefront& wave, const Instruction& instruction) {
        write_scalar(wave, instruction.operands[0], wave.pc);
    };
    set["s_setpc_b64"] = [](Wavefront& wave, const Instruction& instruction) {
        wave.pc = read_scalar<uint64_t>(wave, instruction.operands[0]);
    };
    set["s_swappc_b64"] = [](Wavefront& wave, const Instruction& instruction) {
        const auto target = read_scalar<uint64_t>(wave, instruction.operands[1]);
        write_scalar(wave, instruction.operands[0], wave.pc);
        wave.pc = target;
    };

    set["s_endpgm"] = enter<Wavefront::State::ended>;
    set["s_barrier"] = enter<Wavefront::State::at_barrier>;
    set["s_sleep"] = enter<Wavefront::State::sleeping>;
    set["s_trap"] = [](Wavefront& /*wave*/, const Instruction& /*instruction*/) { fault("the kernel trapped"); };

    // Each instruction ends before the next begins, and there are no caches.
    for (const char* name : {"s_nop", "v_nop", "s_waitcnt", "s_setprio", "buffer_wbinvl1", "buffer_wbinvl1_vol",
                             "buffer_wbl2", "buffer_invl2", "buffer_inv"})
        set[name] = [](Wavefront& /*wave*/, const Instruction& /*instruction*/) {};
}

}  // namespace emulator

// LLVM's disassembler knows the encodings. Its C interface gives only text, which is also the most stable form.

#include "isa/decoder.hpp"

#include <cstring>

#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>

#include "isa/assembly.hpp"
#include "settings.hpp"

namespace emulator {
namespace {

struct Disassembler {
    LLVMDisasmContextRef context;

    Disassembler() {
        LLVMInitializeAMDGPUTargetInfo();
        LLVMInitializeAMDGPUTargetMC();
        LLVMInitializeAMDGPUDisassembler();
        context = LLVMCreateDisasmCPU("amdgcn-amd-amdhsa", settings().gpu.c_str(), nullptr, 0, nullptr, nullptr);
    }
};

}  // namespace

Instruction decode(std::span<const std::byte> code) {
    if (settings().gpu != "gfx90a" && settings().gpu != "gfx942")
        fault("{} is not emulated; build for gfx90a or gfx942", settings().gpu);
    std::array<uint8_t, 16> bytes{};
    std::memcpy(bytes.data(), code.data(), std::min(bytes.size(), code.size()));
    std::array<char, 256> line{};
    const std::size_t size =
        LLVMDisasmInstruction(the<Disassembler>().context, bytes.data(), bytes.size(), 0, line.data(), line.size());
    if (size == 0) fault("these bytes are no instruction of {}", settings().gpu);
    const std::string text(line.data() + std::strspn(line.data(), " \t"));

    try {
        Instruction instruction = parse_assembly(text);
        instruction.size = int(size);
        instruction.text = text;
        // The text spells a swizzle's pattern in one of several notations, and its encoding is the first two bytes.
        if (text.starts_with("ds_swizzle")) instruction.offset = bytes[0] | bytes[1] << 8;
        return instruction;
    } catch (const Fault& lack) {
        fault("{}: {}", lack.what(), text);
    }
}

}  // namespace emulator

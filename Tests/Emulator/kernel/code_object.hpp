#pragma once

#include <memory>
#include <span>

#include <llvm/Support/AMDHSAKernelDescriptor.h>

#include "isa/instruction.hpp"
#include "kernel/metadata.hpp"

namespace emulator {

class CodeObject;

struct Kernel {
    std::string name;  ///< mangled
    KernelMetadata metadata;
    llvm::amdhsa::kernel_descriptor_t descriptor;
    uint64_t entry;  ///< the address of its first instruction
    CodeObject* code;
};

/// The GPU's code and variables of one source file, loaded as the driver would load them. It is never unloaded.
class CodeObject {
public:
    explicit CodeObject(std::span<const std::byte> elf);

    /// Null if there is none of that name.
    [[nodiscard]] const Kernel* kernel(const std::string& name) const;
    /// Empty if there is none of that name.
    [[nodiscard]] std::span<std::byte> variable(const std::string& name) const;

    /// Each is decoded when it is first reached.
    const Instruction& instruction_at(uint64_t address) {
        const uint64_t word = (address - reinterpret_cast<uint64_t>(image_.data())) / 4;
        return word < instructions_.size() && instructions_[word] ? *instructions_[word] : decode_at(word);
    }

private:
    const Instruction& decode_at(uint64_t word);

    std::span<std::byte> image_;
    std::map<std::string, std::span<std::byte>> symbols_;
    std::map<std::string, Kernel> kernels_;
    std::vector<std::unique_ptr<Instruction>> instructions_;  // by the word at which they start
};

}  // namespace emulator

#pragma once

#include "call.hpp"
#include "offload/operand.hpp"
#include "offload/work_table.hpp"

namespace ashlar::c {

/// Calls a program's kernel, in order with the runtime's stream. On a GPU one call covers all the pieces. On the CPU
/// the runtime's threads share them, so the kernel needs no OpenMP of its own.
class Launcher {
public:
    /// Throws if the kernel would not run where the runtime's memory is.
    Launcher(const char* label, const Runtime& runtime, const ashlar_kernel& kernel);

    /// What the kernel is told. `run` sets `first` and `last`.
    ashlar_launch facts{};

    /// What the kernel counts from.
    [[nodiscard]] int origin() const { return kernel_.counts_from_one ? 1 : 0; }

    /// It gets the table, and then the values and the slots of each operand.
    void run(const WorkTable& work, std::span<const KernelOperand> operands) const;
    void run(std::span<const KernelBox> boxes, std::span<const KernelOperand> operands) const;
    /// Over so many particles. It gets only the values.
    void run(int count, std::span<const KernelOperand> operands) const;

private:
    void call(int count, int share, std::vector<void*> arrays) const;

    const char* label_;
    const Runtime& runtime_;
    ashlar_kernel kernel_;
    bool is_on_copies_;
};

}  // namespace ashlar::c

#pragma once

#include "offload/operand.hpp"

namespace ashlar::c {

/// Finds a kernel that changes what it only reads, which in C++ would not compile. It reads those fields twice
/// more, so it looks only at the first few launches of each label. Involves no other rank.
class ReadOnlyCheck {
public:
    /// Call before the launch. The operands must outlive it.
    ReadOnlyCheck(const char* label, const Runtime& runtime, std::span<const KernelOperand> operands);

    /// Call after the launch. Throws if one of them has changed.
    void finish() const;

private:
    const char* label_;
    const Runtime& runtime_;
    std::vector<std::pair<const KernelOperand*, std::uint64_t>> checksums_;
};

}  // namespace ashlar::c

#pragma once

// Private to this layer.

#include <cstddef>

#include "ashlar/device/launch/kernel_launch.hpp"

namespace ashlar::detail::inline device {

/// Several small copies as one launch. A regrid uploads dozens of tables, and each call of a GPU's runtime takes longer
/// than such a copy does.
class SmallCopies {
public:
    struct Copy {
        void* to;
        const void* from;  ///< null for zeros
        std::size_t bytes;
        bool clears_source = false;
    };
    static constexpr int most_copies = 8;

    /// Whether it is small, and aligned as the kernel needs.
    [[nodiscard]] static bool suits(const Copy& copy);

    [[nodiscard]] bool empty() const { return count_ == 0; }
    /// Whether there is room for it, and it may run at the same time as the others.
    [[nodiscard]] bool admits(const Copy& copy) const;
    void add(const Copy& copy) { copies_.at[count_++] = copy; }
    /// Returns their launch, which is good until the next `add`, and forgets them.
    KernelLaunch take(int most_blocks);

    struct List {
        Copy at[most_copies];
    };

private:
    List copies_{};
    KernelArgument argument_{};
    int count_ = 0;
};

}  // namespace ashlar::detail::inline device

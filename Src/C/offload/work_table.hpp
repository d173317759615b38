#pragma once

#include <span>

#include "ashlar/base/box.hpp"
#include "ashlar/device/device_array.hpp"

namespace ashlar::c {

/// Points of a kernel, and the number of the slots that hold them.
struct KernelBox {
    Box points;
    int slot;
    int axis = 0;  ///< across which they are faces, in a flux kernel
};

/// Numbers the pieces of some boxes, so that one flat loop covers them all. A piece is one point in a GPU build, and a
/// tile on the CPU. `ashlar_piece.h` describes the table, and reads it.
class WorkTable {
public:
    /// The pieces of one launch.
    struct Round {
        int piece_count;
        DeviceArray<int> table;
    };

    /// Pieces, slots and axes count from `origin`.
    WorkTable(const Runtime& runtime, std::span<const KernelBox> boxes, int dimensions, int origin);

    /// One, unless there are no points, or too many for a loop over a 32-bit integer.
    [[nodiscard]] const std::vector<Round>& rounds() const { return rounds_; }

private:
    std::vector<Round> rounds_;
};

}  // namespace ashlar::c

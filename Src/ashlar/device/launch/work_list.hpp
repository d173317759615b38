#pragma once

#include <span>

#include "ashlar/base/box.hpp"
#include "ashlar/device/device_array.hpp"
#include "ashlar/device/launch/patch.hpp"

namespace ashlar::detail::inline device {

/// Any number of boxes, cut into patches so that one launch covers them all. Built once and kept on the device.
class WorkList {
public:
    /// For kernels that take one point at a time. Fields are aligned `unaligned.points` into each row.
    WorkList(const Runtime& runtime, std::span<const WorkBox> work, Unaligned unaligned = {});
    /// For kernels that take whole tiles, of at most `tile_extent`.
    WorkList(const Runtime& runtime, std::span<const WorkBox> work, Index tile_extent);

    [[nodiscard]] const Runtime& runtime() const { return runtime_; }
    [[nodiscard]] const Patch* patches() const { return patches_.data(); }
    [[nodiscard]] int size() const { return int(patches_.size()); }

    /// On a GPU: the points in a column. Deep columns share the cost of finding a box; shallow ones spread a small
    /// job over the whole device.
    [[nodiscard]] int column_depth() const { return column_depth_; }

    /// On the CPU: how many threads are worth waking, and the run of patches that each takes.
    [[nodiscard]] int threads() const { return int(shares_.size()) - 1; }
    [[nodiscard]] std::span<const Patch> share(int thread) const;

private:
    friend class PackedWorkList;

    explicit WorkList(const Runtime& runtime) : runtime_(runtime) {}
    /// Returns the binary logarithm of the threads that it gives each patch on a GPU.
    int cut_into_columns(std::span<const WorkBox> work, Unaligned unaligned, bool may_share_blocks);
    void share_among_threads(const std::vector<Patch>& patches);

    Runtime runtime_;
    DeviceArray<Patch> patches_;
    int column_depth_ = 1;
    std::vector<int> shares_;
};

/// A WorkList for boxes that may be far smaller than a GPU's block, such as pieces of a layer of ghosts. Several
/// patches then share a block. Only `launch` takes it.
class PackedWorkList {
public:
    PackedWorkList(const Runtime& runtime, std::span<const WorkBox> work);

    [[nodiscard]] const WorkList& patches() const { return patches_; }
    [[nodiscard]] int size() const { return patches_.size(); }
    /// The binary logarithm of the threads that a patch has.
    [[nodiscard]] int lane_bits() const { return lane_bits_; }
    /// On a GPU: the points that its patches have room for.
    [[nodiscard]] std::int64_t room() const { return std::int64_t{size()} * patches_.column_depth() << lane_bits_; }

private:
    WorkList patches_;
    int lane_bits_;
};

/// How many work lists one launch of tiles can take.
inline constexpr int most_joined_lists = 3;

}  // namespace ashlar::detail::inline device

#include "ashlar/device/launch/work_list.hpp"

#include <algorithm>
#include <bit>

#include "ashlar/device/launch/patch_cutter.hpp"

namespace ashlar::detail::inline device {
namespace {

// In units of one point. Starting a row costs about a cache line's worth.
std::int64_t cpu_cost(const Patch& patch) { return (patch.box.extent() + Index(8, 0, 0)).product() + 64; }

}  // namespace

WorkList::WorkList(const Runtime& runtime, std::span<const WorkBox> work, Unaligned unaligned) : runtime_(runtime) {
    cut_into_columns(work, unaligned, false);
}

PackedWorkList::PackedWorkList(const Runtime& runtime, std::span<const WorkBox> work)
    : patches_(runtime), lane_bits_(patches_.cut_into_columns(work, {}, true)) {}

int WorkList::cut_into_columns(std::span<const WorkBox> work, [[maybe_unused]] Unaligned unaligned,
                               bool may_share_blocks) {
    std::int64_t points = 0;
    for (const WorkBox& part : work) points += part.box.size();
    const std::int64_t workers = runtime_.device_facts().workers;

    if constexpr (gpu_build) {
        const std::int64_t resident_threads = 1024 * workers;
        while (column_depth_ < deepest_column && points >= 2 * column_depth_ * resident_threads) column_depth_ *= 2;
        // About two patches to a box leave few threads idle, and keep the list short.
        int bits = std::countr_zero(unsigned(block_threads));
        while (may_share_blocks && bits > 3 && points <= (std::ssize(work) * column_depth_ << bits)) --bits;
        patches_ = cut_for_gpu(runtime_, {0, column_depth_, bits, unaligned}, work);
        return bits;
    } else {
        const std::int64_t patches_per_thread = 16;
        const auto target_points =
            int(std::clamp<std::int64_t>(points / (patches_per_thread * workers), 2048, 1 << 20));
        std::vector<Patch> patches;
        patches.reserve(work.size() + points / target_points);
        for (const WorkBox& part : work)
            if (!part.box.empty()) cut_for_cpu(part, target_points, patches);
        share_among_threads(patches);
        return 0;
    }
}

WorkList::WorkList(const Runtime& runtime, std::span<const WorkBox> work, Index tile_extent) : runtime_(runtime) {
    if constexpr (gpu_build) {
        patches_ = cut_for_gpu(runtime, {tile_extent}, work);
    } else {
        std::vector<Patch> patches;
        for (const WorkBox& part : work) cut_into_tiles(part, tile_extent, patches);
        share_among_threads(patches);
    }
}

void WorkList::share_among_threads(const std::vector<Patch>& patches) {
    patches_ = DeviceArray<Patch>(runtime_, patches);

    // Consecutive patches of equal cost: a thread then meets the same boxes, still in its cache, in every kernel.
    constexpr std::int64_t least_cost_per_thread = 4096;
    std::int64_t total = 0;
    for (const Patch& patch : patches) total += cpu_cost(patch);
    const auto threads = std::clamp<std::int64_t>(total / least_cost_per_thread, 1, runtime_.device_facts().workers);
    std::int64_t before = 0;
    shares_.push_back(0);
    for (int n = 0; n < size(); ++n) {
        const std::int64_t middle = before + cpu_cost(patches[n]) / 2;
        while (std::ssize(shares_) <= middle * threads / total) shares_.push_back(n);
        before += cpu_cost(patches[n]);
    }
    shares_.resize(threads + 1, size());
}

std::span<const Patch> WorkList::share(int thread) const {
    return {patches() + shares_[thread], patches() + shares_[thread + 1]};
}

}  // namespace ashlar::detail::inline device

#include "ashlar/device/launch/work_list.hpp"

#include <algorithm>

namespace ashlar::detail::inline device {
namespace {

// In units of one point. Starting a row costs about a cache line's worth.
std::int64_t cpu_cost(const Patch& patch) { return (patch.box.extent() + Index(8, 0, 0)).product() + 64; }

}  // namespace

WorkList::WorkList(const Runtime& runtime, std::span<const WorkBox> work, Unaligned unaligned) : runtime_(runtime) {
    std::int64_t points = 0;
    for (const WorkBox& part : work) points += part.box.size();
    const std::int64_t patches_per_thread = 16;
    const auto target_points =
        int(std::clamp<std::int64_t>(points / (patches_per_thread * runtime.device_facts().workers), 2048, 1 << 20));

    const std::int64_t resident_threads = std::int64_t{1024} * runtime.device_facts().workers;
    while (column_depth_ < deepest_column && points >= 2 * column_depth_ * resident_threads) column_depth_ *= 2;

    std::vector<Patch> patches;
    patches.reserve(work.size() +
                    (gpu_build ? 2 * points / (std::int64_t{block_threads} * column_depth_) : points / target_points));
    for (const WorkBox& part : work) {
        if (part.box.empty()) continue;
        if (gpu_build)
            cut_for_gpu(part, column_depth_, unaligned, patches);
        else
            cut_for_cpu(part, target_points, patches);
    }
    adopt(patches);
}

WorkList::WorkList(const Runtime& runtime, std::span<const WorkBox> work, Index tile_extent) : runtime_(runtime) {
    std::vector<Patch> patches;
    for (const WorkBox& part : work) cut_into_tiles(part, tile_extent, patches);
    adopt(patches);
}

void WorkList::adopt(const std::vector<Patch>& patches) {
    patches_ = DeviceArray<Patch>(runtime_, patches);
    if (gpu_build) return;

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

}  // namespace ashlar::detail::inline device

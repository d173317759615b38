#include "ashlar/device/launch/patch_cutter.hpp"

#include <vector>

#include "ashlar/device/launch/enqueue.hpp"

namespace ashlar::detail::inline device {

namespace {

struct PlacedBox {
    WorkBox work;
    int first_patch;
};

__global__ void __launch_bounds__(block_threads)
    cut_kernel(const PatchCutter cutter, const PlacedBox* boxes, Patch* patches) {
    await_earlier_kernels();
    const PlacedBox own = boxes[blockIdx.x];
    const PatchCutter::OfBox cut(cutter, own.work);
    for (auto round = int(blockIdx.y * block_threads + threadIdx.x); round < cut.rounds();
         round += int(gridDim.y) * block_threads)
        cut.write(round, patches + own.first_patch);
}

}  // namespace

DeviceArray<Patch> cut_for_gpu(const Runtime& runtime, const PatchCutter& cutter, std::span<const WorkBox> work) {
    // Kept, because fresh memory costs a page fault for every hundred entries.
    thread_local std::pair<std::vector<PlacedBox>, std::vector<Patch>> kept;
    std::vector<PlacedBox>& boxes = kept.first;
    std::vector<Patch>& on_host = kept.second;
    boxes.clear();
    int count = 0;
    for (const WorkBox& part : work) {
        if (part.box.empty()) continue;
        boxes.push_back({part, count});
        count += PatchCutter::OfBox(cutter, part).patch_count();
    }

    Device& device = runtime.device();
    DeviceArray<Patch> patches(runtime, count);
    constexpr int worth_a_launch = 512;
    if (count < worth_a_launch || std::ssize(boxes) > device.facts().most_blocks) {
        on_host.resize(greater(on_host.size(), patches.size()));
        for (const auto& [part, first] : boxes) {
            const PatchCutter::OfBox cut(cutter, part);
            for (int round = 0; round < cut.rounds(); ++round) cut.write(round, &on_host[first]);
        }
        device.upload(patches.data(), on_host.data(), patches.size() * sizeof(Patch));
        return patches;
    }
    const LaunchBatch batch(device);
    const DeviceArray<PlacedBox> placed(runtime, boxes);
    const auto layers = unsigned(lesser(count / (int(boxes.size()) * block_threads) + 1, 64));
    device.run_kernel("cut boxes into patches", [&] {
        enqueue(device, {unsigned(boxes.size()), block_threads, 0, layers}, cut_kernel, cutter, placed.data(),
                patches.data());
    });
    return patches;
}

}  // namespace ashlar::detail::inline device

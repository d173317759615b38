#include "ashlar/device/memory/host_mirror.hpp"

#include <atomic>

#include "ashlar/base/math.hpp"
#include "ashlar/device/launch/threads.hpp"

namespace ashlar::detail::inline device {

HostMirror::HostMirror(const Runtime& runtime, void* on_device, std::size_t bytes)
    : device_(&runtime.device()), on_device_(on_device), bytes_(bytes) {
    if (!gpu_build) return;
    copy_ = Allocation(runtime, Memory::host, bytes);
    device_->copy(data(), on_device, bytes);
    device_->wait();
}

void HostMirror::store() const {
    if (!gpu_build) return;
    device_->copy(on_device_, data(), bytes_);
    device_->wait();  // the copy's memory is about to be reused
}

void share_on_host(const Device& device, int count, const std::function<void(int)>& work) {
    std::atomic<int> next = 0;
    on_threads(gpu_build || count < 2 ? 1 : lesser(device.facts().workers, count), [&](int /*thread*/) {
        for (int n = next++; n < count; n = next++) work(n);
    });
}

}  // namespace ashlar::detail::inline device

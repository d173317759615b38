#include "ashlar/device/memory/host_mirror.hpp"

#include "ashlar/base/math.hpp"

namespace ashlar::detail::inline device {

HostMirror::HostMirror(const Runtime& runtime, void* on_device, std::size_t bytes)
    : device_(&runtime.device()), on_device_(on_device), bytes_(bytes) {
    if (!gpu_build) return;
    copy_ = Allocation(runtime, Memory::host, bytes);
    device_->copy(data(), on_device, bytes, "copy to host");
    device_->wait();
}

void HostMirror::store() const {
    if (!gpu_build) return;
    device_->copy(on_device_, data(), bytes_, "copy from host");
    device_->wait();  // the copy's memory is about to be reused
}

}  // namespace ashlar::detail::inline device

#pragma once

#include "ashlar/device/device_array.hpp"

namespace ashlar::detail::inline device {

/// Device memory where the host can reach it: on the CPU that memory itself, and on a GPU a copy.
class HostMirror {
public:
    /// Waits for the kernels that write it.
    HostMirror(const Runtime& runtime, void* on_device, std::size_t bytes);

    template <class T = std::byte>
    [[nodiscard]] T* data() const {
        return static_cast<T*>(gpu_build ? copy_.data() : on_device_);
    }

    /// Gives the host's changes to the device.
    void store() const;

private:
    Device* device_;
    void* on_device_;
    std::size_t bytes_;
    Allocation copy_;
};

}  // namespace ashlar::detail::inline device

#pragma once

#include <type_traits>
#include <vector>

#include "ashlar/device/device_span.hpp"
#include "ashlar/device/memory/allocation.hpp"

namespace ashlar {

/// An array in device memory. Kernels capture its `span()`. It may be destroyed while they are still queued. `T` is
/// trivially copyable. Making one throws if the device has no room.
template <class T>
class DeviceArray {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    /// Empty.
    DeviceArray() = default;
    /// The values are unspecified.
    DeviceArray(const Runtime& runtime, std::size_t size) : DeviceArray(runtime, size, detail::Memory::device) {}
    /// @cond LIBRARY
    DeviceArray(const Runtime& runtime, std::size_t size, detail::Memory kind)
        : device_(&runtime.device()), allocation_(runtime, kind, size * sizeof(T)), size_(size) {}
    /// @endcond
    /// A copy of `values`.
    DeviceArray(const Runtime& runtime, const std::vector<T>& values) : DeviceArray(runtime, values.size()) {
        device_->upload(data(), values.data(), size_ * sizeof(T));
    }
    DeviceArray(DeviceArray&&) noexcept = default;
    DeviceArray& operator=(DeviceArray&&) noexcept = default;
    ~DeviceArray() = default;

    [[nodiscard]] DeviceSpan<T> span() { return {device_, data(), size_}; }
    [[nodiscard]] DeviceSpan<const T> span() const { return {device_, data(), size_}; }
    /// For a program's own HIP or CUDA calls.
    [[nodiscard]] T* data() { return reinterpret_cast<T*>(allocation_.data()); }
    [[nodiscard]] const T* data() const { return reinterpret_cast<const T*>(allocation_.data()); }
    [[nodiscard]] std::size_t size() const { return size_; }

    /// Sets every byte.
    void set_to_zero() {
        if (size_ > 0) device_->zero(data(), size_ * sizeof(T));
    }

    /// A copy. Waits for the kernels that write it.
    [[nodiscard]] std::vector<T> to_host() const {
        std::vector<T> values(size_);
        if (size_ > 0) device_->download(values.data(), data(), size_ * sizeof(T));
        return values;
    }

private:
    detail::Device* device_ = nullptr;  // kept alive by the allocation
    detail::Allocation allocation_;
    std::size_t size_ = 0;
};

}  // namespace ashlar

#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "ashlar/device/diagnostics/bounds_fault.hpp"
#include "ashlar/device/memory/allocation.hpp"

namespace ashlar {

template <class T>
class DeviceArray;

/// Values in device memory, for kernels to capture. It does not own them, and it cannot be made from host memory:
/// it comes from a DeviceArray, or from `adopt`.
template <class T>
class DeviceSpan {
public:
    /// Memory that the caller allocated, and keeps until the kernels that use it are done. Throws unless `data` is
    /// memory of the runtime's own device.
    static DeviceSpan adopt(const Runtime& runtime, T* data, std::size_t size) {
        if (size > 0) runtime.device().require_own_memory(data, size * sizeof(T));
        return {&runtime.device(), data, size};
    }

    /// In kernels only. A checked build reports an index that is out of range.
    ASHLAR_INLINE T& operator[](std::int64_t n) const {
#if ASHLAR_GPU && !ASHLAR_DEVICE_PASS
        detail::refuse_host_access();
#endif
#if ASHLAR_CHECKED
        if (n < 0 || n >= size_) return fault_->stand_in_for(data_, n, size_);
#endif
        return data_[n];
    }

    ASHLAR_INLINE std::int64_t size() const { return size_; }
    /// For a program's own HIP or CUDA calls.
    ASHLAR_INLINE T* data() const { return data_; }

    /// A span converts to a span of const values.
    template <class Mutable>
        requires(std::is_const_v<T> && std::is_same_v<const Mutable, T> && !std::is_const_v<Mutable>)
    ASHLAR_INLINE DeviceSpan(const DeviceSpan<Mutable>& other)
        : data_(other.data_), size_(other.size_), fault_(other.fault_) {}

private:
    friend class DeviceSpan<const T>;
    friend class DeviceArray<std::remove_const_t<T>>;

    DeviceSpan(detail::Device* device, T* data, std::size_t size)
        : data_(data),
          size_(std::int64_t(size)),
          fault_(checked_build && device != nullptr ? device->bounds_fault() : nullptr) {}

    T* data_;
    std::int64_t size_;
    detail::BoundsFault* fault_;
};

}  // namespace ashlar

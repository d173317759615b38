#pragma once

#include "ashlar/base/box.hpp"
#include "ashlar/device/launch/atomic.hpp"

namespace ashlar::detail::inline device {

/// The first bad access of a kernel. It lives in device memory, because a GPU thread can neither throw nor print.
struct BoundsFault {
    int raised;
    const char* name;  ///< a host pointer, which the device only carries; null for a DeviceSpan
    Index point;
    int component;
    Box allowed;
    int components;
    std::int64_t item;
    std::int64_t items;
    alignas(16) char sink[256];

    /// Records a bad index of a DeviceSpan, which may be empty, and gives the kernel something harmless to touch.
    template <class T>
    ASHLAR_INLINE T& stand_in_for(T* data, std::int64_t index, std::int64_t size) {
        if (claim(raised)) {
            item = index;
            items = size;
        }
        return sizeof(T) <= sizeof sink ? *reinterpret_cast<T*>(sink) : *data;
    }
};

/// What a view may touch, in a checked build.
struct BoundsGuard {
    BoundsFault* fault;
    const char* name;
    Box allowed;

    /// A call on the CPU, where a copy of it at each access would make kernels very slow to compile.
    ASHLAR_SELDOM bool permits(Index point, int component, int components) const {
        if (allowed.contains(point) && component >= 0 && component < components) return true;
        if (claim(fault->raised)) {
            fault->name = name;
            fault->point = point;
            fault->component = component;
            fault->allowed = allowed;
            fault->components = components;
        }
        return false;
    }
};

}  // namespace ashlar::detail::inline device

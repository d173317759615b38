#pragma once

#include <cstddef>
#include <type_traits>

#include "ashlar/base/box.hpp"
#include "ashlar/device/diagnostics/bounds_fault.hpp"

namespace ashlar {

/// One box of a field, indexed by the level's own indices: `u(i, j, k)` or `u(i, j, k, component)`. The stride along an
/// inactive axis is zero, so a 3D stencil is also right in 1D and 2D. Launchers give views to kernels. A checked build
/// reports an access beyond what the kernel declared.
template <class T>
struct View {
    /// @cond LIBRARY
    T* data;  ///< component 0 at `lo`
    Index lo;
    int stride_y;
    int stride_z;
    int stride_component;
    /// @endcond
    int components;
#if ASHLAR_CHECKED
    /// @cond LIBRARY
    detail::BoundsGuard guard;
    /// @endcond
#endif
    /// The component that `u(i, j, k)` refers to. It is 0, except in a kernel that is called for each component in
    /// turn, such as an interpolator, where it is the one being asked for.
    int own_component = 0;

    ASHLAR_INLINE T& operator()(int i, int j, int k) const { return (*this)(i, j, k, own_component); }
    ASHLAR_INLINE T& operator()(Index point) const { return (*this)(point.x, point.y, point.z, own_component); }

    ASHLAR_INLINE T& operator()(int i, int j, int k, int component) const {
#if ASHLAR_CHECKED
        if (!guard.permits({i, stride_y != 0 ? j : lo.y, stride_z != 0 ? k : lo.z}, component, components))
            return *data;
#endif
        // A GPU pays for 64-bit arithmetic, and a CPU for widening 32-bit results inside its loops.
        using Offset = std::conditional_t<ASHLAR_DEVICE_PASS, int, std::ptrdiff_t>;
        const Offset offset = (Offset{i} - lo.x) + (Offset{j} - lo.y) * stride_y + (Offset{k} - lo.z) * stride_z;
        return data[std::ptrdiff_t{component} * stride_component + offset];
    }

    ASHLAR_INLINE T& operator()(Index point, int component) const {
        return (*this)(point.x, point.y, point.z, component);
    }

    /// @cond LIBRARY
    /// With that component as its component 0.
    [[nodiscard]] ASHLAR_INLINE View from_component(int first) const {
        View view = *this;
        view.data += std::ptrdiff_t{first} * stride_component;
        view.components -= first;
        return view;
    }
    [[nodiscard]] ASHLAR_INLINE View for_component(int component) const {
        View view = *this;
        view.own_component = component;
        return view;
    }
    /// @endcond

    /// A view converts to a view of const values.
    template <class Const>
        requires(!std::is_const_v<T> && std::is_same_v<Const, const T>)
    ASHLAR_INLINE operator View<Const>() const {
#if ASHLAR_CHECKED
        return {data, lo, stride_y, stride_z, stride_component, components, guard, own_component};
#else
        return {data, lo, stride_y, stride_z, stride_component, components, own_component};
#endif
    }
};

}  // namespace ashlar

#pragma once

// Turns a launcher's arguments into an object for the device, which calls the kernel with the current box's views.

#include <tuple>

#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/kernel/kernel_request.hpp"

namespace ashlar::detail::inline mesh {

/// Where a kernel is running.
struct Place {
    int box;
    Box tile{};
    std::byte* scratch = nullptr;
};

template <class T>
struct FieldSource {
    Views<T> views;

    ASHLAR_INLINE View<T> view(const Place& place) const { return views[place.box]; }

    ASHLAR_INLINE void prefetch(int box, const Box& row) const {
        constexpr int ahead = 8192;
        constexpr int cache_line = 64;
        const auto start = reinterpret_cast<std::uintptr_t>(&views[box](row.lo));
        for (int n = 0; n < row.extent().x * int(sizeof(T)); n += cache_line)
            __builtin_prefetch(reinterpret_cast<const void*>(start + ahead + n), 0, 2);  // NOLINT(*-int-to-ptr)
    }
};

template <class T>
struct ScratchSource {
    Scratch<T> shape;
    Index active;
    std::size_t offset;
    AccessRights rights;

    ASHLAR_INLINE View<T> view(const Place& place) const {
        const Box points = Centring{shape.centring.nodal * active}.points(place.tile).grown(shape.halo * active);
        return view_of(reinterpret_cast<T*>(place.scratch + offset), Slot::of(points, active, points.extent().x),
                       shape.components, rights);
    }
};

template <class T>
FieldSource<T> source_of(KernelRequest& request, const FieldAccess<T>& access) {
    using Stored = Field<std::remove_const_t<T>>;
    const Index reach = request.space().ghosts + access.reach;
    if constexpr (std::is_const_v<T>)
        return {static_cast<const Stored*>(access.field)->views(reach)};
    else
        return {static_cast<Stored*>(access.written)->views(reach)};
}

template <class T>
ScratchSource<T> source_of(KernelRequest& request, const Scratch<T>& scratch) {
    const Layout& layout = *request.space().layout;
    return {scratch, layout.geometry().active(), request.next_scratch_offset(),
            AccessRights::of(layout.runtime().device(), "scratch")};
}

struct FailureSource {
    Failure failure;

    ASHLAR_INLINE Failure view(const Place& /*place*/) const { return failure; }
    ASHLAR_INLINE void prefetch(int /*box*/, const Box& /*row*/) const {}
};

inline FailureSource source_of(KernelRequest& request, const MayFail& /*argument*/) { return {request.next_failure()}; }

// A list of sources that ends in the kernel. `at(place)` gives the kernel with its trailing views filled in.
template <class Kernel>
struct KernelEnd {
    static constexpr LaunchHints hints = hints_of<Kernel>;

    Kernel kernel;

    template <class Where, class... Found>
    ASHLAR_INLINE auto at(const Where& /*place*/, Found... views) const {
        return [this, views...](auto... leading) { return kernel(leading..., views...); };
    }
    ASHLAR_INLINE void prefetch(int /*box*/, const Box& /*row*/) const {}
};

template <class Source, class Rest>
struct KernelLink {
    static constexpr LaunchHints hints = hints_of<Rest>;

    Source source;
    Rest rest;

    template <class Where, class... Found>
    ASHLAR_INLINE auto at(const Where& place, Found... views) const {
        return rest.at(place, views..., source.view(place));
    }
    ASHLAR_INLINE void prefetch(int box, const Box& row) const {
        source.prefetch(box, row);
        rest.prefetch(box, row);
    }
};

template <class Request, class Kernel>
KernelEnd<Kernel> bind_kernel(Request& /*request*/, const Kernel& kernel) {
    require_captures_by_value<Kernel>();
    return {kernel};
}

template <class Request, class Kernel, class First, class... Others>
auto bind_kernel(Request& request, const Kernel& kernel, const First& first, const Others&... others) {
    if constexpr (std::is_same_v<First, Over>) {
        return bind_kernel(request, kernel, others...);
    } else {
        const auto source = source_of(request, first);
        const auto rest = bind_kernel(request, kernel, others...);
        return KernelLink<std::remove_const_t<decltype(source)>, std::remove_const_t<decltype(rest)>>{source, rest};
    }
}

/// A body for the point launchers.
template <class Bound>
struct PointBody {
    static constexpr LaunchHints hints{.covers_whole_boxes = true};

    Bound bound;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const { return bound.at(Place{box}); }
    /// On the CPU: asks the cache for what each field stores some way after this row.
    ASHLAR_INLINE void prefetch(int box, const Box& row) const { bound.prefetch(box, row); }
};

template <class Kernel, class... Arguments>
auto point_body(KernelRequest& request, const Kernel& kernel, const Arguments&... arguments) {
    const auto bound = bind_kernel(request, kernel, arguments...);
    return PointBody<std::remove_const_t<decltype(bound)>>{bound};
}

/// A body for the tile launcher.
template <class Bound>
struct TileBody {
    static constexpr LaunchHints hints = hints_of<Bound>;

    Bound bound;

    ASHLAR_INLINE void operator()(int box, Tile tile, std::byte* scratch) const {
        bound.at(Place{box, tile.box, scratch})(tile);
    }
};

template <class Call, class All, std::size_t... N>
auto call_rotated(const Call& call, const All& all, std::index_sequence<N...> /*others*/) {
    return call(std::get<sizeof...(N)>(all), std::get<N>(all)...);
}

/// Calls `call(last, others...)`. Users write the kernel last, where C++ cannot deduce it after a pack.
template <class Call, class... Arguments>
auto with_kernel_first(const Call& call, const Arguments&... arguments) {
    return call_rotated(call, std::tie(arguments...), std::make_index_sequence<sizeof...(Arguments) - 1>());
}

}  // namespace ashlar::detail::inline mesh

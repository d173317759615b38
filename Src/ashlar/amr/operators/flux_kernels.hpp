#pragma once

// The tile kernels that call a program's flux kernel and take the divergence.

#include <array>

#include "ashlar/amr/level.hpp"
#include "ashlar/amr/operators/divergence.hpp"
#include "ashlar/mesh/kernel/bound_kernel.hpp"

namespace ashlar::detail::inline amr {

ASHLAR_INLINE std::array<double, 1> as_components(double flux) { return {flux}; }

template <class Real, std::size_t N>
ASHLAR_INLINE std::array<Real, N> as_components(const std::array<Real, N>& flux) {
    return flux;
}

/// Whether a flux kernel is told which component to give.
template <class Flux, class... T>
inline constexpr bool takes_component = !std::is_invocable_v<const Flux&, int, int, int, int, View<T>...>;

/// How many components a flux kernel gives in one call.
template <class Flux, class... T>
constexpr int flux_components() {
    if constexpr (takes_component<Flux, T...>) {
        static_assert(
            std::is_invocable_r_v<double, const Flux&, int, int, int, int, int, View<T>...>,
            "A flux kernel takes (i, j, k, axis) or (i, j, k, axis, component), and then a view for each `reads`.");
        return 1;
    } else {
        return int(std::tuple_size_v<decltype(as_components(
                       std::declval<const Flux&>()(0, 0, 0, 0, std::declval<View<T>>()...)))>);
    }
}

/// Makes a flux kernel that is told its component into one of a single component.
template <class Flux>
struct OfComponent {
    Flux flux;
    int component;

    template <class... Found>
    ASHLAR_INLINE double operator()(int i, int j, int k, int axis, Found... views) const {
        return flux(i, j, k, axis, component, views...);
    }
};

/// One stage of a tile. Both kernels below call it, so that a flux is compiled once per axis.
template <int N, int Axis, class Flux, class... Found>
ASHLAR_SHARED_LOOP void compute_fluxes(const Box faces, const View<double> fluxes, const Flux flux,
                                       const Found... views) {
    Tile{faces}.for_each(faces, [&](int i, int j, int k) {
        const auto values = as_components(flux(i, j, k, Axis, views...));
        for (int n = 0; n < N; ++n) fluxes(i, j, k, n) = values[n];
    });
}

/// A flux kernel that takes a box of faces along an axis known only at run time.
template <int N, class Flux>
struct FluxesOfBox {
    Flux flux;

    template <class... Found>
    ASHLAR_INLINE void operator()(int axis, const Box& faces, const View<double>& fluxes, Found... views) const {
        if (axis == 0) compute_fluxes<N, 0>(faces, fluxes, flux, views...);
        if (axis == 1) compute_fluxes<N, 1>(faces, fluxes, flux, views...);
        if (axis == 2) compute_fluxes<N, 2>(faces, fluxes, flux, views...);
    }
};

/// What leaves a cell in a step, of component `n`.
template <class T, class Scale>
ASHLAR_INLINE double outflow(const Scale& scale, const View<T>& x, const View<T>& y, const View<T>& z, int i, int j,
                             int k, int n) {
    return flux_divergence(x.for_component(n), y.for_component(n), z.for_component(n), {i, j, k}, scale);
}

// With so many components, the faces of a few cells fill a GPU block's shared memory.
inline constexpr int most_components_in_shared_memory = 256;

/// Computes each flux of a tile once, into scratch, and then takes their divergence.
template <int N, class T, class Flux>
struct ApplyFluxes {
    // A flux of one component needs few registers, so other tiles can run while one waits between its stages.
    static constexpr LaunchHints hints{.blocks_at_once = N == 1 ? 4 : 0,
                                       .scratch_may_spill = N > most_components_in_shared_memory};

    Flux flux;
    FluxScale scale;
    int dimensions;

    template <int Axis, class... Found>
    ASHLAR_INLINE void compute(const Tile& tile, const View<double>& fluxes, Found... views) const {
        if (Axis >= dimensions) {
            tile.for_each(tile.box, [&](int i, int j, int k) {
                for (int n = 0; n < N; ++n) fluxes(i, j, k, n) = 0;
            });
            return;
        }
        compute_fluxes<N, Axis>(Centring::face(Axis).points(tile.box), fluxes, flux, views...);
    }

    template <class... Found>
    ASHLAR_INLINE void operator()(Tile tile, View<T> after, View<const T> before, View<double> x, View<double> y,
                                  View<double> z, Found... views) const {
        compute<0>(tile, x, views...);
        compute<1>(tile, y, views...);
        compute<2>(tile, z, views...);
        scale.with([&](const auto by) {
            tile.for_each(tile.box, [&](int i, int j, int k) {
                for (int n = 0; n < N; ++n)
                    after(i, j, k, n) = T(before(i, j, k, n) - outflow(by, x, y, z, i, j, k, n));
            });
        });
    }
};

/// The same for the rate of change alone. One axis at a time leaves room for larger tiles of many components.
template <int N, class Flux>
struct RateOfFluxes {
    static constexpr LaunchHints hints{.blocks_at_once = N <= 5 ? 3 : 2,
                                       .scratch_may_spill = N > most_components_in_shared_memory};

    Flux flux;
    FluxScale scale;
    int dimensions;

    template <int Axis, class... Found>
    ASHLAR_INLINE void take(const Tile& tile, const View<double>& rate, const View<double>& fluxes,
                            Found... views) const {
        if (Axis >= dimensions) return;
        compute_fluxes<N, Axis>(Centring::face(Axis).points(tile.box), fluxes, flux, views...);
        scale.with([&](const auto by) {
            tile.for_each(tile.box, [&](int i, int j, int k) {
                // All loads come before any store, so that a GPU waits for them once.
                double sums[N];
                ASHLAR_UNROLL
                for (int n = 0; n < N; ++n)
                    sums[n] = (Axis > 0 ? rate(i, j, k, n) : 0) -
                              flux_difference(fluxes.for_component(n), {i, j, k}, Axis, by);
                ASHLAR_UNROLL
                for (int n = 0; n < N; ++n) rate(i, j, k, n) = sums[n];
            });
        });
    }

    template <class... Found>
    ASHLAR_INLINE void operator()(Tile tile, View<double> rate, View<double> fluxes, Found... views) const {
        take<0>(tile, rate, fluxes, views...);
        take<1>(tile, rate, fluxes, views...);
        take<2>(tile, rate, fluxes, views...);
    }
};

// The same three for a kernel that is told its component. A tile takes the components in turn, so its size and its
// scratch do not depend on their number, and what they all read, such as a velocity, stays in the cache.

template <class Flux>
struct ComponentFluxesOfBox {
    Flux flux;

    template <class... Found>
    ASHLAR_INLINE void operator()(int axis, const Box& faces, const View<double>& fluxes, int component,
                                  Found... views) const {
        FluxesOfBox<1, OfComponent<Flux>>{{flux, component}}(axis, faces, fluxes, views...);
    }
};

template <class T, class Flux>
struct ApplyComponentFluxes {
    static constexpr LaunchHints hints{.blocks_at_once = 4};

    Flux flux;
    FluxScale scale;
    int dimensions;

    template <class... Found>
    ASHLAR_INLINE void operator()(Tile tile, View<T> after, View<const T> before, View<double> x, View<double> y,
                                  View<double> z, Found... views) const {
        for (int n = 0; n < after.components; ++n)
            ApplyFluxes<1, T, OfComponent<Flux>>{{flux, n}, scale, dimensions}(
                tile, after.from_component(n), before.from_component(n), x, y, z, views...);
    }
};

template <class Flux>
struct RateOfComponentFluxes {
    static constexpr LaunchHints hints{.blocks_at_once = 4};

    Flux flux;
    FluxScale scale;
    int dimensions;

    template <class... Found>
    ASHLAR_INLINE void operator()(Tile tile, View<double> rate, View<double> fluxes, Found... views) const {
        for (int n = 0; n < rate.components; ++n)
            RateOfFluxes<1, OfComponent<Flux>>{{flux, n}, scale, dimensions}(tile, rate.from_component(n), fluxes,
                                                                             views...);
    }
};

}  // namespace ashlar::detail::inline amr

#pragma once

/// @file
/// Conservative schemes give the library a flux kernel:
///
///     (int i, int j, int k, int axis, views...) -> double, or std::array<double, N> for N components
///
/// It returns the flux, per unit area and time, through the low face of cell (i, j, k) along `axis`. It is called
/// wherever a flux is needed, so no flux has to be stored; a scheme that does store them just looks them up. The
/// arguments before it are `reads(...)`, as for `for_each_cell`; a box's last face is that of a ghost cell. Each call
/// throws unless the field is on cells, with one component for each flux, and the fields on cells are read with a
/// Reach.

#include <array>

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/amr/flux_register.hpp"
#include "ashlar/amr/runge_kutta.hpp"
#include "ashlar/amr/wall_crossing.hpp"
#include "ashlar/base/symmetric_sum.hpp"
#include "ashlar/mesh/for_each.hpp"

namespace ashlar {

namespace detail {

ASHLAR_INLINE std::array<double, 1> as_components(double flux) { return {flux}; }

template <class Real, std::size_t N>
ASHLAR_INLINE std::array<Real, N> as_components(const std::array<Real, N>& flux) {
    return flux;
}

template <class Flux, class... T>
inline constexpr int flux_components = int(
    std::tuple_size_v<decltype(as_components(std::declval<const Flux&>()(0, 0, 0, 0, std::declval<View<T>>()...)))>);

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

/// Adds the fluxes of one level to its side of a register. A tile is a part of a seam.
template <class Bound>
struct RecordFluxes {
    Bound bound;
    const Seam* seams;
    Views<double> totals;
    bool is_fine;
    Index ratio;  ///< 1 on the coarse side
    double duration;

    ASHLAR_INLINE void operator()(int item, Tile tile, std::byte* scratch) const {
        const Seam seam = seams[item];
        const Index to_face = seam.to_face(is_fine);
        const Index parts = ratio.with(seam.axis, 1);
        const Box faces{(tile.box.lo + to_face) * ratio, (tile.box.hi + to_face) * ratio + parts - 1};
        const View<double> fluxes = view_of(reinterpret_cast<double*>(scratch), Slot::of(faces, 1, faces.extent().x),
                                            totals.components, totals.rights);
        bound.at(Place{is_fine ? seam.fine_box : seam.coarse_box})(seam.axis, faces, fluxes);

        const View<double> total = totals[item];
        tile.for_each(tile.box, [&](int i, int j, int k) {
            const Index first = (Index(i, j, k) + to_face) * ratio;
            for (int n = 0; n < totals.components; ++n)
                total(i, j, k, n) +=
                    duration * symmetric_mean(parts, [&](Index part) { return fluxes(first + part, n); });
        });
    }
};

// The count of components may be known only at run time.
template <class Bound>
inline constexpr bool scratch_may_spill<RecordFluxes<Bound>> = true;

/// Records the fluxes that `bound.at(place)(axis, faces, fluxes)` computes, on both of a level's registers and,
/// if the field asks for it, on the walls.
template <class T, class Bound>
void record_at_seams(const char* label, AmrField<T>& field, int level, double duration, const Bound& bound) {
    const Hierarchy& hierarchy = field.hierarchy();
    const auto record = [&](const Sweep& tiles, const Seam* seams, Views<double> totals, bool is_fine) {
        launch_tiles(label, tiles, sizeof(double) * totals.components * FluxPlan::faces_per_tile,
                     RecordFluxes<Bound>{bound, seams, totals, is_fine, is_fine ? hierarchy.ratio() : 1, duration});
    };
    if (level > 0) {
        FluxRegister& below = field.flux_register(level - 1);
        record(below.plan().fine_side, below.plan().seams.data(), below.fine_totals(), true);
    }
    if (level + 1 < hierarchy.level_count()) {
        FluxRegister& above = field.flux_register(level);
        record(above.plan().coarse_side, above.plan().seams.data(), above.coarse_totals(), false);
    }
    if (field.outflow() == nullptr) return;
    const WallSheets& walls = WallSheets::of(hierarchy, level);
    Buffer<double> crossing(hierarchy.runtime(), walls.storage, field.spec().components, "outflow");
    crossing.array.set_to_zero();
    record(walls.tiles, walls.seams.data(), crossing.views, false);
    walls.add_outflow(hierarchy[level].geometry, crossing.views.read_only(), *field.outflow());
}

/// The step over the spacing.
inline Point flux_scale(const Level& level) {
    const Point inverse = level.geometry.inverse_spacing();
    return {level.dt() * inverse.x, level.dt() * inverse.y, level.dt() * inverse.z};
}

/// What leaves a cell in a step.
template <class Faces>
ASHLAR_INLINE double outflow(Point scale, const Faces& x, const Faces& y, const Faces& z, int i, int j, int k, int n) {
    return symmetric_sum(scale.x * (x(i + 1, j, k, n) - x(i, j, k, n)), scale.y * (y(i, j + 1, k, n) - y(i, j, k, n)),
                         scale.z * (z(i, j, k + 1, n) - z(i, j, k, n)));
}

/// Computes each flux of a tile once, into scratch, and then takes their divergence.
template <int N, class T, class Flux>
struct ApplyFluxes {
    Flux flux;
    Point scale;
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
        tile.for_each(tile.box, [&](int i, int j, int k) {
            for (int n = 0; n < N; ++n) after(i, j, k, n) = T(before(i, j, k, n) - outflow(scale, x, y, z, i, j, k, n));
        });
    }
};

/// The same for the rate of change alone. One axis at a time leaves room for larger tiles of many components.
template <int N, class Flux>
struct RateOfFluxes {
    Flux flux;
    Point inverse_spacing;
    int dimensions;

    template <int Axis, class... Found>
    ASHLAR_INLINE void take(const Tile& tile, const View<double>& rate, const View<double>& fluxes,
                            Found... views) const {
        if (Axis >= dimensions) return;
        compute_fluxes<N, Axis>(Centring::face(Axis).points(tile.box), fluxes, flux, views...);
        tile.for_each(tile.box, [&](int i, int j, int k) {
            const Index above = Index(i, j, k) + Index::unit(Axis);
            // All loads come before any store, so that a GPU waits for them once.
            double sums[N];
            ASHLAR_UNROLL
            for (int n = 0; n < N; ++n)
                sums[n] =
                    (Axis > 0 ? rate(i, j, k, n) : 0) + inverse_spacing[Axis] * (fluxes(i, j, k, n) - fluxes(above, n));
            ASHLAR_UNROLL
            for (int n = 0; n < N; ++n) rate(i, j, k, n) = sums[n];
        });
    }

    template <class... Found>
    ASHLAR_INLINE void operator()(Tile tile, View<double> rate, View<double> fluxes, Found... views) const {
        take<0>(tile, rate, fluxes, views...);
        take<1>(tile, rate, fluxes, views...);
        take<2>(tile, rate, fluxes, views...);
    }
};

template <int N, class Flux>
inline constexpr int blocks_at_once<RateOfFluxes<N, Flux>> = N <= 5 ? 3 : 2;

// With so many components, the faces of a few cells fill a GPU block's shared memory.
inline constexpr int most_components_in_shared_memory = 256;
template <int N, class T, class Flux>
inline constexpr bool scratch_may_spill<ApplyFluxes<N, T, Flux>> = N > most_components_in_shared_memory;
template <int N, class Flux>
inline constexpr bool scratch_may_spill<RateOfFluxes<N, Flux>> = N > most_components_in_shared_memory;

// A flux of one component needs few registers, and hides the barriers between stages behind other tiles.
template <class T, class Flux>
inline constexpr int blocks_at_once<ApplyFluxes<1, T, Flux>> = 4;

}  // namespace detail

/// Tells the hierarchy that a program's own update of `field` applied these fluxes for `duration`, which is the
/// step times the weight of a stage. They are evaluated on coarse/fine faces only, and corrected when the levels
/// synchronise. Collective.
template <std::floating_point T, class... ReadsThenFlux>
void record_fluxes(const char* label, AmrField<T>& field, int level, double duration, const ReadsThenFlux&... all) {
    detail::with_kernel_first(
        [&]<class Flux, class... Read>(const Flux& flux, const detail::FieldAccess<Read>&... arguments) {
            constexpr int components = detail::flux_components<Flux, Read...>;
            detail::require_conserved(label, field[level], components);
            (detail::require_both_sides(label, arguments), ...);
            detail::KernelRequest request(label, over(field[level].layout()), arguments...);
            detail::record_at_seams(
                label, field, level, duration,
                detail::bind_kernel(request, detail::FluxesOfBox<components, Flux>{flux}, arguments...));
        },
        all...);
}

/// A whole conservative step of a level: the new values are the old ones less the step times the divergence of the
/// fluxes, which are recorded for correction too. Throws if the step has not begun, or has written the field already.
/// Collective.
template <std::floating_point T, class... ReadsThenFlux>
void apply_fluxes(const char* label, AmrField<T>& field, const Level& level, const ReadsThenFlux&... all) {
    detail::with_kernel_first(
        [&]<class Flux, class... Read>(const Flux& flux, const detail::FieldAccess<Read>&... arguments) {
            constexpr int components = detail::flux_components<Flux, Read...>;
            detail::require_conserved(label, field[level], components);
            (detail::require_both_sides(label, arguments), ...);
            detail::require_unwritten(label, field[level]);
            const auto on_faces = [&](int axis) { return Scratch<double>{components, Centring::face(axis)}; };
            for_each_tile(
                label, writes(field[level]), reads(field.old(level)), on_faces(0), on_faces(1), on_faces(2),
                arguments...,
                detail::ApplyFluxes<components, T, Flux>{flux, detail::flux_scale(level), level.geometry.dimensions()});
            record_fluxes("record fluxes", field, level, level.dt(), detail::filled(arguments)..., flux);
        },
        all...);
}

/// The same for a Runge-Kutta stage: sets the field's rate to minus the divergence of the fluxes. Sources can be added
/// to it afterwards; it throws if the rate is set already. Collective.
template <class... ReadsThenFlux>
void apply_fluxes(const char* label, AmrField<double>& field, const Stage& stage, const ReadsThenFlux&... all) {
    detail::with_kernel_first(
        [&]<class Flux, class... Read>(const Flux& flux, const detail::FieldAccess<Read>&... arguments) {
            constexpr int components = detail::flux_components<Flux, Read...>;
            detail::require_conserved(label, stage.rate(field), components);
            (detail::require_both_sides(label, arguments), ...);
            detail::require_unwritten(label, stage.rate(field));
            const Geometry& geometry = stage.level.geometry;
            for_each_tile(
                label, writes(stage.rate(field)), Scratch<double>{components, Centring::node()}, arguments...,
                detail::RateOfFluxes<components, Flux>{flux, geometry.inverse_spacing(), geometry.dimensions()});
            record_fluxes("record fluxes", field, stage.level, stage.duration, detail::filled(arguments)..., flux);
        },
        all...);
}

}  // namespace ashlar

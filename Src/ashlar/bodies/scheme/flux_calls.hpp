#pragma once

// Calls a program's kernels for the fluxes through faces and walls, and stores what they give.

#include "ashlar/amr/operators/flux_kernels.hpp"
#include "ashlar/amr/reflux/flux_sheets.hpp"
#include "ashlar/base/support/shared.hpp"
#include "ashlar/bodies/extrapolation.hpp"
#include "ashlar/bodies/scheme/cut_update.hpp"
#include "ashlar/bodies/scheme/merging.hpp"
#include "ashlar/device/launch/per_thread.hpp"
#include "ashlar/mesh/exchange/ghost_fill.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/kernel/wall_of_cell.hpp"
#include "ashlar/mesh/layout/cut_table.hpp"

namespace ashlar::detail::inline bodies {

/// Stores what `kernel(leading..., views...)` gives, or else what it gives for each component after `leading`.
template <bool ByComponent, class Call>
ASHLAR_INLINE void store_components(const View<double>& to, Index point, const Call& call) {
    if constexpr (ByComponent) {
        for (int n = 0; n < to.components; ++n) to(point, n) = call(n);
    } else {
        const auto values = as_components(call());
        ASHLAR_UNROLL
        for (int n = 0; n < int(std::tuple_size_v<decltype(values)>); ++n) to(point, n) = values[n];
    }
}

template <int Axis, bool ByComponent, class Flux>
struct StoreFaceFlux {
    Flux flux;

    template <class... Found>
    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> to, Found... views) const {
        store_components<ByComponent>(to, {i, j, k}, [&](auto... n) { return flux(i, j, k, Axis, n..., views...); });
    }
};

template <class Bound, bool ByComponent>
struct StoreWallFlux {
    Bound bound;
    FluxWalls walls;
    Views<double> fluxes;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, box](int i, int j, int k) {
            const Index cell(i, j, k);
            const FluxWalls& own = per_thread(walls);
            if (!own.cuts.is_cut(cell)) return;
            const BodyWall wall = own.at(box, cell);
            store_components<ByComponent>(fluxes[box], cell,
                                          [&](auto... n) { return bound.at(Place{box})(wall, n...); });
        };
    }
};

/// What the kernels read in place of a field. Only values on cells need moving.
template <class T>
class BesideBody {
public:
    BesideBody(const char* label, const FieldAccess<const T>& given) : access_(given) {
        require_both_sides(label, given);
        if (given.fill) fill_together({*given.fill});
        access_.fill = nullptr;
        if constexpr (std::is_same_v<T, double>) {
            if (given.field->centring() != Centring::cell()) return;
            source_ = static_cast<const Field<double>*>(given.field);
            moved_ = std::make_shared<Field<double>>(values_at_centres(*source_, given.reach.largest()));
            access_.field = moved_.get();
        }
    }

    [[nodiscard]] const FieldAccess<const T>& at_centres() const { return access_; }
    /// It spoils those at the centres.
    [[nodiscard]] FieldAccess<const T> at_wall() const {
        if (moved_) extrapolate_to_wall(*source_, *moved_);
        FieldAccess<const T> access = access_;
        access.reach = 0;
        return access;
    }

private:
    FieldAccess<const T> access_;
    const Field<double>* source_ = nullptr;
    Shared<Field<double>> moved_;
};

template <bool ByComponent, class WallFlux, class... Read>
void store_wall_fluxes(const char* label, Field<double>& to, const WallFlux& flux,
                       const FieldAccess<Read>&... arguments) {
    const Layout& layout = to.layout();
    KernelRequest request(label, over(layout), arguments...);
    const auto bound = bind_kernel(request, flux, arguments...);
    launch(label, points_near_wall(layout, 0), 1,
           StoreWallFlux<std::remove_const_t<decltype(bound)>, ByComponent>{bound, FluxWalls::of(layout), to.views(0)});
}

template <class Flux, class WallFlux, class... T>
CutFluxes find_cut_fluxes(const char* label, const Field<double>& model, const Flux& flux, const WallFlux& wall_flux,
                          const BesideBody<T>&... fields) {
    constexpr bool by_component = takes_component<Flux, const T...>;
    constexpr int count = flux_components<Flux, const T...>();
    if constexpr (by_component) {
        static_assert(std::is_invocable_r_v<double, const WallFlux&, BodyWall, int, View<const T>...>,
                      "The wall's kernel takes (BodyWall, component), and then a view for each `reads`.");
    } else {
        static_assert(
            std::tuple_size_v<decltype(as_components(wall_flux(BodyWall{}, std::declval<View<const T>>()...)))> ==
                count,
            "The wall's kernel gives as many components as the flux kernel does.");
    }
    require_conserved(label, model, by_component ? model.components() : count);
    CutFluxes fluxes(model.layout(), model.components());
    (fluxes.follow(*fields.at_centres().field), ...);
    for_each_cell(label, writes(fluxes.faces[0]), fields.at_centres()..., StoreFaceFlux<0, by_component, Flux>{flux});
    for_each_cell(label, writes(fluxes.faces[1]), fields.at_centres()..., StoreFaceFlux<1, by_component, Flux>{flux});
    if (fluxes.faces.size() == 3)
        for_each_cell(label, writes(fluxes.faces[2]), fields.at_centres()...,
                      StoreFaceFlux<2, by_component, Flux>{flux});
    store_wall_fluxes<by_component>(label, fluxes.wall, wall_flux, fields.at_wall()...);
    return fluxes;
}

template <class Flux, class WallFlux, class... T>
CutFluxes cut_fluxes_of(const char* label, const Field<double>& model, const Flux& flux, const WallFlux& wall_flux,
                        const FieldAccess<const T>&... arguments) {
    // In braces, since a fill is collective, and all ranks must take the fields in one order.
    const std::tuple<BesideBody<T>...> fields{BesideBody<T>(label, arguments)...};
    return std::apply([&](const auto&... each) { return find_cut_fluxes(label, model, flux, wall_flux, each...); },
                      fields);
}

inline int level_number(const Level& level) { return level.number; }
inline int level_number(const Stage& stage) { return stage.level.number; }

}  // namespace ashlar::detail::inline bodies

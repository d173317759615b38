#pragma once

// The kernels that the equations on cells share. Each takes the `Flux` of one component, whose `in(box)` is an object
// with `flux<N>(face)`, `step<N>()` and `inverse<N>()` for each of three directions, and `stored(cell)`, the term
// without derivatives. Direction N is axis (`turn` + N) % 3. `is_small` says whether a GPU has the registers to unroll
// it.

#include "ashlar/amr/operators/divergence.hpp"
#include "ashlar/multigrid/cell/cell_problem.hpp"
#include "ashlar/multigrid/setup/residuals.hpp"

namespace ashlar::detail::inline multigrid {

template <int N, class InBox>
ASHLAR_INLINE double net_outflow(const InBox& box, Index cell) {
    return flux_difference([&](Index face) { return box.template flux<N>(face); }, cell, box.template step<N>(),
                           box.template inverse<N>());
}

template <class Flux>
struct CellResidual {
    // By itself nvcc saves registers, and has too few of a point's loads in flight.
    static constexpr LaunchHints hints{.covers_whole_boxes = Flux::is_small, .blocks_at_once = 4};

    Flux op;
    Source rhs;
    Shift shift;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [in = op.in(box), source = rhs[box], less = shift](int i, int j, int k) {
            const Index cell(i, j, k);
            return PointResidual{less.taken_from(source(cell)) - in.stored(cell) -
                                 (net_outflow<0>(in, cell) + net_outflow<1>(in, cell) + net_outflow<2>(in, cell))};
        };
    }
};

// Calls `use(flux)` with the function that gives the flux through a face normal to `axis`.
template <class Flux, class Use>
ASHLAR_INLINE void with_flux(const Flux& op, int box, int axis, const Use& use) {
    const int direction = (axis + 3 - op.turn) % 3;
    if (direction == 0)
        use([in = op.in(box)](Index face) { return in.template flux<0>(face); });
    else if (direction == 1)
        use([in = op.in(box)](Index face) { return in.template flux<1>(face); });
    else
        use([in = op.in(box)](Index face) { return in.template flux<2>(face); });
}

template <class Flux>
struct StoreFluxes {
    Flux op;
    Views<double> faces;
    int axis;
    int component;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, box, to = faces[box]](int i, int j, int k) {
            with_flux(op, box, axis, [&](const auto& flux) { to(i, j, k, component) = flux({i, j, k}); });
        };
    }
};

template <class Flux>
struct RecordInterface {
    Flux op;
    const Interface* interfaces;
    Views<double> totals;
    int component;
    bool is_fine;
    Index ratio;  // 1 on the coarse side

    ASHLAR_INLINE void operator()(int item, Tile tile, std::byte* /*scratch*/) const {
        const Interface interface = interfaces[item];
        int box = is_fine ? interface.fine_box : interface.coarse_box;
        ASHLAR_PER_THREAD(box);
        with_flux(op, box, interface.axis, [&](const auto& flux) {
            tile.for_each(tile.box, [&](int i, int j, int k) {
                totals[item](i, j, k, component) = interface.mean_flux<false>({i, j, k}, is_fine, ratio, flux);
            });
        });
    }
};

template <class Flux>
CellResidual<Flux> residual_of(const CellProblem& problem, const CellProblem::Operand& on, const Flux& flux,
                               Shift shift) {
    return {flux, problem.rhs.on(on.level, on.part.first + on.component), shift};
}

template <class Flux>
void record_on_interface(const Flux& flux, int component, const FluxSheets& sheets) {
    launch_tiles(
        "multigrid: record fluxes", sheets.tiles, 0,
        RecordInterface<Flux>{flux, sheets.interfaces, sheets.totals, component, sheets.is_fine, sheets.ratio});
}

template <class Flux>
void store_on_faces(const Flux& flux, int component, int axis, Field<double>& faces) {
    const KernelRequest request("multigrid: fluxes", writes(faces));
    launch("multigrid: fluxes", request.points(), 1, StoreFluxes<Flux>{flux, faces.views(0), axis, component});
    faces.mark_written();
}

}  // namespace ashlar::detail::inline multigrid

#pragma once

// The kernels that the equations on cells share. Each takes a `Flux`, whose `in(box, component)` is an object with
// `flux<N>(face)` and `axis<N>()` for each of three directions, a `scale()` for their differences, and `stored(cell)`,
// the term without derivatives. If its components are `coupled`, direction N is axis (component + N) % 3, and otherwise
// axis N. It `is_constant` if its coefficients are plain numbers, and `is_uniform` if all cells are alike.

#include "ashlar/amr/operators/divergence.hpp"
#include "ashlar/multigrid/cell/cell_problem.hpp"
#include "ashlar/multigrid/setup/residuals.hpp"

namespace ashlar::detail::inline multigrid {

/// As much of a metric as the kernels for a uniform mesh need.
struct UniformCells : UniformScale {
    static constexpr bool is_uniform = true;
};

/// Calls `use` with that, or else with the Metric.
template <class Use>
void with_cells(const Layout& layout, const Use& use) {
    layout.geometry().is_uniform() ? use(UniformCells{{layout.geometry().inverse_spacing()}}) : use(layout.metric());
}

template <int N, class InBox>
ASHLAR_INLINE double net_outflow(const InBox& box, Index cell) {
    return flux_difference([&](Index face) { return box.template flux<N>(face); }, cell, box.template axis<N>(),
                           box.scale());
}

/// A coefficient that needs no reading.
struct Number {
    double value;

    ASHLAR_INLINE Number in(int /*box*/, int /*component*/) const { return *this; }
    ASHLAR_INLINE double operator()(Index /*point*/) const { return value; }
};

template <class Flux>
struct CellResidual {
    // Coupled components read the same values. A GPU's thread takes them all, and so reads those once. On an
    // AMD GPU, the views of all components' coefficients would leave registers for only one wavefront.
    static constexpr bool takes_all =
        gpu_build && Flux::coupled && Flux::is_uniform && (ASHLAR_NVCC || Flux::is_constant);
    // By itself nvcc saves registers, and has too few of a point's loads in flight.
    static constexpr LaunchHints hints{.covers_whole_boxes = !Flux::coupled,
                                       .blocks_at_once = takes_all                            ? 3
                                                         : Flux::coupled && !Flux::is_uniform ? 0
                                                                                              : 4};

    Flux op;
    Source rhs;
    Shifts shifts;

    ASHLAR_INLINE auto of_component(int box, int n) const {
        return [in = op.in(box, n), source = rhs.in(box, n), less = shifts[n]](int i, int j, int k) {
            const Index cell(i, j, k);
            return PointResidual{less.taken_from(source(cell)) - in.stored(cell) -
                                 (net_outflow<0>(in, cell) + net_outflow<1>(in, cell) + net_outflow<2>(in, cell))};
        };
    }

    ASHLAR_INLINE auto bind(int box, [[maybe_unused]] int layer) const {
        if constexpr (takes_all) {
            ASHLAR_PER_THREAD(box);
            return AllComponents{*this, box};
        } else {
            return of_component(box, Flux::coupled ? layer : 0);
        }
    }

    struct AllComponents {
        const CellResidual& body;
        int box;

        ASHLAR_INLINE PointResiduals operator()(int i, int j, int k) const {
            const auto of = [&](int n) { return body.of_component(box, n)(i, j, k); };
            if (body.op.u.components == 3) return {{of(0), of(1), of(2)}};
            return {{of(0), body.op.u.components == 2 ? of(1) : PointResidual{}, {}}};
        }
    };
};

// Calls `use(flux)` with the function that gives a component's flux through a face normal to `axis`.
template <class Flux, class Use>
ASHLAR_INLINE void with_flux(const Flux& op, int box, int component, int axis, const Use& use) {
    const int direction = Flux::coupled ? (axis + 3 - component) % 3 : axis;
    if (direction == 0)
        use([in = op.in(box, component)](Index face) { return in.template flux<0>(face); });
    else if (direction == 1)
        use([in = op.in(box, component)](Index face) { return in.template flux<1>(face); });
    else
        use([in = op.in(box, component)](Index face) { return in.template flux<2>(face); });
}

template <class Flux>
struct StoreFluxes {
    Flux op;
    Views<double> faces;
    int axis;

    ASHLAR_INLINE auto bind(int box, int component) const {
        ASHLAR_PER_THREAD(box);
        ASHLAR_PER_THREAD(component);
        return [this, box, component, to = faces[box]](int i, int j, int k) {
            with_flux(op, box, component, axis, [&](const auto& flux) { to(i, j, k, component) = flux({i, j, k}); });
        };
    }
};

template <class Flux>
struct RecordInterface {
    Flux op;
    const Interface* interfaces;
    Views<double> totals;
    bool is_fine;
    Index ratio;  // 1 on the coarse side

    ASHLAR_INLINE Metric tables() const {
        if constexpr (Flux::is_uniform)
            return {};
        else
            return op.cells;
    }

    ASHLAR_INLINE auto bind(int item, int component) const {
        return [this, interface = interfaces[item], total = totals[item], component](int i, int j, int k) {
            with_flux(op, is_fine ? interface.fine_box : interface.coarse_box, component, interface.axis,
                      [&](const auto& flux) {
                          total(i, j, k, component) =
                              interface.recorded_flux<false>(tables(), {i, j, k}, is_fine, ratio, flux);
                      });
        };
    }
};

template <class Flux>
CellResidual<Flux> residual_of(const CellProblem& problem, const CellProblem::Operand& on, const Flux& flux,
                               const Shifts& shifts) {
    return {flux, problem.rhs.on(on.level, on.part.first), shifts};
}

template <class Flux>
void store_scaled_residual(const CellResidual<Flux>& body, double scale, Field<float>& r, Reduction& largest) {
    const char* label = "multigrid: residual";
    if constexpr (Flux::is_uniform)
        store_float(label, body, scale, r, largest);
    else
        store_float(label, ByVolume<CellResidual<Flux>>{body, VolumeShares::of(r.layout())}, scale, r, largest);
}

template <class Flux>
void record_on_interface(const Flux& flux, const FluxSheets& sheets, const PackedWorkList& cells) {
    launch("multigrid: record fluxes", cells, sheets.totals.components,
           RecordInterface<Flux>{flux, sheets.interfaces, sheets.totals, sheets.is_fine, sheets.ratio});
}

template <class Flux>
void store_on_faces(const Flux& flux, int axis, Field<double>& faces) {
    const KernelRequest request("multigrid: fluxes", writes(faces));
    launch("multigrid: fluxes", request.points(), faces.components(), StoreFluxes<Flux>{flux, faces.views(0), axis});
    faces.mark_written();
}

}  // namespace ashlar::detail::inline multigrid

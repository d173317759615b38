#include "ashlar/amr/reflux/cut_correction.hpp"

#include <utility>

#include "ashlar/amr/operators/coarse_fine.hpp"
#include "ashlar/amr/operators/interpolation_plan.hpp"
#include "ashlar/mesh/arithmetic.hpp"
#include "ashlar/mesh/exchange/ghost_fill.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/kernel/cut_stencil.hpp"
#include "ashlar/mesh/layout/cut_table.hpp"
#include "ashlar/mesh/layout/metric_tables.hpp"

namespace ashlar::detail::inline amr {
namespace {

// A cell with less fluid shares its gain.
constexpr double large_cell = 0.5;

// Turns each gain into the change of the cells that share it.
struct DivideGains {
    CutCells cuts;
    VolumeShares shares;
    Views<const int> presence;
    Views<double> gains;

    ASHLAR_INLINE auto bind(int box, int n) const {
        return [this, n, is_present = presence[box], gain = gains[box]](int i, int j, int k) {
            const Index cell(i, j, k);
            const CutCell& own = cuts[cell];
            double volume = own.fraction;
            for (int side = 0; side < 6 && own.fraction < large_cell; ++side) {
                const Index next = cell + step_to(side);
                if (own.apertures[side] > 0 && !cuts.is_beyond_wall(next) && is_present(next) != 0)
                    volume += cuts.fraction(next) * shares(next) / shares(cell);
            }
            gain(cell, n) = volume > 0 ? gain(cell, n) / greater(volume, 1e-200) : 0;
        };
    }
};

struct GatherShares {
    CutCells cuts;
    Views<const double> gains;
    Views<double> shared;

    ASHLAR_INLINE auto bind(int box, int n) const {
        return [this, n, gain = gains[box], to = shared[box]](int i, int j, int k) {
            const Index cell(i, j, k);
            const CutCell& own = cuts[cell];
            double sum = 0;
            ASHLAR_NO_UNROLL
            for (int side = 0; side < 6; ++side) {
                const Index next = cell + step_to(side);
                if (own.apertures[side] > 0 && !cuts.is_beyond_wall(next) && cuts.fraction(next) < large_cell)
                    sum += gain(next, n);
            }
            to(cell, n) = sum;
        };
    }
};

}  // namespace

void add_beside_body(Field<double>& mismatch, std::span<Field<double>* const> levels) {
    const char* label = "correct fluxes beside the body";
    const Layout& layout = mismatch.layout();
    const int components = mismatch.components();
    const Field<int> presence = cells_of_level(layout, 1);
    launch(label, points_near_wall(layout, 1), components,
           DivideGains{layout.cut_cells(), VolumeShares::of(layout), presence.views(presence.ghosts()),
                       mismatch.views(0)});
    exchange_ghosts(mismatch);
    Field<double> shared(layout, {.name = mismatch.name(), .components = components});
    launch(label, points_near_wall(layout, 1), components,
           GatherShares{layout.cut_cells(), mismatch.views(mismatch.ghosts()).read_only(), shared.views(0)});
    axpy(*levels.front(), 1, mismatch);
    axpy(*levels.front(), 1, shared);

    for (Field<double>* fine : levels.subspan(1)) {
        Field<double> finer(fine->layout(), shared.spec(), Unwritten{});
        struct Key : CacheKey<InterpolationPlan> {};
        const auto& plan = fine->layout().cached<Key>({}, shared.layout(), [&] {
            return InterpolationPlan(shared.layout(), finer, Interpolation::constant,
                                     local_points(fine->layout(), Centring::cell()));
        });
        plan.run<double>({std::as_const(shared).views(0)}, shared.spec(), 0, finer.views(0));
        finer.mark_written();
        axpy(*fine, 1, finer);
        shared = std::move(finer);
    }
}

}  // namespace ashlar::detail::inline amr

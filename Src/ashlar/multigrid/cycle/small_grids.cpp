#include "ashlar/multigrid/cycle/small_grids.hpp"

#include "ashlar/device/launch/launch.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

struct SmallCycle {
    const SmallGrid* all_grids;
    int count;
    float steepness;
    int return_colour;

    ASHLAR_INLINE static void wrap(const SmallGrid& grid, const View<float>& values) {
        const Box box = grid.coarsening.domain;
        const Index periodic = grid.coarsening.periodic;
        if (periodic == 0) return;
        Tile{box}.for_each(box.grown(cycle_ghosts * periodic), [&](int i, int j, int k) {
            const auto inside = [&](int index, int axis) {
                return (index + 2 * box.extent()[axis]) % box.extent()[axis];
            };
            if (!box.contains(Index(i, j, k))) values(i, j, k) = values(inside(i, 0), inside(j, 1), inside(k, 2));
        });
    }

    ASHLAR_INLINE static void smooth_twice(const SmallGrid& grid, int first_colour) {
        const Smoothing how{grid.smoothing.factor, first_colour, grid.smoothing.active};
        for (int sweep = 0; sweep < 2; ++sweep) {
            const View<float> after = sweep == 0 ? grid.spare : grid.u;
            const View<float> before = sweep == 0 ? grid.u : grid.spare;
            smooth(Tile{grid.coarsening.domain}, VaryingStencil{grid.stencil}, how, grid.f, before, grid.scratch,
                   after);
            wrap(grid, after);
        }
    }

    ASHLAR_INLINE void descend(const SmallGrid& grid, const SmallGrid& coarser) const {
        restrict_residual(Tile{coarser.coarsening.domain}, grid.coarsening, VaryingStencil{grid.stencil}, grid.f,
                          grid.u, grid.scratch, coarser.f);
        wrap(coarser, coarser.f);
    }

    ASHLAR_INLINE void ascend(const SmallGrid& grid, const SmallGrid& coarser) const {
        add_correction(Tile{coarser.coarsening.domain}, grid.coarsening, coarser.u, grid.slopes, steepness,
                       grid.scratch, grid.coarsening.domain, grid.u);
        wrap(grid, grid.u);
    }

    // One loop down and up, so that the kernel holds one copy of each step.
    ASHLAR_INLINE void operator()(int /*item*/, Tile tile, std::byte* /*scratch*/, int component) const {
        const SmallGrid* const grids = all_grids + component * count;
        for (int visit = 0; visit < 2 * count; ++visit) {
            const int n = lesser(visit, 2 * count - 1 - visit);
            int own = n;
            ASHLAR_PER_THREAD(own);
            const SmallGrid grid = grids[own];  // a copy need not be read again after each stage
            const bool is_return = visit > n;
            if (visit == count && grid.coarsening.domain.size() == 1) continue;  // one sweep has solved it
            if (visit > count) {
                ascend(grid, grids[n + 1]);
            } else if (!is_return) {
                const View<float> u = grid.u;
                tile.for_each(grid.coarsening.domain.grown(cycle_ghosts * grid.coarsening.periodic),
                              [&](int i, int j, int k) { u(i, j, k) = 0; });
            }
            smooth_twice(grid, is_return ? return_colour : 0);
            if (visit < count - 1) descend(grid, grids[n + 1]);
        }
    }
};

}  // namespace

void cycle_small_grids(const WorkList& one_tile, const DeviceArray<SmallGrid>& grids, int components, float steepness,
                       int return_colour) {
    launch_tiles("multigrid: small grids", one_tile, 0,
                 SmallCycle{grids.data(), int(grids.size()) / components, steepness, return_colour}, components);
}

}  // namespace ashlar::detail::inline multigrid

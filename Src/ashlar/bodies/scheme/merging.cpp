#include "ashlar/bodies/scheme/merging.hpp"

#include <utility>

#include "ashlar/amr/operators/coarse_fine.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/exchange/ghost_fill.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/kernel/kernel_request.hpp"
#include "ashlar/mesh/layout/cut_table.hpp"

namespace ashlar::detail::inline bodies {
namespace {

// A cell of this volume can take a whole step.
constexpr double enough = 0.5;
// A smaller one draws this many times what it lacks from its neighbours, since it has to share them: each keeps half
// for itself. With less, sound rings in a sliver along a wall that follows the mesh.
constexpr double overdraft = 3;

struct ChooseMerging {
    CutCells cuts;
    int sides;
    Views<int> result;

    ASHLAR_INLINE Merging choose_for(Index cell) const {
        const CutCell& own = cuts[cell];
        if (own.fraction >= enough || own.fraction == 0) return Merging::pack(0, 0, 0);
        const auto aperture = [&](int side) {
            return cuts.is_beyond_wall(cell + step_to(side)) ? 0 : own.apertures[side];
        };
        double widest = 1e-100;
        double widest_within = 0;
        for (int side = 0; side < sides; ++side) {
            widest = greater(widest, own.apertures[side]);
            widest_within = greater(widest_within, aperture(side));
        }

        // The neighbours behind the widest faces lie along the normal. The others come in only if those are too small.
        int ahead = 0;
        int all = 0;
        double volume_ahead = 0;
        double volume = 0;
        double steadying = own.fraction;
        for (int side = 0; side < sides; ++side) {
            if (aperture(side) == 0) continue;
            const double fraction = cuts.fraction(cell + step_to(side));
            steadying += fraction * aperture(side) / widest;
            all |= 1 << side;
            volume += fraction;
            if (aperture(side) < 0.6 * widest_within) continue;
            ahead |= 1 << side;
            volume_ahead += fraction;
        }
        const double lack = enough - own.fraction;
        // In a crevice, sound would cross between the walls many times in a step. Beside one plane wall there is always
        // enough.
        int halvings = 0;
        for (double depth = steadying / widest; depth < enough && halvings < 127; depth *= 2) ++halvings;
        const bool suffices = volume_ahead >= lack;
        const double drawn = overdraft * lack;
        return Merging::pack(suffices ? ahead : all, drawn / greater(suffices ? volume_ahead : volume, drawn),
                             halvings);
    }

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, to = result[box]](int i, int j, int k) { to(i, j, k) = choose_for({i, j, k}).bits; };
    }
};

// Several threads may set one mark.
struct MarkNearWall {
    CutCells cuts;
    Index active;
    Views<int> marks;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, stored = marks.slots[box].box, mark = marks[box]](int i, int j, int k) {
            if (!cuts.is_cut({i, j, k})) return;
            ASHLAR_NO_UNROLL
            for (int number = 0; number < block_cells; ++number)
                if (const Index cell = Index(i, j, k) + block_offset(number) * active; stored.contains(cell))
                    mark(cell) = 1;
        };
    }
};

struct KeepMergings {
    Views<const int> from;
    Views<int> marks;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [found = from[box], kept = marks[box]](int i, int j, int k) {
            kept(i, j, k) = found(i, j, k) | int(unsigned(kept(i, j, k)) << 31);
        };
    }
};

Buffer<int> choose_mergings(const Layout& layout) {
    const char* label = "body: choose neighbourhoods";
    Field<int> found = cells_of_level(layout, Merging::ghosts);
    launch(label, points_near_wall(layout, 0), 1,
           ChooseMerging{layout.cut_cells(), 2 * layout.geometry().dimensions(), found.views(0)});
    exchange_ghosts(found);
    // A Field would keep the layout alive.
    Buffer<int> kept(layout.runtime(), found.storage(), 1, "neighbourhoods");
    kept.array.set_to_zero();
    launch(label, points_near_wall(layout, 0, Centring::cell(), Merging::ghosts), 1,
           MarkNearWall{layout.cut_cells(), layout.geometry().active(), kept.views});
    launch(label, KernelRequest(label, with_ghosts(found)).points(), 1,
           KeepMergings{std::as_const(found).views(found.ghosts()), kept.views});
    return kept;
}

}  // namespace

Views<const int> Merging::of(const Layout& layout) {
    struct Key : CacheKey<Buffer<int>> {};
    return layout.cached<Key>({}, [&] { return choose_mergings(layout); }).views.read_only();
}

}  // namespace ashlar::detail::inline bodies

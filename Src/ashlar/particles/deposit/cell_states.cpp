#include "ashlar/particles/deposit/cell_states.hpp"

#include "ashlar/amr/operators/coarse_fine.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/kernel/kernel_request.hpp"

namespace ashlar::detail::inline particles {
namespace {

struct FindClosedNeighbours {
    Views<const int> states;
    Views<int> closed;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [state = states[box], to = closed[box]](int i, int j, int k) {
            int bits = 0;
            ASHLAR_UNROLL
            for (int z = -1; z <= 1; ++z) {
                ASHLAR_UNROLL
                for (int y = -1; y <= 1; ++y) {
                    ASHLAR_UNROLL
                    for (int x = -1; x <= 1; ++x)
                        bits |= state(i + x, j + y, k + z) == open_cell ? 0 : neighbour_bit({x, y, z});
                }
            }
            to(i, j, k) = bits;
        };
    }
};

}  // namespace

Field<int> cell_states(const Hierarchy& hierarchy, int level) {
    const Layout& layout = hierarchy[level].layout;
    Field<int> states(layout, {.name = "particles.cells", .ghosts = 1});
    set_points(KernelRequest("particles: find open cells", writes(states)).points(), states, open_cell);
    if (level + 1 < hierarchy.level_count())
        set_points(covered_cells(layout, hierarchy[level + 1].layout), states, covered_cell);
    exchange_ghosts(states);
    return states;
}

Field<int> closed_neighbours(const Field<int>& states) {
    Field<int> closed(states.layout(), {.name = "particles.closed"}, Unwritten{});
    const KernelRequest request("particles: find level edges", writes(closed));
    launch("particles: find level edges", request.points(), 1,
           FindClosedNeighbours{states.views(states.ghosts()), closed.views(0)});
    request.mark_written();
    return closed;
}

}  // namespace ashlar::detail::inline particles

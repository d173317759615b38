#include "ashlar/particles/deposit/cell_states.hpp"

#include "ashlar/amr/operators/coarse_fine.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/kernel/kernel_request.hpp"

namespace ashlar::detail::inline particles {
namespace {

struct FindCellsNearEdge {
    Views<const int> states;
    Views<int> near_edge;
    Box walls;  // the cells within them
    Index reach;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, state = states[box], to = near_edge[box]](int i, int j, int k) {
            const Box around = Box{{i, j, k}, {i, j, k}}.grown(reach) & walls;
            int is_near = 0;
            for (int z = around.lo.z; z <= around.hi.z; ++z)
                for (int y = around.lo.y; y <= around.hi.y; ++y)
                    for (int x = around.lo.x; x <= around.hi.x; ++x) is_near |= int{state(x, y, z) != open_cell};
            to(i, j, k) = is_near;
        };
    }
};

}  // namespace

Field<int> cell_states(const Hierarchy& hierarchy, int level, Index ghosts) {
    const Layout& layout = hierarchy[level].layout;
    Field<int> states(layout, {.name = "particles.cells", .ghosts = ghosts});
    set_points(KernelRequest("particles: find open cells", writes(states)).points(), states, open_cell);
    if (level + 1 < hierarchy.level_count())
        set_points(covered_cells(layout, hierarchy[level + 1].layout), states, covered_cell);
    exchange_ghosts(states);
    return states;
}

Field<int> cells_near_edge(const Field<int>& states, Index reach) {
    const Geometry& geometry = states.geometry();
    Field<int> near_edge(states.layout(), {.name = "particles.near_edge"}, Unwritten{});
    const KernelRequest request("particles: find level edges", writes(near_edge));
    launch("particles: find level edges", request.points(), 1,
           FindCellsNearEdge{states.views(states.ghosts()), near_edge.views(0),
                             geometry.domain().grown(reach * geometry.periodic()), reach});
    request.mark_written();
    return near_edge;
}

}  // namespace ashlar::detail::inline particles

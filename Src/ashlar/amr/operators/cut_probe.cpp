#include "ashlar/amr/operators/cut_probe.hpp"

#include "ashlar/device/device_array.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/kernel/cut_stencil.hpp"
#include "ashlar/mesh/kernel/wall_of_cell.hpp"

namespace ashlar::detail::inline amr {
namespace {

struct WeighProbe {
    CutCells cuts;
    Index home;
    Point from_centre;  // in cells
    CutProbe* result;

    // A place on a wall that lies between two cells belongs to the one with fluid.
    ASHLAR_INLINE void find_cell() const {
        result->kind = cuts.is_covered(home) ? CutProbe::Kind::in_body : CutProbe::Kind::among_whole_cells;
        result->cell = home;
        ASHLAR_NO_UNROLL
        for (int number = 0; number < block_cells; ++number) {
            const Index other = home + block_offset(number);
            const Point gap = magnitudes(from_centre - as_point(other - home));
            if (result->kind == CutProbe::Kind::among_whole_cells && cuts.slot(other) != CutCells::whole)
                result->kind = CutProbe::Kind::beside_wall;
            if (result->kind == CutProbe::Kind::in_body && greater(gap.x, greater(gap.y, gap.z)) < 0.5 + 1e-9 &&
                !cuts.is_covered(other) && !cuts.is_beyond_wall(other)) {
                result->kind = CutProbe::Kind::beside_wall;
                result->cell = other;
            }
        }
    }

    ASHLAR_INLINE void operator()(std::int64_t /*once*/) const {
        find_cell();
        const Index cell = result->cell;
        const Point centroid = cuts[cell].centroid;
        const int neighbours = joined_neighbours(cuts, cell);
        GradientFit fit;
        Point dual;
        result->weights[block_middle] = 1;
        ASHLAR_NO_UNROLL
        for (int turn = 0; turn < 2 * block_cells; ++turn) {
            if (turn == block_cells) dual = fit.gradient(from_centre + as_point(home - cell) - centroid);
            const int number = turn % block_cells;
            if ((neighbours >> number & 1) == 0) continue;
            const Point at = as_point(block_offset(number)) + cuts[cell + block_offset(number)].centroid - centroid;
            const double weight = 1 / (inner(at, at) + 0.25);
            if (turn < block_cells) fit.add(at, weight);
            result->weights[number] = weight * inner(at, dual);
            result->weights[block_middle] -= result->weights[number];
        }
    }
};

}  // namespace

CutProbe CutProbe::at(const Layout& layout, Point place) {
    const CutPlaces places = CutPlaces::of(layout);
    const Box domain = layout.geometry().domain();
    const auto cells_up_to = [&](int axis) {
        return places.widths[axis] > 0 ? (place[axis] - places.origin[axis]) / places.widths[axis] : 0;
    };
    const Point in_cells{cells_up_to(0), cells_up_to(1), cells_up_to(2)};
    const Index nearest(int(std::lround(in_cells.x)), int(std::lround(in_cells.y)), int(std::lround(in_cells.z)));
    const Index home = lesser(greater(nearest, domain.lo), domain.hi);

    std::vector<CutProbe> found;
    for (int box = 0; box < layout.local_count(); ++box) {
        if (!layout.local_box(box).contains(home)) continue;
        DeviceArray<CutProbe> result(layout.runtime(), std::vector<CutProbe>(1));
        launch_indices("probe", layout.runtime(), 1,
                       WeighProbe{layout.cut_cells(), home, in_cells - as_point(home), result.data()});
        found = result.to_host();
    }
    found = layout.runtime().ranks().all_gather(found);
    return found.empty() ? CutProbe{} : found.front();
}

}  // namespace ashlar::detail::inline amr

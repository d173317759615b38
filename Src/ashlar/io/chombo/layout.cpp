#include "ashlar/io/chombo/layout.hpp"

#include <cmath>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/geometry/ratio.hpp"
#include "ashlar/io/plot/snapshot_reading.hpp"

namespace ashlar::detail::inline io {
namespace {

constexpr std::size_t most_levels = 10;  // yt takes level_10 before level_2
constexpr double rounding = 1e-12;

[[noreturn]] void refuse(const std::string& cause) {
    fail("an HDF5 plot cannot state this geometry truthfully: {}; use output.format=plotfile, which can", cause);
}

Index shift_of(const Geometry& geometry) {
    const double dx = geometry.spacing().x;
    Index shift = 0;
    for (int axis = 0; axis < geometry.dimensions(); ++axis) {
        if (std::abs(geometry.spacing()[axis] - dx) > rounding * dx)
            refuse(fmt::format("its cells are {} wide along x and {} along {}, and the layout has cubes only", dx,
                               geometry.spacing()[axis], "xyz"[axis]));
        const double first = std::round(geometry.lo()[axis] / dx);
        if (std::abs(geometry.lo()[axis] / dx - first) > rounding * (1 + std::abs(first)))
            refuse(fmt::format("the domain starts at {} = {}, which is not a whole number of cells from zero",
                               "xyz"[axis], geometry.lo()[axis]));
        if (std::abs(first) > Geometry::index_limit)
            refuse(fmt::format("the domain starts {:.3g} cells from zero, too many for its indices", first));
        shift = shift.with(axis, int(first) - geometry.domain().lo[axis]);
    }
    return shift;
}

}  // namespace

std::vector<Index> chombo_shifts(const std::vector<Geometry>& levels) {
    if (!levels.front().is_uniform()) refuse("the mesh is curved or graded, and the layout has cubes only");
    if (levels.size() > most_levels)
        refuse(fmt::format("it may have {} levels, and yt reads at most {}", levels.size(), most_levels));
    for (std::size_t level = 1; level < levels.size(); ++level) {
        const Index ratio = ratio_between(levels[level - 1], levels[level]);
        if (ratio.x == 1 || ratio != levels[0].on_active_axes(ratio_between(levels[0], levels[1]).x))
            refuse("the layout has one ratio of refinement for all axes and levels");
    }
    std::vector<Index> shifts;
    shifts.reserve(levels.size());
    for (const Geometry& level : levels) shifts.push_back(shift_of(level));
    return shifts;
}

void append_box(std::vector<std::int32_t>& numbers, const Box& box, int dimensions) {
    for (const Index end : {box.lo, box.hi})
        for (int axis = 0; axis < dimensions; ++axis) numbers.push_back(end[axis]);
}

Element per_axis_element(const std::string& prefix, const char* letters, int dimensions, Scalar type) {
    Element element;
    for (int axis = 0; axis < dimensions; ++axis) element.members.push_back({prefix + letters[axis], type});
    return element;
}

}  // namespace ashlar::detail::inline io

#include "ashlar/io/picture/pixel_map.hpp"

#include <algorithm>

namespace ashlar::detail::inline io {
namespace {

std::vector<int> cells_under(const Geometry& geometry, int axis, int pixels) {
    const std::int64_t count = geometry.domain().extent()[axis];
    std::vector<int> cells(pixels);
    for (int pixel = 0; pixel < pixels; ++pixel)
        cells[pixel] = geometry.domain().lo[axis] + int((2 * pixel + 1) * count / (2 * pixels));
    return cells;
}

}  // namespace

int cell_at(const Geometry& geometry, int axis, double position) {
    const int count = geometry.domain().extent()[axis];
    const double fraction = (position - geometry.lo()[axis]) / (geometry.hi()[axis] - geometry.lo()[axis]);
    return geometry.domain().lo[axis] + std::min(int(fraction * count), count - 1);
}

PixelMap::PixelMap(const Slice& slice, const Geometry& geometry)
    : axes_(slice.axes),
      cells_{cells_under(geometry, axes_[0], slice.width), cells_under(geometry, axes_[1], slice.height),
             std::vector{cell_at(geometry, axes_[2], slice.position)}} {}

Index PixelMap::cell(Index pixel) const {
    Index cell;
    for (int way = 0; way < 3; ++way) cell = cell.with(axes_[way], cells_[way][pixel[way]]);
    return cell;
}

Box PixelMap::pixels(const Box& box) const {
    Box pixels;
    for (int way = 0; way < 3; ++way) {
        const std::vector<int>& cells = cells_[way];
        pixels = pixels.with(way, int(std::ranges::lower_bound(cells, box.lo[axes_[way]]) - cells.begin()),
                             int(std::ranges::upper_bound(cells, box.hi[axes_[way]]) - cells.begin()) - 1);
    }
    return pixels;
}

}  // namespace ashlar::detail::inline io

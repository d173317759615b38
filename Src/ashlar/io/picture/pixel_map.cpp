#include "ashlar/io/picture/pixel_map.hpp"

#include <algorithm>

namespace ashlar::detail::inline io {
namespace {

std::vector<int> cells_under(const Geometry& geometry, const Plane& plane, int way, int pixels) {
    const int axis = plane.axes[way];
    const double lo = plane.bounds.lo[way];
    const double hi = plane.bounds.hi[way];
    // Integers settle a pixel whose centre is on a face, where rounding would not do so evenly.
    const bool is_regular = !geometry.is_graded(axis) && lo == geometry.lo()[axis] && hi == geometry.hi()[axis];
    const std::int64_t count = geometry.domain().extent()[axis];
    std::vector<int> cells(pixels);
    for (int pixel = 0; pixel < pixels; ++pixel)
        cells[pixel] = !is_regular ? cell_at(geometry, axis, std::lerp(lo, hi, (pixel + 0.5) / pixels))
                                   : geometry.domain().lo[axis] + int((2 * pixel + 1) * count / (2 * pixels));
    return cells;
}

}  // namespace

int cell_at(const Geometry& geometry, int axis, double position) {
    const int count = geometry.domain().extent()[axis];
    const double fraction = (position - geometry.lo()[axis]) / (geometry.hi()[axis] - geometry.lo()[axis]);
    const double before = geometry.is_graded(axis) ? geometry.cells_up_to(axis, position) : fraction * count;
    return geometry.domain().lo[axis] + std::min(int(before), count - 1);
}

PixelMap::PixelMap(const Slice& slice, const Geometry& geometry)
    : slice_(slice), geometry_(geometry), layer_(cell_at(geometry, slice.plane.axes.z, slice.position)) {
    if (slice.plane.kind == Plane::Kind::straight)
        cells_ = {cells_under(geometry, slice.plane, 0, slice.width),
                  cells_under(geometry, slice.plane, 1, slice.height)};
}

Box PixelMap::shown(const Box& box) const {
    return pixels_around(box).empty() ? Box{0, -1} : box.with(slice_.plane.axes.z, layer_, layer_);
}

std::optional<Index> PixelMap::cell_under(Index pixel) const {
    const Plane& plane = slice_.plane;
    const Index axes = plane.axes;
    if (plane.kind == Plane::Kind::straight)
        return Index(layer_).with(axes.x, cells_[0][pixel.x]).with(axes.y, cells_[1][pixel.y]);
    const auto [lo, hi] = plane.bounds;
    const std::optional<Point> at = plane.polar(geometry_, {std::lerp(lo.x, hi.x, (pixel.x + 0.5) / slice_.width),
                                                            std::lerp(lo.y, hi.y, (pixel.y + 0.5) / slice_.height), 0});
    if (!at) return std::nullopt;
    return Index(layer_)
        .with(axes.x, cell_at(geometry_, axes.x, at->x))
        .with(axes.y, cell_at(geometry_, axes.y, at->y));
}

Box PixelMap::pixels_around(const Box& box) const {
    const Plane& plane = slice_.plane;
    Box pixels{0, {slice_.width - 1, slice_.height - 1, 0}};
    if (layer_ < box.lo[plane.axes.z] || layer_ > box.hi[plane.axes.z]) return {0, -1};
    if (plane.kind == Plane::Kind::straight) {
        for (int way = 0; way < 2; ++way) {
            const std::vector<int>& cells = cells_[way];
            pixels = pixels.with(way, int(std::ranges::lower_bound(cells, box.lo[plane.axes[way]]) - cells.begin()),
                                 int(std::ranges::upper_bound(cells, box.hi[plane.axes[way]]) - cells.begin()) - 1);
        }
        return pixels;
    }
    const Plane::Bounds spots = plane.bounds_between(geometry_.host_position(box.lo, Centring::node()),
                                                     geometry_.host_position(box.hi + 1, Centring::node()));
    return {plane.pixel_at(spots.lo, pixels.extent()), plane.pixel_at(spots.hi, pixels.extent())};
}

}  // namespace ashlar::detail::inline io

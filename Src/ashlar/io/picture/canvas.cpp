#include "ashlar/io/picture/canvas.hpp"

#include <algorithm>
#include <cmath>

namespace ashlar::detail::inline io {
namespace {

double distance(const Segment& segment, Index pixel) {
    const Spot along{segment.to.x - segment.from.x, segment.to.y - segment.from.y};
    const Spot away{pixel.x - segment.from.x, pixel.y - segment.from.y};
    const double length_squared = along.x * along.x + along.y * along.y;
    const double nearest =
        length_squared > 0 ? std::clamp((away.x * along.x + away.y * along.y) / length_squared, 0.0, 1.0) : 0.0;
    return std::hypot(away.x - nearest * along.x, away.y - nearest * along.y);
}

Box pixels_near(const Segment& segment, double reach) {
    const Index from(int(segment.from.x), int(segment.from.y), 0);
    const Index to(int(segment.to.x), int(segment.to.y), 0);
    return hull({from, from}, {to, to}).grown(int(reach) + 1).with(2, 0, 0);
}

}  // namespace

Colour mix(Colour from, Colour to, double share) {
    const auto channel = [&](int a, int b) { return std::uint8_t(std::lround(a + share * (b - a))); };
    return {channel(from.red, to.red), channel(from.green, to.green), channel(from.blue, to.blue)};
}

void Canvas::paint(int x, int y, Colour colour, double opacity) {
    const Index at(x, y, 0);
    if (!bounds_.contains(at)) return;
    Colour& pixel = pixels_[bounds_.ordinal(at)];
    pixel = opacity < 1 ? mix(pixel, colour, opacity) : colour;
}

void Canvas::fill(const Box& area, Colour colour, double opacity) {
    for_each_point(area, [&](Index pixel) { paint(pixel.x, pixel.y, colour, opacity); });
}

void Canvas::stroke(std::span<const Segment> segments, double thickness, Colour colour) {
    if (segments.empty()) return;
    const double reach = (thickness + 1) / 2;
    Box area = pixels_near(segments.front(), reach);
    for (const Segment& segment : segments) area = hull(area, pixels_near(segment, reach));

    // Each pixel is painted once, or joints would look heavier than the lines.
    std::vector<double> cover(area.size());
    for (const Segment& segment : segments)
        for_each_point(pixels_near(segment, reach), [&](Index pixel) {
            double& most = cover[area.ordinal(pixel)];
            most = std::max(most, reach - distance(segment, pixel));
        });
    for_each_point(area, [&](Index pixel) { paint(pixel.x, pixel.y, colour, cover[area.ordinal(pixel)]); });
}

}  // namespace ashlar::detail::inline io

#include "ashlar/io/picture/slice_drawing.hpp"

#include <algorithm>
#include <cmath>

namespace ashlar::detail::inline io {
namespace {

// A level's outline is its pixels that touch a coarser level or the edge. A shadow outside keeps it visible on yellow.
void draw_colour_map(Canvas& canvas, const Box& area, const Slice& slice, const Scale& values, const Palette& palette) {
    for_each_point(rectangle(0, 0, slice.width, slice.height), [&](Index pixel) {
        const int level = slice.level_at(pixel.x, pixel.y);
        if (level == Slice::no_level) return;
        const auto [coarsest, finest] =
            std::minmax({slice.level_at(pixel.x - 1, pixel.y), slice.level_at(pixel.x + 1, pixel.y),
                         slice.level_at(pixel.x, pixel.y - 1), slice.level_at(pixel.x, pixel.y + 1)});
        const double value = slice.values[slice.pixel(pixel.x, pixel.y)];
        Colour colour = values.has_place_for(value) ? palette.of_fraction(values.fraction(value)) : Palette::off_scale;
        if (const double fluid = slice.fraction_at(slice.pixel(pixel.x, pixel.y)); fluid >= 0 && fluid < 1)
            colour = mix(Palette::body, colour, fluid);
        if (finest > level) colour = mix(colour, palette.background(), 0.35);
        if (level > 0 && coarsest < level) colour = palette.of_level(level);
        canvas.paint(area.lo.x + pixel.x, area.hi.y - pixel.y, colour);
    });
}

// Each level colours its part of the curve, and tints the ground behind it.
void draw_curve(Canvas& canvas, const Box& area, const Slice& slice, const Scale& values, const Palette& palette) {
    std::vector<std::vector<Segment>> curves(slice.level_count);
    Spot previous{};
    bool after_gap = true;
    for (int column = 0; column < slice.width; ++column) {
        const int x = area.lo.x + column;
        const int level = slice.levels[column];
        const double value = slice.values[column];
        if (level > 0) canvas.fill(area.with(0, x, x), palette.of_level(level), 0.09);
        if (!values.has_place_for(value)) canvas.fill(area.with(0, x, x), Palette::off_scale);
        if (level == Slice::no_level || !values.has_place_for(value)) {
            after_gap = true;
            continue;
        }
        const Spot spot{double(x), std::lerp(area.hi.y - curve_inset, area.lo.y + curve_inset, values.fraction(value))};
        curves[level].push_back({after_gap ? spot : previous, spot});
        previous = spot;
        after_gap = false;
    }
    for (int level = 0; level < slice.level_count; ++level) canvas.stroke(curves[level], 2, palette.of_level(level));
}

// On a line plot, a row of strokes for each species along the bottom.
void draw_dots(Canvas& canvas, const Box& area, const Slice& slice) {
    for (int number = 0; const Slice::Dots& dots : slice.dots) {
        for (const Index pixel : dots.pixels) {
            const Box dot =
                slice.is_line() ? rectangle(pixel.x, -4 * number - 3, 1, 4) : rectangle(pixel.x, -pixel.y, 2, 2);
            canvas.fill(dot.shifted({area.lo.x, area.hi.y, 0}) & area, Palette::of_species(number));
        }
        ++number;
    }
}

}  // namespace

void draw_slice(Canvas& canvas, const Box& area, const Slice& slice, const Scale& values, const Palette& palette) {
    (slice.is_line() ? draw_curve : draw_colour_map)(canvas, area, slice, values, palette);
    draw_dots(canvas, area, slice);
}

}  // namespace ashlar::detail::inline io

#include "ashlar/io/picture/figure.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "ashlar/io/picture/font.hpp"
#include "ashlar/io/picture/palette.hpp"

namespace ashlar::detail::inline io {
namespace {

constexpr Font title_font{3, 2.4, palette::title};
constexpr Font label_font{2, 1.4, palette::label};

// In pixels.
constexpr int margin = 24;
constexpr int header_height = 68;
constexpr int line_height = 28;
constexpr int tick_length = 5;
constexpr int label_offset = 12;  // from a frame to its labels
constexpr int bar_width = 18;
constexpr int swatch_width = 20;
constexpr int curve_inset = 12;  // keeps the extremes of a line plot off its frame

struct LegendEntry {
    Colour colour;
    std::string label;
};

bool is_line(const Slice& slice) { return slice.geometry.dimensions() == 1; }
const char* axis_name(const Slice& slice, int way) { return slice.plane.name(slice.geometry, way); }
Scale extent_of(const Slice& slice, int way) { return {slice.plane.bounds.lo[way], slice.plane.bounds.hi[way]}; }

int widest_label(const std::vector<Tick>& ticks) {
    int widest = 0;
    for (const Tick& tick : ticks) widest = std::max(widest, label_font.width(tick.label));
    return widest;
}

std::vector<Tick> vertical_ticks(const Scale& scale, int length) {
    return scale.ticks(std::max(0.09, double(line_height) / length));
}

std::vector<Tick> horizontal_ticks(const Scale& scale, int length) {
    constexpr double least_gap = 0.09;
    return scale.ticks(std::max(least_gap, double(widest_label(scale.ticks(least_gap)) + margin) / length));
}

int row_at(const Box& area, double fraction) { return area.hi.y - int(std::lround(fraction * (area.extent().y - 1))); }

void draw_frame(Canvas& canvas, const Box& area) {
    const Box outer = area.grown({1, 1, 0});
    for (const int axis : {0, 1})
        for (const int side : {outer.lo[axis], outer.hi[axis]})
            canvas.fill(outer.with(axis, side, side), palette::frame);
}

void draw_centred(Canvas& canvas, int x, int y, std::string_view text) {
    label_font.draw(canvas, x - label_font.width(text) / 2, y, text);
}

void draw_ticks_below(Canvas& canvas, const Box& area, const std::vector<Tick>& ticks) {
    for (const Tick& tick : ticks) {
        const int x = area.lo.x + int(std::lround(tick.fraction * (area.extent().x - 1)));
        canvas.fill(rectangle(x, area.hi.y + 2, 1, tick_length), palette::frame);
        draw_centred(canvas, x, area.hi.y + label_offset + line_height / 3, tick.label);
    }
}

void draw_ticks_left(Canvas& canvas, const Box& area, const std::vector<Tick>& ticks) {
    for (const Tick& tick : ticks) {
        const int y = row_at(area, tick.fraction);
        canvas.fill(rectangle(area.lo.x - 1 - tick_length, y, tick_length, 1), palette::frame);
        label_font.draw(canvas, area.lo.x - label_offset - label_font.width(tick.label), y, tick.label);
    }
}

void draw_colour_bar(Canvas& canvas, const Box& bar, const std::vector<Tick>& ticks) {
    draw_frame(canvas, bar);
    for (int y = bar.lo.y; y <= bar.hi.y; ++y)
        canvas.fill(bar.with(1, y, y), palette::of_fraction(double(bar.hi.y - y) / (bar.extent().y - 1)));
    for (const Tick& tick : ticks) {
        const int y = row_at(bar, tick.fraction);
        canvas.fill(rectangle(bar.hi.x + 2, y, tick_length, 1), palette::frame);
        label_font.draw(canvas, bar.hi.x + label_offset, y, tick.label);
    }
}

// A level's outline is its pixels that touch a coarser level or the edge. A shadow outside keeps it visible on yellow.
void draw_colour_map(Canvas& canvas, const Box& area, const Slice& slice, const Scale& values) {
    for_each_point(rectangle(0, 0, slice.width, slice.height), [&](Index pixel) {
        const int level = slice.level_at(pixel.x, pixel.y);
        if (level == Slice::no_level) return;
        const auto [coarsest, finest] =
            std::minmax({slice.level_at(pixel.x - 1, pixel.y), slice.level_at(pixel.x + 1, pixel.y),
                         slice.level_at(pixel.x, pixel.y - 1), slice.level_at(pixel.x, pixel.y + 1)});
        const double value = slice.values[slice.pixel(pixel.x, pixel.y)];
        Colour colour = std::isfinite(value) ? palette::of_fraction(values.fraction(value)) : palette::not_finite;
        if (finest > level) colour = mix(colour, palette::background, 0.35);
        if (level > 0 && coarsest < level) colour = palette::of_level(level);
        canvas.paint(area.lo.x + pixel.x, area.hi.y - pixel.y, colour);
    });
}

// Each level colours its part of the curve, and tints the ground behind it.
void draw_curve(Canvas& canvas, const Box& area, const Slice& slice, const Scale& values) {
    std::vector<std::vector<Segment>> curves(slice.level_count);
    Spot previous{};
    bool after_gap = true;
    for (int column = 0; column < slice.width; ++column) {
        const int x = area.lo.x + column;
        const int level = slice.levels[column];
        const double value = slice.values[column];
        if (level > 0) canvas.fill(area.with(0, x, x), palette::of_level(level), 0.09);
        if (!std::isfinite(value)) canvas.fill(area.with(0, x, x), palette::not_finite);
        if (level == Slice::no_level || !std::isfinite(value)) {
            after_gap = true;
            continue;
        }
        const Spot spot{double(x), std::lerp(area.hi.y - curve_inset, area.lo.y + curve_inset, values.fraction(value))};
        curves[level].push_back({after_gap ? spot : previous, spot});
        previous = spot;
        after_gap = false;
    }
    for (int level = 0; level < slice.level_count; ++level) canvas.stroke(curves[level], 2, palette::of_level(level));
}

// On a line plot, a row of strokes for each species along the bottom.
void draw_dots(Canvas& canvas, const Box& area, const Slice& slice) {
    for (int number = 0; const Slice::Dots& dots : slice.dots) {
        for (const Index pixel : dots.pixels) {
            const Box dot =
                is_line(slice) ? rectangle(pixel.x, -4 * number - 3, 1, 4) : rectangle(pixel.x, -pixel.y, 2, 2);
            canvas.fill(dot.shifted({area.lo.x, area.hi.y, 0}) & area, palette::of_species(number));
        }
        ++number;
    }
}

std::vector<LegendEntry> legend_of(const Slice& slice) {
    std::vector<LegendEntry> legend;
    if (slice.level_count > 1)
        for (int level = is_line(slice) ? 0 : 1; level < slice.level_count; ++level)
            legend.push_back({palette::of_level(level), fmt::format("level {}", level)});
    for (int number = 0; const Slice::Dots& dots : slice.dots)
        legend.push_back({palette::of_species(number++), dots.species});
    if (!std::ranges::all_of(slice.values, [](double value) { return std::isfinite(value); }))
        legend.push_back({palette::not_finite, "not finite"});
    return legend;
}

int legend_entry_width(const std::vector<LegendEntry>& legend) {
    int widest = 0;
    for (const LegendEntry& entry : legend) widest = std::max(widest, label_font.width(entry.label));
    return swatch_width + label_offset + widest + margin;
}

void draw_legend(Canvas& canvas, int left, int middle, int per_line, const std::vector<LegendEntry>& legend) {
    for (int number = 0; const LegendEntry& entry : legend) {
        const int x = left + number % per_line * legend_entry_width(legend);
        const int y = middle + number / per_line * line_height;
        canvas.fill(rectangle(x, y - 1, swatch_width, 3), entry.colour);
        label_font.draw(canvas, x + swatch_width + label_offset, y, entry.label);
        ++number;
    }
}

std::string caption_of(const Slice& slice, double time, std::int64_t step) {
    std::string caption = fmt::format("t = {:.6g}     step {}", time, step);
    if (slice.geometry.dimensions() == 3)
        caption += fmt::format("     {} = {:.6g}", name_of_axis(slice.geometry.coordinates(), slice.plane.axes.z),
                               slice.position);
    return caption;
}

/// The labelled parts of a figure, and where they go. The canvas is as large as they need.
class Figure {
public:
    Figure(const Slice& slice, const Scale& values, std::string caption)
        : slice_(slice), values_(values), caption_(std::move(caption)), legend_(legend_of(slice)) {
        const bool line = is_line(slice);
        const int height = line ? slice.width / 2 + 2 * curve_inset : slice.height;
        below_ = horizontal_ticks(extent_of(slice, 0), slice.width);
        left_ = vertical_ticks(line ? values : extent_of(slice, 1), height);
        if (!line) right_ = vertical_ticks(values, height);

        const int overhang = widest_label(below_) / 2;
        const int left_name = line ? 0 : std::max(margin, label_font.width(axis_name(slice, 1)) + tick_length);
        const int left_labels = left_name + widest_label(left_) + label_offset;
        const int right_labels = line ? 0 : margin + bar_width + label_offset + widest_label(right_);
        plot_ = rectangle(margin + std::max(overhang, left_labels), header_height, slice.width, height);
        const int header = title_font.width(slice.name) + 2 * margin + label_font.width(caption_);
        content_width_ = std::max(header, slice.width + std::max(overhang, right_labels));
        caption_left_ = plot_.lo.x + std::max(header, slice.width) - label_font.width(caption_);
    }

    [[nodiscard]] Canvas draw() const {
        const int axis_name_row = plot_.hi.y + label_offset + line_height + line_height / 4;
        const int per_line = std::max(1, content_width_ / legend_entry_width(legend_));
        const int legend_lines = ceil_divide(int(legend_.size()), per_line);
        Canvas canvas(plot_.lo.x + content_width_ + margin, axis_name_row + legend_lines * line_height + line_height,
                      palette::background);

        const int title_row = header_height - line_height - 2;
        title_font.draw(canvas, plot_.lo.x, title_row, slice_.name);
        label_font.draw(canvas, caption_left_, title_row + 3, caption_);
        draw_plot(canvas);
        draw_dots(canvas, plot_, slice_);
        draw_frame(canvas, plot_);
        draw_ticks_below(canvas, plot_, below_);
        draw_centred(canvas, plot_.lo.x + slice_.width / 2, axis_name_row, axis_name(slice_, 0));
        draw_legend(canvas, plot_.lo.x, axis_name_row + line_height, per_line, legend_);
        return canvas;
    }

private:
    void draw_plot(Canvas& canvas) const {
        if (is_line(slice_)) {
            draw_curve(canvas, plot_, slice_, values_);
            draw_ticks_left(canvas, plot_.grown({0, -curve_inset, 0}), left_);
            return;
        }
        draw_colour_map(canvas, plot_, slice_, values_);
        draw_ticks_left(canvas, plot_, left_);
        label_font.draw(canvas, margin, row_at(plot_, 0.5), axis_name(slice_, 1));
        draw_colour_bar(canvas, rectangle(plot_.hi.x + margin, plot_.lo.y, bar_width, slice_.height), right_);
    }

    const Slice& slice_;
    Scale values_;
    std::string caption_;
    std::vector<LegendEntry> legend_;
    std::vector<Tick> below_;
    std::vector<Tick> left_;
    std::vector<Tick> right_;
    Box plot_;
    int content_width_ = 0;  // from the left of the plot
    int caption_left_ = 0;
};

}  // namespace

Canvas draw_figure(const Slice& slice, const Scale& values, double time, std::int64_t step) {
    return Figure(slice, values, caption_of(slice, time, step)).draw();
}

}  // namespace ashlar::detail::inline io

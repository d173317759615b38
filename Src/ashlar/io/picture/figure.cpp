#include "ashlar/io/picture/figure.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "ashlar/io/picture/font.hpp"
#include "ashlar/io/picture/slice_drawing.hpp"

namespace ashlar::detail::inline io {
namespace {

// In pixels.
constexpr int margin = 24;
constexpr int header_height = 68;
constexpr int line_height = 28;
constexpr int tick_length = 5;
constexpr int label_offset = 12;  // from a frame to its labels
constexpr int bar_width = 18;
constexpr int swatch_width = 20;

// The room that is kept for texts which change from frame to frame. A value's label may also use the margin.
constexpr std::string_view room_for_value = "8.888e-88";
constexpr std::size_t longest_value = 10;
constexpr std::string_view room_for_clock = "t = 8.88888e-88     step 8888888";

struct LegendEntry {
    Colour colour;
    std::string label;
};

std::vector<Tick> vertical_ticks(const Scale& scale, int length) {
    return scale.ticks(std::max(0.09, double(line_height) / length));
}

int row_at(const Box& area, double fraction) { return area.hi.y - int(std::lround(fraction * (area.extent().y - 1))); }

void draw_frame(Canvas& canvas, const Box& area) {
    const Box outer = area.grown({1, 1, 0});
    for (const int axis : {0, 1})
        for (const int side : {outer.lo[axis], outer.hi[axis]})
            canvas.fill(outer.with(axis, side, side), Palette::frame);
}

std::string place_of(const Slice& slice) {
    if (slice.geometry.dimensions() < 3) return "";
    return fmt::format("     {} = {:.6g}", name_of_axis(slice.geometry.coordinates(), slice.plane.axes.z),
                       slice.position);
}

/// The labelled parts of a figure, and where they go.
class Figure {
public:
    Figure(const Slice& slice, const Scale& values, const Palette& palette)
        : slice_(slice),
          values_(values),
          palette_(palette),
          title_font_{3, 2.4, palette.title()},
          label_font_{2, 1.4, palette.label()} {
        const bool is_line = slice.is_line();
        const int height = is_line ? slice.width / 2 + 2 * curve_inset : slice.height;
        constexpr double least_gap = 0.09;
        const Scale across = extent(0);
        below_ = across.ticks(std::max(least_gap, double(widest(across.ticks(least_gap)) + margin) / slice.width));
        label_values(height);
        left_ = is_line ? value_ticks_ : vertical_ticks(extent(1), height);

        const int overhang = widest(below_) / 2;
        const int value_labels = label_font_.width(room_for_value) + label_offset;
        const int left_labels =
            is_line ? value_labels
                    : std::max(margin, label_font_.width(axis_name(1)) + tick_length) + widest(left_) + label_offset;
        plot_ = rectangle(margin + std::max(overhang, left_labels), header_height, slice.width, height);
        const int caption = label_font_.width(std::string(room_for_clock) + place_of(slice));
        content_width_ = std::max(title_font_.width(slice.name) + 2 * margin + caption,
                                  slice.width + std::max(overhang, is_line ? 0 : margin + bar_width + value_labels));
        caption_left_ = plot_.lo.x + content_width_ - caption;
    }

    [[nodiscard]] Canvas draw(double time, std::int64_t step) const {
        const int axis_name_row = plot_.hi.y + label_offset + line_height + line_height / 4;
        const std::vector<std::vector<LegendEntry>> species = species_lines();
        Canvas canvas(round_up(plot_.lo.x + content_width_ + margin, 2),
                      round_up(axis_name_row + int(species.size() + 2) * line_height, 2), palette_.background());

        const int title_row = header_height - line_height - 2;
        title_font_.draw(canvas, plot_.lo.x, title_row, slice_.name);
        label_font_.draw(canvas, caption_left_, title_row + 3,
                         fmt::format("t = {:.6g}     step {}{}", time, step, place_of(slice_)));
        draw_slice(canvas, plot_, slice_, values_, palette_);
        draw_frame(canvas, plot_);
        draw_ticks_below(canvas);
        draw_centred(canvas, plot_.lo.x + slice_.width / 2, axis_name_row, axis_name(0));
        draw_ticks_left(canvas, slice_.is_line() ? plot_.grown({0, -curve_inset, 0}) : plot_);
        if (!slice_.is_line()) {
            label_font_.draw(canvas, margin, row_at(plot_, 0.5), axis_name(1));
            draw_colour_bar(canvas, rectangle(plot_.hi.x + margin, plot_.lo.y, bar_width, slice_.height));
        }

        int row = axis_name_row + line_height;
        const int note_width = label_font_.width(offset_note_);
        label_font_.draw(canvas, plot_.lo.x + content_width_ - note_width, row, offset_note_);
        draw_legend(canvas, row, content_width_ - note_width, first_legend_line());
        for (const std::vector<LegendEntry>& line : species)
            draw_legend(canvas, row += line_height, content_width_, line);
        return canvas;
    }

private:
    [[nodiscard]] const char* axis_name(int way) const { return slice_.plane.name(slice_.geometry, way); }
    [[nodiscard]] Scale extent(int way) const { return {slice_.plane.bounds.lo[way], slice_.plane.bounds.hi[way]}; }

    [[nodiscard]] int widest(const std::vector<Tick>& ticks) const {
        int width = 0;
        for (const Tick& tick : ticks) width = std::max(width, label_font_.width(tick.label));
        return width;
    }

    // Ends that differ only in their later digits are labelled by their distance from the lower one.
    void label_values(int height) {
        value_ticks_ = vertical_ticks(values_, height);
        const auto is_long = [](const Tick& tick) { return tick.label.size() > longest_value; };
        if (std::ranges::none_of(value_ticks_, is_long) || (values_.low < 0) != (values_.high < 0)) return;
        offset_note_ = "scale + " + value_ticks_.front().label;
        value_ticks_ = vertical_ticks({0, values_.high - values_.low}, height);
    }

    void draw_centred(Canvas& canvas, int x, int y, std::string_view text) const {
        label_font_.draw(canvas, x - label_font_.width(text) / 2, y, text);
    }

    void draw_ticks_below(Canvas& canvas) const {
        for (const Tick& tick : below_) {
            const int x = plot_.lo.x + int(std::lround(tick.fraction * (plot_.extent().x - 1)));
            canvas.fill(rectangle(x, plot_.hi.y + 2, 1, tick_length), Palette::frame);
            draw_centred(canvas, x, plot_.hi.y + label_offset + line_height / 3, tick.label);
        }
    }

    void draw_ticks_left(Canvas& canvas, const Box& area) const {
        for (const Tick& tick : left_) {
            const int y = row_at(area, tick.fraction);
            canvas.fill(rectangle(area.lo.x - 1 - tick_length, y, tick_length, 1), Palette::frame);
            label_font_.draw(canvas, area.lo.x - label_offset - label_font_.width(tick.label), y, tick.label);
        }
    }

    void draw_colour_bar(Canvas& canvas, const Box& bar) const {
        draw_frame(canvas, bar);
        for (int y = bar.lo.y; y <= bar.hi.y; ++y)
            canvas.fill(bar.with(1, y, y), palette_.of_fraction(double(bar.hi.y - y) / (bar.extent().y - 1)));
        for (const Tick& tick : value_ticks_) {
            const int y = row_at(bar, tick.fraction);
            canvas.fill(rectangle(bar.hi.x + 2, y, tick_length, 1), Palette::frame);
            label_font_.draw(canvas, bar.hi.x + label_offset, y, tick.label);
        }
    }

    [[nodiscard]] std::vector<LegendEntry> first_legend_line() const {
        std::vector<LegendEntry> legend;
        for (std::size_t pixel = 0; pixel < slice_.values.size() && legend.empty(); ++pixel)
            if (slice_.levels[pixel] != Slice::no_level && !values_.has_place_for(slice_.values[pixel]))
                legend.push_back({Palette::off_scale, values_.is_logarithmic ? "no logarithm" : "not finite"});
        const int first = slice_.is_line() ? 0 : 1;
        for (int level = first; level < slice_.level_count && slice_.level_count > 1; ++level)
            legend.push_back({palette_.of_level(level), fmt::format("{}{}", level == first ? "level " : "", level)});
        return legend;
    }

    [[nodiscard]] int width_of(const LegendEntry& entry) const {
        return swatch_width + label_offset + label_font_.width(entry.label);
    }

    [[nodiscard]] std::vector<std::vector<LegendEntry>> species_lines() const {
        std::vector<std::vector<LegendEntry>> lines;
        int used = 0;
        for (int number = 0; const Slice::Dots& dots : slice_.dots) {
            const LegendEntry entry{Palette::of_species(number++), dots.species};
            if (lines.empty() || used + width_of(entry) > content_width_) {
                lines.emplace_back();
                used = 0;
            }
            lines.back().push_back(entry);
            used += width_of(entry) + margin;
        }
        return lines;
    }

    // The first entry, and as many more as fit.
    void draw_legend(Canvas& canvas, int row, int room, const std::vector<LegendEntry>& legend) const {
        for (int used = 0; const LegendEntry& entry : legend) {
            if (used > 0 && used + width_of(entry) > room) return;
            canvas.fill(rectangle(plot_.lo.x + used, row - 1, swatch_width, 3), entry.colour);
            label_font_.draw(canvas, plot_.lo.x + used + swatch_width + label_offset, row, entry.label);
            used += width_of(entry) + margin;
        }
    }

    const Slice& slice_;
    Scale values_;
    Palette palette_;
    Font title_font_;
    Font label_font_;
    std::vector<Tick> below_;
    std::vector<Tick> left_;
    std::vector<Tick> value_ticks_;
    std::string offset_note_;
    Box plot_;
    int content_width_ = 0;  // from the left of the plot
    int caption_left_ = 0;
};

}  // namespace

Canvas draw_figure(const Slice& slice, const Scale& values, const Palette& palette, double time, std::int64_t step) {
    return Figure(slice, values, palette).draw(time, step);
}

}  // namespace ashlar::detail::inline io

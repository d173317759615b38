#include "ashlar/io/picture/slice.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/io/files/blocks.hpp"
#include "ashlar/io/picture/pixel_map.hpp"
#include "ashlar/io/plot/snapshot_reading.hpp"
#include "ashlar/io/stored_state.hpp"

namespace ashlar::detail::inline io {
namespace {

constexpr int fewest_pixels = 64;
constexpr int most_pixels = 8192;
constexpr int shortest_side = 32;
constexpr double greatest_aspect_ratio = 8;

struct Component {
    std::size_t field = 0;
    int number = 0;
};

Component find_component(const Snapshot::Level& level, const std::string& name) {
    for (std::size_t field = 0; field < level.fields.size(); ++field) {
        const FieldSpec& spec = base_of(level.fields[field]).spec();
        for (int number = 0; number < spec.components; ++number)
            if (spec.component_name(number) == name) return {field, number};
    }
    std::string known;
    for (const std::string& other : component_names(level)) known += (known.empty() ? "" : ", ") + other;
    fail("no component is called '{}'; choose from {}", name, known);
}

std::array<int, 3> choose_axes(const Geometry& geometry, int normal) {
    if (normal < 0 || normal > 2) fail("a slice cannot be normal to axis {}; choose 0, 1 or 2", normal);
    if (geometry.dimensions() < 3) normal = 2;
    return {normal == 0 ? 1 : 0, normal == 2 ? 1 : 2, normal};
}

double choose_position(const Geometry& geometry, int normal, std::optional<double> position) {
    const double lo = geometry.lo()[normal];
    const double hi = geometry.hi()[normal];
    if (!position || geometry.dimensions() < 3) return std::lerp(lo, hi, 0.5);
    if (std::isnan(*position) || *position < lo || *position > hi)
        fail("the slice at {} = {} misses the domain; choose from {} to {}", "xyz"[normal], *position, lo, hi);
    return *position;
}

void choose_size(Slice& slice, int pixels) {
    if (pixels < fewest_pixels || pixels > most_pixels)
        fail("a picture cannot have {} pixels a side; choose from {} to {}", pixels, fewest_pixels, most_pixels);
    const auto length = [&](int axis) { return slice.geometry.hi()[axis] - slice.geometry.lo()[axis]; };
    const auto side = [&](int axis, int other) {
        const double share = std::clamp(length(axis) / length(other), 1 / greatest_aspect_ratio, 1.0);
        return std::max(shortest_side, int(std::lround(pixels * share)));
    };
    const bool is_line = slice.geometry.dimensions() == 1;
    slice.width = is_line ? pixels : side(slice.axes[0], slice.axes[1]);
    slice.height = is_line ? 1 : side(slice.axes[1], slice.axes[0]);
}

Slice blank_slice(const Geometry& coarsest, int levels, const std::string& first_name, const ImageOptions& options) {
    Slice slice{options.component.empty() ? first_name : options.component, coarsest,
                choose_axes(coarsest, options.axis)};
    slice.position = choose_position(coarsest, slice.axes[2], options.position);
    slice.level_count = levels;
    choose_size(slice, options.pixels);
    slice.levels.assign(std::size_t(slice.width) * slice.height, Slice::no_level);
    slice.values.resize(slice.levels.size());
    return slice;
}

// Gives `level` the pixels that no finer one has, and samples those in this rank's boxes.
void sample_level(Slice& slice, int level, const AnyField& field, int component, std::vector<std::int64_t>& bits) {
    const Layout& layout = base_of(field).layout();
    const PixelMap map(slice, layout.geometry());
    for (const Box& box : layout.boxes())
        for_each_point(map.pixels(box), [&](Index pixel) {
            int& finest = slice.levels[slice.pixel(pixel.x, pixel.y)];
            finest = std::max(finest, level);
        });

    for (int box = 0; box < layout.local_count(); ++box) {
        const Box pixels = map.pixels(layout.local_box(box));
        if (pixels.empty()) continue;
        with_cell_values(field, box, [&](const auto& values) {
            for_each_point(pixels, [&](Index pixel) {
                if (slice.level_at(pixel.x, pixel.y) == level)
                    bits[slice.pixel(pixel.x, pixel.y)] =
                        std::bit_cast<std::int64_t>(values(map.cell(pixel), component));
            });
        });
    }
}

}  // namespace

Slice take_slice(const Snapshot& snapshot, const ImageOptions& options) {
    const Snapshot::Level& coarsest = snapshot.levels.front();
    Slice slice = blank_slice(layout_of(coarsest).geometry(), occupied_levels(snapshot),
                              component_names(coarsest).front(), options);
    const Component component = find_component(coarsest, slice.name);

    // One rank sets each pixel and the others leave it zero, so a sum of the bits carries the value unchanged.
    std::vector<std::int64_t> bits(slice.levels.size());
    ranks_of(snapshot).together([&] {
        for (int level = slice.level_count - 1; level >= 0; --level)
            sample_level(slice, level, snapshot.levels[level].fields[component.field], component.number, bits);
    });
    ranks_of(snapshot).sum(bits);
    std::ranges::transform(bits, slice.values.begin(), [](std::int64_t value) { return std::bit_cast<double>(value); });
    return slice;
}

Slice take_slice(const StoredState& state, const ImageOptions& options) {
    const StoredContents& contents = state.contents();
    if (contents.components.empty()) fail("'{}' holds no field", state.path());
    Slice slice = blank_slice(contents.levels.front().geometry, int(contents.levels.size()),
                              contents.components.front().name, options);
    const int component = state.component(slice.name);
    for (int level = 0; level < slice.level_count; ++level) {
        const StoredLevel& stored = contents.levels[level];
        const PixelMap map(slice, stored.geometry);
        for (const Box& block : blocks_of(stored.boxes, stored.geometry)) {
            const Box pixels = map.pixels(block);
            if (pixels.empty()) continue;
            const StoredValues values = state.read(level, component, {map.cell(pixels.lo), map.cell(pixels.hi)});
            for_each_point(pixels, [&](Index pixel) {
                slice.levels[slice.pixel(pixel.x, pixel.y)] = level;
                slice.values[slice.pixel(pixel.x, pixel.y)] = values.in_cell(map.cell(pixel)).value_or(0);
            });
        }
    }
    return slice;
}

}  // namespace ashlar::detail::inline io

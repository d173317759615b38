#include "ashlar/io/picture/slice.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/bodies/cut_fields.hpp"
#include "ashlar/io/files/blocks.hpp"
#include "ashlar/io/picture/pixel_map.hpp"
#include "ashlar/io/plot/snapshot_reading.hpp"
#include "ashlar/io/stored_state.hpp"

namespace ashlar::detail::inline io {
namespace {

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

Plane choose_plane(const Geometry& geometry, int normal) {
    if (normal < 0 || normal > 2) fail("a slice cannot be normal to axis {}; choose 0, 1 or 2", normal);
    return Plane::normal_to(geometry, geometry.dimensions() < 3 ? 2 : normal);
}

double choose_position(const Geometry& geometry, int normal, std::optional<double> position) {
    const double lo = geometry.lo()[normal];
    const double hi = geometry.hi()[normal];
    if (!position || geometry.dimensions() < 3) return std::lerp(lo, hi, 0.5);
    if (std::isnan(*position) || *position < lo || *position > hi)
        fail("the slice at {} = {} misses the domain; choose from {} to {}",
             name_of_axis(geometry.coordinates(), normal), *position, lo, hi);
    return *position;
}

// What lies beyond the domain is left out.
void zoom_in(Slice& slice, const std::vector<double>& window) {
    const std::size_t ways = slice.is_line() ? 1 : 2;
    if (window.size() != 2 * ways)
        fail("the window has {} numbers; give {}: its low corner, and then its high one", window.size(), 2 * ways);
    const Plane::Bounds whole = slice.plane.bounds;
    std::array lo{whole.lo.x, whole.lo.y};
    std::array hi{whole.hi.x, whole.hi.y};
    for (int way = 0; way < int(ways); ++way) {
        lo[way] = std::max(window[way], lo[way]);
        hi[way] = std::min(window[ways + way], hi[way]);
        if (!std::isless(lo[way], hi[way]))
            fail(
                "the window from {0} = {1} to {2} shows nothing of the domain, which runs from {3} to {4}; give its "
                "low "
                "corner, and then its high one",
                slice.plane.name(slice.geometry, way), window[way], window[ways + way], whole.lo[way], whole.hi[way]);
    }
    slice.plane.bounds = {{lo[0], lo[1], 0}, {hi[0], hi[1], 0}};
}

void choose_size(Slice& slice, int pixels) {
    if (pixels < Slice::fewest_pixels || pixels > Slice::most_pixels)
        fail("a picture cannot have {} pixels a side; choose from {} to {}", pixels, Slice::fewest_pixels,
             Slice::most_pixels);
    const Point length = slice.plane.bounds.hi - slice.plane.bounds.lo;
    const auto side = [&](int way) {
        const double share = std::clamp(length[way] / length[1 - way], 1 / greatest_aspect_ratio, 1.0);
        return std::max(shortest_side, int(std::lround(pixels * share)));
    };
    slice.width = slice.is_line() ? pixels : side(0);
    slice.height = slice.is_line() ? 1 : side(1);
}

Slice blank_slice(const Geometry& coarsest, int levels, const std::string& first_name, const ImageOptions& options) {
    Slice slice = empty_slice(coarsest, options);
    slice.name = options.component.empty() ? first_name : options.component;
    slice.level_count = levels;
    slice.levels.assign(std::size_t(slice.width) * slice.height, Slice::no_level);

    return slice;
}

// Gives `level` the pixels that no finer one has, and samples those in this rank's boxes.
void sample_level(Slice& slice, int level, const AnyField& field, int component, std::vector<std::int64_t>& bits) {
    const Layout& layout = base_of(field).layout();
    const PixelMap map(slice, layout.geometry());
    for (const Box& box : layout.boxes())
        map.for_each_pixel(box, [&](Index pixel, Index /*cell*/) {
            int& finest = slice.levels[slice.pixel(pixel.x, pixel.y)];
            finest = std::max(finest, level);
        });

    for (int box = 0; box < layout.local_count(); ++box) {
        const Box cells = map.shown(layout.local_box(box));
        if (cells.empty()) continue;
        with_cell_values(field, box, [&](const auto& values) {
            map.for_each_pixel(cells, [&](Index pixel, Index cell) {
                if (slice.level_at(pixel.x, pixel.y) == level)
                    bits[slice.pixel(pixel.x, pixel.y)] = std::bit_cast<std::int64_t>(values(cell, component));
            });
        });
    }
}

// `field_of(level)` is an AnyField. Collective.
std::vector<double> sample_levels(Slice& slice, const Communicator& ranks, int component,
                                  const std::function<AnyField(int)>& field_of) {
    // One rank sets each pixel and the others leave it zero, so a sum of the bits carries the value unchanged.
    std::vector<std::int64_t> bits(slice.levels.size());
    ranks.together([&] {
        for (int level = slice.level_count - 1; level >= 0; --level)
            sample_level(slice, level, field_of(level), component, bits);
    });
    ranks.sum(bits);
    std::vector<double> values(bits.size());
    std::ranges::transform(bits, values.begin(), [](std::int64_t value) { return std::bit_cast<double>(value); });
    return values;
}

std::vector<double> sample_stored(Slice& slice, const StoredState& state, int component) {
    std::vector<double> sampled(slice.levels.size());
    for (int level = 0; level < slice.level_count; ++level) {
        const StoredLevel& stored = state.contents().levels[level];
        const PixelMap map(slice, stored.geometry);
        for (const Box& block : blocks_of(stored.boxes, stored.geometry)) {
            const Box cells = map.shown(block);
            if (cells.empty()) continue;
            const StoredValues values = state.read(level, component, cells);
            map.for_each_pixel(cells, [&](Index pixel, Index cell) {
                slice.levels[slice.pixel(pixel.x, pixel.y)] = level;
                sampled[slice.pixel(pixel.x, pixel.y)] = values.in_cell(cell).value_or(0);
            });
        }
    }
    return sampled;
}

}  // namespace

Slice empty_slice(const Geometry& coarsest, const ImageOptions& options) {
    Slice slice{"", coarsest, choose_plane(coarsest, options.axis)};
    slice.position = choose_position(coarsest, slice.plane.axes.z, options.position);
    if (!options.window.empty()) zoom_in(slice, options.window);
    choose_size(slice, options.pixels);
    return slice;
}

Slice take_slice(const Snapshot& snapshot, const ImageOptions& options) {
    const Snapshot::Level& coarsest = snapshot.levels.front();
    Slice slice = blank_slice(layout_of(coarsest).geometry(), occupied_levels(snapshot),
                              component_names(coarsest).front(), options);
    const Component component = find_component(coarsest, slice.name);
    slice.values = sample_levels(slice, ranks_of(snapshot), component.number,
                                 [&](int level) { return snapshot.levels[level].fields[component.field]; });
    if (!layout_of(coarsest).has_body()) return slice;
    std::optional<Field<double>> fractions;
    slice.fractions = sample_levels(slice, ranks_of(snapshot), 0, [&](int level) {
        store_cuts(CutQuantity::fraction,
                   fractions.emplace(layout_of(snapshot.levels[level]), FieldSpec{.name = volume_fraction_name}));
        return &*fractions;
    });
    return slice;
}

Slice take_slice(const StoredState& state, const ImageOptions& options) {
    const StoredContents& contents = state.contents();
    if (contents.components.empty()) fail("'{}' holds no field", state.path());
    Slice slice = blank_slice(contents.levels.front().geometry, int(contents.levels.size()),
                              contents.components.front().name, options);
    slice.values = sample_stored(slice, state, state.component(slice.name));
    const auto is_fraction = [](const StoredComponent& one) { return one.name == volume_fraction_name; };
    if (slice.name != volume_fraction_name && std::ranges::any_of(contents.components, is_fraction))
        slice.fractions = sample_stored(slice, state, state.component(volume_fraction_name));
    return slice;
}

}  // namespace ashlar::detail::inline io

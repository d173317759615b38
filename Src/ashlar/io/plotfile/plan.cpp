#include "ashlar/io/plotfile/plan.hpp"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "ashlar/geometry/ratio.hpp"
#include "ashlar/io/plot/snapshot_reading.hpp"

namespace ashlar::detail::inline io {
namespace {

static_assert(std::endian::native == std::endian::little, "as the descriptors of numbers say");

PlotLevel finer_level(const PlotLevel& coarse, const Snapshot::Level& source) {
    const Geometry& actual = layout_of(source).geometry();
    // yt cannot load a ratio of 1 among others.
    const int ratio = std::max(2, ratio_between(layout_of(*coarse.source).geometry(), actual).largest());
    const Geometry written = coarse.geometry.refined(ratio);
    return {coarse.number + 1, &source, written, ratio,
            floor_divide(written.domain().extent(), actual.domain().extent())};
}

void place_records(const PlotPlan& plan, PlotLevel& level) {
    const Layout& layout = layout_of(*level.source);
    const std::int64_t cell_bytes = std::ssize(plan.names) * (plan.single_precision ? 4 : 8);
    // Every file but the last holds at least this many bytes of values, which bounds their number.
    const std::int64_t share =
        std::max(PlotLevel::least_file_bytes,
                 layout.cell_count() * level.repeats.product() * cell_bytes / PlotLevel::most_files + 1);

    level.records.reserve(layout.boxes().size());
    level.file_bytes = {0};
    std::int64_t value_bytes = 0;
    for (const Box& box : layout.boxes()) {
        if (value_bytes >= share) {
            level.file_bytes.push_back(0);
            value_bytes = 0;
        }
        const Box cells = box.shifted(-layout.geometry().domain().lo).refined(level.repeats);
        level.records.push_back({cells, int(level.file_bytes.size()) - 1, level.file_bytes.back()});
        value_bytes += cells.size() * cell_bytes;
        level.file_bytes.back() += std::ssize(plan.record_heading(cells)) + cells.size() * cell_bytes;
    }
}

}  // namespace

std::string PlotLevel::folder_name() const { return fmt::format("Level_{}", number); }

PlotPlan::PlotPlan(const Snapshot& snapshot, bool single)
    : names(component_names(snapshot.levels.front())), time(snapshot.time), single_precision(single) {
    const Geometry& coarsest = layout_of(snapshot.levels.front()).geometry();
    dimensions = coarsest.dimensions();
    levels.push_back({0, &snapshot.levels.front(), coarsest});
    for (int level = 1; level < occupied_levels(snapshot); ++level)
        levels.push_back(finer_level(levels.back(), snapshot.levels[level]));
    for (PlotLevel& level : levels) place_records(*this, level);
}

std::string PlotPlan::box_text(const Box& cells) const {
    const auto tuple = [&](Index index) {
        std::string text = std::to_string(index.x);
        for (int axis = 1; axis < dimensions; ++axis) text += ',' + std::to_string(index[axis]);
        return text;
    };
    return fmt::format("(({}) ({}) ({}))", tuple(cells.lo), tuple(cells.hi), tuple(Centring::cell().nodal));
}

std::string PlotPlan::record_heading(const Box& cells) const {
    return fmt::format("FAB {}{} {}\n", single_precision ? float_descriptor : double_descriptor, box_text(cells),
                       names.size());
}

std::string data_file_name(int file) { return fmt::format("Cell_D_{:05}", file); }

}  // namespace ashlar::detail::inline io

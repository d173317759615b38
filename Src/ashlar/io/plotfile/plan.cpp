#include "ashlar/io/plotfile/plan.hpp"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "ashlar/geometry/ratio.hpp"
#include "ashlar/io/plot/snapshot_reading.hpp"
#include "ashlar/io/plotfile/coordinate_code.hpp"

namespace ashlar::detail::inline io {
namespace {

static_assert(std::endian::native == std::endian::little, "as the descriptors of numbers say");

// yt cannot load a ratio of 1 among others.
int written_ratio(const Geometry& coarse, const Geometry& fine) {
    return std::max(2, ratio_between(coarse, fine).largest());
}

PlotLevel finer_level(const PlotLevel& coarse, const Snapshot::Level& source, bool repeats) {
    const Geometry& actual = layout_of(source).geometry();
    const int ratio = written_ratio(layout_of(*coarse.source).geometry(), actual);
    const Geometry written = repeats ? coarse.geometry.refined(ratio) : actual;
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
        const std::int64_t bytes = plan.centring.points(cells).size() * cell_bytes;
        value_bytes += bytes;
        level.file_bytes.back() += std::ssize(plan.record_heading(cells)) + bytes;
    }
}

}  // namespace

std::string PlotLevel::folder_name() const { return fmt::format("Level_{}", number); }

double finest_repeats(const std::vector<Geometry>& levels) {
    double repeats = 1;
    for (std::size_t level = 1; level < levels.size(); ++level)
        repeats *= std::pow(written_ratio(levels[level - 1], levels[level]), levels[level].dimensions()) /
                   double(ratio_between(levels[level - 1], levels[level]).product());
    return repeats;
}

PlotPlan::PlotPlan(const Snapshot& snapshot, const PlotOptions& options, Centring points)
    : names(component_names(snapshot.levels.front())),
      time(snapshot.time),
      single_precision(options.single_precision),
      centring(points) {
    std::vector<Geometry> geometries;
    for (const Snapshot::Level& level : std::span(snapshot.levels).first(occupied_levels(snapshot)))
        geometries.push_back(layout_of(level).geometry());
    const Geometry& coarsest = geometries.front();
    dimensions = coarsest.dimensions();
    suits_yt = header_places_cells(coarsest) && centring == Centring::cell() &&
               finest_repeats(geometries) <= std::max(1, options.most_repeats);
    levels.push_back({0, &snapshot.levels.front(), coarsest});
    for (std::size_t level = 1; level < geometries.size(); ++level)
        levels.push_back(finer_level(levels.back(), snapshot.levels[level], suits_yt));
    for (PlotLevel& level : levels) place_records(*this, level);
}

std::string PlotPlan::box_text(const Box& cells, Centring points) const {
    const auto tuple = [&](Index index) {
        std::string text = std::to_string(index.x);
        for (int axis = 1; axis < dimensions; ++axis) text += ',' + std::to_string(index[axis]);
        return text;
    };
    return fmt::format("(({}) ({}) ({}))", tuple(cells.lo), tuple(points.points(cells).hi), tuple(points.nodal));
}

std::string PlotPlan::record_heading(const Box& cells) const {
    return fmt::format("FAB {}{} {}\n", single_precision ? float_descriptor : double_descriptor,
                       box_text(cells, centring), names.size());
}

std::string data_file_name(int file) { return fmt::format("Cell_D_{:05}", file); }

}  // namespace ashlar::detail::inline io

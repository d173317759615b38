#include "ashlar/io/plotfile/headers.hpp"

#include <functional>

#include <fmt/core.h>

#include "ashlar/base/config.hpp"
#include "ashlar/base/support/per_axis.hpp"
#include "ashlar/io/plot/snapshot_reading.hpp"
#include "ashlar/io/plotfile/coordinate_code.hpp"

// fmt prints the shortest text that reads back as the same double.

namespace ashlar::detail::inline io {
namespace {

template <class Vector>
std::string axis_line(const Vector& vector, int dimensions) {
    return per_axis(vector, dimensions) + '\n';
}

template <class Entry>
std::string level_line(std::span<const PlotLevel> levels, const Entry& entry) {
    std::string line;
    for (const PlotLevel& level : levels) line += fmt::format("{}{}", line.empty() ? "" : " ", entry(level));
    return line + '\n';
}

// yt finds which boxes overlap from these numbers, so a plane must get the same bits on every level. It does, because
// spacings differ by powers of two.
std::string box_extents(const PlotLevel& level) {
    const Geometry& geometry = level.geometry;
    std::string text;
    for (const PlotRecord& record : level.records) {
        const Box nodes = Centring::node().points(record.cells.shifted(geometry.domain().lo));
        for (int axis = 0; axis < geometry.dimensions(); ++axis)
            text += fmt::format("{} {}\n", geometry.host_coordinate(axis, nodes.lo[axis], Centring::node()),
                                geometry.host_coordinate(axis, nodes.hi[axis], Centring::node()));
    }
    return text;
}

std::string range_table(const std::vector<ValueRange>& ranges, std::size_t components,
                        double (ValueRange::*end)() const) {
    std::string text = fmt::format("\n{},{}\n", ranges.size() / components, components);
    for (std::size_t count = 0; const ValueRange& range : ranges)
        text += fmt::format("{},{}", std::invoke(end, range), ++count % components == 0 ? "\n" : "");
    return text;
}

}  // namespace

std::string plotfile_header(const PlotPlan& plan) {
    const Geometry& coarsest = plan.levels.front().geometry;
    std::string text = fmt::format("HyperCLaw-V1.1\n{}\n", plan.names.size());
    for (const std::string& name : plan.names) text += name + '\n';
    text += fmt::format("{}\n{}\n{}\n", plan.dimensions, plan.time, plan.levels.size() - 1);
    text += axis_line(coarsest.lo(), plan.dimensions) + axis_line(coarsest.hi(), plan.dimensions);
    text += level_line(std::span(plan.levels).subspan(1), [](const PlotLevel& level) { return level.ratio; });
    text += level_line(plan.levels, [&](const PlotLevel& level) {
        return plan.box_text(Box::of_extent(level.geometry.domain().extent()));
    });
    text += level_line(plan.levels, [](const PlotLevel& level) { return level.source->steps; });
    for (const PlotLevel& level : plan.levels) text += axis_line(level.geometry.flattened().spacing(), plan.dimensions);
    text += fmt::format("{}\n0\n", coordinate_code(coarsest.coordinates(), plan.suits_yt));  // and no boundary data
    for (const PlotLevel& level : plan.levels)
        text += fmt::format("{} {} {}\n{}\n{}{}/Cell\n", level.number, level.records.size(), plan.time,
                            level.source->steps, box_extents(level), level.folder_name());
    return text;
}

std::string level_header(const PlotPlan& plan, const PlotLevel& level, const std::vector<ValueRange>& ranges) {
    // Version 1, the only one that yt and VTK read; several boxes to a file; the components; no ghosts.
    std::string text = fmt::format("1\n1\n{}\n0\n", plan.names.size());
    text += fmt::format("({} 0\n", level.records.size());
    for (const PlotRecord& record : level.records) text += plan.box_text(record.cells, plan.centring) + '\n';
    text += fmt::format(")\n{}\n", level.records.size());
    for (const PlotRecord& record : level.records)
        text += fmt::format("FabOnDisk: {} {}\n", data_file_name(record.file), record.offset);
    return text + range_table(ranges, plan.names.size(), &ValueRange::least) +
           range_table(ranges, plan.names.size(), &ValueRange::greatest);
}

// yt picks its reader by the names of codes that it finds in this file, so no text of the user's may go here.
std::string job_info(const PlotPlan& plan) {
    const Geometry& coarsest = plan.levels.front().geometry;
    std::string text = fmt::format("Written by Ashlar {} in the plotfile format of AMReX\n", version);
    text += "Prob.lo_bc = " + axis_line(coarsest.periodic(), plan.dimensions);  // where yt looks for periodicity
    text += "ashlar.first_index = " + axis_line(coarsest.domain().lo, plan.dimensions);
    for (const PlotLevel& level : plan.levels)
        text += fmt::format("ashlar.repeats.{} = {}", level.number, axis_line(level.repeats, plan.dimensions));
    return text;
}

}  // namespace ashlar::detail::inline io

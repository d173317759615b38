#include "ashlar/io/plotfile.hpp"

#include <optional>

#include "ashlar/base/fail.hpp"
#include "ashlar/io/files.hpp"
#include "ashlar/io/plotfile_headers.hpp"
#include "ashlar/io/plotfile_particles.hpp"
#include "ashlar/io/record_writer.hpp"
#include "ashlar/io/snapshot_reading.hpp"

namespace ashlar {
namespace detail {
namespace {

namespace fs = std::filesystem;

std::vector<double> repeated(const std::vector<double>& values, int times) {
    std::vector<double> longer;
    longer.reserve(values.size() * times);
    for (const double value : values) longer.insert(longer.end(), times, value);
    return longer;
}

template <class T>
ValueRange write_component(RecordWriter& writer, const CellValues<T>& values, int component, const Box& cells,
                           Index repeats) {
    ValueRange range;
    std::vector<double> row(cells.extent().x);
    for_each_point(Box::of_extent((cells.extent() * repeats).with(0, 1)), [&](Index written) {
        values.read_row(cells.lo + floor_divide(written, repeats), component, row);
        for (const double value : row) range.include(value);
        if (repeats.x == 1)
            writer.append<double>(row);
        else
            writer.append<double>(repeated(row, repeats.x));
    });
    return range;
}

// Returns the range of each of this rank's boxes and components.
std::vector<ValueRange> write_values(const fs::path& folder, const PlotPlan& plan, const PlotLevel& level) {
    const Layout& layout = layout_of(*level.source);
    std::vector<ValueRange> ranges;
    RecordWriter writer;
    for (int box = 0; box < layout.local_count(); ++box) {
        const PlotRecord& record = level.records[layout.local()[box]];
        writer.start(folder / data_file_name(record.file), record.offset);
        writer.append<char>(plan.record_heading(record.cells));
        for (const AnyField& field : level.source->fields)
            with_cell_values(field, box, [&](const auto& values) {
                for (int component = 0; component < base_of(field).components(); ++component)
                    ranges.push_back(write_component(writer, values, component, layout.local_box(box), level.repeats));
            });
    }
    writer.finish();
    return ranges;
}

// All ranks' ranges in the order of the boxes, on the root.
std::vector<ValueRange> collect_on_root(const Layout& layout, std::vector<ValueRange> mine, std::size_t components) {
    const Communicator& ranks = layout.runtime().ranks();
    std::map<int, std::vector<ValueRange>> outgoing;
    if (!mine.empty()) outgoing[0] = std::move(mine);
    const std::map<int, std::vector<ValueRange>> by_rank = ranks.deliver(outgoing);

    std::vector<ValueRange> all;
    if (!ranks.is_root()) return all;
    std::vector<std::size_t> taken(ranks.size());
    for (const int owner : layout.owners())
        for (std::size_t component = 0; component < components; ++component)
            all.push_back(by_rank.at(owner)[taken[owner]++]);
    return all;
}

// One rank creates the files, so that the others need only open them.
void create_skeleton(const fs::path& folder, const PlotPlan& plan) {
    for (const PlotLevel& level : plan.levels) {
        create_folder(folder / level.folder_name());
        for (int file = 0; file < level.file_count(); ++file)
            create_file(folder / level.folder_name() / data_file_name(file));
    }
    create_file(folder / "Header", plotfile_header(plan));
    create_file(folder / "job_info", job_info(plan));
}

void write_level(const fs::path& folder, const PlotPlan& plan, const PlotLevel& level) {
    const Layout& layout = layout_of(*level.source);
    const Communicator& ranks = layout.runtime().ranks();
    std::vector<ValueRange> ranges;
    ranks.together([&] { ranges = write_values(folder, plan, level); });
    ranges = collect_on_root(layout, std::move(ranges), plan.names.size());
    ranks.together([&] {
        if (ranks.is_root()) create_file(folder / "Cell_H", level_header(plan, level, ranges));
    });
}

void stage_and_publish(const fs::path& path, const Snapshot& snapshot) {
    const Communicator& ranks = ranks_of(snapshot);
    const PlotPlan plan(snapshot);
    std::optional<StagingFolder> staging;
    fs::path draft;
    ranks.together([&] {
        if (!ranks.is_root()) return;
        require_not_taken(path);
        draft = staging.emplace(path.parent_path()).path() / path.filename();
        create_skeleton(draft, plan);
    });
    draft = ranks.broadcast(draft);
    for (const PlotLevel& level : plan.levels) write_level(draft / level.folder_name(), plan, level);
    for (const Species* species : snapshot.species) write_particles(draft, plan, *species);
    ranks.together([&] {
        if (!ranks.is_root()) return;
        require_not_taken(path);
        move_path(draft, path);
        staging.reset();
    });
}

}  // namespace
}  // namespace detail

void write_plotfile(const std::string& path, const Snapshot& snapshot) {
    try {
        if (path.empty()) detail::fail("its name is empty");
        detail::validate(snapshot);
        const std::filesystem::path folder(path);
        detail::stage_and_publish(folder.has_filename() ? folder : folder.parent_path(), snapshot);
    } catch (const Error& error) {
        detail::fail("the plotfile '{}' was not written: {}", path, error.what());
    }
}

}  // namespace ashlar

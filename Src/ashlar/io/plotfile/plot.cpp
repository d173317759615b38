#include "ashlar/io/plotfile/plot.hpp"

#include "ashlar/base/support/names.hpp"
#include "ashlar/io/plot/plot_values.hpp"
#include "ashlar/io/plot/snapshot_reading.hpp"
#include "ashlar/io/plotfile/coordinate_code.hpp"
#include "ashlar/io/plotfile/headers.hpp"
#include "ashlar/io/plotfile/particles.hpp"
#include "ashlar/io/plotfile/vtk_blocks.hpp"

namespace ashlar::detail::inline io {
namespace {

namespace fs = std::filesystem;

// Returns the range of each of this rank's boxes and components.
std::vector<ValueRange> write_values(const fs::path& folder, RecordWriter& writer, const PlotPlan& plan,
                                     const PlotLevel& level) {
    const Layout& layout = layout_of(*level.source);
    std::vector<ValueRange> ranges;
    for (int box = 0; box < layout.local_count(); ++box) {
        const PlotRecord& record = level.records[layout.local()[box]];
        writer.start(folder / data_file_name(record.file), record.offset);
        writer.append<char>(plan.record_heading(record.cells));
        const auto more =
            write_plot_values(*level.source, box, {level.repeats, plan.single_precision, plan.centring}, writer.sink());
        ranges.insert(ranges.end(), more.begin(), more.end());
    }
    return ranges;
}

std::vector<ValueRange> in_order_of_boxes(const Layout& layout, const std::vector<std::vector<ValueRange>>& by_rank,
                                          std::size_t components) {
    std::vector<ValueRange> all;
    std::vector<std::size_t> taken(by_rank.size());
    for (const int owner : layout.owners())
        for (std::size_t component = 0; component < components; ++component)
            all.push_back(by_rank[owner][taken[owner]++]);
    return all;
}

// One rank creates the files, so that the others need only open them.
void create_skeleton(const fs::path& folder, const PlotPlan& plan) {
    for (const PlotLevel& level : plan.levels) {
        create_folder(folder / level.folder_name());
        for (int file = 0; const std::int64_t bytes : level.file_bytes)
            create_sized_file(folder / level.folder_name() / data_file_name(file++), bytes);
    }
    create_file(folder / "Header", plotfile_header(plan));
    create_file(folder / "job_info", job_info(plan));
    if (!plan.suits_yt) create_file(folder / nodes_file, nodes_text(plan.levels.front().geometry));
}

void write_level(const fs::path& folder, RecordWriter& writer, const PlotPlan& plan, const PlotLevel& level) {
    const Layout& layout = layout_of(*level.source);
    const Communicator& ranks = layout.runtime().ranks();
    std::vector<ValueRange> ranges;
    ranks.together([&] { ranges = write_values(folder, writer, plan, level); });
    const auto by_rank = gather_on_root(ranks, ranges);
    on_root(ranks, [&] {
        create_file(folder / "Cell_H",
                    level_header(plan, level, in_order_of_boxes(layout, by_rank, plan.names.size())));
    });
}

void write_fields(const fs::path& folder, const Communicator& ranks, RecordWriter& writer, const PlotPlan& plan) {
    on_root(ranks, [&] { create_skeleton(folder, plan); });
    for (const PlotLevel& level : plan.levels) write_level(folder / level.folder_name(), writer, plan, level);
    if (!plan.suits_yt) write_vtk_blocks(folder, plan);
}

// A plotfile has one centring, so each further one gets a plotfile of its own. They lie two folders down, because
// readers take a Header one folder down for that of a species.
void write_staggered(const AtomicOutput& output, RecordWriter& writer, const Snapshot& snapshot,
                     const PlotOptions& options) {
    for_each_point(Box{0, 1}, [&](Index nodal) {
        const Centring centring{nodal};
        Snapshot part{snapshot.levels, snapshot.time};
        for (Snapshot::Level& level : part.levels)
            std::erase_if(level.fields, [&](const AnyField& field) { return base_of(field).centring() != centring; });
        if (centring == Centring::cell() || part.levels.front().fields.empty()) return;
        const std::string name = name_of_points(centring, layout_of(part.levels.front()).geometry());
        write_fields(output.path() / "staggered" / identifier_of(name), output.ranks(), writer,
                     PlotPlan(part, options, centring));
    });
}

}  // namespace

void write_plotfile(const AtomicOutput& output, RecordWriter& writer, const Snapshot& snapshot,
                    const PlotOptions& options) {
    const PlotPlan plan(snapshot, options);
    write_fields(output.path(), output.ranks(), writer, plan);
    if (!options.settings.empty())
        on_root(output.ranks(), [&] { create_file(output.path() / settings_file, options.settings); });
    for (const Species* species : snapshot.species) write_particles(output.path(), writer, plan, *species, options);
    if (options.staggered) write_staggered(output, writer, snapshot, options);
}

}  // namespace ashlar::detail::inline io

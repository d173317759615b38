#include "ashlar/io/chombo/plot.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include <fmt/core.h>

#include "ashlar/geometry/ratio.hpp"
#include "ashlar/io/chombo/layout.hpp"
#include "ashlar/io/chombo/particles.hpp"
#include "ashlar/io/hdf5/geometry_attributes.hpp"
#include "ashlar/io/hdf5/shared_dataset.hpp"
#include "ashlar/io/plot/plot_values.hpp"
#include "ashlar/io/plot/snapshot_reading.hpp"

namespace ashlar::detail::inline io {
namespace {

// Boxes are written in order of their owners, so that each rank has one run of each dataset.
class ChomboPlot {
public:
    ChomboPlot(const Snapshot& snapshot, const PlotOptions& options)
        : snapshot_(snapshot),
          ranks_(ranks_of(snapshot)),
          options_(options),
          names_(component_names(snapshot.levels.front())),
          dimensions_(geometry(0).dimensions()),
          particles_(snapshot.species, dimensions_, options) {
        std::vector<Geometry> geometries;
        geometries.reserve(snapshot.levels.size());
        for (int level = 0; level < occupied_levels(snapshot); ++level) geometries.push_back(geometry(level));
        shifts_ = chombo_shifts(geometries);
        for (int level = 0; level < level_count(); ++level) {
            share_values(level);
            if (!snapshot.species.empty()) share_particles(snapshot.species.front()->hierarchy()[level]);
        }
    }

    void write(const std::filesystem::path& path, RecordWriter& writer) {
        std::optional<Hdf5Builder> file;
        on_root(ranks_, [&] { describe(file.emplace()); });
        for (SharedDataset& dataset : datasets_) dataset.reserve(file ? &*file : nullptr);
        on_root(ranks_, [&] {
            const Frame frame = file->finish();
            create_sized_file(path, frame.file_bytes);
            for (const FramePiece& piece : frame.pieces) {
                writer.start(path, piece.offset);
                writer.append<char>(piece.bytes);
            }
            file.reset();
        });
        for (SharedDataset& dataset : datasets_) dataset.write(writer, path);
    }

private:
    [[nodiscard]] int level_count() const { return int(shifts_.size()); }
    [[nodiscard]] const Layout& layout(int level) const { return layout_of(snapshot_.levels[level]); }
    [[nodiscard]] const Geometry& geometry(int level) const { return layout(level).geometry(); }
    [[nodiscard]] Element real() const { return {options_.single_precision ? Scalar::float32 : Scalar::float64}; }

    void share_values(int level) {
        const std::int64_t cells = layout(level).local_cell_count();
        datasets_.emplace_back(ranks_, values_path(level), real(), cells * std::ssize(names_), options_.compression,
                               [this, level](const ByteSink& sink) {
                                   for (int box = 0; box < layout(level).local_count(); ++box)
                                       write_plot_values(snapshot_.levels[level], box,
                                                         {.single_precision = options_.single_precision}, sink);
                               });
    }

    void share_particles(const Level& level) {
        const std::vector<std::int64_t> counts = particles_.counts(level);
        datasets_.emplace_back(ranks_, particles_path(level), Element::of<double>(),
                               std::reduce(counts.begin(), counts.end()) * particles_.width(), options_.compression,
                               [this, &level](const ByteSink& sink) { particles_.write(level, sink); });
        // Despite its name, it holds counts.
        datasets_.emplace_back(ranks_, level_group(level) + "/particles:offsets", Element::of<std::int64_t>(),
                               std::ssize(counts), 0,
                               [counts](const ByteSink& sink) { sink(std::as_bytes(std::span(counts))); });
    }

    void describe(Hdf5Builder& file) const {
        const std::int64_t steps = snapshot_.levels.front().steps;
        file.set("", "num_levels", level_count());
        file.set("", "num_components", int(names_.size()));
        file.set("", "iteration", int(std::min<std::int64_t>(steps, std::numeric_limits<int>::max())));
        file.set("", "time", snapshot_.time);
        for (std::size_t number = 0; number < names_.size(); ++number)
            file.set("", component_attribute(number), names_[number]);
        file.set("Chombo_global", "SpaceDim", dimensions_);
        const std::int64_t zero = 0;
        file.set_items("Chombo_global", "testReal", real(), &zero);

        // What the layout has no place for.
        set_geometry(file, "ashlar", geometry(0));
        std::vector<std::int64_t> level_steps(level_count());
        for (int level = 0; level < level_count(); ++level) {
            level_steps[level] = snapshot_.levels[level].steps;
            describe_level(file, level);
            list_boxes(file, level);
        }
        file.set("ashlar", "steps", level_steps);
        if (!options_.settings.empty()) file.set("ashlar", "settings", options_.settings);
        if (!snapshot_.species.empty()) particles_.describe(file);
    }

    void describe_level(Hdf5Builder& file, int level) const {
        const std::string group = level_group(level);
        file.set(group, "dx", geometry(level).spacing().x);
        file.set(group, "dt", 0.0);
        file.set(group, "time", snapshot_.time);
        file.set(group, "ref_ratio", level_count() > 1 ? ratio_between(geometry(0), geometry(1)).x : 2);
        for (int axis = 0; axis < dimensions_; ++axis)
            file.set(group, fmt::format("is_periodic_{}", axis), geometry(level).periodic()[axis]);
        std::vector<std::int32_t> domain;
        append_box(domain, geometry(level).domain().shifted(shifts_[level]), dimensions_);
        file.set_items(group, "prob_domain", box_element(dimensions_), domain.data());

        const std::string data = data_attributes_group(level);
        file.set(data, "comps", int(names_.size()));
        file.set(data, "objectType", "FArrayBox");
        const Index no_ghosts = 0;
        for (const char* name : {"ghost", "outputGhost"})
            file.set_items(data, name, per_axis_element("intvect", "ijk", dimensions_, Scalar::int32), &no_ghosts);
    }

    void list_boxes(Hdf5Builder& file, int level) const {
        std::vector<std::int32_t> boxes;
        std::vector<std::int64_t> offsets{0};
        for (const Box& box : boxes_by_owner(layout(level))) {
            append_box(boxes, box.shifted(shifts_[level]), dimensions_);
            offsets.push_back(offsets.back() + box.size() * std::ssize(names_));
        }
        file.add(boxes_path(level), box_element(dimensions_), std::as_bytes(std::span(boxes)));
        file.add(offsets_path(level), Element::of<std::int64_t>(), std::as_bytes(std::span(offsets)));
    }

    const Snapshot& snapshot_;
    const Communicator& ranks_;
    PlotOptions options_;
    std::vector<std::string> names_;
    int dimensions_;
    ChomboParticles particles_;
    std::vector<Index> shifts_;
    std::vector<SharedDataset> datasets_;
};

}  // namespace

void write_chombo_plot(const AtomicOutput& output, RecordWriter& writer, const Snapshot& snapshot,
                       const PlotOptions& options) {
    ChomboPlot(snapshot, options).write(output.path(), writer);
}

}  // namespace ashlar::detail::inline io

#include "ashlar/amr/state/named_values.hpp"
#include "ashlar/base/support/build_summary.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/units.hpp"
#include "ashlar/bodies/cutting/fingerprint.hpp"
#include "ashlar/io/checkpoint.hpp"
#include "ashlar/io/checkpoint/batches.hpp"
#include "ashlar/io/checkpoint/data_writer.hpp"
#include "ashlar/io/checkpoint/declared.hpp"
#include "ashlar/io/checkpoint/names.hpp"
#include "ashlar/io/checkpoint/rows.hpp"
#include "ashlar/io/files/atomic_output.hpp"
#include "ashlar/io/files/blocks.hpp"
#include "ashlar/io/plot/snapshot_reading.hpp"
#include "ashlar/mesh/layout/visit_field.hpp"
#include "ashlar/particles/storage/population.hpp"

namespace ashlar {
namespace detail::inline io {
namespace {

constexpr int rows_per_part = 1 << 16;

/// The index of a checkpoint, and this rank's shares of the datasets that will complete it.
class Contents {
public:
    Contents(const Hierarchy& hierarchy, const std::string& settings) : declared_(hierarchy) {
        hierarchy.require_one_time("save them");
        require_same_on_all_ranks(hierarchy.runtime().ranks(), hierarchy.values());
        for (const Level& level : hierarchy.levels()) {
            index.levels.push_back({level.geometry, blocks_of(boxes_by_owner(level.layout), level.geometry), level.time,
                                    level.old_time, level.steps});
        }
        index.counters = hierarchy.counters();
        index.tile = hierarchy.settings().tile;
        index.shift = hierarchy.cells_shifted();
        index.values = hierarchy.values();
        if (hierarchy.cutter() != nullptr) index.values[fingerprint_name] = fingerprint_of(hierarchy);
        index.settings = settings;
        index.build = build_summary();

        // The shares point into these lists.
        index.fields.reserve(declared_.fields.size());
        index.species.reserve(declared_.species.size());
        for (const SavedField& field : declared_.fields)
            if (field.spec.saved)
                add(field, index.fields.emplace_back(entry_for(field, hierarchy.coarsest_geometry())));
        for (const auto& [name, species] : declared_.species) {
            species->population().require_redistributed("write a checkpoint");
            add(*species, index.species.emplace_back(entry_for(*species)));
        }
    }

    CheckpointIndex index;
    std::vector<DatasetShare> shares;

private:
    void add(const SavedField& field, FieldEntry& entry) {
        const Communicator& ranks = declared_.hierarchy.runtime().ranks();
        entry.parts.resize(index.levels.size());
        for (const Level& level : declared_.hierarchy.levels()) {
            visit_field(Declared::values_of(field, level), [&]<class T>(const Field<T>& values) {
                const bool has_boxes = level.layout.local_count() > 0;
                ranks.together([&] {
                    if (has_boxes) values.require_values("checkpoint");
                });
                entry.ghosts_filled.push_back(int(ranks.min(int{!has_boxes || values.fresh_ghosts() != 0})));
                shares.push_back({field_path(entry.name, level), Element::of<T>(), packed_values(values),
                                  [&values](const ByteSink& sink) { pack_blocks(values, sink); }, &entry.parts[level]});
            });
        }
    }

    void add(const Species& species, SpeciesEntry& entry) {
        const Rows rows(species.attributes(), index.dimensions());
        const Population& all = species.population();
        const int width = all.record_width();
        const auto write_present = [rows, &all, width](const ByteSink& sink) {
            for (const auto& level : all.levels)
                for (int first = 0; first < level->store.count(); first += rows_per_part) {
                    const int count = std::min(rows_per_part, level->store.count() - first);
                    sink(rows.pack({level->store.records(nullptr, first, count).data(), width}, count));
                }
        };
        const std::int64_t absorbed = std::ssize(all.absorbed_words) / width;
        const auto write_absorbed = [rows, &all, width, absorbed](const ByteSink& sink) {
            for (std::int64_t first = 0; first < absorbed; first += rows_per_part)
                sink(rows.pack({&all.absorbed_words[first * width], width},
                               std::min<std::int64_t>(rows_per_part, absorbed - first)));
        };
        std::int64_t present = 0;
        for (const auto& level : all.levels) present += level->store.count();
        shares.push_back({particles_path(entry.name, false), rows.element(), present, write_present, &entry.present});
        shares.push_back({particles_path(entry.name, true), rows.element(), absorbed, write_absorbed, &entry.absorbed});
    }

    Declared declared_;
};

void write_index(const std::filesystem::path& path, const CheckpointIndex& index) {
    const std::string image = encode(index);
    if (std::ssize(image) > InputFile::most_bytes_read_whole)
        fail("its index would have {}, and the limit is {}; use larger boxes", bytes_text(double(image.size())),
             bytes_text(InputFile::most_bytes_read_whole));
    create_sized_file(path, std::ssize(image));
    OpenFile file(path);
    file.write_at(0, std::as_bytes(std::span(image)));
    file.sync();
    file.close();
}

}  // namespace
}  // namespace detail::inline io

void require_hdf5() {}

void write_checkpoint(const std::string& path, const Hierarchy& hierarchy, const CheckpointOptions& options) try {
    if (options.files < 1) detail::fail("it cannot have {} data files; allow at least one", options.files);
    const Communicator& ranks = hierarchy[0].layout.runtime().ranks();
    const detail::HostTimer timer(hierarchy.runtime().device(), "write checkpoint");
    detail::Contents contents(hierarchy, options.settings);
    detail::AtomicOutput output(ranks, path);
    detail::on_root(ranks, [&] { detail::create_folder(output.path()); });
    write_data_files(ranks, output.path(), options.files, contents.shares, contents.index);
    detail::on_root(ranks, [&] { detail::write_index(output.path() / detail::index_name, contents.index); });
    output.publish_durably();
} catch (const Error& error) {
    detail::fail("the checkpoint '{}' was not written: {}", path, error.what());
}

}  // namespace ashlar

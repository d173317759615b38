#include "ashlar/io/plotfile/particles.hpp"

#include <fmt/core.h>

#include "ashlar/io/files/files.hpp"
#include "ashlar/io/files/on_root.hpp"
#include "ashlar/io/plot/plot_particles.hpp"
#include "ashlar/io/plot/plotted_particles.hpp"

namespace ashlar::detail::inline io {
namespace {

namespace fs = std::filesystem;

// One box in a data file: the integers of all its particles, and then their reals.
struct BoxRecord {
    int file = 0;
    std::int64_t count = 0;
    std::int64_t offset = 0;
};

class Columns {
public:
    Columns(const std::vector<AttributeSpec>& attributes, int dimensions)
        : attributes_(attributes), dimensions_(dimensions) {
        for (int number = 0; const AttributeSpec& attribute : attributes)
            (attribute.type == ValueType::int32 ? integers_ : reals_).push_back(number++);
    }

    [[nodiscard]] std::int64_t integer_bytes() const { return 4 * (2 + std::ssize(integers_)); }
    [[nodiscard]] std::int64_t real_bytes() const { return 8 * (dimensions_ + std::ssize(reals_)); }
    [[nodiscard]] std::int64_t particle_bytes() const { return integer_bytes() + real_bytes(); }

    [[nodiscard]] std::string names() const {
        std::string text;
        for (const std::vector<int>* kind : {&reals_, &integers_}) {
            text += fmt::format("{}\n", kind->size());
            for (const int number : *kind) text += attributes_[number].name + '\n';
        }
        return text;
    }

    [[nodiscard]] std::vector<std::int32_t> integers_of(ConstRecords particles, int count) const {
        std::vector<std::int32_t> integers;
        for (int n = 0; n < count; ++n) {
            const SplitId split = SplitId::of(particles[n].id());
            integers.insert(integers.end(), {split.id, split.cpu});
            for (const int number : integers_) integers.push_back(particles[n].get<int>(number));
        }
        return integers;
    }

    [[nodiscard]] std::vector<double> reals_of(ConstRecords particles, int count) const {
        std::vector<double> reals;
        for (int n = 0; n < count; ++n) {
            for (int axis = 0; axis < dimensions_; ++axis) reals.push_back(particles[n].position()[axis]);
            for (const int number : reals_) reals.push_back(value_of(particles[n], attributes_, number));
        }
        return reals;
    }

private:
    const std::vector<AttributeSpec>& attributes_;
    int dimensions_;
    std::vector<int> reals_;
    std::vector<int> integers_;
};

std::string file_name(int file) { return fmt::format("DATA_{:05}", file); }

std::vector<BoxRecord> place_records(const std::vector<std::int64_t>& counts, std::int64_t particle_bytes) {
    std::int64_t total = 0;
    for (const std::int64_t count : counts) total += count * particle_bytes;
    const std::int64_t share = std::max(PlotLevel::least_file_bytes, total / PlotLevel::most_files + 1);
    std::vector<BoxRecord> records;
    records.reserve(counts.size());
    BoxRecord next;
    for (const std::int64_t count : counts) {
        if (next.offset >= share) next = {next.file + 1};
        records.push_back({next.file, count, next.offset});
        next.offset += count * particle_bytes;
    }
    return records;
}

std::vector<BoxRecord> write_level(const fs::path& folder, RecordWriter& writer, const Species& species, int level,
                                   const Columns& columns, const PlotOptions& options) {
    const Layout& layout = species.hierarchy()[level].layout;
    const Communicator& ranks = layout.runtime().ranks();
    PlottedParticles particles(species, level, options);
    std::vector<std::int64_t> counts(layout.boxes().size());
    for (int box = 0; box < layout.local_count(); ++box) counts[layout.local()[box]] = particles.count(box);
    ranks.sum(counts);
    std::vector<BoxRecord> records = place_records(counts, columns.particle_bytes());

    on_root(ranks, [&] {
        create_folder(folder);
        std::vector<std::int64_t> file_bytes(records.back().file + 1);
        for (const BoxRecord& record : records) file_bytes[record.file] += record.count * columns.particle_bytes();
        for (int file = 0; const std::int64_t bytes : file_bytes) create_sized_file(folder / file_name(file++), bytes);
    });
    ranks.together([&] {
        for (int box = 0; box < layout.local_count(); ++box) {
            const BoxRecord& record = records[layout.local()[box]];
            const fs::path path = folder / file_name(record.file);
            std::int64_t done = 0;
            particles.for_each_piece(box, [&](ConstRecords piece, int count) {
                writer.start(path, record.offset + done * columns.integer_bytes());
                writer.append<std::int32_t>(columns.integers_of(piece, count));
                writer.start(path,
                             record.offset + record.count * columns.integer_bytes() + done * columns.real_bytes());
                writer.append<double>(columns.reals_of(piece, count));
                done += count;
            });
        }
    });
    return records;
}

}  // namespace

void write_particles(const fs::path& plotfile, RecordWriter& writer, const PlotPlan& plan, const Species& species,
                     const PlotOptions& options) {
    const fs::path folder = plotfile / species.spec().name;
    const Columns columns(species.attributes(), plan.dimensions);
    std::string box_counts;
    std::string places;
    std::int64_t total = 0;
    for (const PlotLevel& level : plan.levels) {
        box_counts += fmt::format("{}\n", level.records.size());
        for (const BoxRecord& record :
             write_level(folder / level.folder_name(), writer, species, level.number, columns, options)) {
            places += fmt::format("{} {} {}\n", record.file, record.count, record.offset);
            total += record.count;
        }
    }
    on_root(species.hierarchy().runtime().ranks(), [&] {
        // The 1 says that integers are present. Readers take the next identifier as 32 bits.
        create_file(
            folder / "Header",
            fmt::format("Version_Two_Dot_Zero_double\n{}\n{}1\n{}\n{}\n{}\n{}{}", plan.dimensions, columns.names(),
                        total, std::min(species.population().next_id, (std::int64_t{1} << SplitId::low_bits) - 1),
                        plan.levels.size() - 1, box_counts, places));
    });
}

}  // namespace ashlar::detail::inline io

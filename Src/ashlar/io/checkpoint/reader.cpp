#include "ashlar/io/read/reader.hpp"

#include "ashlar/io/checkpoint/data_files.hpp"
#include "ashlar/io/checkpoint/names.hpp"
#include "ashlar/io/checkpoint/rows.hpp"
#include "ashlar/io/files/value_types.hpp"

namespace ashlar::detail::inline io {
namespace {

class CheckpointReader final : public Reader {
public:
    explicit CheckpointReader(const std::filesystem::path& folder)
        : index_(decode(InputFile(folder / index_name).read_all())), files_(folder, index_) {
        files_.require_sizes();
        StoredContents& contents = contents_so_far();
        contents = {.format = "checkpoint",
                    .has_checksums = true,
                    .values = index_.values,
                    .settings = index_.settings,
                    .build = index_.build};
        for (const StoredLevel& level : index_.levels) add_level(level);
        for (const FieldEntry& field : index_.fields)
            for (int number = 0; const std::string& name : field.component_names) {
                contents.components.push_back({name, field.centring, field.type});
                sources_.push_back({&field, number++});
            }
        for (const SpeciesEntry& species : index_.species)
            contents.species.push_back({species.name, species.attributes, species.tally.present});
    }

    void read_run(int level, int box, int component, std::int64_t first, std::span<double> into) override {
        const FieldEntry& field = *sources_[component].field;
        const std::span bytes = files_.read(field.part(level, box, sources_[component].number), bytes_of(field.type),
                                            field_path(field.name, level));
        widen(bytes.subspan(first * bytes_of(field.type)), field.type, into);
    }

    [[nodiscard]] std::int64_t particle_pieces(int species) const override {
        return std::ssize(index_.species[species].present);
    }

    void read_particles(int species, std::int64_t piece, std::vector<std::int64_t>& words) override {
        const SpeciesEntry& entry = index_.species[species];
        const Rows rows(entry.attributes, index_.dimensions());
        rows.unpack(files_.read(entry.present[piece], rows.bytes(), particles_path(entry.name, false)), words);
    }

    void verify_the_rest() override { files_.verify_the_rest(); }

private:
    struct Source {
        const FieldEntry* field;
        int number;
    };

    CheckpointIndex index_;
    DataFiles files_;
    std::vector<Source> sources_;  // by component
};

}  // namespace

std::unique_ptr<Reader> open_checkpoint(const std::filesystem::path& folder) {
    return std::make_unique<CheckpointReader>(folder);
}

}  // namespace ashlar::detail::inline io

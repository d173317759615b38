#include "ashlar/io/checkpoint/restore.hpp"

#include <algorithm>
#include <cstdio>
#include <sstream>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/io/checkpoint.hpp"
#include "ashlar/io/checkpoint/batches.hpp"
#include "ashlar/io/checkpoint/data_files.hpp"
#include "ashlar/io/checkpoint/declared.hpp"
#include "ashlar/io/checkpoint/names.hpp"
#include "ashlar/io/checkpoint/rows.hpp"
#include "ashlar/io/files/on_root.hpp"
#include "ashlar/io/files/series.hpp"
#include "ashlar/mesh/layout/visit_field.hpp"
#include "ashlar/particles/storage/population.hpp"

namespace ashlar {
namespace detail::inline io {
namespace {

namespace fs = std::filesystem;

/// Throws on all ranks unless every byte of the checkpoint is sound.
CheckpointIndex verified_index(const Communicator& ranks, const fs::path& folder) {
    std::string image;
    on_root(ranks, [&] {
        if (!is_folder(folder))
            fail("{}; a checkpoint is a folder such as chk000040",
                 is_taken(folder) ? "it is a file, such as an HDF5 plot or a Chombo checkpoint"
                                  : "there is no such folder");
        if (is_taken(folder / "Header")) fail("it is a plotfile; a checkpoint is a folder such as chk000040");
        image = InputFile(folder / index_name).read_all();
    });
    CheckpointIndex index = decode(ranks.broadcast(std::move(image)));
    DataFiles files(folder, index);
    on_root(ranks, [&] { files.require_sizes(); });
    ranks.together([&] { files.verify(ranks.rank(), ranks.size()); });
    return index;
}

void load(const SavedField& field, const Level& level, const FieldEntry& entry, const CheckpointIndex& index,
          DataFiles& files) {
    const std::string path = field_path(entry.name, level);
    visit_field(Declared::values_of(field, level), [&]<class T>(const Field<T>& values) {
        level.layout.runtime().ranks().together([&] {
            unpack_blocks(const_cast<Field<T>&>(values), index.levels[level].boxes, [&](int block, int component) {
                return files.read(entry.part(level, block, component), sizeof(T), path);
            });
        });
    });
}

void load_fields(const Declared& declared, const CheckpointIndex& index, DataFiles& files) {
    const auto entry_of = [&](const SavedField& field) {
        const auto found = std::ranges::find(index.fields, field.spec.name, &FieldEntry::name);
        return found != index.fields.end() ? &*found : nullptr;
    };
    const std::vector<Level>& levels = declared.hierarchy.levels();
    for (const SavedField& field : declared.fields)
        if (const FieldEntry* entry = entry_of(field))
            for (const Level& level : levels) load(field, level, *entry, index, files);
    // Only now, because these may read any other field.
    for (const SavedField& field : declared.fields) {
        const FieldEntry* entry = entry_of(field);
        if (entry == nullptr && field.make_up) field.make_up();
        for (const Level& level : levels)
            if (entry != nullptr && entry->ghosts_filled[level] != 0 && field.fill_ghosts) field.fill_ghosts(level);
    }
}

void load(Species& species, const SpeciesEntry& entry, int dimensions, DataFiles& files) {
    const Communicator& ranks = species.hierarchy().runtime().ranks();
    const Rows rows(entry.attributes, dimensions);
    // This rank's share, in one of so many rounds.
    const auto share_of = [&](const std::vector<StoredPart>& parts, const std::string& path, std::size_t round,
                              std::size_t rounds) {
        const auto start_of = [&](std::size_t turn) {
            return parts.size() * (ranks.rank() * rounds + turn) / (ranks.size() * rounds);
        };
        std::vector<std::int64_t> words;
        ranks.together([&] {
            for (std::size_t part = start_of(round); part < start_of(round + 1); ++part)
                rows.unpack(files.read(parts[part], rows.bytes(), path), words);
            // Faults are told by identifier, and new particles must not get one that is in use.
            for (std::size_t start = 0; start < words.size(); start += Record::fixed_words + entry.attributes.size())
                if (const std::int64_t id = Record{&words[start]}.id(); id < 1 || id >= entry.next_id)
                    fail("{} has the identifier {}, and those given out run from 1 to {}", path, id, entry.next_id - 1);
        });
        return words;
    };
    Population& all = species.population();
    all.tally = entry.tally;
    all.next_id = entry.next_id;
    all.absorbed_words = share_of(entry.absorbed, particles_path(entry.name, true), 0, 1);
    // Each round takes a pass over the particles that are in place, so there are few.
    const std::size_t rounds = std::clamp<std::size_t>(entry.present.size() / ranks.size(), 1, 16);
    for (std::size_t round = 0; round < rounds; ++round)
        all.admit(share_of(entry.present, particles_path(entry.name, false), round, rounds));
}

void restore(Hierarchy& hierarchy, const fs::path& folder, const CheckpointIndex& index, const SettingsCheck& check) {
    if (check) check(index.settings);
    const Declared declared(hierarchy);
    declared.require_match(index);
    hierarchy.restore_shifted(index.levels, index.counters, index.tile, index.shift);

    // Programs hold references to the values.
    for (auto& [name, value] : hierarchy.values()) value = index.values.at(name);
    DataFiles files(folder, index);
    load_fields(declared, index, files);
    for (const SpeciesEntry& entry : index.species)
        load(*declared.species.at(entry.name), entry, index.dimensions(), files);
    hierarchy.finish_restart();
}

// Latest first.
std::vector<fs::path> checkpoints_in(const Communicator& ranks, const fs::path& folder) {
    std::string names;
    on_root(ranks, [&] {
        if (!is_taken(folder)) return;
        for (const auto& [step, path] : checkpoint_series.find_in(folder)) names += path.filename().string() + ' ';
    });
    std::istringstream words(ranks.broadcast(names));
    std::vector<fs::path> paths;
    for (std::string name; words >> name;) paths.push_back(folder / name);
    std::ranges::reverse(paths);
    return paths;
}

[[noreturn]] void refuse(const fs::path& path, const Error& cause) {
    fail("cannot restart from '{}': {}", path.string(), cause.what());
}

}  // namespace

void restore_checkpoint(const std::string& path, Hierarchy& hierarchy, const SettingsCheck& check) try {
    restore(hierarchy, path, verified_index(hierarchy.runtime().ranks(), path), check);
} catch (const Error& error) {
    refuse(path, error);
}

std::string restore_latest_checkpoint(const std::string& folder, Hierarchy& hierarchy, const SettingsCheck& check) {
    const Communicator& ranks = hierarchy.runtime().ranks();
    std::string first_damage;
    for (const fs::path& path : checkpoints_in(ranks, folder)) {
        CheckpointIndex index;
        try {
            index = verified_index(ranks, path);
        } catch (const UnsupportedFile& error) {
            refuse(path, error);
        } catch (const Error& error) {
            const std::string damage = fmt::format("'{}': {}", path.string(), error.what());
            if (ranks.is_root()) fmt::print(stderr, "warning: passing over the checkpoint {}\n", damage);
            if (first_damage.empty()) first_damage = damage;
            continue;
        }
        try {
            restore(hierarchy, path, index, check);
        } catch (const Error& error) {
            refuse(path, error);
        }
        return path;
    }
    if (!first_damage.empty())
        fail("every checkpoint in '{}' is damaged; move them away to start afresh. The latest is {}", folder,
             first_damage);
    return {};
}

}  // namespace detail::inline io

void read_checkpoint(const std::string& path, Hierarchy& hierarchy) { detail::restore_checkpoint(path, hierarchy, {}); }

std::string read_latest_checkpoint(const std::string& folder, Hierarchy& hierarchy) {
    return detail::restore_latest_checkpoint(folder, hierarchy, {});
}

}  // namespace ashlar

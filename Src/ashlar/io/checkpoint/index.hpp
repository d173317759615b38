#pragma once

// What `index.h5` says. Docs/checkpoints.md describes the format.

#include "ashlar/io/hdf5/element.hpp"
#include "ashlar/io/stored_state.hpp"
#include "ashlar/particles/tally.hpp"

namespace ashlar::detail::inline io {

/// A run of items in a data file, with its own checksum.
struct StoredPart {
    std::int32_t file;
    std::uint32_t crc32;
    std::int64_t offset;  ///< in the file, in bytes
    std::int64_t start;   ///< in the dataset, in items
    std::int64_t count;
};

struct FieldEntry {
    std::string name;
    ValueType type;
    Centring centring;
    std::vector<std::string> component_names;
    std::vector<int> ghosts_filled{};              ///< by level
    std::vector<std::vector<StoredPart>> parts{};  ///< by level: for each block, each component

    [[nodiscard]] const StoredPart& part(int level, int block, int component) const {
        return parts[level][block * component_names.size() + component];
    }
};

struct SpeciesEntry {
    std::string name;
    std::vector<AttributeSpec> attributes;
    bool single_positions;
    Tally tally;
    std::int64_t next_id;
    std::vector<StoredPart> present{};
    std::vector<StoredPart> absorbed{};
};

struct CheckpointIndex {
    static constexpr int format_version = 2;
    /// HDF5 is not safe on damaged input, so the index begins with a checksum that is tested before HDF5 sees it.
    static constexpr std::size_t seal_bytes = 512;

    std::vector<StoredLevel> levels{};  ///< whose boxes are the blocks
    Counters counters{};
    int tile = 0;
    Index shift = 0;  ///< of the window
    std::vector<FieldEntry> fields{};
    std::vector<SpeciesEntry> species{};
    std::map<std::string, NamedValue> values{};
    std::string settings{};
    std::string build{};
    std::vector<StoredPart> frames{};  ///< the bytes of the data files that are HDF5's own
    std::vector<std::int64_t> file_bytes{};

    [[nodiscard]] int dimensions() const { return levels.front().geometry.dimensions(); }
};

Element element_of(ValueType type);
/// "int32", "text" and so on.
const char* kind_of(const NamedValue& value);

/// The bytes of the file, with a checksum of their own.
std::string encode(const CheckpointIndex& index);
/// Puts that checksum at the start of an HDF5 file that has left room for it.
std::string sealed(std::string image);
/// Throws unless they are sound. Its tables then agree with each other.
CheckpointIndex decode(const std::string& image);

}  // namespace ashlar::detail::inline io

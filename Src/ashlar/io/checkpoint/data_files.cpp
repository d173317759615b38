#include "ashlar/io/checkpoint/data_files.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/io/checkpoint/names.hpp"
#include "ashlar/io/checkpoint/rows.hpp"
#include "ashlar/io/files/value_types.hpp"
#include "ashlar/io/hdf5/zlib_calls.hpp"

namespace ashlar::detail::inline io {
namespace {

enum class Which : std::uint8_t { all, the_rest };

// Calls `visit(part, item_bytes, path)`.
template <class Visit>
void for_each_part(const CheckpointIndex& index, Which which, const Visit& visit) {
    const auto visit_all = [&](const std::vector<StoredPart>& parts, std::int64_t item_bytes, const std::string& path) {
        for (const StoredPart& part : parts) visit(part, item_bytes, path);
    };
    visit_all(index.frames, 1, "HDF5's own records");
    for (const FieldEntry& field : index.fields)
        for (std::size_t level = 0; which == Which::all && level < field.parts.size(); ++level)
            visit_all(field.parts[level], bytes_of(field.type), field_path(field.name, level));
    for (const SpeciesEntry& species : index.species) {
        const std::int64_t row_bytes = Rows(species.attributes, index.dimensions()).bytes();
        if (which == Which::all) visit_all(species.present, row_bytes, particles_path(species.name, false));
        visit_all(species.absorbed, row_bytes, particles_path(species.name, true));
    }
}

}  // namespace

void DataFiles::require_sizes() {
    double room = 0;
    for (int file = 0; const std::int64_t bytes : index_.file_bytes) {
        const InputFile& input = files_[folder_ / data_name(file++)];
        if (input.size() != bytes)
            fail("'{}' {}: it has {} bytes in place of {}", input.path().string(),
                 input.size() < bytes ? "is cut short" : "has grown", input.size(), bytes);
        room += double(bytes);
    }
    for_each_part(index_, Which::all, [&](const StoredPart& part, std::int64_t item_bytes, const std::string& path) {
        room -= double(part.count) * double(item_bytes);
        if (part.file < 0 || part.file >= std::ssize(index_.file_bytes) || room < 0 || part.offset < 0 ||
            part.offset > index_.file_bytes[part.file] ||
            part.count > (index_.file_bytes[part.file] - part.offset) / item_bytes)
            fail("{} claims more of {} than the data files hold", index_name, path);
    });
}

void DataFiles::verify(int share, int shares) {
    double total = 0;
    for (const std::int64_t bytes : index_.file_bytes) total += double(bytes);
    double before = 0;
    for_each_part(index_, Which::all, [&](const StoredPart& part, std::int64_t item_bytes, const std::string& path) {
        if (std::min(int(before / total * shares), shares - 1) == share) read(part, item_bytes, path);
        before += double(part.count) * double(item_bytes);
    });
}

void DataFiles::verify_the_rest() {
    for_each_part(index_, Which::the_rest, [&](const auto&... arguments) { read(arguments...); });
}

std::span<const std::byte> DataFiles::read(const StoredPart& part, std::int64_t item_bytes, const std::string& path) {
    if (&part == latest_) return bytes_;
    latest_ = nullptr;
    const InputFile& file = files_[folder_ / data_name(part.file)];
    file.require_room(part.offset, part.count, item_bytes);
    bytes_.resize(part.count * item_bytes);
    file.read_at(part.offset, bytes_);
    if (crc32_of(bytes_) != part.crc32)
        fail("'{}' is damaged: the {} bytes from byte {} on, which hold {}, do not match their checksum",
             file.path().string(), bytes_.size(), part.offset, path);
    latest_ = &part;
    return bytes_;
}

}  // namespace ashlar::detail::inline io

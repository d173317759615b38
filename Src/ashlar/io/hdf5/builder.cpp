#include "ashlar/io/hdf5/builder.hpp"

#include <algorithm>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/io/hdf5/memory_file.hpp"

namespace ashlar::detail::inline io {
namespace {

Handle without_times(hid_t kind) {
    Handle creation = property_list(kind);
    checked(H5Pset_obj_track_times(creation, false), "a property list");
    return creation;
}

}  // namespace

struct Hdf5Builder::State {
    const Handle& group(const std::string& path) {
        if (path.empty()) return file;
        if (const auto found = groups.find(path); found != groups.end()) return found->second;
        make_parent(path);
        return groups[path] = Handle(
                   H5Gcreate2(file, path.c_str(), H5P_DEFAULT, without_times(H5P_GROUP_CREATE), H5P_DEFAULT), path);
    }

    void make_parent(const std::string& path) {
        if (const std::size_t slash = path.rfind('/'); slash != std::string::npos) group(path.substr(0, slash));
    }

    Handle dataset(const std::string& path, const Element& element, std::int64_t count, const Handle& creation) {
        make_parent(path);
        checked(H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER), path);
        return {H5Dcreate2(file, path.c_str(), type_of(element), list_space(count), H5P_DEFAULT, creation, H5P_DEFAULT),
                path};
    }

    void attribute(const std::string& path, const std::string& name, hid_t type, hid_t space, const void* items) {
        const Handle made(H5Acreate2(group(path), name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT), name);
        if (items != nullptr) checked(H5Awrite(made, type, items), name);
    }

    Hdf5Scope scope;
    MemoryFile memory;
    Handle file;
    std::map<std::string, Handle> groups;
    std::map<std::int64_t, std::int64_t> reserved;  // bytes, by offset
};

Hdf5Builder::Hdf5Builder(std::int64_t lead_bytes) : state_(std::make_unique<State>()) {
    const Handle creation = without_times(H5P_FILE_CREATE);
    if (lead_bytes > 0) checked(H5Pset_userblock(creation, lead_bytes), "a new file");
    state_->file = Handle(H5Fcreate("memory", H5F_ACC_TRUNC, creation, state_->memory.access()), "a new file");
}

Hdf5Builder::~Hdf5Builder() = default;

void Hdf5Builder::set_items(const std::string& group, const std::string& name, const Element& element,
                            const void* items, std::optional<std::int64_t> count) {
    const Handle space = count ? list_space(*count) : Handle(H5Screate(H5S_SCALAR), name);
    state_->attribute(group, name, type_of(element), space, count == 0 ? nullptr : items);
}

void Hdf5Builder::set(const std::string& group, const std::string& name, const std::string& text) {
    state_->attribute(group, name, text_type(text.size() + 1), Handle(H5Screate(H5S_SCALAR), name), text.c_str());
}

void Hdf5Builder::add(const std::string& path, const Element& element, std::span<const std::byte> items) {
    const Handle dataset =
        state_->dataset(path, element, std::ssize(items) / element.bytes(), without_times(H5P_DATASET_CREATE));
    if (!items.empty()) checked(H5Dwrite(dataset, type_of(element), H5S_ALL, H5S_ALL, H5P_DEFAULT, items.data()), path);
}

std::int64_t Hdf5Builder::reserve(const std::string& path, const Element& element, std::int64_t count) {
    const Handle creation = without_times(H5P_DATASET_CREATE);
    checked(H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY), path);
    const Handle dataset = state_->dataset(path, element, count, creation);
    if (count == 0) return 0;
    const std::int64_t offset = checked(std::int64_t(H5Dget_offset(dataset)), path);
    state_->reserved[offset] = count * element.bytes();
    return offset;
}

std::vector<std::int64_t> Hdf5Builder::reserve_chunks(const std::string& path, const Element& element,
                                                      std::int64_t count, Compression compression,
                                                      const std::vector<std::int64_t>& chunk_bytes) {
    const Handle creation = without_times(H5P_DATASET_CREATE);
    const auto length = hsize_t(compression.items_per_chunk);
    checked(H5Pset_chunk(creation, 1, &length), path);
    checked(H5Pset_shuffle(creation), path);
    checked(H5Pset_deflate(creation, compression.level), path);
    const Handle dataset = state_->dataset(path, element, count, creation);

    const std::vector<std::byte> stand_in(std::ranges::max(chunk_bytes));
    std::vector<std::int64_t> offsets(chunk_bytes.size(), -1);
    for (std::size_t chunk = 0; chunk < offsets.size(); ++chunk) {
        const hsize_t first = chunk * length;
        state_->memory.diverted_to = &offsets[chunk];
        const herr_t status = H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, &first, chunk_bytes[chunk], stand_in.data());
        state_->memory.diverted_to = nullptr;
        checked(status, path);
        if (offsets[chunk] < 0) fail("HDF5 did not place chunk {} of {}", chunk, path);
        state_->reserved[offsets[chunk]] = chunk_bytes[chunk];
    }
    return offsets;
}

Frame Hdf5Builder::finish() {
    State& state = *state_;
    state.groups.clear();
    checked(H5Fclose(state.file.release()), "closing a file");

    Frame frame{state.memory.size, {}};
    state.reserved[frame.file_bytes] = 0;
    for (std::int64_t start = 0; const auto& [offset, bytes] : state.reserved) {
        if (offset > start) {
            frame.pieces.push_back({start, std::string(offset - start, '\0')});
            state.memory.read(start, std::as_writable_bytes(std::span(frame.pieces.back().bytes)));
        }
        start = offset + bytes;
    }
    return frame;
}

}  // namespace ashlar::detail::inline io

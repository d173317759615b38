#include "ashlar/io/hdf5/input.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/io/files/files.hpp"
#include "ashlar/io/hdf5/memory_file.hpp"
#include "ashlar/io/read/header_validation.hpp"

namespace ashlar::detail::inline io {
namespace {

constexpr double best_deflate_ratio = 1032;

std::string absolute(const std::string& path) { return '/' + path; }

// HDF5 would leave a member that the file lacks as it was.
void require_members(hid_t stored_type, const Element& element, const std::string& subject) {
    for (const Element::Member& member : element.members)
        if (H5Tget_member_index(stored_type, member.name.c_str()) < 0)
            fail("{} has no member '{}'", subject, member.name);
}

}  // namespace

struct Hdf5Input::State {
    struct Attribute {
        std::string subject;
        Handle id;
        Handle type;
        std::int64_t length;
    };

    [[nodiscard]] Attribute attribute(const std::string& group, const std::string& name) const {
        const std::string subject = fmt::format("attribute '{}' of '/{}'", name, group);
        Handle id(H5Aopen_by_name(file, absolute(group).c_str(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT), subject);
        Handle type(H5Aget_type(id), subject);
        const std::int64_t length = checked(H5Sget_simple_extent_npoints(Handle(H5Aget_space(id), subject)), subject);
        require_room(double(length) * double(H5Tget_size(type)), subject);
        return {subject, std::move(id), std::move(type), length};
    }

    // Kept open, and with it the chunks that were last decompressed.
    const Handle& dataset(const std::string& path) {
        if (const auto found = datasets.find(path); found != datasets.end()) return found->second;
        Handle id(H5Dopen2(file, absolute(path).c_str(), H5P_DEFAULT), path);
        if (H5Sget_simple_extent_ndims(Handle(H5Dget_space(id), path)) != 1) fail("'{}' is not a list", path);
        return datasets[path] = std::move(id);
    }

    void require_room(double bytes, const std::string& subject) const {
        if (bytes > double(file_bytes))
            fail("{} claims {:.0f} bytes of a file that has {}", subject, bytes, file_bytes);
    }

    std::int64_t file_bytes = 0;
    std::optional<MemoryFile> memory;
    Handle file;
    std::map<std::string, Handle> datasets;
};

Hdf5Input::Hdf5Input(const std::filesystem::path& path) : state_(std::make_unique<State>()) {
    state_->file_bytes = InputFile(path).size();
    const Hdf5Scope scope;
    const Handle access = property_list(H5P_FILE_ACCESS);
#if H5_VERSION_GE(1, 12, 1) || (H5_VERSION_GE(1, 10, 7) && !H5_VERSION_GE(1, 11, 0))
    checked(H5Pset_file_locking(access, false, true), "opening it");  // many parallel file systems have no locks
#endif
    state_->file = Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access), "opening it");
}

Hdf5Input::Hdf5Input(std::span<const std::byte> image) : state_(std::make_unique<State>()) {
    state_->file_bytes = std::ssize(image);
    const Hdf5Scope scope;
    MemoryFile& memory = state_->memory.emplace();
    memory.write(0, image);
    state_->file = Handle(H5Fopen("memory", H5F_ACC_RDONLY, memory.access()), "opening it");
}

Hdf5Input::~Hdf5Input() = default;

bool Hdf5Input::has_member(const std::string& group, const std::string& name) const {
    const Hdf5Scope scope;
    return checked(H5Lexists(state_->file, (absolute(group) + '/' + name).c_str(), H5P_DEFAULT), name) > 0;
}

bool Hdf5Input::has(const std::string& group, const std::string& name) const {
    const Hdf5Scope scope;
    return checked(H5Aexists_by_name(state_->file, absolute(group).c_str(), name.c_str(), H5P_DEFAULT), group) > 0;
}

std::string Hdf5Input::text(const std::string& group, const std::string& name) const {
    const Hdf5Scope scope;
    const State::Attribute attribute = state_->attribute(group, name);
    if (H5Tget_class(attribute.type) != H5T_STRING || H5Tis_variable_str(attribute.type) != 0 || attribute.length != 1)
        fail("{} is not a string of fixed length", attribute.subject);
    std::string text(H5Tget_size(attribute.type), '\0');
    checked(H5Aread(attribute.id, attribute.type, text.data()), attribute.subject);
    if (text.ends_with('\0')) text.pop_back();
    return text;
}

std::int64_t Hdf5Input::length(const std::string& group, const std::string& name) const {
    const Hdf5Scope scope;
    return state_->attribute(group, name).length;
}

void Hdf5Input::get_items(const std::string& group, const std::string& name, const Element& element,
                          std::span<std::byte> into) const {
    const Hdf5Scope scope;
    const State::Attribute attribute = state_->attribute(group, name);
    if (const std::int64_t wanted = std::ssize(into) / element.bytes(); attribute.length != wanted)
        fail("{} has {} values in place of {}", attribute.subject, attribute.length, wanted);
    require_members(attribute.type, element, attribute.subject);
    if (!into.empty()) checked(H5Aread(attribute.id, type_of(element), into.data()), attribute.subject);
}

std::int64_t Hdf5Input::count(const std::string& path) const {
    const Hdf5Scope scope;
    const Handle& dataset = state_->dataset(path);
    const std::int64_t count = checked(H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset), path)), path);
    const bool is_compressed = H5Pget_nfilters(Handle(H5Dget_create_plist(dataset), path)) > 0;
    const double needed = double(count) * double(item_bytes(path)) / (is_compressed ? best_deflate_ratio : 1);
    state_->require_room(needed, fmt::format("'{}'", path));
    // HDF5 would make up the values of what was never written.
    if (const auto stored = double(H5Dget_storage_size(dataset)); needed > stored)
        fail("'{}' claims {} items, and only {:.0f} bytes of it are stored", path, count, stored);
    return count;
}

std::int64_t Hdf5Input::count_of_table(const std::string& path, const Element& element) const {
    return validated(fmt::format("the length of '{}'", path), count(path), 0,
                     InputFile::most_bytes_read_whole / element.bytes());
}

std::int64_t Hdf5Input::item_bytes(const std::string& path) const {
    const Hdf5Scope scope;
    return std::int64_t(H5Tget_size(Handle(H5Dget_type(state_->dataset(path)), path)));
}

void Hdf5Input::read(const std::string& path, const Element& element, std::int64_t first,
                     std::span<std::byte> into) const {
    if (into.empty()) return;
    const Hdf5Scope scope;
    const Handle& dataset = state_->dataset(path);
    require_members(Handle(H5Dget_type(dataset), path), element, path);
    const auto start = hsize_t(first);
    const auto count = hsize_t(std::ssize(into) / element.bytes());
    const Handle selection(H5Dget_space(dataset), path);
    checked(H5Sselect_hyperslab(selection, H5S_SELECT_SET, &start, nullptr, &count, nullptr), path);
    checked(H5Dread(dataset, type_of(element), list_space(std::int64_t(count)), selection, H5P_DEFAULT, into.data()),
            path);
}

}  // namespace ashlar::detail::inline io

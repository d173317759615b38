#include "ashlar/io/files.hpp"

#include <cerrno>
#include <cstdlib>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include "ashlar/base/fail.hpp"

namespace ashlar::detail {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to(std::string_view action, const fs::path& path,
                          std::error_code cause = {errno, std::generic_category()}) {
    fail("cannot {} '{}': {}", action, path.string(), cause.message());
}

}  // namespace

OpenFile::OpenFile(fs::path path) : path_(std::move(path)), descriptor_(::open(path_.c_str(), O_WRONLY | O_CLOEXEC)) {
    if (descriptor_ < 0) fail_to("open", path_);
}

OpenFile::~OpenFile() {
    if (descriptor_ >= 0) ::close(descriptor_);  // an error is already on its way
}

void OpenFile::write_at(std::int64_t offset, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::pwrite(descriptor_, bytes.data(), bytes.size(), offset);
        if (written < 0 && errno == EINTR) continue;
        if (written < 0) fail_to("write", path_);
        offset += written;
        bytes = bytes.subspan(written);
    }
}

void OpenFile::close() {
    if (::close(std::exchange(descriptor_, -1)) != 0) fail_to("finish writing", path_);
}

StagingFolder::StagingFolder(const fs::path& parent) {
    const fs::path folder = parent.empty() ? "." : parent;
    std::string name = folder / ".partial-XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) fail_to("write in", folder);
    path_ = name;
}

StagingFolder::~StagingFolder() {
    std::error_code ignored;  // a hidden leftover is no reason to end a run
    fs::remove_all(path_, ignored);
}

bool create_folder(const fs::path& path) {
    std::error_code error;
    const bool created = fs::create_directories(path, error);
    if (error) fail_to("create the folder", path, error);
    return created;
}

void create_file(const fs::path& path, std::string_view contents) {
    const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0 || ::close(descriptor) != 0) fail_to("create", path);
    if (contents.empty()) return;
    OpenFile file(path);
    file.write_at(0, std::as_bytes(std::span(contents)));
    file.close();
}

void write_whole_file(const fs::path& path, std::string_view contents) {
    const StagingFolder staging(path.parent_path());
    const fs::path draft = staging.path() / path.filename();
    create_file(draft, contents);
    move_path(draft, path);
}

void move_path(const fs::path& from, const fs::path& to) {
    std::error_code error;
    fs::rename(from, to, error);
    if (error) fail("cannot move '{}' to '{}': {}", from.string(), to.string(), error.message());
}

bool is_taken(const fs::path& path) {
    std::error_code error;
    const fs::file_status status = fs::symlink_status(path, error);
    if (!fs::status_known(status)) fail_to("look for", path, error);
    return fs::exists(status);
}

void require_not_taken(const fs::path& path) {
    if (is_taken(path))
        fail("'{}' already exists, and output is never overwritten; move it or choose another name", path.string());
}

}  // namespace ashlar::detail

#include "ashlar/io/files/files.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <map>
#include <thread>
#include <utility>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/units.hpp"

namespace ashlar::detail::inline io {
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

void OpenFile::resize(std::int64_t bytes) {
    // Beyond this limit the system would end the program with a signal.
    if (rlimit limit{}; ::getrlimit(RLIMIT_FSIZE, &limit) == 0 && std::cmp_greater(bytes, limit.rlim_cur))
        fail_to("write", path_, std::make_error_code(std::errc::file_too_large));
    while (::ftruncate(descriptor_, bytes) != 0)
        if (errno != EINTR) fail_to("write", path_);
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

void OpenFile::begin_sync([[maybe_unused]] std::int64_t offset, [[maybe_unused]] std::int64_t bytes) const {
#ifdef __linux__
    ::sync_file_range(descriptor_, offset, bytes, SYNC_FILE_RANGE_WRITE);  // only a hint: `sync` reports failures
#endif
}

void OpenFile::sync() {
    if (::fsync(descriptor_) != 0) fail_to("finish writing", path_);
}

void OpenFile::close() {
    if (::close(std::exchange(descriptor_, -1)) != 0) fail_to("finish writing", path_);
}

// Without O_NONBLOCK, opening a pipe would wait for a writer.
InputFile::InputFile(fs::path path)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (descriptor_ < 0) fail_to("open", path_);
    struct stat status{};
    if (::fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
        ::close(descriptor_);
        fail("'{}' is not a regular file", path_.string());
    }
    size_ = status.st_size;
}

InputFile::~InputFile() { ::close(descriptor_); }

void InputFile::require_room(std::int64_t offset, std::int64_t count, std::int64_t item_bytes) const {
    if (offset < 0 || offset > size_ || count < 0 || count > (size_ - offset) / item_bytes)
        fail("'{}' is cut short: it has {} bytes, and {:.0f} are claimed from byte {} on", path_.string(), size_,
             double(count) * double(item_bytes), offset);
}

void InputFile::read_at(std::int64_t offset, std::span<std::byte> bytes) const {
    require_room(offset, std::ssize(bytes), 1);
    while (!bytes.empty()) {
        const ssize_t read = ::pread(descriptor_, bytes.data(), bytes.size(), offset);
        if (read < 0 && errno == EINTR) continue;
        if (read < 0) fail_to("read", path_);
        if (read == 0) fail("'{}' became shorter while it was read", path_.string());
        offset += read;
        bytes = bytes.subspan(read);
    }
}

std::string InputFile::read_all() const {
    if (size_ > most_bytes_read_whole)
        fail("'{}' has {}, and the limit for such a file is {}", path_.string(), bytes_text(double(size_)),
             bytes_text(double(most_bytes_read_whole)));
    return read_start(size_);
}

std::string InputFile::read_start(std::int64_t bytes) const {
    std::string contents(std::min(size_, bytes), '\0');
    read_at(0, std::as_writable_bytes(std::span(contents)));
    return contents;
}

const InputFile& InputFiles::operator[](const fs::path& path) {
    return latest_ && latest_->path() == path ? *latest_ : latest_.emplace(path);
}

StagingFolder::StagingFolder(const fs::path& parent) {
    const fs::path folder = parent.empty() ? "." : parent;
    std::string name = folder / fmt::format("{}XXXXXX", prefix);
    if (::mkdtemp(name.data()) == nullptr) fail_to("write in", folder);
    path_ = name;
}

StagingFolder::~StagingFolder() {
    std::error_code ignored;  // a hidden leftover is no reason to end a run
    fs::remove_all(path_, ignored);
}

std::shared_ptr<void> lock_folder(const fs::path& path) {
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) fail_to("open", path);
    const std::shared_ptr<int> claim(new int(descriptor), [](const int* held) {
        ::close(*held);
        delete held;
    });
    struct stat status{};
    if (::fstat(descriptor, &status) != 0) fail_to("look at", path);

    // A lock would keep out this very process too.
    static std::map<std::pair<dev_t, ino_t>, std::weak_ptr<int>> claims;
    std::weak_ptr<int>& earlier = claims[{status.st_dev, status.st_ino}];
    if (std::shared_ptr<int> shared = earlier.lock()) return shared;
    // A run that was killed takes a moment to let go.
    for (int tries = 30; ::flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; --tries) {
        if (tries == 0) fail("another run is writing there");
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
    earlier = claim;
    return claim;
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

void create_sized_file(const fs::path& path, std::int64_t bytes) {
    create_file(path, {});
    OpenFile file(path);
    file.resize(bytes);
    file.close();
}

void write_whole_file(const fs::path& path, std::string_view contents, Durability durability) {
    const StagingFolder staging(path.parent_path());
    const fs::path staged = staging.path() / path.filename();
    create_file(staged, contents);
    if (durability == Durability::on_disk) {
        OpenFile file(staged);
        file.sync();
        file.close();
    }
    move_path(staged, path);
    if (durability == Durability::on_disk) sync_folder(path.parent_path());
}

void move_path(const fs::path& from, const fs::path& to) {
    std::error_code error;
    fs::rename(from, to, error);
    if (error) fail("cannot move '{}' to '{}': {}", from.string(), to.string(), error.message());
}

void remove_whole(const fs::path& path) {
    const StagingFolder bin(path.parent_path());
    move_path(path, bin.path() / path.filename());
}

void sync_folder(const fs::path& path) {
    const int descriptor = ::open(path.empty() ? "." : path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) fail_to("open", path);
    const std::error_code cause(::fsync(descriptor) == 0 ? 0 : errno, std::generic_category());
    ::close(descriptor);
    // Some network file systems keep names on the server at once, and have no such call.
    if (cause && cause != std::errc::invalid_argument) fail_to("finish writing", path, cause);
}

std::vector<fs::path> list_folder(const fs::path& path) {
    std::vector<fs::path> entries;
    std::error_code error;
    for (fs::directory_iterator entry(path, error), end; !error && entry != end; entry.increment(error))
        entries.push_back(entry->path());
    if (error) fail_to("list", path, error);
    std::ranges::sort(entries);
    return entries;
}

bool is_folder(const fs::path& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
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

}  // namespace ashlar::detail::inline io

#pragma once

// Reading and writing files with every status checked. Nothing here involves another rank.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace ashlar::detail::inline io {

/// An existing file, open for writing. Ranks that share a file write through a `RecordWriter`.
class OpenFile {
public:
    explicit OpenFile(std::filesystem::path path);
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;
    ~OpenFile();

    void resize(std::int64_t bytes);
    void write_at(std::int64_t offset, std::span<const std::byte> bytes);
    /// Asks the system to begin moving those bytes to the disk, so that `sync` has less to wait for.
    void begin_sync(std::int64_t offset, std::int64_t bytes) const;
    /// Returns once all that was written is on the disk.
    void sync();
    /// Must be called: a network file system may report a failed write only now.
    void close();

private:
    std::filesystem::path path_;
    int descriptor_;
};

/// A regular file, open for reading.
class InputFile {
public:
    static constexpr std::int64_t most_bytes_read_whole = std::int64_t{1} << 30;

    explicit InputFile(std::filesystem::path path);
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;
    ~InputFile();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::int64_t size() const { return size_; }

    /// Throws unless the file has room for `count` items from `offset` on. Call it before allocating for them.
    void require_room(std::int64_t offset, std::int64_t count, std::int64_t item_bytes) const;
    void read_at(std::int64_t offset, std::span<std::byte> bytes) const;
    /// Refuses a file that is longer than any header or index would be.
    [[nodiscard]] std::string read_all() const;
    /// The first `bytes`, or all if it has fewer.
    [[nodiscard]] std::string read_start(std::int64_t bytes) const;

private:
    std::filesystem::path path_;
    int descriptor_;
    std::int64_t size_ = 0;
};

/// Keeps open the file that was last asked for.
class InputFiles {
public:
    const InputFile& operator[](const std::filesystem::path& path);

private:
    std::optional<InputFile> latest_;
};

/// A new hidden folder, removed again with all that is still in it. Output is put together there and then renamed,
/// so that nobody sees a part of it.
class StagingFolder {
public:
    static constexpr std::string_view prefix = ".partial-";

    explicit StagingFolder(const std::filesystem::path& parent);
    StagingFolder(const StagingFolder&) = delete;
    StagingFolder& operator=(const StagingFolder&) = delete;
    ~StagingFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

/// Keeps other processes from claiming a folder until the result is destroyed or this one ends. Throws if another has
/// it. On a file system without locks it does nothing.
std::shared_ptr<void> lock_folder(const std::filesystem::path& path);

/// With any missing parents. Returns whether it is new.
bool create_folder(const std::filesystem::path& path);
/// `path` must not exist.
void create_file(const std::filesystem::path& path, std::string_view contents);
/// The same with that many zeros, for a file that several ranks will write. A client of NFS takes whatever lies beyond
/// the end that it knows for zeros, and may write them over another node's bytes.
void create_sized_file(const std::filesystem::path& path, std::int64_t bytes);
/// Whether a write may stay in the system's cache, or must outlast a loss of power once it returns.
enum class Durability : std::uint8_t { cached, on_disk };
/// Creates or replaces the file, whole or not at all.
void write_whole_file(const std::filesystem::path& path, std::string_view contents,
                      Durability durability = Durability::cached);
void move_path(const std::filesystem::path& from, const std::filesystem::path& to);
/// Hides it first, so that nobody sees a part of it.
void remove_whole(const std::filesystem::path& path);
/// Returns once the folder's list of names is on the disk.
void sync_folder(const std::filesystem::path& path);
/// In order of name.
std::vector<std::filesystem::path> list_folder(const std::filesystem::path& path);
/// False too if that cannot be found out.
bool is_folder(const std::filesystem::path& path);

/// A link counts even if it leads nowhere.
bool is_taken(const std::filesystem::path& path);
void require_not_taken(const std::filesystem::path& path);

}  // namespace ashlar::detail::inline io

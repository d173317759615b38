#pragma once

// Writing files with every status checked. Nothing here involves another rank.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

namespace ashlar::detail {

/// An existing file, open for writing. Several ranks may write to different parts of it.
class OpenFile {
public:
    explicit OpenFile(std::filesystem::path path);
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;
    ~OpenFile();

    void write_at(std::int64_t offset, std::span<const std::byte> bytes);
    /// Must be called: a network file system may report a failed write only now.
    void close();

private:
    std::filesystem::path path_;
    int descriptor_;
};

/// A new hidden folder, removed again with all that is still in it. Output is put together there and then renamed,
/// so that nobody sees a part of it.
class StagingFolder {
public:
    explicit StagingFolder(const std::filesystem::path& parent);
    StagingFolder(const StagingFolder&) = delete;
    StagingFolder& operator=(const StagingFolder&) = delete;
    ~StagingFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

/// With any missing parents. Returns whether it is new.
bool create_folder(const std::filesystem::path& path);
/// `path` must not exist.
void create_file(const std::filesystem::path& path, std::string_view contents = {});
/// Creates or replaces the file, whole or not at all.
void write_whole_file(const std::filesystem::path& path, std::string_view contents);
void move_path(const std::filesystem::path& from, const std::filesystem::path& to);

/// A link counts even if it leads nowhere.
bool is_taken(const std::filesystem::path& path);
void require_not_taken(const std::filesystem::path& path);

}  // namespace ashlar::detail

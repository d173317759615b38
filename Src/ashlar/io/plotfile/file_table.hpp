#pragma once

#include <map>

#include "ashlar/io/files/files.hpp"

namespace ashlar::detail::inline io {

/// The data files that the boxes of a header name, each once however many boxes it holds.
class FileTable {
public:
    int number_of(const std::filesystem::path& path) {
        const auto [entry, is_new] = numbers_.emplace(path, int(paths_.size()));
        if (is_new) {
            paths_.push_back(path);
            taken_.push_back(0);
        }
        return entry->second;
    }
    [[nodiscard]] const std::filesystem::path& operator[](int number) const { return paths_[number]; }

    /// Throws unless the file has room for these items, there and beside all that were claimed before.
    void claim(InputFiles& files, int number, std::int64_t offset, std::int64_t count, std::int64_t item_bytes) {
        const InputFile& file = files[paths_[number]];
        file.require_room(offset, count, item_bytes);
        file.require_room(0, taken_[number] += count * item_bytes, 1);
    }

private:
    std::map<std::filesystem::path, int> numbers_;
    std::vector<std::filesystem::path> paths_;
    std::vector<std::int64_t> taken_;  // in bytes
};

}  // namespace ashlar::detail::inline io

#pragma once

#include <optional>
#include <vector>

#include "ashlar/io/files.hpp"

namespace ashlar::detail {

/// Writes records into existing files, joining small neighbours into large writes.
class RecordWriter {
public:
    void start(const std::filesystem::path& file, std::int64_t offset) {
        if (file != path_) {
            finish();
            file_.emplace(file);
            path_ = file;
        }
        if (offset == offset_ + std::ssize(pending_)) return;
        flush();
        offset_ = offset;
    }

    template <class T>
    void append(std::span<const T> items) {
        const std::span<const std::byte> bytes = std::as_bytes(items);
        pending_.insert(pending_.end(), bytes.begin(), bytes.end());
        if (pending_.size() >= bytes_per_write) flush();
    }

    void finish() {
        if (!file_) return;
        flush();
        file_->close();
    }

private:
    static constexpr std::size_t bytes_per_write = 4 << 20;

    void flush() {
        file_->write_at(offset_, pending_);
        offset_ += std::ssize(pending_);
        pending_.clear();
    }

    std::filesystem::path path_;
    std::optional<OpenFile> file_;
    std::int64_t offset_ = 0;  // of the pending bytes
    std::vector<std::byte> pending_;
};

}  // namespace ashlar::detail

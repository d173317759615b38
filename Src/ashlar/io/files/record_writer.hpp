#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "ashlar/io/files/shared_pages.hpp"

namespace ashlar::detail::inline io {

/// Takes the next bytes of something that is being written.
using ByteSink = std::function<void(std::span<const std::byte>)>;

/// Moves bytes from the front of `from` to the end of `to`, until that has `limit` of them.
void top_up(std::vector<std::byte>& to, std::size_t limit, std::span<const std::byte>& from);

/// Writes records into existing files, joining small neighbours into large writes. A thread of its own does the
/// writing, so the caller prepares the next record meanwhile, and learns of a failure from `finish`.
///
/// Ranks may write to different parts of one file, which `create_sized_file` has made. No two of them write into the
/// same page: the ends of a record that fill only a part of one are held back until `close` gives them one writer.
class RecordWriter {
public:
    struct Options {
        bool durable = false;     ///< `finish` returns only once all is on the disk
        bool runs_ahead = false;  ///< `append` never waits for the disk, whatever memory that takes
    };

    /// Collective.
    RecordWriter(Communicator ranks, Options options);
    RecordWriter(const RecordWriter&) = delete;
    RecordWriter& operator=(const RecordWriter&) = delete;
    /// Drops what is not yet written.
    ~RecordWriter();

    void start(const std::filesystem::path& file, std::int64_t offset);
    template <class T>
    void append(std::span<const T> items) {
        append_bytes(std::as_bytes(items));
    }
    [[nodiscard]] ByteSink sink();

    /// Says that no more will come, and does not wait for the last writes. Collective.
    void close();
    /// Whether `finish` would not wait.
    [[nodiscard]] bool is_done() const;
    /// Must be called once, after `close`.
    void finish();

private:
    class Worker;

    void append_bytes(std::span<const std::byte> bytes);
    void hand_over();

    Communicator ranks_;
    std::int64_t page_bytes_;
    FileExtent pending_;
    std::vector<FileExtent> fragments_;  // of pages
    std::unique_ptr<Worker> worker_;
};

}  // namespace ashlar::detail::inline io

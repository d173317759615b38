#include "ashlar/io/files/record_writer.hpp"

#include <condition_variable>
#include <csignal>
#include <deque>
#include <future>
#include <mutex>
#include <utility>

#include "ashlar/io/files/files.hpp"

namespace ashlar::detail::inline io {
namespace {

constexpr std::size_t bytes_per_write = 4 << 20;  // a multiple of any size of page
constexpr std::size_t longest_queue = 4;

bool continues(const FileExtent& extent, const std::filesystem::path& file, std::int64_t offset) {
    return offset == extent.offset + std::ssize(extent.bytes) && file == extent.file;
}

}  // namespace

class RecordWriter::Worker {
public:
    explicit Worker(Options options) : options_(options), outcome_(std::async(std::launch::async, [this] { run(); })) {}

    /// Returns an empty buffer, if possible one whose pages are mapped already.
    std::vector<std::byte> push(FileExtent write) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return options_.runs_ahead || queue_.size() < longest_queue; });
        if (!is_closed_) queue_.push_back(std::move(write));
        changed_.notify_all();
        if (spares_.empty()) return {};
        std::vector<std::byte> spare = std::move(spares_.back());
        spares_.pop_back();
        return spare;
    }

    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker() { close(true); }

    void close(bool drop_the_rest) {
        const std::scoped_lock lock(mutex_);
        is_closed_ = true;
        if (drop_the_rest) queue_.clear();
        changed_.notify_all();
    }

    [[nodiscard]] bool is_done() const {
        return outcome_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    }
    void finish() { outcome_.get(); }

private:
    // Replaces `write` by the next one, if there will be any.
    bool take_next(FileExtent& write) {
        std::unique_lock lock(mutex_);
        write.bytes.clear();
        if (spares_.size() <= longest_queue) spares_.push_back(std::move(write.bytes));
        changed_.wait(lock, [&] { return is_closed_ || !queue_.empty(); });
        if (queue_.empty()) return false;
        write = std::move(queue_.front());
        queue_.pop_front();
        changed_.notify_all();
        return true;
    }

    void write_all() {
        FileExtent write;
        for (bool more = take_next(write); more;) {
            const std::filesystem::path path = write.file;
            OpenFile file(path);
            for (; more && write.file == path; more = take_next(write)) {
                file.write_at(write.offset, write.bytes);
                if (options_.durable) file.begin_sync(write.offset, std::ssize(write.bytes));
            }
            if (options_.durable) file.sync();
            file.close();
        }
    }

    void run() {
        // A limit on the size of files then fails the write, rather than ending the program.
        sigset_t file_too_large;
        sigemptyset(&file_too_large);
        sigaddset(&file_too_large, SIGXFSZ);
        pthread_sigmask(SIG_BLOCK, &file_too_large, nullptr);
        try {
            write_all();
        } catch (...) {
            close(true);
            throw;
        }
    }

    Options options_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<FileExtent> queue_;
    std::vector<std::vector<std::byte>> spares_;
    bool is_closed_ = false;
    std::future<void> outcome_;  // last: it starts the thread, and its destructor waits for it
};

RecordWriter::RecordWriter(Communicator ranks, Options options)
    : ranks_(std::move(ranks)), page_bytes_(largest_page_bytes(ranks_)) {
    ranks_.together([&] { worker_ = std::make_unique<Worker>(options); });  // a rank may be out of threads
}
RecordWriter::~RecordWriter() = default;

void RecordWriter::start(const std::filesystem::path& file, std::int64_t offset) {
    if (continues(pending_, file, offset)) return;
    hand_over();
    pending_.file = file;
    pending_.offset = offset;
}

void top_up(std::vector<std::byte>& to, std::size_t limit, std::span<const std::byte>& from) {
    const std::span taken = from.first(std::min(from.size(), limit - to.size()));
    to.insert(to.end(), taken.begin(), taken.end());
    from = from.subspan(taken.size());
}

void RecordWriter::append_bytes(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        // Bytes that start inside a page are cut off at its end, so that the rest of the record is aligned.
        const std::int64_t within_page = pending_.offset % page_bytes_;
        const std::size_t limit = within_page == 0 ? bytes_per_write : std::size_t(page_bytes_ - within_page);
        top_up(pending_.bytes, limit, bytes);
        if (pending_.bytes.size() < limit) break;
        hand_over();
        pending_.bytes.reserve(limit);
    }
}

ByteSink RecordWriter::sink() {
    return [this](std::span<const std::byte> bytes) { append_bytes(bytes); };
}

void RecordWriter::hand_over() {
    std::vector<std::byte>& bytes = pending_.bytes;
    const std::int64_t end = pending_.offset + std::ssize(bytes);
    if (const std::int64_t rest = std::ssize(bytes) % page_bytes_; rest > 0) {
        fragments_.push_back({pending_.file, end - rest, std::vector(bytes.end() - rest, bytes.end())});
        bytes.erase(bytes.end() - rest, bytes.end());
    }
    if (!bytes.empty()) bytes = worker_->push({pending_.file, pending_.offset, std::move(bytes)});
    pending_.offset = end;
}

void RecordWriter::close() {
    hand_over();
    std::vector<FileExtent> joined;
    for (FileExtent& next : unite_pages(ranks_, std::exchange(fragments_, {}), page_bytes_)) {
        if (!joined.empty() && continues(joined.back(), next.file, next.offset))
            joined.back().bytes.insert(joined.back().bytes.end(), next.bytes.begin(), next.bytes.end());
        else
            joined.push_back(std::move(next));
    }
    for (FileExtent& extent : joined) worker_->push(std::move(extent));
    worker_->close(false);
}

bool RecordWriter::is_done() const { return worker_->is_done(); }

void RecordWriter::finish() { worker_->finish(); }

}  // namespace ashlar::detail::inline io

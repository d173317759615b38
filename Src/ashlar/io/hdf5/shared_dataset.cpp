#include "ashlar/io/hdf5/shared_dataset.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "ashlar/io/files/on_root.hpp"
#include "ashlar/io/hdf5/zlib_calls.hpp"

namespace ashlar::detail::inline io {
namespace {

constexpr std::int64_t longest_chunk = 1 << 16;  // two of them fit HDF5's default cache

}  // namespace

SharedDataset::SharedDataset(Communicator ranks, std::string path, Element element, std::int64_t count, int compression,
                             Source source)
    : ranks_(std::move(ranks)), path_(std::move(path)), element_(std::move(element)), source_(std::move(source)) {
    std::vector<std::int64_t> starts = ranks_.all_gather(std::vector{count});
    total_ = std::reduce(starts.begin(), starts.end());
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::int64_t{0});
    first_ = starts[ranks_.rank()];
    if (compression == 0 || total_ == 0) return;
    compression_ = {std::min(longest_chunk, total_), compression};
    compress(starts);
}

void SharedDataset::compress(const std::vector<std::int64_t>& starts) {
    const std::int64_t length = compression_.items_per_chunk;
    const std::size_t chunk_bytes = length * element_.bytes();
    const std::size_t head_bytes = (length - first_ % length) % length * element_.bytes();
    std::vector<std::byte> head;
    std::vector<std::byte> chunk;
    const auto close_chunk = [&] {
        chunk.resize(chunk_bytes);
        chunks_.push_back(compress_chunk(chunk, element_.bytes(), compression_.level));
        chunk.clear();
    };
    ranks_.together([&] {
        source_([&](std::span<const std::byte> bytes) {
            top_up(head, head_bytes, bytes);
            while (!bytes.empty()) {
                top_up(chunk, chunk_bytes, bytes);
                if (chunk.size() == chunk_bytes) close_chunk();
            }
        });
    });

    std::map<int, std::vector<std::byte>> outgoing;
    if (!head.empty())
        outgoing[int(std::ranges::upper_bound(starts, first_ - first_ % length) - starts.begin()) - 1] =
            std::move(head);
    for (const auto& [rank, bytes] : ranks_.deliver(outgoing)) chunk.insert(chunk.end(), bytes.begin(), bytes.end());
    ranks_.together([&] {
        if (!chunk.empty()) close_chunk();
    });
}

void SharedDataset::reserve(Hdf5Builder* file) {
    if (compression_.level == 0) {
        std::int64_t offset = 0;
        on_root(ranks_, [&] { offset = file->reserve(path_, element_, total_); });
        offsets_ = {ranks_.sum(offset) + first_ * element_.bytes()};
        return;
    }
    std::vector<std::int64_t> sizes(chunks_.size());
    std::ranges::transform(chunks_, sizes.begin(), std::ranges::ssize);
    std::vector<std::vector<std::int64_t>> by_rank = gather_on_root(ranks_, sizes);
    on_root(ranks_, [&] {
        std::vector<std::int64_t> all;
        for (const auto& more : by_rank) all.insert(all.end(), more.begin(), more.end());
        all = file->reserve_chunks(path_, element_, total_, compression_, all);
        for (auto next = all.begin(); auto& offsets : by_rank)
            for (std::int64_t& offset : offsets) offset = *next++;
    });
    offsets_ = scatter_from_root(ranks_, std::move(by_rank));
}

void SharedDataset::write(RecordWriter& writer, const std::filesystem::path& file) {
    ranks_.together([&] {
        if (compression_.level == 0) {
            writer.start(file, offsets_.front());
            source_(writer.sink());
        }
        for (std::size_t number = 0; number < chunks_.size(); ++number) {
            writer.start(file, offsets_[number]);
            writer.append<std::byte>(std::exchange(chunks_[number], {}));
        }
    });
}

}  // namespace ashlar::detail::inline io

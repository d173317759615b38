#include "ashlar/io/checkpoint/data_writer.hpp"

#include <algorithm>

#include "ashlar/io/checkpoint/names.hpp"
#include "ashlar/io/files.hpp"
#include "ashlar/io/hdf5/builder.hpp"
#include "ashlar/io/hdf5/zlib_calls.hpp"
#include "ashlar/io/on_root.hpp"

namespace ashlar::detail {
namespace {

/// Where a rank's share of a dataset begins.
struct Place {
    std::int64_t offset;
    std::int64_t start;
};

/// What the first rank of a file makes of the counts of all that share it.
struct FileLayout {
    Frame frame;
    std::map<int, std::vector<Place>> places;  // by rank and dataset

    void fill(const std::vector<DatasetShare>& shares, const std::map<int, std::vector<std::int64_t>>& counts) {
        Hdf5Builder file;
        for (std::size_t number = 0; number < shares.size(); ++number) {
            std::int64_t total = 0;
            for (const auto& [rank, of_rank] : counts) total += of_rank[number];
            const std::int64_t offset = file.reserve(shares[number].path, shares[number].element, total);
            for (std::int64_t start = 0; const auto& [rank, of_rank] : counts) {
                places[rank].push_back({offset + start * shares[number].element.bytes(), start});
                start += of_rank[number];
            }
        }
        frame = file.finish();
    }
};

template <class T>
std::vector<T> join_on_root(const Communicator& ranks, std::vector<T> mine) {
    std::vector<T> all;
    for (const std::vector<T>& more : gather_on_root(ranks, std::move(mine)))
        all.insert(all.end(), more.begin(), more.end());
    return all;
}

}  // namespace

void write_data_files(const Communicator& ranks, const std::filesystem::path& folder, int files,
                      const std::vector<DatasetShare>& shares, CheckpointIndex& index) {
    files = std::min(files, ranks.size());
    const int file = int(std::int64_t{ranks.rank()} * files / ranks.size());
    const int leader = int((std::int64_t{file} * ranks.size() + files - 1) / files);
    const bool leads = leader == ranks.rank();
    const std::filesystem::path path = folder / data_name(file);

    std::vector<std::int64_t> counts(shares.size());
    std::ranges::transform(shares, counts.begin(), &DatasetShare::count);
    const auto counts_of_file = ranks.deliver<std::int64_t>({{leader, counts}});
    FileLayout layout;
    ranks.together([&] {
        if (!leads) return;
        layout.fill(shares, counts_of_file);
        create_file(path);
    });
    const std::vector<Place> places = ranks.deliver(layout.places)[leader];

    std::vector<StoredPart> frames;
    std::vector<std::vector<StoredPart>> parts(shares.size());
    ranks.together([&] {
        RecordWriter writer({.durable = true});
        const auto write = [&](Place place, std::span<const std::byte> bytes, std::int64_t item_bytes) {
            writer.start(path, place.offset);
            writer.append(bytes);
            return StoredPart{file, crc32_of(bytes), place.offset, place.start, std::ssize(bytes) / item_bytes};
        };
        for (const FramePiece& piece : layout.frame.pieces)
            frames.push_back(write({piece.offset, 0}, std::as_bytes(std::span(piece.bytes)), 1));
        for (std::size_t number = 0; number < shares.size(); ++number) {
            Place next = places[number];
            shares[number].produce([&](std::span<const std::byte> bytes) {
                next.start += parts[number].emplace_back(write(next, bytes, shares[number].element.bytes())).count;
                next.offset += std::ssize(bytes);
            });
        }
        writer.finish();
    });

    for (std::size_t number = 0; number < shares.size(); ++number)
        *shares[number].parts = join_on_root(ranks, std::move(parts[number]));
    index.frames = join_on_root(ranks, std::move(frames));
    index.file_bytes = join_on_root(ranks, std::vector(leads ? 1 : 0, layout.frame.file_bytes));
}

}  // namespace ashlar::detail

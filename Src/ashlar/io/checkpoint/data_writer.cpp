#include "ashlar/io/checkpoint/data_writer.hpp"

#include <algorithm>

#include "ashlar/io/checkpoint/names.hpp"
#include "ashlar/io/files/files.hpp"
#include "ashlar/io/files/on_root.hpp"
#include "ashlar/io/hdf5/builder.hpp"
#include "ashlar/io/hdf5/zlib_calls.hpp"

namespace ashlar::detail::inline io {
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

    /// `counts` has one for each dataset of rank `first`, then of the next rank, and so on.
    void fill(const std::vector<DatasetShare>& shares, int first, const std::vector<std::int64_t>& counts) {
        Hdf5Builder file;
        for (std::size_t number = 0; number < shares.size(); ++number) {
            std::int64_t total = 0;
            for (std::size_t at = number; at < counts.size(); at += shares.size()) total += counts[at];
            const std::int64_t offset = file.reserve(shares[number].path, shares[number].element, total);
            std::int64_t start = 0;
            int rank = first;
            for (std::size_t at = number; at < counts.size(); at += shares.size()) {
                places[rank++].push_back({offset + start * shares[number].element.bytes(), start});
                start += counts[at];
            }
        }
        frame = file.finish();
    }
};

int file_of(int rank, int ranks, int files) { return int(std::int64_t{rank} * files / ranks); }
int leader_of(int file, int ranks, int files) { return int((std::int64_t{file} * ranks + files - 1) / files); }

// On the first rank of each file, the counts of all that share it. They go by way of the root: with few files, sending
// them straight there would flood that rank with unexpected messages.
std::vector<std::int64_t> counts_of_file(const Communicator& ranks, int files,
                                         const std::vector<DatasetShare>& shares) {
    std::vector<std::int64_t> counts(shares.size());
    std::ranges::transform(shares, counts.begin(), &DatasetShare::count);
    const auto by_rank = gather_on_root(ranks, counts);
    std::vector<std::vector<std::int64_t>> by_leader(by_rank.size());
    for (int rank = 0; const std::vector<std::int64_t>& more : by_rank) {
        auto& all = by_leader[leader_of(file_of(rank++, ranks.size(), files), ranks.size(), files)];
        all.insert(all.end(), more.begin(), more.end());
    }
    return scatter_from_root(ranks, std::move(by_leader));
}

}  // namespace

void write_data_files(const Communicator& ranks, const std::filesystem::path& folder, int files,
                      const std::vector<DatasetShare>& shares, CheckpointIndex& index) {
    files = std::min(files, ranks.size());
    const int file = file_of(ranks.rank(), ranks.size(), files);
    const int leader = leader_of(file, ranks.size(), files);
    const bool leads = leader == ranks.rank();
    const std::filesystem::path path = folder / data_name(file);

    const std::vector<std::int64_t> counts = counts_of_file(ranks, files, shares);
    FileLayout layout;
    ranks.together([&] {
        if (!leads) return;
        layout.fill(shares, leader, counts);
        create_sized_file(path, layout.frame.file_bytes);
    });
    const std::vector<Place> places = ranks.deliver(layout.places)[leader];

    std::vector<StoredPart> frames;
    std::vector<std::vector<StoredPart>> parts(shares.size());
    RecordWriter writer(ranks, {.durable = true});
    ranks.together([&] {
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
    });
    writer.close();
    ranks.together([&] { writer.finish(); });

    for (std::size_t number = 0; number < shares.size(); ++number) *shares[number].parts = ranks.gather(parts[number]);
    index.frames = ranks.gather(frames);
    index.file_bytes = ranks.gather(std::vector(leads ? 1 : 0, layout.frame.file_bytes));
}

}  // namespace ashlar::detail::inline io

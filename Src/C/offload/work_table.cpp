#include "offload/work_table.hpp"

#include "ashlar/device/launch/tile_shapes.hpp"

namespace ashlar::c {
namespace {

constexpr std::int64_t most_pieces = 1 << 30;

Index piece_counts(const Box& points, Index piece) {
    const Index extent = points.extent();
    return {ceil_divide(extent.x, piece.x), ceil_divide(extent.y, piece.y), ceil_divide(extent.z, piece.z)};
}

std::vector<int> table_of(std::span<const KernelBox> boxes, Index piece, int origin, int piece_count) {
    // With an entry of the index for each 256 points, a GPU's thread seldom has to step on to the next box.
    constexpr int shift = gpu_build ? 8 : 0;
    std::vector<int> table{shift, piece.x, piece.y, piece.z};
    std::size_t entry = table.size();
    const std::size_t index = entry;
    table.resize(index + ((piece_count - 1 + origin) >> shift) + 1);
    int first = origin;
    for (const auto& [points, slot, axis] : boxes) {
        const Index counts = piece_counts(points, piece);
        const int last = first + int(counts.product() - 1);
        while (entry <= index + (last >> shift)) table[entry++] = int(table.size());
        table.insert(table.end(), {first, last, counts.x, counts.y, points.lo.x, points.lo.y, points.lo.z, points.hi.x,
                                   points.hi.y, points.hi.z, slot + origin, axis + origin});
        first = last + 1;
    }
    return table;
}

}  // namespace

WorkTable::WorkTable(const Runtime& runtime, std::span<const KernelBox> boxes, int dimensions, int origin) {
    const Index piece = gpu_build ? Index(1) : detail::kernel_tiles.on_cpu[dimensions - 1];
    std::vector<KernelBox> round;
    std::int64_t count = 0;
    const auto close_round = [&] {
        if (count > 0) rounds_.push_back({int(count), {runtime, table_of(round, piece, origin, int(count))}});
        round.clear();
        count = 0;
    };
    for (const KernelBox& box : boxes) {
        if (box.points.empty()) continue;
        const std::int64_t pieces = piece_counts(box.points, piece).product();
        if (count + pieces > most_pieces) close_round();
        round.push_back(box);
        count += pieces;
    }
    close_round();
}

}  // namespace ashlar::c

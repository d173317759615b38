#include "ashlar/io/checkpoint/batches.hpp"

#include <algorithm>

#include "ashlar/io/files/blocks.hpp"
#include "ashlar/mesh/exchange/copy_plan.hpp"

namespace ashlar::detail::inline io {
namespace {

// Small enough to stay in the cache from the copy to the checksum, and large enough to repay a launch.
constexpr std::int64_t batch_bytes = 8 << 20;

/// Blocks side by side in host memory that the device can reach.
template <FieldValue T>
class Batch {
public:
    Batch(const FieldBase& field, std::span<const Box> points)
        : components_(field.components()),
          storage_(field.runtime(), points, field.geometry().active()),
          memory_(field.runtime(), Memory::host, storage_.values(components_) * sizeof(T)) {}

    [[nodiscard]] Views<T> views() const {
        return storage_.views(reinterpret_cast<T*>(memory_.data()), components_, "checkpoint blocks");
    }
    [[nodiscard]] std::span<std::byte> bytes(int block, int component) const {
        const Slot& slot = storage_.slots()[block];
        return {memory_.data() + (slot.start * components_ + std::int64_t{component} * slot.size) * sizeof(T),
                slot.size * sizeof(T)};
    }

private:
    int components_;
    Storage storage_;
    Allocation memory_;
};

// Calls `use(first, count, batch)` for runs of the blocks with these points.
template <FieldValue T, class Use>
void for_each_batch(const Field<T>& field, std::span<const Box> points, const Use& use) {
    for (std::size_t first = 0, end = 0; first < points.size(); first = end) {
        for (std::int64_t bytes = 0; end < points.size() && bytes < batch_bytes; ++end)
            bytes += points[end].size() * field.components() * std::int64_t{sizeof(T)};
        use(int(first), int(end - first), Batch<T>(field, points.subspan(first, end - first)));
    }
}

// Calls `visit(points, local_box)` for each block of this rank's boxes.
template <class Visit>
void for_each_own_block(const FieldBase& field, const Visit& visit) {
    const Layout& layout = field.layout();
    for (int box = 0; box < layout.local_count(); ++box)
        for (const Box& block : blocks_of({&layout.local_box(box), 1}, layout.geometry()))
            visit(field.centring().points(block), box);
}

}  // namespace

std::int64_t packed_values(const FieldBase& field) {
    std::int64_t count = 0;
    for_each_own_block(field, [&](const Box& points, int /*box*/) { count += points.size() * field.components(); });
    return count;
}

template <FieldValue T>
void pack_blocks(const Field<T>& field, const ByteSink& sink) {
    std::vector<Box> points;
    std::vector<int> boxes;
    for_each_own_block(field, [&](const Box& block, int box) {
        points.push_back(block);
        boxes.push_back(box);
    });
    for_each_batch(field, points, [&](int first, int count, const Batch<T>& batch) {
        std::vector<SlotCopy> copies(count);
        for (int block = 0; block < count; ++block)
            copies[block] = {points[first + block], boxes[first + block], block};
        copy_slots<T>("pack checkpoint", field.runtime(), copies, field.views(0), batch.views());
        field.runtime().wait();
        for (int block = 0; block < count; ++block)
            for (int component = 0; component < field.components(); ++component) sink(batch.bytes(block, component));
    });
}

template <FieldValue T>
void unpack_blocks(Field<T>& field, const std::vector<Box>& blocks,
                   const std::function<std::span<const std::byte>(int, int)>& source) {
    const Layout& layout = field.layout();
    std::vector<Box> boxes(layout.local_count());
    for (int box = 0; box < layout.local_count(); ++box) boxes[box] = layout.local_box(box);
    const BoxTree mine(boxes);

    std::vector<Box> points;
    std::vector<int> needed;
    for (int block = 0; block < std::ssize(blocks); ++block) {
        bool is_needed = false;
        mine.for_each_overlap(blocks[block], [&](int /*box*/, const Box& /*cells*/) { is_needed = true; });
        if (!is_needed) continue;
        points.push_back(field.centring().points(blocks[block]));
        needed.push_back(block);
    }
    for_each_batch(field, points, [&](int first, int count, const Batch<T>& batch) {
        std::vector<SlotCopy> copies;
        for (int slot = 0; slot < count; ++slot) {
            const int block = needed[first + slot];
            for (int component = 0; component < field.components(); ++component)
                std::ranges::copy(source(block, component), batch.bytes(slot, component).begin());
            mine.for_each_overlap(blocks[block], [&](int box, const Box& cells) {
                copies.push_back({field.centring().points(cells & blocks[block]), slot, box});
            });
        }
        copy_slots<T>("unpack checkpoint", field.runtime(), copies, batch.views().read_only(), field.views(0));
        field.runtime().wait();
    });
    field.mark_written();
}

#define ASHLAR_INSTANTIATE(T)                                       \
    template void pack_blocks(const Field<T>&, const ByteSink&);    \
    template void unpack_blocks(Field<T>&, const std::vector<Box>&, \
                                const std::function<std::span<const std::byte>(int, int)>&);
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar::detail::inline io

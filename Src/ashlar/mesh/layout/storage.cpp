#include "ashlar/mesh/layout/storage.hpp"

#include <limits>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/launch/work_list.hpp"

namespace ashlar::detail::inline mesh {

Storage Storage::aligned(const Runtime& runtime, std::span<const Box> boxes, Index active, int ghosts,
                         int value_bytes) {
    const int alignment = sector_bytes / value_bytes;
    return {runtime, boxes, active, alignment, boxes.empty() ? 0 : round_up(ghosts, alignment) - ghosts};
}

Storage::Storage(const Runtime& runtime, std::span<const Box> boxes, Index active, int row_multiple, int lead)
    : runtime_(runtime), lead_(lead) {
    slots_.reserve(boxes.size());
    for (const Box& box : boxes) {
        const int row_length = round_up(box.extent().x, row_multiple);
        if (box.extent().with(0, row_length).product() > std::numeric_limits<int>::max())
            fail("the box {}, ghosts included, has more than 2^31 points; use smaller boxes", to_string(box));
        slots_.push_back(Slot::of(box, active, row_length));
        slots_.back().start = points_;
        points_ += slots_.back().size;
    }
    device_slots_ = DeviceArray<Slot>(runtime, slots_);
}

Storage Storage::from_component(int first, int stored) const {
    Storage part(runtime_, {}, 0, 1, lead_);
    part.slots_ = slots_;
    for (Slot& slot : part.slots_) slot.start = slot.start * stored + std::int64_t{first} * slot.size;
    part.device_slots_ = DeviceArray<Slot>(runtime_, part.slots_);
    part.points_ = points_ * stored;
    part.counts_values_ = true;
    return part;
}

}  // namespace ashlar::detail::inline mesh

#include "host_views.hpp"

#include <cstring>

#include "tiles.hpp"

namespace ashlar::c {

std::vector<detail::WorkBox> work_of(const detail::WorkList& work_list) {
    std::vector<detail::WorkBox> work;
    for (const detail::Patch& patch : download(work_list.runtime(), work_list.patches(), work_list.size()))
        if (patch.block == 0) work.push_back({patch.box, patch.item});
    return work;
}

int item_count(std::span<const detail::WorkBox> work) {
    int count = 0;
    for (const detail::WorkBox& piece : work) count = greater(count, piece.item + 1);
    return count;
}

ashlar_array HostPart::described(const Box& valid) {
    return contiguous(values.data(), points, valid, components, type);
}

HostViews::HostViews(const Runtime& runtime, void* array, std::span<const detail::Slot> on_device, int components,
                     int start_scale, int type)
    : slots_(download(runtime, on_device.data(), on_device.size())),
      components_(components),
      start_scale_(start_scale),
      type_(type),
      value_bytes_(type == ASHLAR_DOUBLE ? 8 : 4),
      values_(runtime, array, byte_count()) {}

std::size_t HostViews::byte_count() const {
    std::int64_t end = 0;
    for (const detail::Slot& slot : slots_)
        end = greater<std::int64_t>(end, slot.start * start_scale_ + std::int64_t{slot.size} * components_);
    return end * value_bytes_;
}

// Calls `move(in_slot, in_part, bytes)`.
template <class Move>
void HostViews::for_each_row(int slot, HostPart& part, const Box& points, int component, const Move& move) const {
    const detail::Slot& stored = slots_[slot];
    const bool is_all = component == ASHLAR_ALL;
    for (std::int64_t n = is_all ? 0 : component; n < (is_all ? components_ : component + 1); ++n)
        for_each_point(points.with(0, points.lo.x, points.lo.x), [&](Index first) {
            const Index from = first - stored.box.lo;
            const std::int64_t in_slot = stored.start * start_scale_ + n * stored.size + from.x +
                                         std::int64_t{from.y} * stored.stride_y +
                                         std::int64_t{from.z} * stored.stride_z;
            const std::int64_t in_part = n * part.points.size() + part.points.ordinal(first);
            move(values_.data() + in_slot * value_bytes_, part.values.data() + in_part * value_bytes_,
                 std::size_t(points.extent().x * value_bytes_));
        });
}

HostPart HostViews::blank(const Box& points) const {
    const auto filler = std::byte(type_ == ASHLAR_INT ? 0 : 0xff);
    return {std::vector<std::byte>(points.size() * components_ * value_bytes_, filler), points, components_, type_};
}

HostPart HostViews::copy_out(int slot, const Box& points) const {
    HostPart part = blank(points & slots_[slot].box);
    for_each_row(slot, part, part.points, ASHLAR_ALL,
                 [](const std::byte* from, std::byte* to, std::size_t row) { std::memcpy(to, from, row); });
    return part;
}

void HostViews::copy_back(int slot, HostPart& part, const Box& points, int component) const {
    for_each_row(slot, part, points, component,
                 [](std::byte* to, const std::byte* from, std::size_t row) { std::memcpy(to, from, row); });
}

}  // namespace ashlar::c

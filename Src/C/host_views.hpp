#pragma once

// The arrays that the library would give to a program's kernel, for a routine on the host instead.

#include "ashlar/device/launch/work_list.hpp"
#include "ashlar/device/memory/host_mirror.hpp"
#include "convert.hpp"

namespace ashlar::c {

/// The boxes of a work list, each once.
std::vector<detail::WorkBox> work_of(const detail::WorkList& work_list);
/// One more than the largest item.
int item_count(std::span<const detail::WorkBox> work);

/// A contiguous copy of all components at some points.
struct HostPart {
    std::vector<std::byte> values;
    Box points;
    int components;
    int type;

    /// `valid` are the points that the routine is called for.
    [[nodiscard]] ashlar_array described(const Box& valid);
};

/// The first slots of some Views, where the host can reach them.
class HostViews {
public:
    template <class T>
    HostViews(const Runtime& runtime, const detail::Views<T>& views, int slot_count)
        : HostViews(runtime, const_cast<std::remove_const_t<T>*>(views.array), {views.slots, std::size_t(slot_count)},
                    views.components, views.start_scale, type_code<std::remove_const_t<T>>) {}

    [[nodiscard]] const detail::Slot& slot(int number) const { return slots_[number]; }
    /// NaN, or zero for integers, so that a point which a routine leaves out is the same on any layout.
    [[nodiscard]] HostPart blank(const Box& points) const;
    /// Of those `points` that the slot has.
    [[nodiscard]] HostPart copy_out(int slot, const Box& points) const;
    /// Of one component, or ASHLAR_ALL.
    void copy_back(int slot, HostPart& part, const Box& points, int component = ASHLAR_ALL) const;
    /// Gives what was copied back to the device.
    void store() const { values_.store(); }

private:
    HostViews(const Runtime& runtime, void* array, std::span<const detail::Slot> on_device, int components,
              int start_scale, int type);

    template <class Move>
    void for_each_row(int slot, HostPart& part, const Box& points, int component, const Move& move) const;
    [[nodiscard]] std::size_t byte_count() const;

    std::vector<detail::Slot> slots_;
    int components_;
    int start_scale_;
    int type_;
    std::int64_t value_bytes_;
    detail::HostMirror values_;
};

/// A host copy of `count` items in device memory.
template <class T>
std::vector<T> download(const Runtime& runtime, const T* on_device, std::size_t count) {
    std::vector<T> items(count);
    runtime.device().download(items.data(), on_device, count * sizeof(T));
    return items;
}

}  // namespace ashlar::c

#pragma once

#include <span>
#include <vector>

#include "ashlar/device/device_array.hpp"
#include "ashlar/mesh/view.hpp"

namespace ashlar::detail::inline mesh {

/// Where one box lies in an array of many. Its components follow one another, each with x fastest.
struct alignas(16) Slot {
    std::int64_t start;  ///< points before it
    int size;            ///< points, padding included
    int stride_y;
    int stride_z;
    Box box;

    /// A slot at the start of an array, with rows of `row_length`.
    ASHLAR_INLINE static Slot of(const Box& box, Index active, int row_length) {
        const int plane = row_length * box.extent().y;
        return {0, plane * box.extent().z, row_length * active.y, plane * active.z, box};
    }
};

/// What a checked build needs to know about a kernel's argument. Empty otherwise.
struct AccessRights {
#if ASHLAR_CHECKED
    BoundsFault* fault;
    const char* name;
    Index forbidden;  ///< the outer layers of the box that are out of bounds
#endif

    static AccessRights of([[maybe_unused]] Device& device, [[maybe_unused]] const char* name,
                           [[maybe_unused]] Index forbidden = 0) {
#if ASHLAR_CHECKED
        return {device.bounds_fault(), name, forbidden};
#else
        return {};
#endif
    }
};

/// Of a box whose first value is at `data`.
template <class T>
ASHLAR_INLINE View<T> view_of(T* data, const Slot& slot, int components, [[maybe_unused]] const AccessRights& rights) {
#if ASHLAR_CHECKED
    const BoundsGuard guard{rights.fault, rights.name, slot.box.grown(-rights.forbidden)};
    return {data, slot.box.lo, slot.stride_y, slot.stride_z, slot.size, components, guard};
#else
    return {data, slot.box.lo, slot.stride_y, slot.stride_z, slot.size, components};
#endif
}

/// All boxes of an array, as a kernel sees them.
template <class T>
struct Views {
    T* array;
    const Slot* slots;
    int components;
    int start_scale;  ///< see `Storage::start_scale`
#if ASHLAR_CHECKED
    AccessRights checks;

    static Views of(T* array, const Slot* slots, int components, int start_scale, const AccessRights& rights) {
        return {array, slots, components, start_scale, rights};
    }
    ASHLAR_INLINE AccessRights rights() const { return checks; }
#else
    static Views of(T* array, const Slot* slots, int components, int start_scale, const AccessRights& /*rights*/) {
        return {array, slots, components, start_scale};
    }
    ASHLAR_INLINE AccessRights rights() const { return {}; }
#endif

    ASHLAR_INLINE View<T> operator[](int slot) const { return in(slots[slot]); }
    /// With `first_component` as its component 0.
    ASHLAR_INLINE View<T> at(int slot, int first_component) const { return in(slots[slot], first_component); }
    /// For arrays that are stored alike, one slot lets the compiler see that they share their offsets.
    ASHLAR_INLINE View<T> in(const Slot& slot, int first_component = 0) const {
        View<T> view =
            view_of(array + slot.start * start_scale, slot, components, rights()).from_component(first_component);
#ifdef __CUDA_ARCH__
        // Left to itself nvcc adds the slot's start to every offset, which takes an address from one instruction to
        // four.
        asm("" : "+l"(view.data));
        __builtin_assume(__isGlobal(view.data));
#endif
        return view;
    }
    [[nodiscard]] Views<const T> read_only() const {
        return Views<const T>::of(array, slots, components, start_scale, rights());
    }
};

/// The arrangement of boxes in one array, for any type of value and any number of components. Fields, coarse
/// patches, message buffers and flux registers are all stored this way, so one copy kernel serves them all.
class Storage {
public:
    /// With no padding: a run of boxes is then one contiguous message.
    Storage(const Runtime& runtime, std::span<const Box> boxes, Index active) : Storage(runtime, boxes, active, 1, 0) {}
    /// With rows padded so that the point after the first `ghosts` of each is aligned.
    static Storage aligned(const Runtime& runtime, std::span<const Box> boxes, Index active, int ghosts,
                           int value_bytes);

    [[nodiscard]] const std::vector<Slot>& slots() const { return slots_; }
    /// The values before the first slot.
    [[nodiscard]] int lead() const { return lead_; }
    /// What turns a slot's `start` into a count of values.
    [[nodiscard]] int start_scale(int components) const { return counts_values_ ? 1 : components; }
    /// The length of the array.
    [[nodiscard]] std::size_t values(int components) const {
        return std::size_t(lead_ + points_ * start_scale(components));
    }

    /// For the components from `first` on, of an array that has `stored` of them. Its slots' starts count values.
    [[nodiscard]] Storage from_component(int first, int stored) const;

    template <class T>
    [[nodiscard]] Views<T> views(T* array, int components, const char* name, Index forbidden = 0) const {
        return Views<T>::of(array + lead_, device_slots_.data(), components, start_scale(components),
                            AccessRights::of(runtime_.device(), name, forbidden));
    }

private:
    Storage(const Runtime& runtime, std::span<const Box> boxes, Index active, int row_multiple, int lead);

    Runtime runtime_;
    std::vector<Slot> slots_;
    DeviceArray<Slot> device_slots_;
    std::int64_t points_ = 0;
    int lead_;
    bool counts_values_ = false;
};

/// Values for a Storage that lives longer. They start unspecified.
template <class T>
struct Buffer {
    DeviceArray<T> array;
    Views<T> views;

    Buffer(const Runtime& runtime, const Storage& storage, int components, const char* name,
           Memory kind = Memory::device)
        : array(runtime, storage.values(components), kind), views(storage.views(array.data(), components, name)) {}
};

}  // namespace ashlar::detail::inline mesh

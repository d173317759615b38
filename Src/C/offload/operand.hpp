#pragma once

#include <string>

#include <ashlar.h>

#include "ashlar/mesh/field.hpp"

namespace ashlar::c {

struct DeviceBlock {
    std::byte* start;
    std::size_t bytes;
};

/// One array of a program's kernel, where it lies in device memory.
struct KernelOperand {
    /// Slots whose `start` counts from that of the block.
    struct Part {
        DeviceBlock block;
        std::vector<ashlar_slot> slots;
    };

    std::string name;  ///< for errors
    bool is_written = false;
    int value_bytes = 0;
    /// Their slots are numbered in turn. An array of particles has one part, with no slots.
    std::vector<Part> parts{};

    /// Adds a part with these slots, which are some of those of `views`.
    template <class T>
    KernelOperand& add(const detail::Views<T>& views, std::span<const detail::Slot> slots) {
        value_bytes = sizeof(T);
        return add(const_cast<std::remove_const_t<T>*>(views.array), views.components, views.start_scale, slots);
    }
    /// Adds a part with all its boxes.
    KernelOperand& add(const FieldBase& field);

    static KernelOperand of(const FieldBase& field, bool is_written);
    static KernelOperand of_column(std::string name, const void* values, int value_bytes, int count, bool is_written);

private:
    KernelOperand& add(void* array, int components, int start_scale, std::span<const detail::Slot> slots);
};

}  // namespace ashlar::c

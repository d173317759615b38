#include "offload/operand.hpp"

#include "ashlar/mesh/layout/visit_field.hpp"

namespace ashlar::c {

KernelOperand& KernelOperand::add(void* array, int components, int start_scale, std::span<const detail::Slot> slots) {
    Part& part = parts.emplace_back(Part{{static_cast<std::byte*>(array), 0}, {}});
    part.slots.reserve(slots.size());
    for (const detail::Slot& slot : slots) {
        const Box& box = slot.box;
        const std::int64_t start = slot.start * start_scale;
        const int row_length = box.empty() ? 0 : slot.size / (box.extent().y * box.extent().z);
        part.slots.push_back({start, {box.lo.x, box.lo.y, box.lo.z}, {box.lo.x + row_length - 1, box.hi.y, box.hi.z}});
        const std::int64_t end = start + std::int64_t{slot.size} * components;
        part.block.bytes = greater(part.block.bytes, std::size_t(end * value_bytes));
    }
    return *this;
}

KernelOperand& KernelOperand::add(const FieldBase& field) {
    detail::visit_field(field, [&](const auto& typed) { add(typed.views(0), field.storage().slots()); });
    return *this;
}

KernelOperand KernelOperand::of(const FieldBase& field, bool is_written) {
    KernelOperand operand{"field '" + field.name() + "'", is_written};
    operand.add(field);
    return operand;
}

KernelOperand KernelOperand::of_column(std::string name, const void* values, int value_bytes, int count,
                                       bool is_written) {
    const DeviceBlock block{static_cast<std::byte*>(const_cast<void*>(values)), std::size_t(value_bytes) * count};
    return {std::move(name), is_written, value_bytes, {{block, {}}}};
}

}  // namespace ashlar::c

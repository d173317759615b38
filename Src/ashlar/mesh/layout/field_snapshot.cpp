#include "ashlar/mesh/layout/field_snapshot.hpp"

#include <algorithm>

namespace ashlar::detail::inline mesh {

FieldSnapshot::FieldSnapshot(const FieldBase& field)
    : values_(field.memory_->snapshot.lock()), fresh_ghosts_(field.memory_->fresh_ghosts) {
    FieldMemory& memory = *field.memory_;
    if (values_ == nullptr) {
        memory.snapshot = values_ = std::make_shared<Allocation>(memory.allocation);
        memory.snapshot_has_ghosts = false;
    }
    // Nothing may read stale ghosts, so a fill may replace those. On faces and nodes it also sets some valid points.
    const auto has_ghosts = [](const std::optional<Index>& fresh) { return fresh.value_or(0) != 0; };
    if (field.centring() != Centring::cell() || std::ranges::any_of(fresh_ghosts_, has_ghosts))
        memory.snapshot_has_ghosts = true;
    if (memory.is_exposed) field.before_write();
}

void FieldSnapshot::restore(FieldBase& field) const {
    if (values_->data() != field.bytes()) {
        field.before_write();
        field.runtime().device().copy(field.bytes(), values_->data(), field.memory_->bytes);
    }
    field.mark_written();
    field.memory_->fresh_ghosts = fresh_ghosts_;
}

}  // namespace ashlar::detail::inline mesh

#include "ashlar/mesh/field.hpp"

#include <atomic>

#include "ashlar/base/support/fail.hpp"

namespace ashlar {
namespace {

FieldSpec fitted(FieldSpec spec, const Geometry& geometry) {
    spec.validate();
    spec.ghosts = spec.ghosts * geometry.active();
    spec.centring.nodal = spec.centring.nodal * geometry.active();
    return spec;
}

std::uint64_t next_revision() {
    static std::atomic<std::uint64_t> count;
    return ++count;
}

const detail::Storage& storage_for(const Layout& layout, Centring centring, Index ghosts, int value_bytes) {
    struct Key : detail::CacheKey<detail::Storage, Centring, Index, int> {};
    return layout.cached<Key>({centring, ghosts, value_bytes}, [&] {
        std::vector<Box> boxes;
        for (const int box : layout.local()) boxes.push_back(centring.points(layout.boxes()[box]).grown(ghosts));
        return detail::Storage::aligned(layout.runtime(), boxes, layout.geometry().active(), ghosts.x, value_bytes);
    });
}

}  // namespace

FieldBase::FieldBase(const Layout& layout, FieldSpec spec, ValueType type, std::size_t value_bytes)
    : layout_(layout),
      spec_(fitted(std::move(spec), layout.geometry())),
      storage_(&storage_for(layout, spec_.centring, spec_.ghosts, int(value_bytes))),
      byte_count_(storage_->values(spec_.components) * value_bytes),
      revision_(next_revision()),
      type_(type) {
    try {
        allocation_ = detail::Allocation(runtime(), detail::Memory::device, byte_count_, name());
    } catch (const Error& error) {
        detail::fail("field '{}' on {} cells: {}", name(), layout.cell_count(), error.what());
    }
    // So that what a kernel has yet to write is not taken for its doing.
    if (runtime().device().checks().for_nan) runtime().device().zero(bytes(), byte_count_);
}

void FieldBase::mark_written(Index fresh_ghosts) {
    fresh_ghosts_ = fresh_ghosts;
    revision_ = next_revision();
    is_poisoned_ = false;
}

void FieldBase::mark_filled() const {
    fresh_ghosts_ = ghosts();
    revision_ = next_revision();
}

double FieldBase::time() const {
    const detail::LevelClock& clock = layout_.clock();
    if (time_level_ == detail::TimeLevel::step_start) return clock.old_time;
    return time_level_ == detail::TimeLevel::present ? clock.stage_time.value_or(clock.time) : clock.time;
}

void FieldBase::discard() {
    fresh_ghosts_.reset();
    revision_ = next_revision();
}

void FieldBase::set_to_zero() {
    runtime().device().zero(bytes(), byte_count_);
    mark_written();
}

const detail::Slot& FieldBase::slot(int local_box) const {
    if (local_box < 0 || local_box >= layout_.local_count())
        detail::fail("field '{}' has {} boxes on this rank, so none has the local number {}", name(),
                     layout_.local_count(), local_box);
    return storage_->slots()[local_box];
}

void FieldBase::require_values(std::string_view reader) const {
    if (!has_values())
        detail::fail(
            "'{}' reads field '{}', which has no values yet; write it first (within a step, the values it began with "
            "are in the old copy, unless its spec says that it never `evolves`)",
            reader, name());
}

void FieldBase::require_component(int component) const {
    if (component < 0 || component >= components())
        detail::fail("field '{}' has no component {}; its components are 0 to {}", name(), component, components() - 1);
}

}  // namespace ashlar

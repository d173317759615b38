#include "ashlar/mesh/field.hpp"

#include <algorithm>
#include <atomic>

#include "ashlar/base/hash.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/numbering.hpp"

namespace ashlar {
namespace {

FieldSpec fitted(FieldSpec spec, const Geometry& geometry) {
    spec.validate();
    spec.ghosts = spec.ghosts * geometry.active();
    if (spec.ghosts.largest() > Metric::most_ghosts)
        geometry.require_uniform(fmt::format("field '{}', with more than {} ghosts,", spec.name, Metric::most_ghosts));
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
      memory_(std::make_shared<detail::FieldMemory>(
          detail::FieldMemory{storage_->values(spec_.components) * value_bytes,
                              std::vector<std::optional<Index>>(spec_.components), next_revision()})),
      type_(type) {
    try {
        memory_->allocation = detail::Allocation(runtime(), detail::Memory::device, memory_->bytes, name());
    } catch (const Error& error) {
        detail::fail("field '{}' on {} cells: {}", name(), layout.cell_count(), error.what());
    }
    // So that what a kernel has yet to write is not taken for its doing.
    if (runtime().device().checks().for_nan) runtime().device().zero(bytes(), memory_->bytes);
}

FieldBase::FieldBase(const FieldBase& whole, int first, int count)
    : layout_(whole.layout_),
      spec_(whole.spec_.of_components(first, count)),
      memory_(whole.memory_),
      first_(whole.first_ + first),
      type_(whole.type_) {
    const int stored = int(memory_->fresh_ghosts.size());
    const int value_bytes = int(detail::bytes_of(type_));
    struct Key : detail::CacheKey<detail::Storage, Centring, Index, int, int, int> {};
    storage_ = &layout_.cached<Key>({centring(), ghosts(), value_bytes, first_, stored}, [&] {
        return storage_for(layout_, centring(), ghosts(), value_bytes).from_component(first_, stored);
    });
}

bool FieldBase::has_values() const { return std::ranges::count(freshness(), std::optional<Index>()) == 0; }

bool FieldBase::has_some_values() const {
    return std::ranges::count(freshness(), std::optional<Index>()) < components();
}

Index FieldBase::fresh_ghosts() const {
    Index fresh = ghosts();
    for (const std::optional<Index>& of_one : freshness()) fresh = lesser(fresh, of_one.value_or(0));
    return fresh;
}

std::uint64_t FieldBase::revision() const {
    if (components() == std::ssize(memory_->fresh_ghosts)) return memory_->revision;
    return mix_bits(mix_bits(memory_->revision) + (std::uint64_t(first_) << 32 | std::uint64_t(components())));
}

bool FieldBase::overlaps(const FieldBase& other) const {
    return shares_memory_with(other) && first_ < other.first_ + other.components() &&
           other.first_ < first_ + components();
}

void FieldBase::require_aligned_with(const FieldBase& operand, const char* action) const {
    if (overlaps(operand) && (first_ != operand.first_ || components() != operand.components()))
        detail::fail(
            "'{}' would write components of field '{}' that it reads in place of others; go through a second field",
            action, name());
}

void FieldBase::mark_written(Index fresh_ghosts) {
    std::ranges::fill(freshness(), fresh_ghosts);
    memory_->revision = next_revision();
    memory_->is_poisoned = false;
}

void FieldBase::mark_filled() const {
    std::ranges::fill(freshness(), ghosts());
    memory_->revision = next_revision();
}

double FieldBase::time() const {
    const detail::LevelClock& clock = layout_.clock();
    if (time_level() == detail::TimeLevel::step_start) return clock.old_time;
    return time_level() == detail::TimeLevel::present ? clock.stage_time.value_or(clock.time) : clock.time;
}

void FieldBase::discard() {
    std::ranges::fill(freshness(), std::optional<Index>());
    memory_->revision = next_revision();
}

void FieldBase::copy_to_snapshot() const {
    detail::Allocation copy(runtime(), detail::Memory::device, memory_->bytes, name());
    runtime().device().copy(copy.data(), bytes(), memory_->bytes);
    *memory_->snapshot.lock() = std::move(copy);
    memory_->snapshot.reset();
}

void FieldBase::set_to_zero() {
    runtime().device().zero(bytes(), memory_->bytes);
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
        detail::fail("field '{}' has no component {}; its components are {} to {}", name(), detail::numbered(component),
                     detail::numbered(0), detail::numbered(components() - 1));
}

std::span<std::optional<Index>> FieldBase::freshness() const {
    return std::span(memory_->fresh_ghosts).subspan(first_, components());
}

}  // namespace ashlar

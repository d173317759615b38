#pragma once

#include <concepts>
#include <optional>
#include <span>

#include "ashlar/base/support/shared.hpp"
#include "ashlar/mesh/field_spec.hpp"
#include "ashlar/mesh/layout.hpp"
#include "ashlar/mesh/layout/field_memory.hpp"
#include "ashlar/mesh/layout/storage.hpp"
#include "ashlar/mesh/layout/value_types.hpp"

namespace ashlar {

namespace detail::inline mesh {
class FieldSnapshot;
}

/// Asks for a field whose values are not set, because all are about to be written.
struct Unwritten {};

/// What all fields have, whatever their type of value.
///
/// A field knows whether it has values and how many ghost layers are up to date, so that a kernel which would read
/// garbage is refused by name. Writing makes the ghosts stale; filling them makes them fresh.
///
/// A field on a level's layout also knows its time, at which walls are taken unless a call is given another: the
/// level's `old_time` for old values, a Runge-Kutta stage's time during that stage, and otherwise the level's `time`.
/// On any other layout it is 0.
class FieldBase {
public:
    FieldBase(const FieldBase&) = delete;
    FieldBase& operator=(const FieldBase&) = delete;

    [[nodiscard]] const Layout& layout() const { return layout_; }
    [[nodiscard]] const Geometry& geometry() const { return layout_.geometry(); }
    [[nodiscard]] const Runtime& runtime() const { return layout_.runtime(); }
    /// With no ghosts and no staggering on inactive axes.
    [[nodiscard]] const FieldSpec& spec() const { return spec_; }
    [[nodiscard]] const std::string& name() const { return spec_.name; }
    [[nodiscard]] int components() const { return spec_.components; }
    [[nodiscard]] Centring centring() const { return spec_.centring; }
    [[nodiscard]] Index ghosts() const { return spec_.ghosts; }

    /// The points of one of this rank's boxes, without ghosts.
    [[nodiscard]] Box valid_points(int local_box) const { return centring().points(layout_.local_box(local_box)); }

    /// False for a field made Unwritten, or discarded, until it is written: as a whole, or by subfields that cover it.
    [[nodiscard]] bool has_values() const;
    /// The layers that are up to date.
    [[nodiscard]] Index fresh_ghosts() const;
    /// Declares the values meaningless until they are written again.
    void discard();
    /// Declares that the program has written the values and so many layers of ghosts other than through a launcher,
    /// such as through `box_table`. Call it on all ranks.
    void mark_written(Index fresh_ghosts = 0);
    /// Changes whenever the values may have. No other field of this process ever has the same, unless it is a subfield
    /// of the same components.
    [[nodiscard]] std::uint64_t revision() const;

    /// @cond LIBRARY
    [[nodiscard]] bool has_some_values() const;
    /// Gives any FieldSnapshot that shares the values a copy of its own.
    void before_write() const {
        if (is_in_snapshot()) copy_to_snapshot();
    }
    [[nodiscard]] bool is_in_snapshot() const { return !memory_->snapshot.expired(); }
    /// The program is about to get pointers through which it can write.
    void expose() { memory_->is_exposed = true; }
    /// Ghosts only repeat other values, so those of a const field can be filled too.
    void mark_filled() const;
    /// From `poison_values` until the next write.
    [[nodiscard]] bool is_poisoned() const { return memory_->is_poisoned; }
    void mark_poisoned() { memory_->is_poisoned = true; }
    [[nodiscard]] double time() const;
    [[nodiscard]] detail::TimeLevel time_level() const { return memory_->time_level; }
    void set_time_level(detail::TimeLevel time_level) { memory_->time_level = time_level; }
    [[nodiscard]] ValueType type() const { return type_; }
    [[nodiscard]] bool shares_memory_with(const FieldBase& other) const { return memory_ == other.memory_; }
    /// Whether some of their components are the same values.
    [[nodiscard]] bool overlaps(const FieldBase& other) const;
    /// Throws if `operand` overlaps it other than component for component, since `action` would then depend on an
    /// order.
    void require_aligned_with(const FieldBase& operand, const char* action) const;
    /// Throws unless the field has values. `reader` says who wants them.
    void require_values(std::string_view reader) const;
    void require_component(int component) const;
    [[nodiscard]] const detail::Storage& storage() const { return *storage_; }

protected:
    FieldBase(const Layout& layout, FieldSpec spec, ValueType type, std::size_t value_bytes);
    FieldBase(const FieldBase& whole, int first, int count);
    FieldBase(FieldBase&&) noexcept = default;
    FieldBase& operator=(FieldBase&&) noexcept = default;
    ~FieldBase() = default;

    void set_to_zero();
    void before_fill() const {
        if (memory_->snapshot_has_ghosts) before_write();
    }
    [[nodiscard]] const detail::Slot& slot(int local_box) const;
    [[nodiscard]] std::byte* bytes() const { return memory_->allocation.data(); }
    /// @endcond

private:
    friend class detail::FieldSnapshot;

    void copy_to_snapshot() const;
    [[nodiscard]] std::span<std::optional<Index>> freshness() const;

    Layout layout_;
    FieldSpec spec_;
    const detail::Storage* storage_;  // kept by the layout
    detail::Shared<detail::FieldMemory> memory_;
    int first_ = 0;  // of its components, among those of the memory
    ValueType type_;
};

/// One box of a field, ghosts included, copied to the host.
template <FieldValue T>
class HostBox {
public:
    /// With ghosts.
    [[nodiscard]] const Box& points() const { return slot_.box; }
    /// The point must be in `points()`, which is not checked. Rows along x are contiguous.
    T& operator()(Index point, int component = 0) { return values_[offset(point, component)]; }
    const T& operator()(Index point, int component = 0) const { return values_[offset(point, component)]; }

private:
    template <FieldValue>
    friend class Field;

    HostBox(const detail::Slot& slot, int components) : slot_(slot), values_(std::size_t(slot.size) * components) {}

    [[nodiscard]] std::size_t offset(Index point, int component) const {
        const Index from_lo = point - slot_.box.lo;
        return std::size_t(component) * slot_.size +
               (from_lo.x + from_lo.y * slot_.stride_y + from_lo.z * slot_.stride_z);
    }

    detail::Slot slot_;
    std::vector<T> values_;
};

/// Values on one level, in device memory. It can be moved and swapped; to copy the values, see `copy`.
template <FieldValue T = double>
class Field : public FieldBase {
public:
    using Value = T;

    /// All zero, with stale ghosts. Throws if the spec makes no sense, or the device has no room.
    Field(const Layout& layout, FieldSpec spec) : Field(layout, std::move(spec), Unwritten{}) { set_to_zero(); }
    /// The same, with no values.
    Field(const Layout& layout, FieldSpec spec, Unwritten /*tag*/)
        : FieldBase(layout, std::move(spec), detail::value_type_of<T>, sizeof(T)) {}

    /// The `count` components from `first` on, as a field that shares their values and numbers them from 0. It goes
    /// wherever a field does, and keeps the values alive. It has their names and boundaries, but no interpolator or
    /// averaging rule. Throws unless the field has them.
    [[nodiscard]] Field subfield(int first, int count = 1) { return {*this, first, count}; }
    /// The same, only to be read.
    [[nodiscard]] const Field subfield(int first, int count = 1) const {  // NOLINT(readability-const-return-type)
        return {*this, first, count};
    }

    /// A copy of one of this rank's boxes, for output and tests; computing belongs in kernels. Throws if there is no
    /// such local number.
    [[nodiscard]] HostBox<T> to_host(int local_box) const {
        HostBox<T> copy(slot(local_box), components());
        runtime().device().download(copy.values_.data(), start_of(copy.slot_), copy.values_.size() * sizeof(T));
        return copy;
    }
    /// Stores what `to_host` gave for this field, with any changes. The field's ghosts are then stale.
    void from_host(const HostBox<T>& copy) {
        before_write();
        runtime().device().upload(start_of(copy.slot_), copy.values_.data(), copy.values_.size() * sizeof(T));
        mark_written();
    }

    /// @cond LIBRARY
    /// For the library's own kernels: access to the valid points and `reach` layers of ghosts, with no checks.
    [[nodiscard]] detail::Views<T> views(Index reach) {
        before_write();
        return storage().views(values(), components(), name().c_str(), ghosts() - reach);
    }
    [[nodiscard]] detail::Views<const T> views(Index reach) const {
        return storage().views(values(), components(), name().c_str(), ghosts() - reach).read_only();
    }
    /// For a ghost fill. Ghosts only repeat other values, so those of a const field may be written.
    [[nodiscard]] detail::Views<T> views_to_fill() const {
        before_fill();
        return storage().views(values(), components(), name().c_str());
    }
    /// @endcond

private:
    Field(const Field& whole, int first, int count) : FieldBase(whole, first, count) {}

    [[nodiscard]] T* values() const { return reinterpret_cast<T*>(bytes()); }
    [[nodiscard]] T* start_of(const detail::Slot& box) const {
        return values() + storage().lead() + box.start * storage().start_scale(components());
    }
};

}  // namespace ashlar

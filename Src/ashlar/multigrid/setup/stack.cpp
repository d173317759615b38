#include "ashlar/multigrid/setup/stack.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/numbering.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/geometry/ratio.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/kernel/kernel_request.hpp"
#include "ashlar/mesh/kernel/largest_magnitude.hpp"
#include "ashlar/mesh/measures.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

struct CopyComponents {
    [[maybe_unused]] static constexpr LaunchHints hints{.covers_whole_boxes = true};

    Blend<double> from;
    int first;
    Views<double> to;

    ASHLAR_INLINE auto bind(int box, int n) const {
        return [this, early = from.early[box], late = from.late[box], copy = to[box], n, m = first + n](int i, int j,
                                                                                                        int k) {
            const double value = early(i, j, k, m) + from.weight * (late(i, j, k, m) - early(i, j, k, m));
            copy(i, j, k, n) = value;
            return magnitude_bits(value);
        };
    }
};

// Copies the components from `first` on, and folds their magnitudes into `largest`.
void copy_part(Blend<double> from, int first, Field<double>& to, Reduction& largest) {
    if (from.weight == 0) from.late = from.early;
    const KernelRequest request("multigrid: copy", writes(to));
    fold_into<Largest>(largest, "multigrid: copy", request.points(), CopyComponents{from, first, to.views(0)},
                       to.components());
    to.mark_written();
}

bool covers_domain(const Layout& layout) { return layout.cell_count() == layout.geometry().domain().size(); }

}  // namespace

Stack::Stack(const UnknownSpec& unknown, std::optional<Centring> centring)
    : levels_(unknown.levels),
      time_(unknown.time.value_or(0)),
      below_(unknown.below),
      first_component_(unknown.first_component),
      is_homogeneous_(unknown.is_homogeneous) {
    static_cast<void>(unknown.device());
    if (const AmrField<double>* field = unknown.layered) {
        const Hierarchy& hierarchy = field->hierarchy();
        const int first = unknown.first_level;
        const int last = unknown.last_level.value_or(hierarchy.level_count() - 1);
        if (first < 0 || last < first || last >= hierarchy.level_count())
            fail("the solver was given levels {} to {} of field '{}', whose hierarchy has {} levels", first, last,
                 field->spec().name, hierarchy.level_count());
        for (int level = first; level <= last; ++level) {
            if (hierarchy[level].time != hierarchy[first].time)
                fail(
                    "the solver was given levels {} and {} of field '{}', which are at the times {} and {}; within a "
                    "subcycled step, choose the one level",
                    first, level, field->spec().name, hierarchy[first].time, hierarchy[level].time);
            levels_.push_back(&(*field)[level]);
        }
        first_number_ = first;
        if (first > 0 && below_ == nullptr) {
            below_ = &(*field)[first - 1];
            below_values_ = field->at_time(first - 1, time_);
        }
    } else if (unknown.last_level) {
        fail("field '{}' is not an AmrField, so its levels cannot be chosen by number", name());
    } else if (size() > 1) {
        first_number_ = 0;
    }
    if (unknown.below != nullptr) {
        below_->require_values("the solver");
        below_values_ = {below_->views(0)};
    }
    if (unknown.components) {
        const auto narrow = [&](const Field<double>*& field) {
            field = &subfields_.emplace_back(
                const_cast<Field<double>*>(field)->subfield(first_component_, *unknown.components));
        };
        for (const Field<double>*& field : levels_) narrow(field);
        if (below_ != nullptr) narrow(below_);
    }
    walls_ = unknown.walls.value_or(levels_.front()->spec().boundaries);
    check_levels(centring);
}

void Stack::check_levels(std::optional<Centring> wanted) const {
    if (walls_.last_component() >= components())
        fail("field '{}' has {} components, but was given a wall condition for component {}", name(), components(),
             numbered(walls_.last_component()));
    if (wanted && centring().nodal != wanted->nodal * geometry(0).active())
        fail("field '{}' has the wrong centring for its place in this solve: it must be on {}", name(),
             points_named(*wanted, 1));
    if (!wanted && centring() != Centring::cell() && centring().nodal != geometry(0).active())
        fail("field '{}' is on faces or edges; the solver works on cells and on nodes, and on edges for CurlCurl",
             name());
    if (below_ == nullptr && !covers_domain(layout(0)))
        fail(
            "field '{0}' does not cover its domain, so it needs values around it: give Unknown({0}).above(coarse), or "
            "for an AmrField Unknown({0}).levels(first, last); a vector starts with the coarsest",
            name());
    const Field<double>* coarser = below_;
    for (const Field<double>* field : levels_) {
        if (field->layout().boxes().empty()) fail("field '{}' has a level with no boxes", field->name());
        if (coarser != nullptr) {
            if (coarser->centring() != centring() || field->centring() != centring() ||
                coarser->components() != field->components() || coarser->runtime() != field->runtime())
                fail(
                    "fields '{}' and '{}' cannot be levels of one unknown: they differ in centring, components or "
                    "runtime",
                    coarser->name(), field->name());
            if (coarser->layout().has_body() != field->layout().has_body())
                fail("only some levels of '{}' have a body; embed it in all their layouts in one call", name());
            static_cast<void>(field->layout().coarsened(ratio_between(coarser->geometry(), field->geometry())));
        }
        coarser = field;
    }
}

Fields<double> Stack::to_write() const {
    Fields<double> fields;
    for (int level = 0; level < size(); ++level) fields.add(to_write(level));
    return fields;
}

bool Stack::has_open_side() const {
    for (const Side side : walls_of(geometry(0)))
        for (int component = 0; component < components(); ++component)
            if (walls_.at(side, component).kind == Boundary::Kind::open) return true;
    return false;
}

std::string Stack::place_of(int level) const {
    return first_number_ ? fmt::format(" on level {}", *first_number_ + level) : "";
}

DoubleVector Stack::make(Part part) const {
    DoubleVector values;
    for (int level = 0; level < size(); ++level)
        values.emplace_back(layout(level),
                            FieldSpec{.name = name(),
                                      .components = part.count,
                                      .centring = centring(),
                                      .ghosts = layout(level).has_body() ? 2 : 1},
                            Unwritten{});
    return values;
}

double Stack::load(Part part, DoubleVector& to) const {
    Reduction reduction(runtime().device());
    std::vector<int> copied;
    for (int level = 0; level < size(); ++level) {
        // A field written from the host has no values on a rank without boxes.
        if (runtime().ranks().max(int{levels_[level]->has_values()}) == 0) {
            fill(to[level], 0);
            continue;
        }
        copy_part({levels_[level]->views(0)}, part.first, to[level], reduction);
        copied.push_back(level);
    }
    const double largest = largest_magnitude(runtime(), reduction.folded<Largest>());
    for (const int level : copied)
        if (!is_finite(largest)) require_finite(*levels_[level], "the unknown", place_of(level));
    return largest;
}

DoubleVector Stack::values(Part part, const char* reader) const {
    for (const Field<double>* level : levels_) level->require_values(reader);
    DoubleVector copy = make(part);
    load(part, copy);
    return copy;
}

void Stack::store(const DoubleVector& from, Part part, const Fields<double>& to, const char* role) const {
    for (int level = 0; level < size(); ++level) {
        Field<double>& field = to.on(layout(level), from[level].centring(), role);
        const KernelRequest request("multigrid: store", writes(field));
        copy_points("multigrid: store", request.points(), from[level].views(0), field.views(0),
                    {.count = part.count, .first_to = part.first});
        field.mark_written();
    }
}

template <class T>
void Stack::require(const Fields<T>& fields, Centring centring, int components, const char* role) const {
    for (int level = 0; level < size(); ++level) {
        const Field<double>& field = fields.on(layout(level), centring, role);
        if (field.components() != components)
            fail("{} '{}' has {} components, and needs {}", role, field.name(), field.components(), components);
        if constexpr (std::is_const_v<T>) field.require_values("the solver");
    }
}

template void Stack::require(const Fields<double>&, Centring, int, const char*) const;
template void Stack::require(const Fields<const double>&, Centring, int, const char*) const;

std::optional<Field<double>> Stack::below(Part part) const {
    if (below_ == nullptr) return std::nullopt;
    Field<double> values(below_->layout(), {.name = below_->name(), .components = part.count, .centring = centring()},
                         Unwritten{});
    if (is_homogeneous_) {
        fill(values, 0);
        return values;
    }
    Reduction reduction(runtime().device());
    copy_part(below_values_, first_component_ + part.first, values, reduction);
    if (!is_finite(largest_magnitude(runtime(), reduction.folded<Largest>()))) {
        require_finite(*below_, "the level below, of", "");
        fail("the old values of field '{}' on the level below are NaN or infinite", name());
    }
    return values;
}

void require_finite(const Field<double>& field, const char* role, const std::string& place) {
    if (const auto found = first_non_finite(field))
        fail("{} '{}' is NaN or infinite at {}{}, component {}", role, field.name(), to_string(found->point), place,
             numbered(found->component));
}

}  // namespace ashlar::detail::inline multigrid

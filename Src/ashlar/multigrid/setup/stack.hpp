#pragma once

#include <list>

#include "ashlar/linear/krylov/vectors.hpp"
#include "ashlar/mesh/exchange/copy_plan.hpp"
#include "ashlar/multigrid/fields.hpp"

namespace ashlar::detail::inline multigrid {

/// A run of components that are solved together.
struct Part {
    int first;
    int count;
};

/// The levels of an Unknown, found and checked. Level 0 is the coarsest of them.
class Stack {
public:
    /// It must be on cells or nodes, unless another `centring` is asked for.
    explicit Stack(const UnknownSpec& unknown, std::optional<Centring> centring = {});

    [[nodiscard]] int size() const { return int(levels_.size()); }
    [[nodiscard]] const Field<double>& operator[](int level) const { return *levels_[level]; }
    /// Only for an Unknown that may be written.
    [[nodiscard]] Field<double>& to_write(int level) const { return const_cast<Field<double>&>(*levels_[level]); }
    /// The same for all levels.
    [[nodiscard]] Fields<double> to_write() const;
    [[nodiscard]] bool is_homogeneous() const { return is_homogeneous_; }
    [[nodiscard]] const Layout& layout(int level) const { return levels_[level]->layout(); }
    [[nodiscard]] const Geometry& geometry(int level) const { return levels_[level]->geometry(); }
    [[nodiscard]] const Runtime& runtime() const { return levels_.front()->runtime(); }
    [[nodiscard]] const std::string& name() const { return levels_.front()->name(); }
    [[nodiscard]] Centring centring() const { return levels_.front()->centring(); }
    [[nodiscard]] int components() const { return levels_.front()->components(); }
    [[nodiscard]] const Boundaries& walls() const { return walls_; }
    [[nodiscard]] double time() const { return time_; }
    /// Whether any side of the domain is open for any component.
    [[nodiscard]] bool has_open_side() const;
    /// The number by which the caller knows a level.
    [[nodiscard]] int number_of(int level) const { return first_number_.value_or(layout(0).level()) + level; }
    /// " on level 2", by the caller's count; nothing for a lone Field.
    [[nodiscard]] std::string place_of(int level) const;

    /// Fields for `part` with a layer of ghosts, or two beside a body, not yet written.
    [[nodiscard]] DoubleVector make(Part part) const;
    /// Copies `part` of the unknown into `to`, and returns the largest magnitude. Collective.
    double load(Part part, DoubleVector& to) const;
    /// A copy of `part` of the unknown, which `reader` needs to have values. Collective.
    [[nodiscard]] DoubleVector values(Part part, const char* reader) const;
    /// Copies `from` into `part` of the `role` fields. Collective.
    void store(const DoubleVector& from, Part part, const Fields<double>& to, const char* role) const;
    /// Throws unless `fields` has a field with so many components on every level.
    template <class T>
    void require(const Fields<T>& fields, Centring centring, int components, const char* role) const;
    /// `part` of the values on the level below, if the levels do not cover the domain. Collective.
    [[nodiscard]] std::optional<Field<double>> below(Part part) const;

private:
    void check_levels(std::optional<Centring> wanted) const;

    std::vector<const Field<double>*> levels_;
    std::optional<int> first_number_;
    Boundaries walls_;
    double time_ = 0;
    const Field<double>* below_ = nullptr;
    Blend<double> below_values_{};  // of all components, even if the unknown has only some
    int first_component_;
    bool is_homogeneous_;
    std::list<Field<double>> subfields_;
};

/// Throws, with its place, if a value of the `role` field is NaN or infinite. Collective.
void require_finite(const Field<double>& field, const char* role, const std::string& place);

}  // namespace ashlar::detail::inline multigrid

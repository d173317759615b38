#pragma once

#include "ashlar/multigrid/setup/stack.hpp"

namespace ashlar::detail::inline multigrid {

/// The components of a field from `component` on, as a kernel sees them. If it has a single one, that serves for all.
struct Source {
    Views<const double> views;
    int component;

    ASHLAR_INLINE View<const double> operator[](int box) const { return views.at(box, component); }
    ASHLAR_INLINE View<const double> in(int box, int n) const {
        return views.at(box, views.components > 1 ? component + n : 0);
    }
};

/// A number or a field on each level of a Stack, which kernels read in one way: a number is a single row of values,
/// with no stride across rows.
class LevelValues {
public:
    /// As they are given.
    static LevelValues of(const Stack& stack, const Fields<const double>& fields, const char* role);
    static LevelValues of(const Stack& stack, double number);
    /// Checked, and with the means of finer levels wherever there are any. Collective.
    static LevelValues of_coefficient(const Stack& stack, const Coefficient& given, Centring centring,
                                      const char* role);

    /// A coefficient that was made from another. Collective.
    static LevelValues in_place_of(const LevelValues& given, std::vector<Field<double>> levels);

    [[nodiscard]] Source on(int level, int component) const;
    [[nodiscard]] const std::optional<double>& number() const { return number_; }
    /// Whether it was given for the faces of each axis, and so may differ between them.
    [[nodiscard]] bool is_by_axis() const { return is_by_axis_; }
    /// Null for a number.
    [[nodiscard]] const Field<double>* field(int level) const { return number_ ? nullptr : fields_[level]; }
    /// Of a coefficient.
    [[nodiscard]] double largest() const { return largest_; }
    /// Of a coefficient. Collective.
    [[nodiscard]] double least(int level, int component) const;
    /// Of a coefficient: near the geometric mean. Collective.
    [[nodiscard]] double typical(int level, int component) const;

private:
    std::optional<double> number_;
    double largest_ = 0;
    bool is_by_axis_ = false;
    std::vector<const Field<double>*> fields_;
    std::vector<std::unique_ptr<Field<double>>> owned_;
    DeviceArray<double> row_;
    std::vector<Views<const double>> views_;
};

}  // namespace ashlar::detail::inline multigrid

#pragma once

// The reductions behind the ready measures, for one level of a field or a part of it. All are collective.

#include <optional>

#include "ashlar/mesh/statistics.hpp"

namespace ashlar::detail::inline mesh {

/// Some components of a field, at all of its points or at the cells where `mask` is not zero.
struct Selection {
    const FieldBase* field;
    int component;                        ///< or `all_components`
    const Field<double>* mask = nullptr;  ///< sums weigh each cell by it too
    bool is_by_volume = false;            ///< whether sums weigh each cell by its share of the mean volume
};

enum class Term : std::uint8_t { value, magnitude, product };

/// The exact sum. `other` is read only for products.
double sum_of_terms(const char* label, const Selection& selection, Term term, const FieldBase& other);

/// NaN if any value is, and 0 if no point is selected.
double largest_magnitude_of(const Selection& selection);

/// What puts a point in a bin.
struct Binning {
    enum class By : std::uint8_t { value, plane, radius };

    By by;
    Intervals intervals;
    int axis = 0;
    Point centre{};
};

struct BinTotals {
    std::vector<double> weights;
    std::vector<double> sums;  ///< of the values times their weights

    /// Adds the selected points, each with this weight.
    void add(const char* label, const Selection& selection, const Binning& binning, double weight);
    /// NaN in an empty bin.
    [[nodiscard]] std::vector<double> means() const;
};

/// The first point with the largest value of `sign` times the component; nothing if no point is selected.
std::optional<Extreme> locate_extreme(const Selection& selection, int sign);

}  // namespace ashlar::detail::inline mesh

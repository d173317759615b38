#pragma once

#include "ashlar/linear/krylov/vectors.hpp"
#include "ashlar/multigrid/cell/cell_problem.hpp"

namespace ashlar::detail::inline multigrid {

/// The parts of the fluid between which no flux passes, over all levels. They are numbered in the order of their first
/// cells, whatever the boxes. All members are collective.
class Pockets {
public:
    /// Throws if there are more than a reduction has bins for.
    Pockets(const CellProblem& problem, int component);

    [[nodiscard]] int count() const { return int(places_.size()); }
    /// The centre of its first cell.
    [[nodiscard]] Point place(int pocket) const { return places_[pocket]; }

    /// What `integrals` takes of each value.
    enum class Term : std::uint8_t {
        value,
        magnitude,
        times_fraction,
        fraction,  ///< in place of the value
        is_whole,  ///< likewise
    };
    /// Over the uncovered cells of each pocket, with their whole volumes.
    [[nodiscard]] std::vector<double> integrals(const DoubleVector& values, Term term) const;
    /// Takes its pocket's amount from each uncovered cell.
    void subtract(const std::vector<double>& amounts, bool times_fraction, int level, Field<double>& values) const;

private:
    std::vector<Field<int>> numbers_;  // -1 in the body and under a finer level
    std::vector<Point> places_;
};

}  // namespace ashlar::detail::inline multigrid

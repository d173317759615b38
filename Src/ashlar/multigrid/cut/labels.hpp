#pragma once

#include "ashlar/multigrid/cell/cell_problem.hpp"

namespace ashlar::detail::inline multigrid {

/// The connected parts of the fluid within each box of one level. Two cells are joined where beta is not zero on the
/// face between them. A part's label is `offset` plus the ordinal in the domain of its first cell.
struct Labels {
    Field<double> of_cells;   ///< -1 in the body; its ghosts are not filled
    std::vector<double> all;  ///< of this rank

    Labels(const CellProblem& problem, int level, int component, double offset);
};

/// The pairs of different labels that meet across the sides of this rank's boxes, once the ghosts are filled.
std::vector<std::array<double, 2>> labels_that_meet(const CellProblem& problem, int level, int component,
                                                    const Field<double>& labels);

}  // namespace ashlar::detail::inline multigrid

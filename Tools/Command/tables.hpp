#pragma once

// The text of CSV files. Each has a column for each of the components `names`, after those that say where.

#include "ashlar/io/stored_state.hpp"

namespace ashlar::command {

using Names = std::vector<std::string>;

/// A row for each finest cell on the line along `axis` through a point of the domain.
std::string axis_table(const StoredState& state, const Names& names, int axis, Point through);

/// A row for each of so many evenly spaced points from one place in the domain to another, from its finest cell.
std::string line_table(const StoredState& state, const Names& names, Point from, Point to, int points);

/// A row for each of so many shells around `centre` that holds the centre of a finest cell: means over the fluid. The
/// last shell ends at `radius`, or else at the furthest cell.
std::string radial_table(const StoredState& state, const Names& names, Point centre, std::optional<double> radius,
                         int shells);

}  // namespace ashlar::command

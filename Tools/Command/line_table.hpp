#pragma once

#include "ashlar/io/stored_state.hpp"

namespace ashlar::command {

/// CSV with a row for each finest cell on the line along `axis` through a point of the domain.
std::string line_table(const StoredState& state, const std::vector<int>& components, int axis, Point through);

}  // namespace ashlar::command

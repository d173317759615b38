#pragma once

#include "ashlar/io/record_writer.hpp"
#include "ashlar/io/snapshot.hpp"
#include "ashlar/io/value_range.hpp"

namespace ashlar::detail {

/// Gives `sink` one of this rank's boxes as both formats of plot have it: component after component, x fastest, each
/// cell `repeats` times along each axis. Returns the range of each component.
std::vector<ValueRange> write_plot_values(const Snapshot::Level& level, int local_box, Index repeats,
                                          bool single_precision, const ByteSink& sink);

}  // namespace ashlar::detail

#pragma once

#include "ashlar/io/files/record_writer.hpp"
#include "ashlar/io/picture/value_range.hpp"
#include "ashlar/io/snapshot.hpp"

namespace ashlar::detail::inline io {

/// Gives `sink` one of this rank's boxes as both formats of plot have it: component after component, x fastest, each
/// cell `repeats` times along each axis. Returns the range of each component.
std::vector<ValueRange> write_plot_values(const Snapshot::Level& level, int local_box, Index repeats,
                                          bool single_precision, const ByteSink& sink);

}  // namespace ashlar::detail::inline io

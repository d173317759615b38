#pragma once

#include "ashlar/io/files/record_writer.hpp"
#include "ashlar/io/picture/value_range.hpp"
#include "ashlar/io/snapshot.hpp"

namespace ashlar::detail::inline io {

/// How a plot stores values.
struct ValueForm {
    Index repeats = 1;  ///< of each cell, along each axis
    bool single_precision = false;
    Centring centring{};  ///< cells, or else that of all fields
};

/// Gives `sink` one of this rank's boxes as both formats of plot have it: component after component, x fastest.
/// Returns the range of each component.
std::vector<ValueRange> write_plot_values(const Snapshot::Level& level, int local_box, const ValueForm& form,
                                          const ByteSink& sink);

}  // namespace ashlar::detail::inline io

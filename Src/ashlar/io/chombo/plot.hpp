#pragma once

#include "ashlar/io/draft.hpp"
#include "ashlar/io/plot.hpp"
#include "ashlar/io/record_writer.hpp"

namespace ashlar::detail {

/// Makes the draft an HDF5 plot, complete once `writer` has finished. `snapshot` must be valid. Collective.
void write_chombo_plot(const Draft& draft, RecordWriter& writer, const Snapshot& snapshot, const PlotOptions& options);

}  // namespace ashlar::detail

#pragma once

#include "ashlar/io/files/atomic_output.hpp"
#include "ashlar/io/files/record_writer.hpp"
#include "ashlar/io/plot.hpp"

namespace ashlar::detail::inline io {

/// Makes `output` an HDF5 plot, complete once `writer` has finished. `snapshot` must be valid. Collective.
void write_chombo_plot(const AtomicOutput& output, RecordWriter& writer, const Snapshot& snapshot,
                       const PlotOptions& options);

}  // namespace ashlar::detail::inline io

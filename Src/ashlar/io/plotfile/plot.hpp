#pragma once

#include "ashlar/io/files/atomic_output.hpp"
#include "ashlar/io/files/record_writer.hpp"
#include "ashlar/io/plot.hpp"

namespace ashlar::detail::inline io {

/// Makes `output` a plotfile, complete once `writer` has finished. `snapshot` must be valid. Collective.
void write_plotfile(const AtomicOutput& output, RecordWriter& writer, const Snapshot& snapshot,
                    const PlotOptions& options);

}  // namespace ashlar::detail::inline io

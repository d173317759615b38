#pragma once

#include "ashlar/io/draft.hpp"
#include "ashlar/io/record_writer.hpp"
#include "ashlar/io/snapshot.hpp"

namespace ashlar::detail {

/// Makes the draft a plotfile, complete once `writer` has finished. `snapshot` must be valid. Collective.
void write_plotfile(const Draft& draft, RecordWriter& writer, const Snapshot& snapshot, bool single_precision);

}  // namespace ashlar::detail

#pragma once

// What the targets for plots and checkpoints share.

#include <map>

#include "io/sample_run.hpp"

namespace ashlar::test {

/// Contents, by path within a folder.
using Files = std::map<std::string, std::string>;

Files files_in(const std::string& folder);
/// Makes `folder` hold just these. Collective.
void replace_files(const Communicator& ranks, const std::string& folder, const Files& files);

/// Room for two levels of a few cells, in a few boxes. Only a `fixed` one gets its second level without a file.
Hierarchy small_hierarchy(const Runtime& runtime, int dimensions, bool fixed, Index ratio = 2);
/// Sets its fields, and gives it a few particles.
void make_small(SampleRun& run);

/// Asks a StoredState for all that it has. Collective.
void read_stored(const Runtime& runtime, const std::string& path);

}  // namespace ashlar::test

#pragma once

#include <functional>
#include <string>

#include "ashlar/amr/hierarchy.hpp"

namespace ashlar {

/// For `write_checkpoint`.
struct CheckpointOptions {
    int files = 256;         ///< the most data files; fewer ranks write one each
    std::string settings{};  ///< `Inputs::settings()`, against which a Simulation checks its restart
};

/// Throws if this build has no HDF5, so that a run can be refused before its first step.
void require_hdf5();

/// Saves the levels, which must be at one time, with every AmrField, Species and declared value of the hierarchy.
/// `path` must not exist. The folder appears whole or not at all, and is on the disk when this returns.
/// Throws in a build without HDF5. Collective; an error on one rank is thrown on all.
void write_checkpoint(const std::string& path, const Hierarchy& hierarchy, const CheckpointOptions& options = {});

/// In place of `Hierarchy::build`, once the same fields, species and values are declared: brings back what was saved,
/// on any ranks, boxes and backend. It changes nothing if the checkpoint is damaged or contradicts the hierarchy, and
/// throws. Collective.
void read_checkpoint(const std::string& path, Hierarchy& hierarchy);

/// The same for the latest sound one in `folder` of those named like `chk000040`, whose path it returns. It warns of
/// later ones that are damaged, and throws if all are. With none there it returns an empty string, and the hierarchy is
/// still to be built. Collective.
std::string read_latest_checkpoint(const std::string& folder, Hierarchy& hierarchy);

}  // namespace ashlar

#pragma once

// The boxes of a plot once more, as VTK's structured grids. Those state every point, and so suit any mesh.

#include <filesystem>

#include "ashlar/io/plotfile/plan.hpp"

namespace ashlar::detail::inline io {

/// Writes `mesh.vtm` into a plotfile's folder, and a `.vts` for each box into its level's. Collective.
void write_vtk_blocks(const std::filesystem::path& folder, const PlotPlan& plan);

}  // namespace ashlar::detail::inline io

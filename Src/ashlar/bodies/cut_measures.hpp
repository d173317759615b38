#pragma once

#include "ashlar/amr/hierarchy.hpp"
#include "ashlar/amr/tags.hpp"

namespace ashlar {

/// Tags the cells that a body cuts; or only those that hold a wall too thin for them, for which the level above may
/// have room.
void tag_cut_cells(Tags& tags, bool only_if_altered = false);

/// How a body has cut a mesh. Each cell counts on the finest level that has it.
struct CutReport {
    double solid_volume = 0;
    double wall_area = 0;
    Point solid_centroid;  ///< zero if there is no solid
    std::int64_t cut_cells = 0;
    std::int64_t altered_cells = 0;  ///< see `CutCell::is_altered`
    double least_fraction = 1;       ///< of a cut cell
};

/// Collective.
CutReport report_cuts(const Hierarchy& hierarchy);
/// The same for one level by itself.
CutReport report_cuts(const Layout& layout);

}  // namespace ashlar

#pragma once

#include <functional>

#include "ashlar/amr/hierarchy.hpp"
#include "ashlar/base/error.hpp"

namespace ashlar {

/// Thrown on all ranks from `advance`, `advance_all` or `after_synchronise`, with the reason. The whole step of level 0
/// is then redone at half the length, up to `time.max_retries` times. The ranks' reasons may differ. If only some ranks
/// throw it, the run ends with an error.
class StepRejected : public Error {
public:
    using Error::Error;
};

/// What a program tells a Simulation about its physics. All ranks call each of these.
struct Scheme {
    /// Sets the fields on a level, which are zero until then. It may be called again as the levels are refined.
    std::function<void(const Level&)> initialise;
    /// Says which cells need a finer level, with `tag_where`, beside the keys `tag.*`. The fields' ghosts are filled.
    std::function<void(const Level&, Tags&)> tag;
    /// The longest stable step of a level, which must be the same on all ranks. `time.cfl` scales it.
    std::function<double(const Level&)> stable_step;

    /// Writes `field[level]` from `field.old(level)`, a time `level.dt()` earlier, for every field that evolves:
    /// every component, at every point.
    std::function<void(const Level&)> advance;
    /// In place of `advance`, for schemes that solve across levels: the same for all levels at once, which then do
    /// not subcycle.
    std::function<void(const std::vector<Level>&)> advance_all;

    /// Optional. All levels have been initialised, and nothing has been output: the place for a solve across them.
    std::function<void()> after_initialise;
    /// Optional. In place of `initialise` and `after_initialise`, a checkpoint has been read.
    std::function<void()> after_restart;
    /// Optional. The finer levels have caught up with this one, and have corrected and averaged onto it.
    std::function<void(const Level&)> after_synchronise;
    /// Optional. All levels have finished a step of level 0.
    std::function<void()> after_step;
    /// Optional. The levels from `first` up have been regridded, or moved by the load balance, and may have new boxes.
    /// Whether they have depends on the ranks, so it must change no result where a level's cells are as they were.
    std::function<void(int first)> after_regrid;
    /// Optional. The finer levels have caught up with this one, but have not yet corrected or averaged onto it: the
    /// place for `AmrField::take_flux_mismatch`.
    std::function<void(const Level&)> before_synchronise;
    /// Optional, with `allow_window`. Sets the fields in the cells of a level that have just entered: see
    /// `Hierarchy::shift`.
    Hierarchy::Entrance enter_cells;
    /// Optional. The window has moved, and these cells of level 0 have entered: the place to give them particles.
    std::function<void(const Box& cells)> after_shift;
};

}  // namespace ashlar

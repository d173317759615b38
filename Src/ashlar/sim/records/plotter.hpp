#pragma once

#include "ashlar/io/output_folder.hpp"
#include "ashlar/sim/loop/declared_fields.hpp"
#include "ashlar/sim/output_settings.hpp"
#include "ashlar/sim/records/cadence.hpp"
#include "ashlar/sim/records/console.hpp"

namespace ashlar::detail::inline sim {

/// Decides when plots and pictures are due and what they show, and writes them.
class Plotter {
public:
    /// `fields` and `console` must outlive it.
    Plotter(DeclaredFields& fields, Console& console, const OutputSettings& settings, double start_time);

    /// The keys `output.<species>.share` and `.where`. Call it once all is declared.
    void read_filters(Inputs& inputs);
    /// Call it once all is declared and read. Refuses settings that name what is not.
    void choose_contents(const Inputs& inputs, const Hierarchy& hierarchy);

    /// The first time after `time` on which a step must land: `stop`, or with exact times that of some output.
    [[nodiscard]] double next_landing(double time, double stop) const;

    /// Call it for the initial state and after each step. Collective.
    void write_if_due(const OutputFolder& folder, const Level& coarsest, bool is_last);
    /// Waits for a plot that is still being written. Collective.
    void finish();

private:
    void choose_pictured(const Inputs& inputs);
    void limit_repeats(const Hierarchy& hierarchy);
    void plot(const OutputFolder& folder, std::int64_t step);
    void draw(const OutputFolder& folder, const Level& coarsest);

    DeclaredFields& fields_;
    Console& console_;
    OutputSettings settings_;
    Cadence plots_;
    Cadence pictures_;
    DeclaredFields::Selection in_plots_;
    DeclaredFields::Selection in_pictures_;
    std::optional<PendingPlot> pending_;
    std::string pending_path_;
    Point first_corner_;  // of the domain, before any window moved
};

}  // namespace ashlar::detail::inline sim

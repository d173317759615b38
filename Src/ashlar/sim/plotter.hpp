#pragma once

#include "ashlar/io/output_folder.hpp"
#include "ashlar/sim/output_settings.hpp"

namespace ashlar::detail {

/// Decides when plots and pictures are due, and writes them.
class Plotter {
public:
    Plotter(OutputSettings settings, double start_time) : settings_(std::move(settings)), start_time_(start_time) {}

    /// The first time after `time` on which a step must land for a plot; infinity if none.
    [[nodiscard]] double next_plot_time(double time) const;

    /// Call it for the initial state and after each step. Collective.
    void write_if_due(const OutputFolder& folder, const Snapshot& snapshot, bool is_last) const;

private:
    [[nodiscard]] double plot_time(double number) const { return start_time_ + number * settings_.plot_interval; }
    [[nodiscard]] double nearest_plot(double time) const;

    OutputSettings settings_;
    double start_time_;
};

}  // namespace ashlar::detail

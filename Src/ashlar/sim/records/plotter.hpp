#pragma once

#include "ashlar/io/output_folder.hpp"
#include "ashlar/sim/loop/declared_fields.hpp"
#include "ashlar/sim/output_settings.hpp"

namespace ashlar::detail::inline sim {

/// Decides when plots and pictures are due and what they show, and writes them.
class Plotter {
public:
    /// `fields` must outlive it.
    Plotter(DeclaredFields& fields, OutputSettings settings, double start_time)
        : fields_(fields), settings_(std::move(settings)), start_time_(start_time) {}

    /// Call it once all is declared. Refuses settings that name what is not.
    void choose_contents(const Inputs& inputs);

    /// How far a time may fall short of a plot's time by rounding alone.
    [[nodiscard]] double rounding_at(double time) const;
    /// The first time after `time` on which a step must land for a plot; infinity unless exact times are asked for.
    [[nodiscard]] double next_plot_time(double time) const;

    /// Call it for the initial state and after each step. Collective.
    void write_if_due(const OutputFolder& folder, const Level& coarsest, bool is_last);
    /// Waits for a plot that is still being written. Collective.
    void finish();

private:
    void plot(const OutputFolder& folder, std::int64_t step);
    [[nodiscard]] double plot_time(double number) const { return start_time_ + number * settings_.plot_interval; }
    /// The number of the last multiple of the plot interval that `time` has reached.
    [[nodiscard]] double intervals_reached(double time) const;

    DeclaredFields& fields_;
    OutputSettings settings_;
    double start_time_;
    DeclaredFields::Selection in_plots_;
    DeclaredFields::Selection in_pictures_;
    std::optional<PendingPlot> pending_;
};

}  // namespace ashlar::detail::inline sim

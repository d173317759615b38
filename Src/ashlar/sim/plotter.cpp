#include "ashlar/sim/plotter.hpp"

#include "ashlar/io/plotfile.hpp"

namespace ashlar::detail {

double Plotter::nearest_plot(double time) const { return std::round((time - start_time_) / settings_.plot_interval); }

double Plotter::next_plot_time(double time) const {
    if (settings_.plot_interval == 0) return HUGE_VAL;
    const double nearest = nearest_plot(time);
    return plot_time(nearest) > time ? plot_time(nearest) : plot_time(nearest + 1);
}

void Plotter::write_if_due(const OutputFolder& folder, const Snapshot& snapshot, bool is_last) const {
    const std::int64_t step = snapshot.levels.front().steps;
    const auto due = [&](std::int64_t every) { return every > 0 && (is_last || step % every == 0); };
    const bool on_interval =
        settings_.plot_interval > 0 && (is_last || snapshot.time == plot_time(nearest_plot(snapshot.time)));
    if (due(settings_.plot_every) || on_interval) write_plotfile(folder.plot_path(step), snapshot);
    if (due(settings_.image_every)) write_picture(folder.picture_path(step), snapshot, settings_.image);
}

}  // namespace ashlar::detail

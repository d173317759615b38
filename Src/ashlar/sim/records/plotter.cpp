#include "ashlar/sim/records/plotter.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "ashlar/base/inputs.hpp"

namespace ashlar::detail::inline sim {

void Plotter::choose_contents(const Inputs& inputs) {
    std::vector<std::string> known;
    std::vector<std::string> pictured;  // the components that a picture may show
    const auto is_listed = [&](const std::string& name) { return std::ranges::count(settings_.fields, name) > 0; };
    for (const FieldSpec& spec : fields_.specs()) {
        known.push_back(spec.name);
        if (settings_.fields.empty() ? spec.plotted : is_listed(spec.name)) in_plots_.fields.insert(spec.name);
        for (int component = 0; (spec.plotted || is_listed(spec.name)) && component < spec.components; ++component) {
            const std::string& name = pictured.emplace_back(spec.component_name(component));
            const bool is_wanted = settings_.image.component.empty() ? in_plots_.fields.contains(spec.name)
                                                                     : name == settings_.image.component;
            if (is_wanted && in_pictures_.fields.empty()) in_pictures_.fields.insert(spec.name);
        }
    }
    for (const SpeciesSpec& spec : fields_.species_specs()) {
        known.push_back(spec.name);
        if (settings_.fields.empty() ? spec.plotted : is_listed(spec.name)) in_plots_.species.insert(spec.name);
    }
    in_pictures_.species = in_plots_.species;

    for (const std::string& name : settings_.fields)
        if (std::ranges::count(known, name) == 0)
            inputs.refuse("output.fields", fmt::format("no field or species is called '{}'; choose from {}", name,
                                                       fmt::join(known, ", ")));
    if (!settings_.fields.empty() && in_plots_.fields.empty())
        inputs.refuse("output.fields", "a plot needs a field beside its particles; name one");
    if (!settings_.image.component.empty() && in_pictures_.fields.empty())
        inputs.refuse("output.image_field", fmt::format("no field or component is called '{}'; choose from {}",
                                                        settings_.image.component, fmt::join(pictured, ", ")));
}

double Plotter::rounding_at(double time) const { return 1e-9 * settings_.plot_interval + 1e-15 * std::abs(time); }

double Plotter::intervals_reached(double time) const {
    const double nearest = std::round((time - start_time_) / settings_.plot_interval);
    const double allowance = settings_.exact_times ? 0 : rounding_at(time);
    return plot_time(nearest) <= time + allowance ? nearest : nearest - 1;
}

double Plotter::next_plot_time(double time) const {
    return settings_.exact_times && settings_.plot_interval > 0 ? plot_time(intervals_reached(time) + 1) : HUGE_VAL;
}

void Plotter::write_if_due(const OutputFolder& folder, const Level& coarsest, bool is_last) {
    const auto due = [&](std::int64_t every) { return every > 0 && (is_last || coarsest.steps % every == 0); };
    const bool on_interval =
        settings_.plot_interval > 0 &&
        (is_last || coarsest.steps == 0 || intervals_reached(coarsest.time) > intervals_reached(coarsest.old_time));

    if (pending_ && pending_->is_written()) finish();
    if (due(settings_.plot_every) || on_interval) plot(folder, coarsest.steps);
    if (!due(settings_.image_every)) return;
    if (const std::string path = folder.image_path(coarsest.steps); !folder.has_kept(path))
        write_image(path, fields_.show(in_pictures_).snapshot, settings_.image);
}

void Plotter::plot(const OutputFolder& folder, std::int64_t step) {
    const std::string path = folder.plot_path(step, settings_.plot.format);
    if (folder.has_kept(path)) return;
    finish();
    if (settings_.overlap)
        pending_.emplace(path, fields_.show(in_plots_).snapshot, settings_.plot);
    else
        write_plot(path, fields_.show(in_plots_).snapshot, settings_.plot);
}

void Plotter::finish() {
    if (pending_) pending_->finish();
    pending_.reset();
}

}  // namespace ashlar::detail::inline sim

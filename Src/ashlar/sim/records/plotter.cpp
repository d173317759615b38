#include "ashlar/sim/records/plotter.hpp"

#include <algorithm>
#include <utility>

#include <fmt/ranges.h>

#include "ashlar/base/inputs.hpp"
#include "ashlar/bodies/cut_fields.hpp"
#include "ashlar/io/picture/plane.hpp"

namespace ashlar::detail::inline sim {

namespace {

ImageOptions moved_by(ImageOptions image, const Geometry& geometry, Point distance) {
    const Index axes = Plane::normal_to(geometry, geometry.dimensions() == 3 ? image.axis : 2).axes;
    if (image.position) *image.position += distance[axes.z];
    for (std::size_t n = 0; n < image.window.size(); ++n)
        image.window[n] += distance[axes[int(n % (image.window.size() / 2))]];
    return image;
}

}  // namespace

Plotter::Plotter(DeclaredFields& fields, Console& console, const OutputSettings& settings, double start_time)
    : fields_(fields),
      console_(console),
      settings_(settings),
      plots_{settings.plot_every, settings.plot_interval, start_time, settings.exact_times},
      pictures_{settings.image_every, settings.image_interval, start_time, settings.exact_times} {
    if (settings_.images.empty()) settings_.images = {settings.image};
}

void Plotter::read_filters(Inputs& inputs) {
    for (const auto& species : fields_.species()) {
        const std::string& name = species->spec().name;
        const std::string prefix = "output." + name + '.';
        // Of the keys that are not in use, `--help` shows those of the first species only.
        if (species != fields_.species().front() && !inputs.is_set(prefix + "share") &&
            !inputs.is_set(prefix + "where"))
            continue;
        ParticleFilter& filter = settings_.plot.filters[name];
        filter.share = inputs.get(prefix + "share", filter.share, "of its particles that plots show", between(0, 1));
        filter.where = Formula::from_inputs(
            species->hierarchy().runtime(), inputs, prefix + "where", filter.where.text(),
            "plots show those for which this formula of place and attributes holds", particle_names(*species));
    }
}

void Plotter::choose_contents(const Inputs& inputs, const Hierarchy& hierarchy) {
    first_corner_ = hierarchy.coarsest_geometry().lo();
    std::vector<std::string> known;
    const auto is_plotted = [&](const auto& spec) {
        known.push_back(spec.name);
        return settings_.fields.empty() ? spec.plotted : std::ranges::count(settings_.fields, spec.name) > 0;
    };
    for (const FieldSpec& spec : fields_.specs())
        if (is_plotted(spec)) in_plots_.fields.insert(spec.name);
    for (const SpeciesSpec& spec : fields_.species_specs())
        if (is_plotted(spec)) in_plots_.species.insert(spec.name);

    for (const std::string& name : settings_.fields)
        if (std::ranges::count(known, name) == 0)
            inputs.refuse("output.fields", fmt::format("no field or species is called '{}'; choose from {}", name,
                                                       fmt::join(known, ", ")));
    if (!settings_.fields.empty() && in_plots_.fields.empty())
        inputs.refuse("output.fields", "a plot needs a field beside its particles; name one");
    if (hierarchy.cutter() != nullptr) in_plots_.fields.insert(volume_fraction_name);
    std::erase_if(settings_.plot.filters, [&](const auto& entry) { return !in_plots_.species.contains(entry.first); });
    choose_pictured(inputs);
    limit_repeats(hierarchy);
    settings_.plot.settings = inputs.settings();
}

void Plotter::choose_pictured(const Inputs& inputs) {
    std::vector<std::string> components;
    std::vector<std::string> owners;
    for (const FieldSpec& spec : fields_.specs())
        for (int n = 0; (spec.plotted || in_plots_.fields.contains(spec.name)) && n < spec.components; ++n) {
            components.push_back(spec.component_name(n));
            owners.push_back(spec.name);
        }
    const auto is_in_plots = [&](const std::string& owner) { return in_plots_.fields.contains(owner); };
    for (const ImageOptions& image : settings_.images) {
        const auto number = image.component.empty()
                                ? std::ranges::find_if(owners, is_in_plots) - owners.begin()
                                : std::ranges::find(components, image.component) - components.begin();
        if (number < std::ssize(owners))
            in_pictures_.fields.insert(owners[number]);
        else if (!image.component.empty())
            inputs.refuse("output.image_field", fmt::format("no component is called '{}'; choose from {}",
                                                            image.component, fmt::join(components, ", ")));
    }
    in_pictures_.species = in_plots_.species;
}

// Decided for the whole run, so that its plots do not change their form when a level appears.
void Plotter::limit_repeats(const Hierarchy& hierarchy) {
    const double repeats = plot_repeats(hierarchy.coarsest_geometry(), hierarchy.settings());
    if (repeats <= settings_.plot.most_repeats) return;
    settings_.plot.most_repeats = 1;
    if (!settings_.dir.empty() && (plots_.every > 0 || plots_.interval > 0))
        console_.say(
            fmt::format("note: yt cannot read this run's plots, since it would need each finest cell {0} times; "
                        "open their mesh.vtm with ParaView or VTK, or set output.most_repeats={0}",
                        repeats));
}

double Plotter::next_landing(double time, double stop) const {
    const auto [first, second] = std::minmax({plots_.next_landing(time), pictures_.next_landing(time)});
    // Three intervals of 0.3 fall short of 0.9 by a rounding error, which is not worth a step.
    const auto falls_short = [&](double landing, double other) {
        return landing + std::max(plots_.rounding_at(landing), pictures_.rounding_at(landing)) < other;
    };
    const double landing = falls_short(first, second) ? first : second;
    return falls_short(landing, stop) ? landing : stop;
}

void Plotter::write_if_due(const OutputFolder& folder, const Level& coarsest, bool is_last) {
    if (pending_ && pending_->is_written()) finish();
    // A restart that goes on does not plot its first step again in another format. One that takes no step is run for
    // that.
    const auto has_kept = [&](PlotFormat format) { return folder.has_kept(folder.plot_path(coarsest.steps, format)); };
    if (plots_.is_due(coarsest, is_last) &&
        (is_last || !(has_kept(PlotFormat::plotfile) || has_kept(PlotFormat::hdf5))))
        plot(folder, coarsest.steps);
    if (pictures_.is_due(coarsest, is_last)) draw(folder, coarsest);
}

void Plotter::plot(const OutputFolder& folder, std::int64_t step) {
    const std::string path = folder.plot_path(step, settings_.plot.format);
    if (folder.has_kept(path)) return;
    finish();
    if (settings_.overlap) {
        pending_.emplace(path, fields_.show(in_plots_).snapshot, settings_.plot);
        pending_path_ = path;
        return;
    }
    write_plot(path, fields_.show(in_plots_).snapshot, settings_.plot);
    console_.log("wrote the plot " + path);
}

void Plotter::draw(const OutputFolder& folder, const Level& coarsest) {
    const DeclaredFields::Shown shown = fields_.show(in_pictures_);
    for (const ImageOptions& image : settings_.images)
        if (const std::string path =
                folder.image_path(coarsest.steps, settings_.images.size() > 1 ? image.component : "");
            !folder.has_kept(path))
            write_image(path, shown.snapshot,
                        moved_by(image, coarsest.geometry, coarsest.geometry.lo() - first_corner_));
}

void Plotter::finish() {
    std::optional<PendingPlot> pending = std::exchange(pending_, std::nullopt);
    if (!pending) return;
    pending->finish();
    console_.log("wrote the plot " + pending_path_);
}

}  // namespace ashlar::detail::inline sim

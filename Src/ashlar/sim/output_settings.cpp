#include "ashlar/sim/output_settings.hpp"

#include <algorithm>

#include "ashlar/base/error.hpp"
#include "ashlar/base/inputs.hpp"
#include "ashlar/base/support/names.hpp"
#include "ashlar/io/picture/picture_keys.hpp"

namespace ashlar {
namespace {

constexpr const char* image_prefix = "output.image_";

ImageOptions read_shared_image_keys(Inputs& inputs, const Geometry& geometry, ImageOptions image) {
    image.axis =
        inputs.get("output.image_axis", image.axis, "in 3D, the axis normal to the slice: 0, 1 or 2", between(0, 2));

    const auto position = inputs.get_list<double>("output.image_position",
                                                  image.position ? std::vector{*image.position} : std::vector<double>{},
                                                  "in 3D, where along that axis, if not in the middle", {1, 1},
                                                  between(geometry.lo()[image.axis], geometry.hi()[image.axis]));
    if (!position.empty()) image.position = position.front();

    detail::read_colouring(inputs, image_prefix, "", image);
    detail::read_framing(inputs, image_prefix, image);
    try {
        if (!image.window.empty() && !inputs.wants_help()) require_picturable(geometry, image);
    } catch (const Error& error) {
        inputs.refuse("output.image_window", error.what());
    }
    return image;
}

void read_images(Inputs& inputs, const Geometry& geometry, const OutputSettings& defaults, OutputSettings& settings) {
    std::vector<std::string> names;
    for (const ImageOptions& image : defaults.images.empty() ? std::vector{defaults.image} : defaults.images)
        if (!image.component.empty()) names.push_back(image.component);
    names =
        inputs.get_list("output.image_field", names, "the components that get a picture each, if not the first", {1});
    const ImageOptions shared = read_shared_image_keys(inputs, geometry, defaults.image);
    settings.image = shared;

    for (const std::string& name : names) {
        if (std::ranges::count(names, name) > 1)
            inputs.refuse("output.image_field", "has '" + name + "' twice; remove one");
        ImageOptions image = shared;
        image.component = name;
        const auto own = std::ranges::find(defaults.images, name, &ImageOptions::component);
        if (own != defaults.images.end() && !detail::has_colouring(inputs, image_prefix, "")) {
            image.lowest = own->lowest;
            image.highest = own->highest;
            image.logarithmic = own->logarithmic;
            image.colours = own->colours;
        }
        if (detail::has_colouring(inputs, image_prefix, '.' + name))
            detail::read_colouring(inputs, image_prefix, '.' + name, image);
        (names.size() > 1 ? settings.images.emplace_back() : settings.image) = image;
    }
}

// `numbers` starts with its coordinates.
Point place_in(const Geometry& geometry, const double* numbers, const Inputs& inputs, const std::string& key,
               const std::string& subject) {
    const auto along = [&](int axis) {
        if (axis >= geometry.dimensions()) return 0.5;
        if (numbers[axis] < geometry.lo()[axis] || numbers[axis] > geometry.hi()[axis])
            inputs.refuse(key, subject + " is outside the domain");
        return numbers[axis];
    };
    return {along(0), along(1), along(2)};
}

std::map<std::string, Point> read_named_probes(Inputs& inputs, const Geometry& geometry,
                                               std::map<std::string, Point> probes) {
    const std::string prefix = "output.probe.";
    const char* const meaning = "a place whose values go into the history under that name";
    std::map<std::string, std::vector<double>> fallbacks;
    for (const std::string& key : inputs.keys_like(prefix + "<name>", meaning)) fallbacks[key.substr(prefix.size())];
    for (const auto& [name, place] : probes)
        for (int axis = 0; axis < geometry.dimensions() && !inputs.is_set(prefix + name); ++axis)
            fallbacks[name].push_back(place[axis]);

    probes.clear();
    for (const auto& [name, fallback] : fallbacks) {
        const std::string key = prefix + name;
        if (name.empty() || !std::ranges::all_of(name, detail::is_identifier_character))
            inputs.refuse(key, "name a probe with letters, digits and _");
        const auto numbers = inputs.get_list(key, fallback, meaning, {geometry.dimensions(), geometry.dimensions()});
        if (!numbers.empty()) probes[name] = place_in(geometry, numbers.data(), inputs, key, "the place");
    }
    return probes;
}

std::vector<Point> read_probes(Inputs& inputs, const Geometry& geometry, const std::vector<Point>& defaults) {
    const int dimensions = geometry.dimensions();
    std::vector<double> numbers;
    for (const Point place : defaults)
        for (int axis = 0; axis < dimensions; ++axis) numbers.push_back(place[axis]);
    numbers =
        inputs.get_list("output.probes", numbers, "places whose values go into the history: their coordinates in turn");
    if (numbers.size() % dimensions != 0) inputs.refuse("output.probes", "give one coordinate per axis for each place");

    std::vector<Point> places;
    for (std::size_t first = 0; first < numbers.size(); first += dimensions)
        places.push_back(
            place_in(geometry, &numbers[first], inputs, "output.probes", "place " + std::to_string(places.size() + 1)));
    return places;
}

PlotOptions read_plot(Inputs& inputs, PlotOptions plot) {
    const bool is_hdf5 = detail::read_either(inputs, "output.format", "plotfile", "hdf5",
                                             plot.format == PlotFormat::hdf5, "format of plots");
    plot.format = is_hdf5 ? PlotFormat::hdf5 : PlotFormat::plotfile;
    plot.single_precision = detail::read_either(inputs, "output.precision", "double", "single", plot.single_precision,
                                                "of the fields in plots");
    plot.compression = inputs.get("output.compression", plot.compression,
                                  "of HDF5 plots, from 1 (fastest) to 9; 0: none", between(0, 9));
    plot.staggered = inputs.get("output.staggered", plot.staggered,
                                "1: plotfiles also have values on faces, edges and nodes where they are");
    plot.most_repeats =
        inputs.get("output.most_repeats", plot.most_repeats,
                   "how often a plotfile may repeat a cell, so that yt reads a ratio per axis", at_least(1));
    return plot;
}

}  // namespace

OutputSettings OutputSettings::from_inputs(Inputs& inputs, const Geometry& geometry, const AmrSettings& amr,
                                           const OutputSettings& defaults) {
    OutputSettings settings;
    settings.dir = inputs.get_path("output.dir", defaults.dir, "folder for everything that the run writes");
    settings.plot_every = inputs.get("output.plot_every", defaults.plot_every,
                                     "steps between plots, the first and last state included; 0: none", at_least(0));
    settings.plot_interval =
        inputs.get("output.plot_interval", defaults.plot_interval,
                   "time between plots, each at the first step that reaches its time; 0: none", at_least(0));
    settings.exact_times = inputs.get("output.exact_times", defaults.exact_times,
                                      "1: shorten steps to land on those times, which changes the results");
    settings.plot = read_plot(inputs, defaults.plot);
    settings.fields = inputs.get_list("output.fields", defaults.fields, "fields and species in plots, if not all", {1});
    settings.overlap =
        inputs.get("output.overlap", defaults.overlap, "1: steps go on while a plot is written from a copy");
    settings.image_every =
        inputs.get("output.image_every", defaults.image_every,
                   "steps between PNG pictures, the first and last state included; 0: none", at_least(0));
    settings.image_interval =
        inputs.get("output.image_interval", defaults.image_interval,
                   "time between pictures, each at the first step that reaches its time; 0: none", at_least(0));
    read_images(inputs, geometry, defaults, settings);
    settings.history_every =
        inputs.get("output.history_every", defaults.history_every,
                   "steps between rows of history.csv, the first and last state included; 0: none", at_least(0));
    settings.probes = read_probes(inputs, geometry, defaults.probes);
    if (!settings.probes.empty() && settings.history_every == 0)
        inputs.refuse("output.probes", "probes go into the history; set output.history_every");
    settings.named_probes = read_named_probes(inputs, geometry, defaults.named_probes);
    if (!settings.named_probes.empty() && settings.history_every == 0)
        inputs.refuse("output.probe." + settings.named_probes.begin()->first,
                      "probes go into the history; set output.history_every");
    settings.profile = inputs.get("output.profile", defaults.profile, "1: show the time per kernel label at the end");
    settings.quiet = inputs.get("output.quiet", defaults.quiet, "1: print nothing but errors and an early stop");

    const bool has_pictures = settings.image_every > 0 || settings.image_interval > 0;
    // Setting the folder to "" switches off whatever output the inputs file asks for.
    if (settings.dir.empty() && !inputs.is_set("output.dir") &&
        (settings.plot_every > 0 || settings.plot_interval > 0 || has_pictures))
        inputs.refuse("output.dir", "plots and pictures need a folder; name one");
    try {
        if (has_pictures) require_png();
    } catch (const Error& error) {
        inputs.refuse(settings.image_every > 0 ? "output.image_every" : "output.image_interval", error.what());
    }
    try {
        if (!inputs.wants_help()) require_plottable(geometry, amr, settings.plot);
    } catch (const Error& error) {
        inputs.refuse(settings.plot.format == PlotFormat::hdf5 ? "output.format" : "output.compression", error.what());
    }
    return settings;
}

}  // namespace ashlar

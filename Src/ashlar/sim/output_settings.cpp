#include "ashlar/sim/output_settings.hpp"

#include "ashlar/base/error.hpp"
#include "ashlar/base/inputs.hpp"

namespace ashlar {
namespace {

ImageOptions read_image(Inputs& inputs, const Geometry& geometry, ImageOptions image) {
    image.component = inputs.get("output.image_field", image.component, "what pictures show, if not the first field");
    image.axis =
        inputs.get("output.image_axis", image.axis, "in 3D, the axis normal to the slice: 0, 1 or 2", between(0, 2));

    const auto position = inputs.get_list<double>("output.image_position",
                                                  image.position ? std::vector{*image.position} : std::vector<double>{},
                                                  "in 3D, where along that axis, if not in the middle", {1, 1},
                                                  between(geometry.lo()[image.axis], geometry.hi()[image.axis]));
    if (!position.empty()) image.position = position.front();

    const auto range = inputs.get_list<double>(
        "output.image_range",
        image.lowest && image.highest ? std::vector{*image.lowest, *image.highest} : std::vector<double>{},
        "ends of the colour bar, if not those of each picture's data", {2, 2});
    if (range.empty()) return image;
    if (range[0] >= range[1]) inputs.refuse("output.image_range", "give the lower end first, then a higher one");
    image.lowest = range[0];
    image.highest = range[1];
    return image;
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
    for (std::size_t first = 0; first < numbers.size(); first += dimensions) {
        const auto along = [&](int axis) {
            if (axis >= dimensions) return 0.5;
            if (numbers[first + axis] < geometry.lo()[axis] || numbers[first + axis] > geometry.hi()[axis])
                inputs.refuse("output.probes", "place " + std::to_string(places.size() + 1) + " is outside the domain");
            return numbers[first + axis];
        };
        places.push_back({along(0), along(1), along(2)});
    }
    return places;
}

// Whether the choice is `yes`.
bool read_either(Inputs& inputs, const char* key, const std::string& no, const std::string& yes, bool fallback,
                 const char* meaning) {
    return inputs.choose(key, {fallback ? yes : no, fallback ? no : yes}, meaning) == yes;
}

PlotOptions read_plot(Inputs& inputs, PlotOptions plot) {
    const bool is_hdf5 =
        read_either(inputs, "output.format", "plotfile", "hdf5", plot.format == PlotFormat::hdf5, "format of plots");
    plot.format = is_hdf5 ? PlotFormat::hdf5 : PlotFormat::plotfile;
    plot.single_precision =
        read_either(inputs, "output.precision", "double", "single", plot.single_precision, "of the fields in plots");
    plot.compression = inputs.get("output.compression", plot.compression,
                                  "of HDF5 plots, from 1 (fastest) to 9; 0: none", between(0, 9));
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
    settings.image = read_image(inputs, geometry, defaults.image);
    settings.history_every =
        inputs.get("output.history_every", defaults.history_every,
                   "steps between rows of history.csv, the first and last state included; 0: none", at_least(0));
    settings.probes = read_probes(inputs, geometry, defaults.probes);
    if (!settings.probes.empty() && settings.history_every == 0)
        inputs.refuse("output.probes", "probes go into the history; set output.history_every");
    settings.profile = inputs.get("output.profile", defaults.profile, "1: show the time per kernel label at the end");
    settings.quiet = inputs.get("output.quiet", defaults.quiet, "1: print nothing but errors and an early stop");

    // Setting the folder to "" switches off whatever output the inputs file asks for.
    if (settings.dir.empty() && !inputs.is_set("output.dir") &&
        (settings.plot_every > 0 || settings.plot_interval > 0 || settings.image_every > 0))
        inputs.refuse("output.dir", "plots and pictures need a folder; name one");
    try {
        if (settings.image_every > 0) require_png();
    } catch (const Error& error) {
        inputs.refuse("output.image_every", error.what());
    }
    try {
        if (!inputs.wants_help()) require_plottable(geometry, amr, settings.plot);
    } catch (const Error& error) {
        inputs.refuse(settings.plot.format == PlotFormat::hdf5 ? "output.format" : "output.compression", error.what());
    }
    return settings;
}

}  // namespace ashlar

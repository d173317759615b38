#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "ashlar/io/image.hpp"
#include "ashlar/io/plot.hpp"

namespace ashlar {

/// What a run writes. Each member is the inputs key `output.<member>`; those of `plot` are `output.format`,
/// `output.precision` and so on, and those of `image` are `output.image_*`.
struct OutputSettings {
    std::string dir = "output";   ///< empty: write nothing
    std::int64_t plot_every = 0;  ///< steps between plots; 0: none
    double plot_interval = 0;     ///< time between plots; 0: none
    /// Whether steps are shortened to land on the times of the two intervals, which changes the results.
    bool exact_times = false;
    PlotOptions plot{};
    std::vector<std::string> fields{};  ///< and species; empty: all that are `plotted`
    bool overlap = false;               ///< whether steps go on while a plot is written
    std::int64_t image_every = 0;       ///< steps between pictures; 0: none
    ImageOptions image{};
    std::int64_t history_every = 0;  ///< steps between rows of the history; 0: none
    std::vector<Point> probes{};     ///< places whose values go into the history
    bool profile = false;            ///< whether to show the time per label at the end
    bool quiet = false;              ///< whether to print nothing but errors and an early stop
    double image_interval = 0;       ///< time between pictures; 0: none
    /// @cond LIBRARY
    /// In place of `image`, if there are several pictures at a time. They differ in their components and colours.
    std::vector<ImageOptions> images{};
    /// @endcond
    std::map<std::string, Point> named_probes{};  ///< the keys `output.probe.<name>`

    /// Reads those keys. Throws, naming the key, for output that this mesh or this build cannot give.
    static OutputSettings from_inputs(Inputs& inputs, const Geometry& geometry, const AmrSettings& amr,
                                      const OutputSettings& defaults);
};

}  // namespace ashlar

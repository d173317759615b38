#pragma once

#include <cstdint>
#include <string>

#include "ashlar/io/image.hpp"
#include "ashlar/io/plot.hpp"

namespace ashlar {

/// What a run writes. Each member is the inputs key `output.<member>`; those of `plot` are `output.format`,
/// `output.precision` and `output.compression`, and those of `image` are `output.image_*`.
struct OutputSettings {
    std::string dir = "output";  ///< empty: write nothing
    std::int64_t plot_every = 0;
    double plot_interval = 0;
    PlotOptions plot{};
    std::vector<std::string> fields{};  ///< and species; empty: all that are `plotted`
    bool overlap = false;
    std::int64_t image_every = 0;
    ImageOptions image{};
    std::int64_t history_every = 0;
    std::vector<Point> probes{};
    bool profile = false;
    bool quiet = false;

    static OutputSettings from_inputs(Inputs& inputs, const Geometry& geometry, const AmrSettings& amr,
                                      const OutputSettings& defaults);
};

}  // namespace ashlar

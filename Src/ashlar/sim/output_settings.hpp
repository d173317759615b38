#pragma once

#include <cstdint>
#include <string>

#include "ashlar/io/picture.hpp"

namespace ashlar {

/// What a run writes. Each member is the inputs key `output.<member>`; those of `image` are `output.image_*`.
struct OutputSettings {
    std::string dir = "output";  ///< empty: write nothing
    std::int64_t plot_every = 0;
    double plot_interval = 0;
    std::int64_t image_every = 0;
    SliceOptions image{};
    bool profile = false;
    bool quiet = false;

    static OutputSettings from_inputs(Inputs& inputs, const Geometry& geometry, const OutputSettings& defaults);
};

}  // namespace ashlar

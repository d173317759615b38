#include <fmt/core.h>

#include "ashlar/base/error.hpp"
#include "ashlar/base/inputs.hpp"
#include "ashlar/sim/summary.hpp"
#include "cases.hpp"

// In Tutorials/Vortex.
ashlar::Summary vortex(const ashlar::Runtime& runtime, ashlar::Inputs& inputs);

namespace ashlar::bench {

Result vortex_case(const Setup& setup) {
    if (setup.n % 8 != 0) throw Error("the vortex has n by n by n/8 cells, so n must be a multiple of 8");
    std::string settings =
        fmt::format("mesh.cells = {0} {0} {1}\noutput.dir = \"\"\noutput.quiet = 1\n", setup.n, setup.n / 8);
    if (setup.box > 0) settings += fmt::format("mesh.max_box = {}\n", setup.box);

    Summary summary;
    const double seconds = setup.median_of([&] {
        Inputs inputs(settings);
        summary = vortex(setup.runtime, inputs);
        return summary.seconds;
    });
    return {.seconds = seconds,
            .check = summary.figures.at("l1_error"),
            .iterations = summary.steps,
            .digest = summary.digest};
}

}  // namespace ashlar::bench

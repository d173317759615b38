// The cases that are tutorials, run as they are.

#include <fmt/core.h>

#include "ashlar/base/error.hpp"
#include "ashlar/base/inputs.hpp"
#include "ashlar/sim/summary.hpp"
#include "cases.hpp"

ashlar::Summary euler(const ashlar::Runtime& runtime, ashlar::Inputs& inputs);
ashlar::Summary vortex(const ashlar::Runtime& runtime, ashlar::Inputs& inputs);

namespace ashlar::bench {
namespace {

Result run_tutorial(const Setup& setup, Summary (*tutorial)(const Runtime&, Inputs&), std::string settings,
                    const char* check = "l1_error") {
    settings += "output.dir = \"\"\noutput.quiet = 1\n";
    if (setup.box > 0) settings += fmt::format("mesh.max_box = {}\n", setup.box);

    Summary summary;
    const double seconds = setup.median_of([&] {
        Inputs inputs(settings);
        summary = tutorial(setup.runtime, inputs);
        return summary.seconds;
    });
    return {.seconds = seconds,
            .check = summary.figures.at(check),
            .iterations = summary.steps,
            .digest = summary.digest,
            .cell_updates = summary.cell_updates};
}

}  // namespace

Result vortex_case(const Setup& setup) {
    if (setup.n % 8 != 0) throw Error("the vortex has n by n by n/8 cells, so n must be a multiple of 8");
    return run_tutorial(setup, vortex, fmt::format("mesh.cells = {0} {0} {1}\n", setup.n, setup.n / 8));
}

Result euler_case(const Setup& setup) {
    Result result = run_tutorial(
        setup, euler, fmt::format("euler.problem = wave\nmesh.cells = {0} {0} {0}\ntime.max_steps = 10\n", setup.n));
    result.seconds /= double(result.iterations);
    return result;
}

Result blast_case(const Setup& setup) {
    Result result = run_tutorial(setup, euler,
                                 fmt::format("euler.problem = sedov\neuler.blast_radius = 0.5\nmesh.coordinates = "
                                             "{1}\nmesh.cells = {0} {0} {0}\ntime.max_steps = 10\n",
                                             setup.n, setup.coordinates),
                                 "energy_drift");
    result.seconds /= double(result.iterations);
    return result;
}

}  // namespace ashlar::bench

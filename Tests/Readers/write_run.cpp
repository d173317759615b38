// Usage: write_run [restart=CHECKPOINT] [checkpoint=PATH] [plot=PATH] [max_box=N] [files=N]
// Makes or restores the sample run of Tests/io/sample_run.hpp, and writes it.

#include "ashlar/io/checkpoint.hpp"
#include "ashlar/io/plot.hpp"
#include "ashlar/sim/run.hpp"
#include "io/sample_run.hpp"

namespace {

using namespace ashlar;

void write_run(const Runtime& runtime, Inputs& inputs) {
    const std::string restart = inputs.get("restart", "", "checkpoint to read");
    const std::string checkpoint = inputs.get("checkpoint", "", "checkpoint to write");
    const std::string plot = inputs.get("plot", "", "plot to write, in HDF5 if it ends in .h5");
    const int files = inputs.get("files", 256, "most data files");
    const int dimensions = inputs.get("dimensions", 2, "of the mesh", between(1, 3));
    Hierarchy hierarchy = test::SampleRun::usual_hierarchy(runtime, inputs.get("max_box", 0, "largest box edge"));
    if (dimensions != 2) hierarchy = {runtime, Geometry({.cells = std::vector(dimensions, 16)}), hierarchy.settings()};
    inputs.finish();

    test::SampleRun run(hierarchy);
    if (restart.empty()) {
        run.make();
        run.create_particles();
    } else {
        read_checkpoint(restart, run.hierarchy);
    }
    if (!checkpoint.empty()) write_checkpoint(checkpoint, run.hierarchy, {files});
    if (!plot.empty())
        write_plot(plot, run.snapshot(), {plot.ends_with(".h5") ? PlotFormat::hdf5 : PlotFormat::plotfile});
}

}  // namespace

int main(int argc, char** argv) { return ashlar::run(argc, argv, write_run); }

#include "ashlar/io/checkpoint.hpp"
#include "ashlar/io/plot.hpp"
#include "io/sample_run.hpp"
#include "support/testing.hpp"

namespace ashlar::test {
namespace {

TEST(WithoutHdf5, WhatNeedsItIsRefusedWithTheRemedy) {
    SampleRun run(SampleRun::usual_hierarchy(runtime()));
    const std::string path = scratch_folder() + "/out";
    EXPECT_THAT(refusal([&] { read_checkpoint(path, run.hierarchy); }), mentions("ASHLAR_HDF5=ON"));
    run.make();
    EXPECT_THAT(refusal([&] { write_checkpoint(path, run.hierarchy); }), mentions("ASHLAR_HDF5=ON"));
    EXPECT_THAT(refusal([&] { write_plot(path, run.snapshot(), {.format = PlotFormat::hdf5}); }),
                mentions("ASHLAR_HDF5=ON"));
}

}  // namespace
}  // namespace ashlar::test

#include "ashlar/base/inputs.hpp"
#include "ashlar/device/fft/library.hpp"
#include "ashlar/fft/fft.hpp"
#include "ashlar/multigrid/direct_solver.hpp"
#include "ashlar/multigrid/operator.hpp"
#include "ashlar/sim/simulation.hpp"
#include "support/testing.hpp"

bool ashlar::detail::has_fft_library() { return false; }

namespace ashlar::test {
namespace {

TEST(WithoutALibrary, WhatNeedsOneIsRefusedWhenItIsMade) {
    const auto says_what_to_do = mentions("needs a library for Fourier transforms", "-DASHLAR_FFT=ON");
    EXPECT_FALSE(has_fft());
    const Field<double> u(Layout(runtime(), Geometry({.cells = {4}, .periodic = {true}})), {.name = "u"});
    EXPECT_THAT(refusal([&] { const Fft fft(u); }), says_what_to_do);
    EXPECT_THAT(refusal([] { const DirectSolver solver; }), says_what_to_do);
    EXPECT_THAT(refusal([] { Preconditioner::transform(Poisson{}); }), says_what_to_do);

    Inputs inputs("mesh.cells = 8");
    Simulation sim(runtime(), inputs, {.output = {.dir = "", .quiet = true}});
    EXPECT_THAT(refusal([&] { sim.declare_field({.name = "phi", .boundaries = Boundary::open()}); }),
                testing::AllOf(says_what_to_do, mentions("'phi'")));
}

}  // namespace
}  // namespace ashlar::test

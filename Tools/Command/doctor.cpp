#include "doctor.hpp"

#include <cstdio>

#include <fmt/core.h>

#include "ashlar/base/support/build_summary.hpp"
#include "ashlar/sim/run.hpp"
#include "placement.hpp"
#include "self_test.hpp"

namespace ashlar::command {
namespace {

void say(const Communicator& ranks, std::string_view line) {
    if (!ranks.is_root()) return;
    fmt::print("{}\n", line);
    std::fflush(stdout);
}

std::string mpi_line() {
    const MpiFacts mpi = Communicator::mpi_facts();
    if (mpi.library.empty()) return "MPI: none in this build";
    return fmt::format("MPI: {}; GPU-aware: {}", mpi.library, !gpu_build ? "not needed" : mpi.gpu_aware ? "yes" : "no");
}

void examine(const Runtime& runtime, Inputs& /*inputs*/) {
    const Communicator& ranks = runtime.ranks();
    const std::vector<Placement> placements = gather_placements(runtime);
    for (int rank = 0; const Placement& placement : placements)
        say(ranks, fmt::format("rank {}: {}", rank++, placement.description));
    for (const std::string& warning : placement_warnings(placements)) say(ranks, "warning: " + warning);
    for (const SelfTest& test : self_tests()) {
        test.run(runtime);
        say(ranks, fmt::format("self-test passed: {}", test.name));
    }
}

}  // namespace

int doctor(const char* program) {
    // Before there is a Runtime, so that this much is shown even where there is no GPU.
    const Communicator ranks = Communicator::world();
    say(ranks, detail::build_summary());
    say(ranks, mpi_line());
    return run(1, &program, examine);
}

}  // namespace ashlar::command

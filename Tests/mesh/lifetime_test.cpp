// Starting and ending, which a process can do only once: each scenario is a run of its own, named by the argument.

#include <cstdio>
#include <optional>
#include <string>

#include "ashlar/base/error.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/ghosts.hpp"
#include "ashlar/mesh/measures.hpp"
#if ASHLAR_HAS_MPI
#include <mpi.h>
#endif

namespace ashlar {
namespace {

void require(bool holds, const std::string& what) {
    if (!holds) throw Error("expected that " + what);
}

Field<> ones(const Runtime& runtime, int edge) {
    const Layout layout(runtime, Geometry({.cells = {edge, edge}, .periodic = {true, true}}), 8);
    Field<> field(layout, {.name = "ones", .ghosts = 1});
    fill(field, 1);
    return field;
}

// Uses the ranks, the device and the plans that the field keeps alive.
void require_usable(Field<>& field, int edge) {
    fill_ghosts(field);
    require(sum(field) == edge * edge, "the field sums to its number of cells");
}

void outlive_the_runtime_as_a_local() {
    Field<> field = ones(Runtime(), 24);
    require_usable(field, 24);
}

void outlive_main_as_a_static() {
    // Made before Ashlar starts, and so destroyed after any static that Ashlar, MPI or a GPU runtime makes.
    static std::optional<Field<>> field;
    field = ones(Runtime(), 24);
    require_usable(*field, 24);
}

#if ASHLAR_HAS_MPI

void require_refused_start() {
    std::string message;
    try {
        const Runtime late;
    } catch (const Error& error) {
        message = error.what();
    }
    require(message.find("MPI has been finalised") != std::string::npos, "a start after MPI's end is refused");
}

void start_three_times_in_the_callers_mpi() {
    int provided = 0;
    int world_rank = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    std::optional<Field<>> survivor;
    for (int groups = 1; groups <= 3; ++groups) {
        survivor.reset();
        MPI_Comm group = MPI_COMM_NULL;
        int group_size = 0;
        MPI_Comm_split(MPI_COMM_WORLD, world_rank % groups, world_rank, &group);
        MPI_Comm_size(group, &group_size);
        const Runtime runtime(groups == 1 ? Communicator::world() : Communicator::from_mpi(MPI_Comm_c2f(group)));
        MPI_Comm_free(&group);

        require(runtime.ranks().size() == group_size, "the runtime has the ranks that it was given");
        require(runtime.ranks().rank() == world_rank / groups, "the ranks keep their order");
        int lowest = -1;
        MPI_Allreduce(&world_rank, &lowest, 1, MPI_INT, MPI_MIN, MPI_Comm_f2c(runtime.ranks().mpi_handle()));
        require(lowest == world_rank % groups, "the program's own calls reach the same ranks");
        require(runtime.memory_use().reserved == 0, "a new runtime holds no memory");
        const int edge = 10 * groups + world_rank % groups;
        survivor = ones(runtime, edge);
        require_usable(*survivor, edge);
    }
    MPI_Finalize();
    require_refused_start();
}

#endif

void run_scenario(const std::string& scenario) {
    if (scenario == "static") {
        outlive_main_as_a_static();
#if ASHLAR_HAS_MPI
    } else if (scenario == "callers_mpi") {
        start_three_times_in_the_callers_mpi();
#endif
    } else {
        require(scenario.empty(), "'" + scenario + "' names a scenario");
        outlive_the_runtime_as_a_local();
    }
}

}  // namespace
}  // namespace ashlar

int main(int argc, char** argv) {
    try {
        ashlar::run_scenario(argc > 1 ? argv[1] : "");
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
    return 0;
}

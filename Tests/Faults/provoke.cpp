// A simulation with a fault of the caller's choice, for fatal_test.py.

#include <chrono>
#include <thread>

#include <ashlar/ashlar.hpp>

using namespace ashlar;

void provoke(const Runtime& runtime, Inputs& inputs) {
    const std::string fault = inputs.choose(
        "fault", {"none", "division", "address", "error", "stall", "stray", "rejection"}, "what goes wrong");
    const bool is_culprit =
        inputs.get("culprit", 0, "the rank that has an error, stalls, strays or rejects the step") ==
        runtime.ranks().rank();
    const bool exchanges = inputs.get("exchanges", false, "whether the ranks then exchange ghosts");

    Simulation sim(runtime, inputs, {.time = {.max_steps = 1}, .output = {.dir = ""}});
    auto& u = sim.declare_field({.name = "u", .ghosts = exchanges ? 1 : 0, .boundaries = neumann()});
    sim.stable_step = [](const Level& /*level*/) { return 1.0; };
    sim.advance = [&](const Level& level) {
        const bool divides = fault == "division";
        double* const nowhere = fault == "address" ? reinterpret_cast<double*>(64) : nullptr;
        for_each_cell("guarded", reads(u.old(level)), writes(u[level]),
                      [] ASHLAR_KERNEL(int i, int j, int k, View<const double> before, View<double> after) {
                          after(i, j, k) = before(i, j, k) != 0 ? 1 / before(i, j, k) : 0;
                      });
        for_each_cell("culprit", updates(u[level]), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> v) {
            if (divides) v(i, j, k) /= v(i, j, k);
            if (nowhere != nullptr) v(i, j, k) = *nowhere;
        });
        for_each_cell("bystander", updates(u[level]),
                      [] ASHLAR_KERNEL(int i, int j, int k, View<double> v) { v(i, j, k) += 1; });

        if (is_culprit && fault == "error") throw Error("the culprit's own message");
        if (is_culprit && fault == "stall") std::this_thread::sleep_for(std::chrono::hours(1));
        if (is_culprit && fault == "stray") runtime.ranks().barrier();
        if (is_culprit && fault == "rejection") throw StepRejected("the culprit's own reason");
        if (exchanges) u.fill_ghosts(level);
    };
    sim.run();
}

int main(int argc, char** argv) { return ashlar::run(argc, argv, provoke); }

// ashlar-bench case=NAME n=N [box=B] [reps=R] [shape=X Y Z] [pattern=P] [ranks=R] prints one line of JSON.

#include <algorithm>
#include <chrono>

#include <fmt/core.h>

#include "ashlar/sim/run.hpp"
#include "cases.hpp"

namespace ashlar::bench {

double Setup::median_of(const std::function<double()>& seconds) const {
    seconds();
    std::vector<double> times(reps);
    std::ranges::generate(times, seconds);
    std::ranges::sort(times);
    return times[times.size() / 2];
}

double Setup::seconds_of(const std::function<void()>& work) const {
    const auto idle = [&] {
        runtime.wait();
        runtime.ranks().barrier();
    };
    idle();
    const auto start = std::chrono::steady_clock::now();
    work();
    idle();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double Setup::median_seconds(const std::function<void()>& work) const {
    return median_of([&] { return seconds_of(work); });
}

namespace {

std::string further_entries(const Result& result) {
    if (const auto& solve = result.solve)
        return fmt::format(R"(,"setup_seconds":{:.6g},"residual":{:.6g})", solve->setup_seconds, solve->residual);
    if (const auto& formula = result.formula)
        return fmt::format(R"(,"compiled_seconds":{:.6g},"ratio":{:.6g},"kernel_seconds":{:.6g},"difference":{:.6g})",
                           formula->compiled_seconds, result.seconds / formula->compiled_seconds,
                           formula->kernel_seconds, formula->difference);
    if (const auto& plan = result.plan)
        return fmt::format(
            R"(,"ranks":{},"boxes":{},"own_cells":{},"messages":{},"message_cells":{},"process_bytes":{})", plan->ranks,
            plan->boxes, plan->own_cells, plan->messages, plan->message_cells, plan->process_bytes);
    if (result.components > 0) return fmt::format(R"(,"components":{})", result.components);
    return result.cell_updates > 0 ? fmt::format(R"(,"cell_updates":{})", result.cell_updates) : "";
}

void measure(const Runtime& runtime, Inputs& inputs) {
    const std::map<std::string, Result (*)(const Setup&)> cases{{"copy", copy_case},
                                                                {"halo", halo_case},
                                                                {"heat", heat_case},
                                                                {"sum", sum_case},
                                                                {"species", species_case},
                                                                {"vortex", vortex_case},
                                                                {"euler", euler_case},
                                                                {"poisson", poisson_case},
                                                                {"composite", composite_case},
                                                                {"varcoef", varcoef_case},
                                                                {"jump", jump_case},
                                                                {"nodal", nodal_case},
                                                                {"tensor", tensor_case},
                                                                {"particles", particles_case},
                                                                {"current", current_case},
                                                                {"checkpoint", checkpoint_case},
                                                                {"plan", plan_case},
                                                                {"rz", rz_case},
                                                                {"formula", formula_case},
                                                                {"cut", cut_case},
                                                                {"stl", stl_case},
                                                                {"cutpoisson", cut_poisson_case},
                                                                {"cutproject", cut_project_case},
                                                                {"blast", blast_case},
                                                                {"fft", fft_case},
                                                                {"fftpoisson", fft_poisson_case},
                                                                {"openpoisson", open_poisson_case},
                                                                {"curlcurl", curl_curl_case}};
    std::vector<std::string> names;
    names.reserve(cases.size());
    for (const auto& [name, function] : cases) names.push_back(name);

    const std::string name = inputs.choose("case", names, "the workload");
    const Setup setup{
        .runtime = runtime,
        .n = inputs.get("n", 128, "cells along an edge of the domain", at_least(1)),
        .box = inputs.get("box", 0, "edge of the boxes, if not Ashlar's choice", at_least(1)),
        .reps = inputs.get("reps", 5, "timed repetitions", between(1, 1e6)),
        .shape = inputs.get_list<double>("shape", {1, 1, 1}, "extent of a solver's domain", {3, 3}, above(0)),
        .pattern = name == "formula"
                       ? inputs.choose("pattern", {"bump", "polynomial", "branch"}, "the formula")
                       : inputs.choose("pattern", {"sphere", "checker", "inclusions"}, "of the coefficient in jump"),
        .ranks = inputs.get("ranks", 0, "of the job in plan, if not 65,536 for a million boxes", between(2, 1 << 20)),
        .components = inputs.get("components", 36, "of the field in species", between(1, 65535)),
        .coordinates = inputs.choose("coordinates", {"cartesian", "cylindrical", "spherical"}, "of the mesh in blast"),
        .cut = {inputs.choose("body", body_names(), "of the cases with cut cells"),
                inputs.get("size", 2.5, "of that body's small feature, in cells", above(0)),
                name == "fftpoisson" ? inputs.choose("wall", {"periodic", "dirichlet"}, "the sides of the domain")
                                     : inputs.choose("wall", {"dirichlet", "neumann"}, "the condition on it"),
                inputs.choose("solution", {"wave", "exterior", "schwartz", "noise", "zero"},
                              "of cutpoisson; zero is for cutproject"),
                inputs.get("levels", 1, "of cutpoisson", between(1, 2)),
                inputs.get("edge", 112, "the sphere of stl has 8 edge^2 triangles", between(1, 1600))},
        .beta = inputs.get("beta", 1.0, "of curlcurl", at_least(0))};
    const bool profiles =
        inputs.get("profile", false, "whether to list the time under each label, over all repetitions");
    inputs.finish();
    if (profiles) runtime.start_profile();

    const Result result = cases.at(name)(setup);
    std::string entries = further_entries(result);
    for (const auto& [key, value] : result.figures) entries += fmt::format(R"(,"{}":{:.7g})", key, value);
    const std::int64_t peak_bytes = runtime.ranks().sum(std::int64_t(runtime.memory_use().peak));
    if (runtime.ranks().is_root())
        fmt::print(R"({{"case":"{}","n":{},"box":{},"seconds":{:.6g},"check":{:.12g},"iterations":{},)"
                   R"("digest":"{:016x}","peak_bytes":{}{}}}{})",
                   name, setup.n, setup.box, result.seconds, result.check, result.iterations, result.digest, peak_bytes,
                   entries, '\n');
    for (const ProfileEntry& entry : runtime.profile())
        if (runtime.ranks().is_root())
            fmt::print(stderr, "{:10.3f} ms {:7} calls  {}\n", 1e3 * entry.seconds, entry.calls, entry.label);
}

}  // namespace
}  // namespace ashlar::bench

int main(int argc, char** argv) { return ashlar::run(argc, argv, ashlar::bench::measure); }

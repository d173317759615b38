#pragma once

#include "ashlar/ashlar.hpp"
#include "support/hierarchies.hpp"

namespace ashlar::test {

/// A quiet simulation of 16 x 16 cells with steps of 1/4, on enough tiles that every rank has some.
struct SmallRun {
    explicit SmallRun(const std::string& settings = "")
        : inputs("mesh.cells = 16 16\namr.tile = 2\n" + settings),
          sim(runtime(), inputs, {.time = {.cfl = 1}, .output = {.dir = "", .quiet = true}}) {
        sim.stable_step = [](const Level& level) { return 0.25 / (1 << level); };
        sim.advance = [](const Level& /*level*/) {};
    }

    /// Refines the whole of each level for which `is_refined` says so.
    void refine_when(const std::function<bool(const Level&)>& is_refined) {
        sim.tag = [is_refined](const Level& level, Tags& tags) { fill(tags.marks(), is_refined(level) ? 1 : 0); };
    }
    std::string refusal_to_run() {
        return refusal([&] { sim.run(); });
    }

    Inputs inputs;
    Simulation sim;
};

inline std::string no_refusal() {
    return refusal([] {});
}

}  // namespace ashlar::test

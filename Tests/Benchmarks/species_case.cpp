#include <ashlar/ashlar.hpp>

#include "cases.hpp"
#include "noise.hpp"

namespace ashlar::bench {

Result species_case(const Setup& setup) {
    Hierarchy hierarchy(setup.runtime, Geometry({.cells = {setup.n, setup.n, setup.n}, .periodic = {true, true, true}}),
                        {.max_box = setup.box});
    AmrField<double> u(hierarchy, {.name = "u", .components = setup.components, .ghosts = 1});
    hierarchy.build([&](const Level& level) { set_to_noise(u[level]); });
    const double total = sum(u[0], all_components);
    const auto step = [&] {
        const Level& level = hierarchy[0];
        hierarchy.begin_step(0, level.time + 0.25 / setup.n);
        apply_fluxes("upwind", u, level, reads(u.old(level), Reach{1}),
                     [] ASHLAR_KERNEL(int i, int j, int k, int axis, int n, View<const double> v) {
                         return v(Index(i, j, k) - Index::unit(axis), n);
                     });
    };
    // The first step is also checked for the program's mistakes, which the second completes.
    step();
    step();
    Result result{
        .check = std::abs(sum(u[0], all_components) / total - 1), .digest = digest(u), .components = setup.components};
    result.seconds = setup.median_seconds(step);
    return result;
}

}  // namespace ashlar::bench

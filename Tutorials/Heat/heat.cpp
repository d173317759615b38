// The heat equation, by explicit finite differences.

#include <ashlar/ashlar.hpp>

using namespace ashlar;

void heat(const Runtime& runtime, Inputs& inputs) {
    Simulation sim(runtime, inputs, {.time = {.stop = 0.01}});
    const Geometry& mesh = sim.hierarchy().coarsest_geometry();
    mesh.require_uniform("heat");
    const double diffusivity = inputs.get("heat.diffusivity", 1.0, "thermal diffusivity", above(0));
    const Formula start = sim.read_formula("heat.initial", "", "temperature at the start, if not a hot spot");
    Boundaries walls(neumann());
    for (const Side side : walls_of(mesh))
        if (const Formula held =
                sim.read_formula("heat." + name_of(side), "", "its temperature, if it does not insulate"))
            walls.on(side, dirichlet(held));
    auto& temperature = sim.declare_field({.name = "temperature", .ghosts = 1, .boundaries = walls});

    sim.initialise = [&](const Level& level) {
        if (start) return fill(temperature[level], start);
        const Geometry geometry = level.geometry;
        for_each_cell("hot spot", writes(temperature[level]), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> t) {
            const Point p = geometry.position(i, j, k);
            t(i, j, k) = std::exp(-(square(p.x - 0.5) + square(p.y - 0.5) + square(p.z - 0.5)) / 0.01);
        });
    };

    sim.stable_step = [&](const Level& level) {
        const Point inverse = level.geometry.inverse_spacing();
        return 0.5 / (diffusivity * (square(inverse.x) + square(inverse.y) + square(inverse.z)));
    };

    sim.advance = [&](const Level& level) {
        const Point inverse = level.geometry.inverse_spacing();
        apply_fluxes("diffuse", temperature, level, reads(temperature.old(level), Reach{1}),
                     [=] ASHLAR_KERNEL(int i, int j, int k, int axis, View<const double> t) {
                         return diffusivity * inverse[axis] * (t(Index(i, j, k) - Index::unit(axis)) - t(i, j, k));
                     });
    };

    sim.run();
    sim.report("peak", maximum(temperature[0]));
}

int main(int argc, char** argv) { return ashlar::run(argc, argv, heat); }

#include <ashlar/ashlar.hpp>

#include "cases.hpp"
#include "noise.hpp"

namespace ashlar::bench {

Result particles_case(const Setup& setup) {
    const int n = setup.n;
    Hierarchy hierarchy(setup.runtime, Geometry({.cells = {n, n, n}, .periodic = {true, true, true}}),
                        {.max_box = setup.box});
    AmrField<double> density(hierarchy, {.name = "density"});
    Species swarm(hierarchy, {.name = "swarm"});
    const Attribute vx = swarm.add_attribute("vx");
    const Attribute vy = swarm.add_attribute("vy");
    const Attribute vz = swarm.add_attribute("vz");
    const Attribute weight = swarm.add_attribute("weight");
    hierarchy.build({});

    create_particles("seed", swarm, 8, [=] ASHLAR_KERNEL(MovingParticle p, Birth birth) {
        const auto draw = [key = 6 * (p.id() - 1)](int number) { return noise(key + number); };
        p.move_to({(birth.cell.x + draw(0)) / n, (birth.cell.y + draw(1)) / n, (birth.cell.z + draw(2)) / n});
        p[vx] = (draw(3) - 0.5) / n;
        p[vy] = (draw(4) - 0.5) / n;
        p[vz] = (draw(5) - 0.5) / n;
        p[weight] = 0.125;
    });
    const auto take_steps = [&](int steps) {
        for (int step = 0; step < steps; ++step) {
            for_each_particle("push", moves(swarm),
                              [=] ASHLAR_KERNEL(MovingParticle p) { p.move_by({p[vx], p[vy], p[vz]}); });
            deposit(swarm, weight, density, {.factor = hierarchy[0].geometry.cell_volume()});
        }
    };

    Result result;
    take_steps(10);
    result.check = norm_max(density[0]);
    result.seconds = setup.seconds_of([&] { take_steps(60); }) / 60;
    result.digest = digest(density) + digest(swarm);
    return result;
}

}  // namespace ashlar::bench

#pragma once

// Coulomb collisions between random pairs in each cell (Takizuka and Abe 1977), for slow particles of equal weight.
// Each conserves momentum and energy. Only the mean cosine of the angle matters (Bobylev and Potapenko 2013).

#include "particles.hpp"

namespace pic {

struct Collisions {
    Kind first;
    Kind second;
    double strength;  // the time step, times the Coulomb logarithm, times the square of e^2 / (4 pi epsilon_0)
    std::uint64_t seed;
    std::int64_t stamp;

    // Turns their relative velocity to a random side, as far as a step through this density does on average.
    ASHLAR_INLINE void scatter(Particle a, Particle b, double density, Random& random) const {
        const Point u = first.u(a) - second.u(b);
        const double speed = std::sqrt(dot(u, u));
        if (speed < 1e-50) return;
        const double reduced = first.mass * second.mass / (first.mass + second.mass);
        const double lost = lesser(4 * pi * strength * density / (square(reduced * speed) * speed), 2.0);  // 1 - cosine
        const Point aside = cross(u, {random.normal(), random.normal(), random.normal()});
        const Point change = speed * std::sqrt(lost * (2 - lost) / dot(aside, aside)) * aside - lost * u;
        first.set_u(a, first.u(a) + reduced / first.mass * change);
        second.set_u(b, second.u(b) - reduced / second.mass * change);
    }

    // Within a species. If one is left over, the others make up for it.
    ASHLAR_INLINE void operator()(ParticleCell cell, CellParticles<Particle> all) const {
        const int pairs = all.size() / 2;
        if (pairs == 0) return;
        Random random(seed, stamp, cell.level, cell.index);
        all.shuffle(random);
        const double density = all[0][first.weight] / cell.volume * all.size() * all.size() / (2 * pairs);
        for (int n = 0; n < pairs; ++n) scatter(all[2 * n], all[2 * n + 1], density, random);
    }

    // Between two. Those of the shorter list collide more than once.
    ASHLAR_INLINE void operator()(ParticleCell cell, CellParticles<Particle> some,
                                  CellParticles<Particle> others) const {
        if (others.size() == 0) return;
        Random random(seed, stamp, cell.level, cell.index);
        some.shuffle(random);
        others.shuffle(random);
        const double density = some[0][first.weight] / cell.volume * lesser(some.size(), others.size());
        for (int n = 0; n < greater(some.size(), others.size()); ++n)
            scatter(some[n % some.size()], others[n % others.size()], density, random);
    }
};

inline void collide(const Charges& electrons, const Charges& ions, double within, double between, std::int64_t stamp) {
    for_each_particle_cell("electrons collide", updates(electrons.species),
                           Collisions{electrons.kind, electrons.kind, within, 11, stamp});
    for_each_particle_cell("ions collide", updates(ions.species), Collisions{ions.kind, ions.kind, within, 12, stamp});
    for_each_particle_cell("both collide", updates(electrons.species), updates(ions.species),
                           Collisions{electrons.kind, ions.kind, between, 13, stamp});
}

}  // namespace pic

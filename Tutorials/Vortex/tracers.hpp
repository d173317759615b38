#pragma once

// Particles that ride on the vortex's dye. Like it, they should be back where they began at t = 2.

#include <ashlar/ashlar.hpp>

class Tracers {
public:
    Tracers(ashlar::Simulation& sim, double drift)
        : species_(sim.declare_species({.name = "tracers", .walls = ashlar::WallAction::reflect})),
          start_x_(species_.add_attribute("start_x")),
          start_y_(species_.add_attribute("start_y")),
          drift_(drift) {
        sim.after_initialise = [this] { seed(); };
    }

    // One in each cell of the blob.
    void seed() {
        using namespace ashlar;
        const auto x = start_x_;
        const auto y = start_y_;
        create_particles("seed tracers", species_, 1, [=] ASHLAR_KERNEL(MovingParticle p, Birth) {
            p[x] = p.position().x;
            p[y] = p.position().y;
        });
        remove_particles("keep to the blob", species_, [] ASHLAR_KERNEL(ConstParticle p) {
            return square(p.position().x - 0.5) + square(p.position().y - 0.75) > 0.01;
        });
    }

    // By the midpoint rule.
    void advance(const ashlar::Level& level) {
        using namespace ashlar;
        const double dt = level.dt();
        const double drift = drift_;
        const double swirl = std::cos(pi * (level.old_time + dt / 2) / 2);
        for_each_particle("carry tracers", moves(species_, level), [=] ASHLAR_KERNEL(MovingParticle p) {
            const auto carried = [&](Point by_flow_at, double time) {
                const Point from = p.position();
                const Point angle{pi * by_flow_at.x, pi * by_flow_at.y};
                return Point{from.x - time * swirl * square(std::sin(angle.x)) * std::sin(2 * angle.y),
                             from.y + time * swirl * square(std::sin(angle.y)) * std::sin(2 * angle.x),
                             from.z + time * drift};
            };
            p.move_to(carried(carried(p.position(), dt / 2), dt));
        });
    }

    [[nodiscard]] double error() const {
        using namespace ashlar;
        const auto x = start_x_;
        const auto y = start_y_;
        return reduce_max("tracer error", reads(species_), [=] ASHLAR_KERNEL(ConstParticle p) {
            return std::sqrt(square(p.position().x - p[x]) + square(p.position().y - p[y]));
        });
    }

private:
    ashlar::Species& species_;
    ashlar::Attribute<double> start_x_;
    ashlar::Attribute<double> start_y_;
    double drift_;
};

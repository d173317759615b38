#pragma once

// Charged particles, and their relativistic push by the method of Boris.

#include "yee.hpp"

namespace pic {

ASHLAR_INLINE double dot(Point a, Point b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
ASHLAR_INLINE Point cross(Point a, Point b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// What a kernel needs to know of a species.
struct Kind {
    double charge;
    double mass;
    Attribute<double> ux, uy, uz;  // momentum over mass, half a step behind the position
    Attribute<double> weight;      // how many real particles it stands for

    ASHLAR_INLINE Point u(ConstParticle p) const { return {p[ux], p[uy], p[uz]}; }
    ASHLAR_INLINE void set_u(Particle p, Point u) const {
        p[ux] = u.x;
        p[uy] = u.y;
        p[uz] = u.z;
    }
};

struct Charges {
    Charges(Simulation& sim, const SpeciesSpec& spec, double charge, double mass)
        : species(sim.declare_species(spec)),
          kind{charge,
               mass,
               species.add_attribute("ux", Along{0}),
               species.add_attribute("uy", Along{1}),
               species.add_attribute("uz", Along{2}),
               species.add_attribute("weight")} {}

    Species& species;
    Kind kind;
};

// The gather, the push and the deposit, in one pass over the particles.
template <int Order>
struct Push {
    Kind kind;
    double dt;

    ASHLAR_INLINE void operator()(MovingParticle p, VectorGather e, VectorGather b, VectorDeposit current) const {
        const Point from = p.position();
        const double half = kind.charge * dt / (2 * kind.mass);
        const Point kick = half * e(from);
        Point u = kind.u(p) + kick;
        const Point turn = half / std::sqrt(1 + dot(u, u)) * b(from);
        u = u + 2 / (1 + dot(turn, turn)) * cross(u + cross(u, turn), turn) + kick;
        kind.set_u(p, u);
        const Point to = from + dt / std::sqrt(1 + dot(u, u)) * u;
        current.add_current<Order>(from, to, kind.charge * p[kind.weight], dt);
        p.move_to(to);
    }
};

// Nothing is faster than light, so no amount of current is larger than a particle's charge.
template <int Order>
void push(const Charges& charges, Yee& fields, double heaviest, double dt) {
    const auto shape = Shape(Order + 1);
    const auto lower = Shape(Order);
    const auto [ex, ey, ez] = fields.e;
    const auto [jx, jy, jz] = fields.current;
    for_each_particle(
        "push", moves(charges.species), gathers({*ex, *ey, *ez}, shape, lower), gathers(fields.b, shape, lower),
        deposits({*jx, *jy, *jz}, {.reach = Order == 1 ? 1 : 2, .largest = heaviest}), Push<Order>{charges.kind, dt});
}

}  // namespace pic

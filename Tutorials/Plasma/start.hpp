#pragma once

// The initial states. Electrons and ions start at the same places and the laser's fields are curls, so Gauss's law
// holds from the first step.

#include "particles.hpp"

namespace pic {

// Of density 1, with two beams along x if `beam_speed` is not zero.
struct Load {
    Kind kind;
    int per_cell;
    double temperature = 0;
    double beam_speed = 0;
    double ripple = 0;  // in the velocity, one wavelength over the domain
    double wavenumber = 0;

    ASHLAR_INLINE void operator()(MovingParticle p, Birth birth) const {
        // A lattice that is even along each axis for any number of particles.
        const double n = birth.number + 0.5;
        const auto part = [](double number) { return number - std::floor(number); };
        p.move_to(birth.at({n / per_cell, part(0.7548776662 * n), part(0.5698402910 * n)}));
        p[kind.weight] = birth.volume / per_cell;
        const double drift = birth.number % 2 == 0 ? beam_speed : -beam_speed;
        Random random(kind.charge > 0 ? 1 : 2, 0, p.id());
        const Point thermal{random.normal(), random.normal(), random.normal()};
        kind.set_u(p, Point{drift + ripple * std::sin(wavenumber * p.position().x), 0, 0} +
                          std::sqrt(temperature / kind.mass) * thermal);
    }
};

// A pulse that runs along x, polarised along z.
struct Laser {
    Point centre;
    double amplitude;
    double wavenumber;
    double length;
    double waist;

    ASHLAR_INLINE double potential(Point x) const {
        const Point r = x - centre;
        return amplitude * std::cos(wavenumber * r.x) *
               std::exp(-square(r.x / length) - (square(r.y) + square(r.z)) / square(waist));
    }

    // Sets a component of the curl of that potential times the unit vector along `axis`, by the mesh's own differences.
    void set_curl(Field<double>& field, int component, int axis) const {
        const Geometry mesh = field.geometry();
        const int across = 3 - component - axis;
        if (component == axis || across >= mesh.dimensions()) return;
        const Index unit = Index::unit(across);
        const Point half = mesh.spacing()[across] / 2 * Point{double(unit.x), double(unit.y), double(unit.z)};
        const double factor = (across == (component + 1) % 3 ? 1 : -1) * mesh.inverse_spacing()[across];
        const Centring centring = field.centring();
        const Laser laser = *this;
        for_each_cell("laser", writes(field), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> f) {
            const Point x = mesh.position(i, j, k, centring);
            f(i, j, k) = factor * (laser.potential(x + half) - laser.potential(x - half));
        });
    }

    void launch(Yee& fields, const Level& level) const {
        for (int component = 0; component < 3; ++component) {
            set_curl((*fields.e[component])[level], component, 1);
            set_curl(fields.b[component][level], component, 2);
        }
    }
};

}  // namespace pic

#pragma once

// How Sedov's blast lies in a mesh, and how far it has come.

#include "problems.hpp"

namespace gas {

// The blast is a sphere around the origin. It is cut by the mirror on any side that passes through the origin.
inline double share_of_sphere(const Geometry& mesh) {
    double share = 1;
    for (int axis = 0; axis < mesh.dimensions(); ++axis) {
        const double lo = mesh.lo()[axis];
        const double hi = mesh.hi()[axis];
        if (is_angle(mesh.coordinates(), axis))
            share *= axis == 1 ? (std::cos(lo) - std::cos(hi)) / 2 : (hi - lo) / (2 * pi);
        else if (lo == 0 && !mesh.is_singular(axis, false))
            share /= 2;
    }
    return share;
}

inline void check_blast(const Inputs& inputs, const Geometry& mesh, const Sedov& blast) {
    const int fewest_axes = mesh.coordinates() == Coordinates::cartesian     ? 3
                            : mesh.coordinates() == Coordinates::cylindrical ? 2
                                                                             : 1;
    if (mesh.dimensions() < fewest_axes || blast.gamma != 1.4)
        inputs.refuse(
            "euler.problem",
            "the blast is for three dimensions and a gamma of 1.4; r and z, or a spherical radius, stand for three");
    for (int axis = 0; axis < mesh.dimensions(); ++axis) {
        if (is_angle(mesh.coordinates(), axis)) continue;
        if (mesh.lo()[axis] > 0 || mesh.hi()[axis] <= 0)
            inputs.refuse("mesh.lo", "the blast needs the origin in the domain");
        if (mesh.cells_up_to(axis, blast.radius) - mesh.cells_up_to(axis, 0) < 1.5)
            inputs.refuse("euler.blast_radius", "level 0 cannot resolve it; make it at least one and a half cells");
    }
}

// Behind the shock the pressure is nearly even, and ahead of it next to nothing.
inline double measure_shock_radius(const AmrField<double>& u, Law law) {
    const Geometry& mesh = u.hierarchy().coarsest_geometry();
    const auto origin = [&](int axis) { return is_angle(mesh.coordinates(), axis) ? mesh.lo()[axis] : 0; };
    const double threshold = (law.gamma - 1) * probe(u, {0, origin(1), origin(2)}, energy);
    const double shocked = integral("shocked", u, [=] ASHLAR_KERNEL(int i, int j, int k, Point, View<const double> v) {
        return law.primitive(load(v, {i, j, k}))[pressure] > 0.9 * threshold ? 1.0 : 0.0;
    });
    return std::cbrt(0.75 * shocked / share_of_sphere(mesh) / pi);
}

}  // namespace gas

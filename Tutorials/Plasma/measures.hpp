#pragma once

// What the problems are judged by.

#include "particles.hpp"

namespace pic {

inline void add_charge(const Charges& charges, AmrField<double>& density, int order, double heaviest) {
    const Kind kind = charges.kind;
    for_each_particle("charge", reads(charges.species), deposits(density, {.reach = order / 2, .largest = heaviest}),
                      [=] ASHLAR_KERNEL(ConstParticle p, Deposit rho) {
                          rho.spread(p.position(), kind.charge * p[kind.weight], Shape(order + 1));
                      });
}

// The largest difference between the divergence of E and the charge density, outside the absorbing layers and more than
// three cells from the edge of the level.
inline double gauss_error(const Yee& fields, const AmrField<double>& charge, const Level& level) {
    constexpr int margin = 3;
    Field<int> inside(level.layout, {.name = "inside", .ghosts = margin + 1, .boundaries = neumann()});
    for_each_cell("inside", writes(inside), [=] ASHLAR_KERNEL(int i, int j, int k, View<int> is) { is(i, j, k) = 1; });
    fill_ghosts_within_level({inside});
    const Geometry mesh = level.geometry;
    const Layers layers = fields.layers;
    const auto near = [&](int axis) { return reads((*fields.e[axis])[level], Reach{1}); };
    return reduce_max("gauss", reads(charge[level]), near(0), near(1), near(2), reads(inside, Reach{margin + 1}),
                      [=] ASHLAR_KERNEL(int i, int j, int k, View<const double> rho, View<const double> ex,
                                        View<const double> ey, View<const double> ez, View<const int> is_inside) {
                          const Index at(i, j, k);
                          const Point x = mesh.position(i, j, k, Centring::node());
                          if (layers.depth(mesh, x, 0) + layers.depth(mesh, x, 1) + layers.depth(mesh, x, 2) > 0)
                              return 0.0;
                          for (int corner = 0; corner < 8; ++corner)
                              if (is_inside(at + (2 * margin + 1) * Box{0, 1}.point(corner) - (margin + 1)) == 0)
                                  return 0.0;
                          const Curl to_nodes{mesh, 0, 0, 0};
                          return std::abs(to_nodes.derivative(ex, at, 0) + to_nodes.derivative(ey, at, 1) +
                                          to_nodes.derivative(ez, at, 2) - rho(at));
                      });
}

inline double temperature_of(const Charges& charges) {
    const Kind kind = charges.kind;
    const double sum = reduce_sum("temperature", reads(charges.species),
                                  [=] ASHLAR_KERNEL(ConstParticle p) { return dot(kind.u(p), kind.u(p)); });
    return kind.mass * sum / (3 * double(greater<std::int64_t>(charges.species.tally().present, 1)));
}

// The rate at which collisions close the gap between two Maxwellians of density 1 (Spitzer).
inline double equilibration_rate(double coupling, double electrons, double ions, double mass_ratio) {
    return 16 * std::sqrt(2 * pi) / 3 * coupling / (mass_ratio * std::pow(electrons + ions / mass_ratio, 1.5));
}

// Twice the mean distance between the zeros of `values`, which are `spacing` apart; or 0 if there are too few.
inline double wavelength_of(std::span<const double> values, double spacing) {
    std::vector<double> zeros;
    for (std::size_t n = 1; n < values.size(); ++n)
        if (values[n - 1] * values[n] < 0) zeros.push_back(double(n) - values[n] / (values[n] - values[n - 1]));
    if (zeros.size() < 3) return 0;
    if (zeros.size() % 2 == 0) zeros.pop_back();  // the two halves of a period may differ
    return 2 * spacing * (zeros.back() - zeros.front()) / double(zeros.size() - 1);
}

}  // namespace pic

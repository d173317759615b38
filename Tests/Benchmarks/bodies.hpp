#pragma once

// The bodies of the cut-cell workloads, in the unit cube.

#include "cases.hpp"
#include "noise.hpp"

namespace ashlar::bench {

ASHLAR_INLINE double dot_of(Point a, Point b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
ASHLAR_INLINE double norm_of(Point a) { return std::sqrt(dot_of(a, a)); }

/// A function that is positive in the solid.
struct Solid {
    static constexpr double radius = 0.3;
    enum Kind : std::uint8_t { sphere, centred, cavity, lattice, plate, gap, slot, pack, random, tiny, sliver };

    Kind kind;
    double size;  ///< of its small feature

    static Solid of(const Setup& setup) {
        const std::vector<std::string> all = body_names();
        return {Kind(std::find(all.begin(), all.end(), setup.cut.body) - all.begin()), setup.cut.size / setup.n};
    }

    ASHLAR_INLINE Point centre() const {
        const bool is_centred = kind == centred || kind == cavity || kind == tiny || kind == sliver;
        return is_centred ? Point{0.5, 0.5, 0.5} : Point{0.51, 0.52, 0.53};
    }

    ASHLAR_INLINE double operator()(Point at) const {
        const Point offset = at - centre();
        if (kind <= cavity || kind == tiny)
            return kind == cavity ? norm_of(offset) - 0.392
                                  : (kind == tiny ? 9.0 / 32 - size : radius) - norm_of(offset);
        const Point tilt = (1.0 / 7) * Point{2, 3, 6};
        const double height = dot_of(offset, tilt);
        if (kind == plate)
            return size / 2 -
                   std::sqrt(square(height) + square(greater(norm_of(offset - height * tilt) - radius, 0.0)));
        if (kind == gap) return 0.2 - norm_of(offset - std::copysign(0.2 + size / 2, height) * tilt);
        if (kind == slot) return lesser(radius - norm_of(offset), std::abs(height) - size / 2);
        if (kind == sliver)
            return 0.25 - size - greater(std::abs(offset.x), greater(std::abs(offset.y), std::abs(offset.z)));
        if (kind == pack) {
            const auto from_row = [](double x) { return x - 0.16 * lesser(greater(std::round(x / 0.16), -2.0), 2.0); };
            return 0.088 - norm_of({from_row(offset.x), from_row(offset.y), from_row(offset.z)});
        }
        const auto scatter = [](int n) { return Point{noise(3 * n), noise(3 * n + 1), noise(3 * n + 2)}; };
        if (kind == lattice) {
            const Index cube = lesser(greater(Index(int(8 * at.x), int(8 * at.y), int(8 * at.z)), 0), 7);
            const Point own =
                Point{cube.x + 0.4, cube.y + 0.4, cube.z + 0.4} + 0.2 * scatter(int(Box{0, 7}.ordinal(cube)));
            return (radius - norm_of(8 * at - own)) / 8;
        }
        double nearest = 3;
        for (int n = 0; n < 100; ++n) {
            const Point way = at - (Point{0.15, 0.15, 0.15} + 0.7 * scatter(n));
            nearest = lesser(nearest, dot_of(way, way));
        }
        return 0.08 - std::sqrt(nearest);
    }

    /// The exact volume and area, or zeros where there is no formula.
    [[nodiscard]] std::pair<double, double> measures() const {
        const auto ball = [](double r) { return 4 * pi / 3 * r * r * r; };
        const auto skin = [](double r) { return 4 * pi * r * r; };
        const double half = size / 2;
        const double disc = pi * radius * radius;
        const double overlap = 0.008;
        const double edge = 0.5 - 2 * size;
        switch (kind) {
            case cavity: return {1 - ball(0.392), skin(0.392)};
            case lattice: return {ball(radius), 8 * skin(radius)};
            case plate:
                return {disc * size + pi * pi * radius * half * half + ball(half),
                        2 * disc + pi * pi * radius * size + skin(half)};
            case gap: return {2 * ball(0.2), 2 * skin(0.2)};
            case slot:
                return {ball(radius) - disc * size + ball(half) / 2,
                        skin(radius) - 2 * pi * radius * size + 2 * (disc - pi * half * half)};
            case pack:
                return {125 * ball(0.088) - 600 * pi * square(overlap) * (0.088 - overlap / 3),
                        125 * skin(0.088) - 1200 * pi * 0.088 * overlap};
            case random: return {0, 0};
            case tiny: return {ball(9.0 / 32 - size), skin(9.0 / 32 - size)};
            case sliver: return {edge * edge * edge, 6 * edge * edge};
            default: return {ball(radius), skin(radius)};
        }
    }
};

}  // namespace ashlar::bench

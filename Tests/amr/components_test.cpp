// Fields of several components: the relations among them, and any count of them.

#include "ashlar/amr/fluxes.hpp"
#include "ashlar/amr/integral.hpp"
#include "support/hierarchies.hpp"

namespace ashlar::test {
namespace {

using Rule = std::function<double(const Geometry&, Index point, int component)>;

// Components on level 0, and as a regrid interpolates them to all of level 1.
template <class T = double>
struct Refined {
    Hierarchy hierarchy;
    AmrField<T> u;
    std::vector<Gathered> coarse;
    std::vector<Gathered> fine;

    Refined(const Geometry& geometry, Index ratio, int components, const Rule& rule, Centring centring = {})
        : hierarchy(runtime(), geometry, {.max_level = 1, .ratio = ratio}),
          u(hierarchy, {.name = "u", .components = components, .centring = centring, .boundaries = neumann()}) {
        hierarchy.build([&](const Level& level) {
            set_values(u[level],
                       [&](const Stored& at) { return rule(geometry, wrapped(geometry, at.point), at.component); });
        });
        hierarchy.regrid(0, tagger([](const Level& /*level*/, Index /*cell*/) { return true; }));
        for (int n = 0; n < components; ++n) {
            coarse.emplace_back(u[0], n);
            fine.emplace_back(u[1], n);
        }
    }

    // Of `measure(cell)` on level 1.
    template <class Measure>
    [[nodiscard]] double largest(const Measure& measure) const {
        double found = 0;
        for_each_cell_of(hierarchy[1], [&](Index cell) { found = std::max(found, std::abs(measure(cell))); });
        return found;
    }

    // The children that lie outside the range of their parent's neighbours, by however little.
    [[nodiscard]] int new_extremes(int n) const {
        int count = 0;
        for_each_cell_of(hierarchy[1], [&](Index child) {
            const Index parent = floor_divide(child, hierarchy.ratio());
            bool has_lower = false;
            bool has_higher = false;
            for_each_point(Box{parent, parent}.grown(hierarchy[0].geometry.active()), [&](Index near) {
                has_lower = has_lower || (coarse[n].has(near) && coarse[n](near) <= fine[n](child));
                has_higher = has_higher || (coarse[n].has(near) && coarse[n](near) >= fine[n](child));
            });
            count += int{!has_lower || !has_higher};
        });
        return count;
    }
};

// Three fractions that are rough, steep and often zero; an energy; a sum of the fractions in other units.
Rule mixture(int seed, double energy) {
    return [=](const Geometry& /*geometry*/, Index point, int n) {
        const double first = square(square(std::max(0.0, 1.2 * noise(point, seed) - 0.2)));
        const double second = (1 - first) * square(noise(point, seed + 1));
        const double values[] = {first, second, 1 - first - second, energy * (1 + noise(point, seed + 2)),
                                 1e-3 * (7 * first - 2 * second)};
        return values[n];
    };
}

TEST(Components, KeepTheirLinearRelationsWithNoNewExtremes) {
    for (int seed = 0; seed < 36; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        const Geometry geometry = random_geometry(dice, 6);
        const Centring centring{seed % 2 == 0 ? 0 : random_index(dice, 0, 1)};
        const double energy = std::array{1.0, 1e11, 1e24}[seed % 3];
        const Refined field(geometry, random_settings(dice, 1).ratio, 5, mixture(seed, energy), centring);
        const auto& y = field.fine;
        EXPECT_LT(field.largest([&](Index at) { return y[0](at) + y[1](at) + y[2](at) - 1; }), 2e-15);
        EXPECT_LT(field.largest([&](Index at) { return 7 * y[0](at) - 2 * y[1](at) - 1e3 * y[4](at); }), 2e-14);
        for (int n = 0; n < 5 && field.u[0].centring() == Centring::cell(); ++n) EXPECT_EQ(field.new_extremes(n), 0);
    }
}

Geometry periodic(int dimensions, int cells) {
    return Geometry({.cells = std::vector(dimensions, cells), .periodic = std::vector(dimensions, true)});
}

TEST(Components, OfAFlameAddUpToOneInEitherPrecision) {
    const Rule flame = [](const Geometry& geometry, Index cell, int n) {
        const Point p = geometry.position(cell.x, cell.y, 0);
        const double s = std::tanh((std::hypot(p.x - 0.5, p.y - 0.5) - 0.2) * 32);
        return n == 0 ? 1 : n == 1 ? square(1 + s) / 4 : n == 2 ? (1 - s * s) / 2 : square(1 - s) / 4;
    };
    const auto departure = [](const auto& field) {
        return field.largest([&](Index at) { return field.fine[1](at) + field.fine[2](at) + field.fine[3](at) - 1; });
    };
    EXPECT_LT(departure(Refined(periodic(2, 32), 2, 4, flame)), 5e-15);
    EXPECT_LT(departure(Refined<float>(periodic(2, 32), 2, 4, flame)), 3e-6);
}

// Its mean over a cell. The two waves have their extremes in different places.
double wave(const Geometry& geometry, Index cell, int n) {
    double product = 1;
    for (int axis = 0; axis < geometry.dimensions(); ++axis) {
        const double half_width = pi * geometry.spacing()[axis];
        product *= std::sin(2 * pi * geometry.coordinate(axis, cell[axis]) + 1 + n) * std::sin(half_width) / half_width;
    }
    return 2 + product;
}

// Of two waves, beside two other components.
double error_of_waves(int dimensions, int cells, const Rule& others) {
    const Refined field(periodic(dimensions, cells), 2, 4, [&](const Geometry& geometry, Index cell, int n) {
        return n < 2 ? wave(geometry, cell, n) : others(geometry, cell, n);
    });
    return field.largest([&](Index cell) {
        const auto error = [&](int n) { return std::abs(field.fine[n](cell) - wave(field.u[1].geometry(), cell, n)); };
        return std::max(error(0), error(1));
    });
}

TEST(Components, StayOfSecondOrderAtEachOthersExtremesAndBesideRoundOff) {
    for (const int dimensions : {1, 2}) {
        const Rule zero = [](const Geometry&, Index, int) { return 0.0; };
        const double error = error_of_waves(dimensions, 64, zero);
        EXPECT_LT(error, square(2 * pi / 64) / 2);
        for (const auto& [mean, size] : {std::pair{1.0, 2e-15}, {1e9, 1e-6}, {0.0, 1e-15}, {-1e-17, 2e-17}}) {
            const Rule round_off = [=](const Geometry&, Index cell, int n) { return mean + size * noise(cell, n); };
            EXPECT_EQ(error_of_waves(dimensions, 64, round_off), error) << mean << " + " << size;
        }
    }
}

TEST(Components, OfNoiseAroundZeroLeaveTheOthersAloneBesideATrace) {
    for (const double size : {1e-16, 1e-13}) {
        const Refined field(Geometry({.cells = {24, 24}}), 2, 4, [&](const Geometry& geometry, Index cell, int n) {
            const double sign = (cell.x + cell.y) % 2 == 0 ? 1 : -1;
            return n == 0 ? 1 + geometry.coordinate(0, cell.x) : n == 1 ? 1e-3 : sign * size * (1 + noise(cell, n));
        });
        EXPECT_LT(field.largest([&](Index cell) {
            const bool is_at_wall = cell.x < 2 || cell.x >= 46;
            return is_at_wall ? 0 : field.fine[0](cell) - 1 - field.u[1].geometry().coordinate(0, cell.x);
        }),
                  1e-15);
    }
}

struct KeepComponent {
    int n;
    ASHLAR_INLINE void operator()(int i, int j, int k, View<const double> before, View<double> after) const {
        after(i, j, k, n) = before(i, j, k, n);
    }
};

// The first step finds poison in the other components, and the later ones what they held two steps ago.
TEST(Components, ThatAStepHasYetToWriteDoNotLimitTheOthers) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {16}}), {.max_level = 1, .fixed = {{1, {{{0.3}, {0.7}}}}}});
    AmrField<double> u(hierarchy, {.name = "u", .components = 3, .ghosts = 2, .boundaries = neumann()});
    const auto line = [&](int level, Index cell) { return hierarchy[level].geometry.coordinate(0, cell.x); };
    hierarchy.build([&](const Level& level) {
        set_values(u[level], [&](const Stored& at) {
            return at.component == 0 ? line(level, at.point) : at.point.x % 2 + noise(at.point, at.component) / 2;
        });
    });
    const auto keep = [&](int n) {
        for (const Level& level : hierarchy.levels())
            for_each_cell("keep", reads(u.old(level)), writes(u[level]), KeepComponent{n});
    };
    for (int step = 1; step <= 3; ++step) {
        for (const Level& level : hierarchy.levels()) hierarchy.begin_step(level, step);
        keep(0);
        u.fill_ghosts();
        for (int box = 0; box < hierarchy[1].layout.local_count(); ++box) {
            const HostBox<double> values = u[1].to_host(box);
            for_each_point(values.points(), [&](Index cell) { EXPECT_EQ(values(cell, 0), line(1, cell)) << step; });
        }
        keep(1);
        keep(2);
        hierarchy.synchronise(0);
    }
}

template <int N>
struct Upwind {
    ASHLAR_INLINE std::array<double, N> operator()(int i, int j, int k, int axis, View<const double> u) const {
        std::array<double, N> flux{};
        for (int n = 0; n < N; ++n) flux[n] = u(Index(i, j, k) - Index::unit(axis), n);
        return flux;
    }
};

// Steps N copies of one component, with no slopes, and returns the last copy.
template <int N>
std::vector<double> advected() {
    Hierarchy hierarchy(runtime(), periodic(3, 6),
                        {.max_level = 1, .tile = 2, .fixed = {{1, {{{0.2, 0.2, 0.2}, {0.6, 0.6, 0.6}}}}}});
    AmrField<double> u(hierarchy,
                       {.name = "u", .components = N, .ghosts = 1, .interpolation = Interpolation::constant});
    hierarchy.build(
        [&](const Level& level) { set_values(u[level], [](const Stored& at) { return noise(at.point, 0); }); });
    const double total = integral(u, N - 1);
    for (const Level& level : hierarchy.levels()) {
        hierarchy.begin_step(level, 0.02);
        apply_fluxes("upwind", u, level, reads(u.old(level), Reach{1}), Upwind<N>{});
    }
    hierarchy.synchronise(0);
    EXPECT_NEAR(integral(u, N - 1), total, 1e-15) << N << " components";
    const Gathered last(u[0], N - 1);
    std::vector<double> values;
    for_each_point(hierarchy[0].geometry.domain(), [&](Index cell) { values.push_back(last(cell)); });
    return values;
}

// On a GPU, the fluxes of 25 no longer fit in shared memory at the edge of a level, nor those of 1100 in any tile.
TEST(Components, MayBeMoreThanSharedMemoryHolds) {
    const std::vector<double> alone = advected<1>();
    EXPECT_EQ(advected<25>(), alone);
    EXPECT_EQ(advected<1100>(), alone);
}

}  // namespace
}  // namespace ashlar::test

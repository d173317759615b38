// Open sides, against the potentials of Gaussian charges and their images, of a point on a lattice, and of a spheroid.

#include "ashlar/amr/average_down.hpp"
#include "ashlar/mesh/arithmetic.hpp"
#include "ashlar/mesh/ghosts.hpp"
#include "ashlar/multigrid/direct_solver.hpp"
#include "ashlar/multigrid/project.hpp"
#include "fft/sides.hpp"

namespace ashlar::test {
namespace {

// Of unit charge, over the first `dimensions` axes.
struct Gaussian {
    int dimensions;
    Point centre{0.51, 0.52, 0.47};
    double deviation = 0.06;

    [[nodiscard]] double distance(Point at) const {
        return std::hypot(at.x - centre.x, dimensions > 1 ? at.y - centre.y : 0, dimensions > 2 ? at.z - centre.z : 0);
    }
    [[nodiscard]] double density(Point at) const {
        return std::exp(-square(distance(at) / deviation) / 2) / std::pow(std::sqrt(2 * pi) * deviation, dimensions);
    }
    [[nodiscard]] double potential(Point at) const {
        const double r = distance(at);
        const double t = r / (std::sqrt(2.0) * deviation);
        if (dimensions == 1) return r * std::erf(t) / 2 + square(deviation) * density(at);
        if (dimensions == 2) return (std::log(r) - (t < 6 ? std::expint(-t * t) : 0) / 2) / (2 * pi);
        return -std::erf(t) / (4 * pi * r);
    }
};

double error_of_direct_solve(const Sides& sides, const std::vector<int>& cells, const Equation& equation,
                             const ValueAt& source, const ValueAt& exact) {
    Dice dice(1);
    Field<double> u(random_full_layout(dice, sides.geometry({.cells = cells})),
                    {.name = "u", .boundaries = sides.walls()});
    set_by_position(u, source);
    DirectSolver().solve(equation, u, u);
    return error_by_position(u, exact);
}

TEST(OpenSides, ACloudInOneOrTwoDimensionsHasItsPotentialToRoundOff) {
    for (const auto& [letters, cells] : {std::pair<std::string, std::vector<int>>{"oo", {53}},
                                         {"oonn", {48, 3}},
                                         {"oooo", {48, 50}},
                                         {"oooopp", {48, 45, 2}}}) {
        const Gaussian cloud{int(std::ranges::count(letters, 'o')) / 2};
        EXPECT_LT(error_of_direct_solve(
                      {letters}, cells, Poisson{}, [&](Point at, int) { return cloud.density(at); },
                      [&](Point at, int) { return cloud.potential(at); }),
                  1e-13)
            << letters;
    }
}

TEST(OpenSides, AWallGivesACloudAnImage) {
    const Gaussian cloud{2};
    const auto with_images = [&](Point at, int) {
        const auto pair = [&](double y) { return cloud.potential({at.x, y}) - cloud.potential({-at.x, y}); };
        return pair(at.y) + pair(2 - at.y);
    };
    const auto source = [&](Point at, int) { return cloud.density(at); };
    EXPECT_LT(error_of_direct_solve({"doon"}, {48, 49}, Poisson{}, source, with_images), 1e-13);
    EXPECT_LT(
        error_of_direct_solve({"nooo"}, {48, 49}, Poisson{}, source,
                              [&](Point at, int) { return cloud.potential(at) + cloud.potential({-at.x, at.y}); }),
        1e-13);
}

// A wave along the periodic axis decays along the open one, as screening makes it do.
TEST(OpenSides, MixWithPeriodicOnesAndWithScreening) {
    const Gaussian sheet{1};
    for (const double a : {0.0, 1e-3, 30.0}) {
        const auto screened = [&](double rate, double x) {
            const auto side = [&](double s) {
                return std::exp(rate * s) * std::erfc((s / sheet.deviation + rate * sheet.deviation) / std::sqrt(2.0));
            };
            return std::exp(square(rate * sheet.deviation) / 2) *
                   (side(x - sheet.centre.x) + side(sheet.centre.x - x)) / (4 * rate);
        };
        const double mean = a > 0 ? 1 : 0;
        const auto exact = [&](Point at, int) {
            return screened(std::sqrt(a + 4 * pi * pi), at.x) * std::sin(2 * pi * at.y) +
                   (a > 0 ? screened(std::sqrt(a), at.x) : 0);
        };
        EXPECT_LT(error_of_direct_solve(
                      {"oopp"}, {50, 6}, Helmholtz{.a = a},
                      [&](Point at, int) { return sheet.density(at) * (mean + std::sin(2 * pi * at.y)); }, exact),
                  1e-12)
            << a;
    }
}

TEST(OpenSpace, ACloudHasItsPotentialToRoundOff) {
    const Gaussian cloud{3};
    EXPECT_LT(error_of_direct_solve(
                  {"oooooo"}, {48, 45, 50}, Poisson{}, [&](Point at, int) { return cloud.density(at); },
                  [&](Point at, int) { return cloud.potential(at); }),
              1e-12);
}

Field<double> potential_of_a_point(const Sides& sides, const std::vector<int>& cells) {
    const Layout layout(runtime(), sides.geometry({.cells = cells, .hi = {cells.begin(), cells.end()}}));
    Field<double> u(layout, {.name = "u", .boundaries = sides.walls()});
    set_values(u, [](const Stored& at) { return at.point == 0 ? -1 : 0; });
    DirectSolver({.derivatives = Derivatives::stencil}).solve(Poisson{}, u, u);
    return u;
}

// Watson's integral.
TEST(OpenSpace, APointOnACubicLatticeHasTheKnownPotential) {
    const Gathered u(potential_of_a_point({"oooooo"}, {5, 4, 3}));
    EXPECT_NEAR(u(0), 0.252731009858663, 1e-14);
    EXPECT_NEAR(u(0) - u({0, 1, 0}), 1.0 / 6, 1e-14);
}

// The resistances of an endless grid of unit resistors, and the lattice's constant, (2 gamma + log 8) / (4 pi).
TEST(OpenSides, APointOnASquareLatticeHasTheKnownPotential) {
    const Gathered u(potential_of_a_point({"oooo"}, {40, 7}));
    EXPECT_NEAR(u(0), (2 * 0.5772156649015329 + std::log(8.0)) / (4 * pi), 1e-13);
    EXPECT_NEAR(u(0) - u({1, 1, 0}), 1 / pi, 1e-14);
    EXPECT_NEAR(u(0) - u({2, 0, 0}), 1 - 2 / pi, 1e-14);
    EXPECT_NEAR(Gathered(potential_of_a_point({"oo"}, {40}))({39, 0, 0}), -19.5, 1e-12);
}

TEST(OpenSides, MultigridAndTransformsAgreeOnOneLevel) {
    Dice dice(2);
    for (const char* letters : {"oo", "on", "oodo", "ppoo", "onnd", "ppoodn"}) {
        const Sides sides{letters};
        const Layout layout = random_full_layout(dice, sides.random_geometry(dice, 12));
        Field<double> rhs(layout, {.name = "rhs", .components = 2});
        set_to_noise(rhs);
        for (const Equation& equation : {Equation(Poisson{2}), Equation(Helmholtz{})}) {
            Field<double> iterated(layout, {.name = "u", .components = 2, .boundaries = sides.walls()});
            Field<double> direct(layout, iterated.spec());
            solve(equation, iterated, rhs, {.tolerance = 1e-12});
            DirectSolver({.derivatives = Derivatives::stencil}).solve(equation, direct, rhs);
            axpy(iterated, -1, direct);
            EXPECT_LT(norm_max(iterated, all_components), 1e-10) << letters;
        }
    }
}

struct RefinedCloud {
    Hierarchy hierarchy;
    AmrField<double> phi{hierarchy, {.name = "phi", .ghosts = 1, .boundaries = Boundary::open()}};
    AmrField<double> rho{hierarchy, {.name = "rho"}};

    RefinedCloud(const std::vector<int>& cells, const AmrSettings& settings, const ValueAt& density)
        : hierarchy(runtime(), Geometry({.cells = cells}), settings) {
        hierarchy.build([&](const Level& level) { set_by_position(rho[level], density); });
    }
};

// The cloud is smaller than a coarse cell and off its centre, and a finer level touches the open sides.
TEST(OpenSides, AreOfSecondOrderOnAHierarchy) {
    const Gaussian cloud{2, {0.29, 0.41}, 0.012};
    const auto error_on_sides = [&](int cells) {
        AmrSettings settings{.max_level = 2, .tile = 4, .ratios = {{2, 4}}};
        settings.fixed[1] = {{{0, 0}, {0.5, 0.625}}};
        settings.fixed[2] = {{{0.125, 0.25}, {0.4375, 0.5625}}};
        RefinedCloud on({cells, cells}, settings, [&](Point at, int) { return cloud.density(at); });
        EXPECT_LE(solve(Poisson{}, on.phi, on.rho).iterations, 14);
        const double whole = error_by_position(on.phi, [&](Point at, int) { return cloud.potential(at); });
        // By itself, a finer level takes the open sides from the one below.
        solve(Poisson{}, Unknown(on.phi).levels(1, 2), on.rho);
        EXPECT_LT(error_by_position(on.phi, [&](Point at, int) { return cloud.potential(at); }), 1.5 * whole);
        const Gathered coarsest(on.phi[0]);
        const Index corner = on.hierarchy[0].geometry.domain().hi;
        return std::abs(coarsest(corner) - cloud.potential(on.hierarchy[0].geometry.host_position(corner)));
    };
    const double coarse = error_on_sides(16);
    EXPECT_LT(coarse, 1e-4);
    EXPECT_LT(error_on_sides(32), coarse / 3);
}

// Of unit density, flattened along z. Outside it, the potential is that of the confocal spheroid through the place.
struct MaclaurinSpheroid {
    Point centre{0.43, 0.56, 0.38};
    double a = 0.2;
    double c = 0.1;

    [[nodiscard]] double potential(Point at) const {
        const double r2 = square(at.x - centre.x) + square(at.y - centre.y);
        const double z2 = square(at.z - centre.z);
        const double b = a * a + c * c - r2 - z2;
        const double shift = std::max(0.0, (std::sqrt(b * b - 4 * (square(a * c) - r2 * c * c - z2 * a * a)) - b) / 2);
        const double focus = std::sqrt(a * a - c * c);
        const double h = focus / std::sqrt(c * c + shift);
        const double angle = std::atan(h);
        return -a * a * c / (4 * focus) *
               (2 * angle - (r2 * (angle - h / (1 + h * h)) + 2 * z2 * (h - angle)) / (focus * focus));
    }
    // The mean over a cell, by a few points of it.
    [[nodiscard]] double density(Point at, double width) const {
        const auto outside = [&](Point p) {
            return (square(p.x - centre.x) + square(p.y - centre.y)) / (a * a) + square((p.z - centre.z) / c);
        };
        if (std::abs(std::sqrt(outside(at)) - 1) > width / c) return outside(at) < 1 ? 1 : 0;
        double sum = 0;
        for_each_point(Box::of_extent(6), [&](Index n) {
            sum += outside(at + width / 6 * Point{n.x - 2.5, n.y - 2.5, n.z - 2.5}) < 1 ? 1 : 0;
        });
        return sum / 216;
    }
};

TEST(OpenSpace, HoldsAMaclaurinSpheroidOffCentre) {
    const MaclaurinSpheroid body;
    const auto error_with = [&](int cells) {
        AmrSettings settings{.max_level = 1, .tile = 2};
        settings.fixed[1] = {{{0.125, 0.25, 0.125}, {0.75, 0.875, 0.625}}};
        RefinedCloud on({cells, cells, cells}, settings, [&](Point at, int) { return body.density(at, 0.5 / cells); });
        solve(Poisson{}, on.phi, on.rho);
        return error_by_position(on.phi, [&](Point at, int) { return body.potential(at); }) /
               -body.potential(body.centre);
    };
    const double coarse = error_with(16);
    const double fine = error_with(32);
    EXPECT_LT(fine, 3e-3);
    EXPECT_LT(fine, coarse / 3);
}

TEST(OpenSides, HaveTheSameBitsOnAnyBoxesAndLinearGhosts) {
    AmrSettings settings{.max_level = 1, .tile = 2};
    settings.fixed[1] = {{{0, 0.25}, {0.5, 1}}};
    RefinedCloud on({12, 8}, settings, [](Point at, int) { return at.x * at.y; });
    solve(Poisson{}, on.phi, on.rho);
    Dice dice(3);
    std::vector<Field<double>> phi;
    std::vector<Field<double>> rho;
    for (const Level& level : on.hierarchy.levels()) {
        phi.emplace_back(reshuffled(dice, level.layout, level.geometry.on_active_axes(2)), on.phi.spec());
        set_by_position(rho.emplace_back(phi.back().layout(), on.rho.spec()),
                        [](Point at, int) { return at.x * at.y; });
    }
    solve(Poisson{}, phi, rho);
    EXPECT_EQ(digest(phi[0], 0) + digest(phi[1], 1), digest(on.phi));

    set_values(phi[0], [](const Stored& at) { return at.is_ghost ? 0 : at.point.x + 2 * at.point.y; });
    fill_ghosts(phi[0]);
    EXPECT_TRUE(holds(phi[0], [](const Stored& at) { return at.point.x + 2 * at.point.y; }));
}

TEST(OpenSides, AreRefusedWhereTheyMeanNothing) {
    const Layout layout(runtime(), Geometry({.cells = {8, 8}}));
    Field<double> u(layout, {.name = "u", .boundaries = Boundary::open()});
    Field<double> f(layout, {.name = "f", .ghosts = 1, .boundaries = neumann()});
    fill_ghosts(f);
    EXPECT_THAT(refusal([&] { solve(Poisson{f}, u, f); }),
                mentions("an open boundary", "numbers for all coefficients"));
    EXPECT_THAT(refusal([&] { apply(Poisson{}, u, f); }), mentions("'u' has an open side"));
    EXPECT_THAT(refusal([&] {
                    solve(Poisson{}, Unknown(u).with(Boundaries(dirichlet(1)).on(Side::low(0), Boundary::open())), f);
                }),
                mentions("must be zero", "high_x"));
    Field<double> nodes(layout, {.name = "nodes", .centring = Centring::node(), .boundaries = Boundary::open()});
    EXPECT_THAT(refusal([&] { solve(Poisson{}, nodes, nodes); }), mentions("'nodes' has an open side"));
    Field<double> round(Layout(runtime(), Geometry({.cells = {8, 8}, .coordinates = Coordinates::cylindrical})),
                        u.spec());
    EXPECT_THAT(refusal([&] { solve(Poisson{}, round, round); }), mentions("an open boundary needs a Cartesian mesh"));
}

}  // namespace
}  // namespace ashlar::test

#include "equations/meshes.hpp"

namespace ashlar::test {
namespace {

// `mass u + wind . grad u - diffusivity div grad u`
struct Transport {
    std::function<Point(Point)> wind;
    double diffusivity;
    bool is_upwind;
    double mass = 0;

    [[nodiscard]] Levels stencil(const Mesh& mesh) const {
        const int dimensions = mesh.layouts[0].geometry().dimensions();
        Levels levels = mesh.field({.name = "stencil", .components = 1 + 2 * dimensions});
        for (Field<double>& level : levels) {
            const auto towards = [&](Point at, int side) {
                const double h = level.geometry().spacing()[side / 2];
                const double inwards = (side % 2 == 0 ? 1 : -1) * wind(at)[side / 2];
                return -diffusivity / (h * h) - (is_upwind ? std::max(inwards, 0.0) : inwards / 2) / h;
            };
            set_by_position(level, [&](Point at, int n) {
                double centre = mass;
                for (int side = 0; side < 2 * dimensions; ++side) centre -= towards(at, side);
                return n == 0 ? centre : towards(at, n - 1);
            });
        }
        return levels;
    }
};

Point still(Point /*at*/) { return {}; }
Point slanted(Point /*at*/) { return {0.8, -0.5, 0.3}; }
Point aligned(Point /*at*/) { return {0, 1, 0}; }
Point eddy(Point at) { return {std::sin(pi * at.x) * std::cos(pi * at.y), -std::cos(pi * at.x) * std::sin(pi * at.y)}; }

TEST(SevenPoint, ThatRestatesABuiltInEquationHasItsSolution) {
    for (const std::vector<int>& cells : {std::vector{19}, {12, 9}, {8, 6, 7}}) {
        const Mesh mesh({.cells = cells}, 1);
        for (const Boundaries& walls :
             {Boundaries(robin(2, 1, 1)).on(Side::low(0), dirichlet(3)), Boundaries(neumann())}) {
            const FieldSpec spec{.name = "u", .components = 2, .boundaries = walls};
            const Levels rhs = mesh.field(spec, rough);
            const Levels stencil = Transport{still, -0.7, false}.stencil(mesh);
            Levels expected = mesh.field(spec);
            Levels u = mesh.field(spec);
            const SolveReport built_in = solve(Poisson{0.7}, expected, rhs, {.remove_mean = true});
            const SolveReport report = solve(SevenPoint{stencil}, u, rhs, {.remove_mean = true});
            EXPECT_LT(distance_between(u, expected), 1e-9);
            EXPECT_LE(report.iterations, built_in.iterations + 2);
            EXPECT_NEAR(report.means_removed[1], built_in.means_removed[1], 1e-14);
        }
    }
}

TEST(SevenPoint, MeansTheSameOnAGradedMesh) {
    const auto solved_on = [](const Mesh& mesh, const Levels& stencil) {
        Levels u = mesh.field({.name = "u", .boundaries = dirichlet(0)});
        Levels rhs = mesh.field({.name = "rhs"}, [](Point, int) { return 1; });
        Levels own = mesh.field(stencil[0].spec());
        for (int n = 0; n < own[0].components(); ++n) {
            const Gathered given(stencil[0].subfield(n));
            Field<double> part = own[0].subfield(n);
            set_values(part, [&](const Stored& at) { return given(at.point); });
        }
        solve(SevenPoint{own}, u, rhs);
        return Gathered(u[0]);
    };
    const Mesh even({.cells = {12, 9}}, 1);
    const Levels stencil = Transport{slanted, 0.1, true}.stencil(even);
    const Gathered expected = solved_on(even, stencil);
    const Gathered found = solved_on(Mesh({.cells = {12, 9}, .grading = {2, 1}}, 1), stencil);
    for_each_point(even.layouts[0].geometry().domain(),
                   [&](Index cell) { EXPECT_NEAR(found(cell), expected(cell), 1e-9); });
}

double wave(Point at, int /*component*/) { return std::sin(pi * at.x) * std::sin(2 * pi * at.y); }

TEST(SevenPoint, IsOfSecondOrderOnAHierarchy) {
    const auto error_with = [](int cells) {
        const Mesh mesh({.cells = {cells, cells}}, 3);
        const Transport transport{slanted, 0.02, false, 1};
        const Levels stencil = transport.stencil(mesh);
        const Levels rhs = mesh.field({.name = "rhs"}, [](Point at, int) {
            return (1 + 0.1 * pi * pi) * wave(at, 0) + pi * (0.8 * std::cos(pi * at.x) * std::sin(2 * pi * at.y) -
                                                             std::sin(pi * at.x) * std::cos(2 * pi * at.y));
        });
        Levels u = mesh.field({.name = "u", .boundaries = dirichlet(0)});
        EXPECT_LE(solve(SevenPoint{stencil}, u, rhs).iterations, 30);
        Levels rest = mesh.field({.name = "rest"});
        residual(SevenPoint{stencil}, u, rhs, rest);
        EXPECT_LT(error_of(rest, [](Point, int) { return 0; }), 1e-9);
        return error_of(u, wave);
    };
    EXPECT_NEAR(error_with(16) / error_with(32), 4, 0.7);
}

int iterations_for(const Transport& transport, const Mesh& mesh) {
    const Levels stencil = transport.stencil(mesh);
    const Levels rhs = mesh.field({.name = "rhs"}, rough);
    Levels u = mesh.field({.name = "u", .boundaries = dirichlet(0)});
    return solve(SevenPoint{stencil}, u, rhs, {.tolerance = 1e-8}).iterations;
}

TEST(SevenPointAtScale, TakesFewIterationsForAnyWindAtACellPecletNumberOfTen) {
    for (const auto wind : {slanted, aligned, eddy})
        for (const bool is_upwind : {true, false})
            for (const int dimensions : {2, 3}) {
                const auto with = [&](int cells) {
                    return iterations_for({wind, 0.1 / cells, is_upwind},
                                          Mesh({.cells = std::vector(dimensions, cells)}, 1));
                };
                const int cells = dimensions == 2 ? 32 : 12;
                const int coarse = with(cells);
                EXPECT_LE(coarse, is_upwind ? 18 : 70);
                EXPECT_LE(with(4 * cells), 1.5 * coarse) << dimensions << "D, upwind: " << is_upwind;
            }
}

TEST(SevenPointAtScale, SeesAWindThatIsSlightInEachCell) {
    const Mesh mesh({.cells = {16384}}, 1);
    const Levels stencil = Transport{slanted, 0.8 / 20, false}.stencil(mesh);
    Levels u = mesh.field({.name = "u", .boundaries = Boundaries(dirichlet(0)).on(Side::high(0), dirichlet(1))});
    const Levels zero = mesh.field({.name = "zero"});
    EXPECT_LE(solve(SevenPoint{stencil}, u, zero).iterations, 30);
    EXPECT_LT(error_of(u, [](Point at, int) { return std::expm1(20 * at.x) / std::expm1(20); }), 1e-6);
}

TEST(SevenPoint, HasTheSameBitsOnAnyLayoutAndInAKeptSolver) {
    Solver kept;
    const auto outcome_on = [&](const Mesh& mesh, bool keeps) {
        Levels stencil = Transport{still, 1, true, 1}.stencil(mesh);
        const Levels rhs = mesh.field({.name = "rhs"}, rough);
        Levels u = mesh.field({.name = "u", .boundaries = dirichlet(1)});
        if (keeps) kept.solve(SevenPoint{stencil}, u, rhs, {.tolerance = 0.1});
        const Levels windy = Transport{slanted, 0.01, true, 1}.stencil(mesh);
        for (std::size_t level = 0; level < u.size(); ++level) {
            copy(windy[level], stencil[level]);
            fill(u[level], 0);
        }
        const SolveReport report = keeps ? kept.solve(SevenPoint{stencil}, u, rhs, {.tolerance = 1e-4})
                                         : solve(SevenPoint{stencil}, u, rhs, {.tolerance = 1e-4});
        return std::pair(report.history, digest_of(u));
    };
    for (const Mesh& mesh : {Mesh({.cells = {24, 16}, .periodic = {true, false}}, 3),
                             Mesh({.cells = {8, 8, 8}, .periodic = {false, true, false}}, 2)})
        EXPECT_EQ(outcome_on(mesh, false), outcome_on(mesh.reshuffled(2), true));
}

TEST(SevenPoint, NamesWhatIsWrong) {
    const Mesh mesh({.cells = {8, 8}}, 1);
    Levels u = mesh.field({.name = "u", .boundaries = dirichlet(0)});
    const Levels few = mesh.field({.name = "few", .components = 3}, rough);
    const Levels mixed = mesh.field({.name = "mixed", .components = 5}, rough);
    EXPECT_THAT(refusal([&] { solve(SevenPoint{few}, u, u); }), mentions("'few' has 3 components, and needs 5"));
    EXPECT_THAT(refusal([&] { solve(SevenPoint{mixed}, u, u); }), mentions("'mixed'", "one sign"));
    const Levels stencil = Transport{still, 1, true}.stencil(mesh);
    Field<double> x(mesh.layouts[0], {.name = "x", .centring = Centring::face(0)});
    Field<double> y(mesh.layouts[0], {.name = "y", .centring = Centring::face(1)});
    EXPECT_THAT(refusal([&] { fluxes(SevenPoint{stencil}, u, {x, y}); }), mentions("has no fluxes"));

    const Mesh two({.cells = {8, 8}, .periodic = {true, true}}, 2);
    const Levels singular = Transport{still, 1, true}.stencil(two);
    Levels free = two.field({.name = "free"}, rough);
    EXPECT_THAT(refusal([&] { solve(SevenPoint{singular}, free, free, {.remove_mean = true}); }),
                mentions("'free'", "where levels meet"));
}

}  // namespace
}  // namespace ashlar::test

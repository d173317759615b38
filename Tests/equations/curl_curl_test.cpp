#include "equations/meshes.hpp"

namespace ashlar::test {
namespace {

struct Edges {
    Levels x, y, z;

    Edges(const Mesh& mesh, const Boundaries& walls, const ValueAt& value = {}) {
        for (int axis = 0; axis < 3; ++axis)
            (*this)[axis] = mesh.field(
                {.name = std::string("e") + "xyz"[axis], .centring = Centring::edge(axis), .boundaries = walls},
                value ? [&](Point at, int) { return value(at, axis); } : ValueAt{});
    }

    Levels& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
    EdgeUnknown<double> unknown() { return {x, y, z}; }
    [[nodiscard]] EdgeFields<const double> given() const { return {x, y, z}; }
    [[nodiscard]] std::uint64_t digest() const { return digest_of(x) + 3 * digest_of(y) + 5 * digest_of(z); }

    double error(const ValueAt& exact) {
        double largest = 0;
        for (int axis = 0; axis < 3; ++axis)
            largest = std::max(largest, error_of((*this)[axis], [&](Point at, int) { return exact(at, axis); }));
        return largest;
    }
};

// The usual staggered differences, in a periodic box.
TEST(CurlCurl, IsTheUsualStencilWithCoefficientsOnTheirOwnPoints) {
    const Mesh mesh({.cells = {6, 4, 8}, .hi = {1, 0.5, 1}, .periodic = {true, true, true}}, 1);
    const Geometry geometry = mesh.layouts[0].geometry();
    const auto of = [&](int seed) {
        return [=](Index point, int axis) { return 1 + noise(wrapped(geometry, point), 3 * seed + axis); };
    };
    const auto e = of(0);
    const auto alpha = of(1);
    const auto beta = of(2);
    const auto curl = [&](Index face, int n) {
        const auto slope = [&](int along, int axis) {
            return (e(face + Index::unit(along), axis) - e(face, axis)) / geometry.spacing()[along];
        };
        return alpha(face, n) * (slope((n + 1) % 3, (n + 2) % 3) - slope((n + 2) % 3, (n + 1) % 3));
    };
    const auto left = [&](Index edge, int d) {
        const auto slope = [&](int along, int axis) {
            return (curl(edge, axis) - curl(edge - Index::unit(along), axis)) / geometry.spacing()[along];
        };
        return beta(edge, d) * e(edge, d) + slope((d + 1) % 3, (d + 2) % 3) - slope((d + 2) % 3, (d + 1) % 3);
    };
    Edges u(mesh, {});
    Edges rhs(mesh, {});
    Levels faces;
    Levels edges;
    for (int axis = 0; axis < 3; ++axis) {
        set_values(rhs[axis][0], [&](const Stored& at) { return left(at.point, axis); });
        set_values(faces.emplace_back(mesh.layouts[0], FieldSpec{.name = "factor", .centring = Centring::face(axis)}),
                   [&](const Stored& at) { return alpha(at.point, axis); });
        set_values(edges.emplace_back(mesh.layouts[0], FieldSpec{.name = "factor", .centring = Centring::edge(axis)}),
                   [&](const Stored& at) { return beta(at.point, axis); });
    }
    solve(CurlCurl{faces, edges}, u.unknown(), rhs.given(), {.tolerance = 1e-13});
    apply(CurlCurl{faces, edges}, {u.x, u.y, u.z}, {rhs.x, rhs.y, rhs.z});
    for (int axis = 0; axis < 3; ++axis) {
        EXPECT_LT(largest_error(u[axis][0], [&](const Stored& at) { return e(at.point, axis); }), 1e-9);
        EXPECT_LT(largest_error(rhs[axis][0], [&](const Stored& at) { return left(at.point, axis); }), 1e-9);
    }
}

// A constant across x, a field with no divergence, and a gradient. The x sides are planes of symmetry, and the others
// conductors.
struct Mode {
    int dimensions;
    double beta;

    static Boundaries walls() {
        return Boundaries(dirichlet(0.5)).on(Side::low(0), neumann()).on(Side::high(0), neumann());
    }

    [[nodiscard]] Point wave_vector() const { return {pi, dimensions > 1 ? 2 * pi : 0, dimensions > 2 ? pi : 0}; }
    // The gradient of cos(k x) sin(k y) sin(k z) has the same shape in each component as the other field.
    [[nodiscard]] double shape(Point at, int axis) const {
        const Point k = wave_vector();
        const auto factor = [&](int a) {
            return a >= dimensions ? 1 : (a == 0) == (a == axis) ? std::sin(k[a] * at[a]) : std::cos(k[a] * at[a]);
        };
        return (axis == 0 ? -1 : 1) * factor(0) * factor(1) * factor(2);
    }
    [[nodiscard]] double weighted(Point at, int axis, double of_constant, double of_curl, double of_gradient) const {
        const Point k = wave_vector();
        const Point across = dimensions == 3 ? Point{1, 1, -3} : dimensions == 2 ? Point{2, -1, 1} : Point{0, 1, 1};
        return (axis == 0 ? 0 : 0.5 * of_constant) +
               (of_curl * across[axis] + of_gradient * k[axis] / pi) * shape(at, axis);
    }
    [[nodiscard]] ValueAt exact() const {
        return [*this](Point at, int axis) { return weighted(at, axis, 1, 1, 1); };
    }
    [[nodiscard]] ValueAt source() const {
        const Point k = wave_vector();
        return [*this, squared = k.x * k.x + k.y * k.y + k.z * k.z](Point at, int axis) {
            return weighted(at, axis, beta, beta + squared, beta);
        };
    }

    [[nodiscard]] std::pair<int, double> solved_on(const Mesh& mesh) const {
        Edges u(mesh, walls());
        const Edges rhs(mesh, {}, source());
        const int iterations =
            solve(CurlCurl{.beta = beta}, {Unknown(u.x).with(dirichlet(0)), u.y, u.z}, rhs.given()).iterations;
        return {iterations, u.error(exact())};
    }
};

TEST(CurlCurl, ConvergesToAKnownFieldInEachDimension) {
    for (const int dimensions : {1, 2, 3}) {
        const Mode mode{dimensions, 50};
        const auto error_with = [&](int cells, int levels) {
            const auto [iterations, error] = mode.solved_on(Mesh({.cells = std::vector(dimensions, cells)}, levels));
            EXPECT_LE(iterations, 20);
            return error;
        };
        EXPECT_NEAR(error_with(8, 1) / error_with(16, 1), 4, 0.5) << dimensions;
        EXPECT_GT(error_with(8, 2) / error_with(16, 2), 1.7) << dimensions;
    }
}

TEST(CurlCurlAtScale, TakesFewIterationsForAnyBetaOnAnyLevels) {
    for (const double beta : {1e-4, 1.0, 1e4})
        for (const int levels : {1, 3})
            for (const int dimensions : {2, 3}) {
                const auto with = [&](int cells) {
                    const Mesh mesh({.cells = std::vector(dimensions, cells)}, levels);
                    Edges u(mesh, Mode::walls());
                    const Edges rhs(mesh, {}, rough);
                    return solve(CurlCurl{.beta = beta}, u.unknown(), rhs.given()).iterations;
                };
                const int cells = dimensions == 2 ? 32 : 8;
                const int coarse = with(cells);
                const int fine = with(4 * cells);
                SCOPED_TRACE(testing::Message()
                             << "beta " << beta << ", " << levels << " levels, " << dimensions << "D");

                EXPECT_LE(fine, levels == 1 ? 13 : 25);
                // Where beta rules on the coarser mesh, a few sweeps solve it.
                EXPECT_LE(fine, 1.5 * std::max(coarse, 8));
            }
}

double in_ball(Point at) { return std::hypot(at.x - 0.45, at.y - 0.5, at.z - 0.55) < 0.27 ? 1 : 0; }

TEST(CurlCurlAtScale, CopesWithAConductorOrAMagnetInAVacuum) {
    for (const int levels : {1, 2}) {
        const Mesh mesh({.cells = {16, 16, 16}}, levels);
        const Levels conductivity =
            mesh.field({.name = "sigma"}, [](Point at, int) { return 1e-4 + 1e4 * in_ball(at); });
        const Levels reluctivity = mesh.field({.name = "nu"}, [](Point at, int) { return 1 - 0.99 * in_ball(at); });
        for (const CurlCurl& equation : {CurlCurl{.beta = conductivity}, CurlCurl{.alpha = reluctivity}}) {
            const Edges rhs(mesh, {}, rough);
            Edges u(mesh, dirichlet());
            EXPECT_LE(solve(equation, u.unknown(), rhs.given(), {.tolerance = 1e-8}).iterations, 45) << levels;
        }
    }
}

TEST(CurlCurl, WithNoBetaSolvesForASourceWithNoDivergence) {
    const Mesh mesh({.cells = {8, 6, 7}}, 1);
    const Edges potential(mesh, dirichlet(), rough);
    Edges current(mesh, {});
    apply(CurlCurl{.beta = 0}, {potential.x, potential.y, potential.z}, {current.x, current.y, current.z});
    Edges u(mesh, dirichlet());
    EXPECT_LE(solve(CurlCurl{.beta = 0}, u.unknown(), current.given()).iterations, 10);
    apply(CurlCurl{.beta = 0}, {u.x, u.y, u.z}, {u.x, u.y, u.z});
    for (int axis = 0; axis < 3; ++axis) EXPECT_LT(distance_between(u[axis], current[axis]), 1e-7);
}

TEST(CurlCurl, ALevelByItselfKeepsTheSolutionOfAllAndOtherRatiosServe) {
    for (const Index ratio : {Index(2), Index(4, 2, 1)}) {
        const Mesh mesh({.cells = {8, 8, 8}}, 2, ratio);
        const Edges rhs(mesh, {}, rough);
        Edges all(mesh, Mode::walls());
        EXPECT_LE(solve(CurlCurl{.beta = 10}, all.unknown(), rhs.given()).iterations, 40);
        Edges upper(mesh, Mode::walls());
        const auto above = [&](int axis) { return Unknown(upper[axis][1]).above(all[axis][0]); };
        solve(CurlCurl{.beta = 10}, {above(0), above(1), above(2)}, rhs.given());
        for (int axis = 0; axis < 3; ++axis) {
            copy(all[axis][0], upper[axis][0]);
            EXPECT_LT(distance_between(upper[axis], all[axis]), 1e-9);
        }
    }
}

TEST(CurlCurl, HasTheSameBitsOnAnyLayoutAndInAKeptSolver) {
    Solver kept;
    const auto outcome_on = [&](const Mesh& mesh, bool keeps) {
        const Levels beta = mesh.field({.name = "beta"}, [](Point at, int) { return 2 + at.x; });
        const Edges rhs(mesh, {}, rough);
        const SolveOptions options{.tolerance = 1e-4};
        if (keeps) {
            Edges first(mesh, Mode::walls());
            kept.solve(CurlCurl{.beta = beta}, first.unknown(), first.given(), options);
        }
        Edges u(mesh, Mode::walls(), rough);
        const SolveReport report = keeps ? kept.solve(CurlCurl{.beta = beta}, u.unknown(), rhs.given(), options)
                                         : solve(CurlCurl{.beta = beta}, u.unknown(), rhs.given(), options);
        return std::pair(report.history, u.digest());
    };
    for (const Mesh& mesh : {Mesh({.cells = {16, 16}, .periodic = {true, false}}, 3),
                             Mesh({.cells = {8, 8, 8}, .periodic = {false, false, true}}, 2)})
        EXPECT_EQ(outcome_on(mesh, false), outcome_on(mesh.reshuffled(3), true));
}

TEST(CurlCurl, NamesWhatIsWrong) {
    const WithoutTraps quiet;
    const Mesh mesh({.cells = {4, 4, 4}}, 1);
    Edges u(mesh, dirichlet());
    const auto solving = [&](const CurlCurl& equation, const EdgeUnknown<double>& unknown, const Edges& rhs) {
        return refusal([&] { solve(equation, unknown, rhs.given()); });
    };
    EXPECT_THAT(solving({}, {u.x, u.z, u.y}, u), mentions("'ez'", "must be on y edges"));
    EXPECT_THAT(solving({.beta = -1}, u.unknown(), u), mentions("beta is -1"));
    EXPECT_THAT(solving({}, {u.x, Unknown(u.y).with(neumann(1)), u.z}, u), mentions("'ey'", "cannot use"));
    EXPECT_THAT(solving({}, u.unknown(), Edges(mesh, {}, [](Point, int axis) { return axis == 2 ? NAN : 0; })),
                mentions("right-hand side 'ez' is NaN"));
    EXPECT_THAT(solving({.beta = 0}, u.unknown(), Edges(mesh, {}, rough)),
                mentions("the solve for 'ex', 'ey' and 'ez'", "beta is zero"));
    Edges round(Mesh({.cells = {4, 4}, .coordinates = Coordinates::cylindrical}, 1), dirichlet());
    EXPECT_THAT(solving({}, round.unknown(), round), mentions("CurlCurl needs a Cartesian mesh"));
}

}  // namespace
}  // namespace ashlar::test

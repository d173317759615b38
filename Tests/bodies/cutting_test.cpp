#include <ashlar/ashlar.hpp>

#include "bodies/cut_meshes.hpp"

namespace ashlar::test {
namespace {

// Of the part of the unit square or cube in which normal . x < level, by inclusion and exclusion of simplices.
double volume_under_plane(Point normal, double level, int dimensions) {
    double sum = 0;
    for (int corner = 0; corner < 1 << dimensions; ++corner) {
        const double height = level - inner(normal, detail::as_point(detail::corner_of(corner)));
        sum += (std::popcount(unsigned(corner)) % 2 == 0 ? 1 : -1) * std::pow(greater(height, 0.0), dimensions);
    }
    return sum / (dimensions == 2 ? 2 * normal.x * normal.y : 6 * normal.x * normal.y * normal.z);
}

TEST(Cutting, IsExactForPlanes) {
    Dice dice(1);
    for (int trial = 0; trial < 8; ++trial) {
        const int dimensions = 2 + trial % 2;
        const auto any = [&] { return dice.roll(1, 9) / 9.0; };
        const Point normal{any(), any(), dimensions == 3 ? any() : 0};
        const Point on_plane{any() * 0.9, 0.5, dimensions == 3 ? 0.5 : 0};
        const Layout layout = cut_by(Body::half_space(on_plane, normal), unit_mesh(9, dimensions), 5);
        const double level = inner(normal, on_plane);
        const CutReport report = report_cuts(layout);
        EXPECT_NEAR(report.solid_volume, volume_under_plane(normal, level, dimensions), 1e-13) << trial;
        // The area is the rate at which the volume grows as the plane moves.
        const double growth = (volume_under_plane(normal, level + 1e-5, dimensions) -
                               volume_under_plane(normal, level - 1e-5, dimensions)) /
                              2e-5;
        EXPECT_NEAR(report.wall_area, growth * length_of(normal), 1e-4) << trial;
        EXPECT_EQ(report.altered_cells, 0);
    }
}

TEST(Cutting, StoresEachQuantity) {
    // The wall halves the cells of the second column.
    const Layout layout = cut_by(Body::half_space({0.375, 0, 0}, {-1, 0, 0}).numbered(7), unit_mesh(4, 2));
    const auto in_column = [&](CutQuantity quantity, int component = 0, Centring centring = {}) {
        return Gathered(cuts_of(layout, quantity, component + 1, centring), component)({1, 2, 0});
    };
    EXPECT_NEAR(in_column(CutQuantity::fraction), 0.5, 1e-13);
    EXPECT_NEAR(in_column(CutQuantity::aperture, 0, Centring::face(1)), 0.5, 1e-13);
    EXPECT_NEAR(in_column(CutQuantity::centroid), 0.3125, 1e-13);
    EXPECT_NEAR(in_column(CutQuantity::wall_centroid, 1), 0.625, 1e-13);
    EXPECT_NEAR(in_column(CutQuantity::wall_normal), 1, 1e-13);
    EXPECT_NEAR(in_column(CutQuantity::wall_area), 0.25, 1e-13);
    EXPECT_EQ(in_column(CutQuantity::body), 7);
    EXPECT_THAT(refusal([&] { cuts_of(layout, CutQuantity::aperture); }), mentions("'cuts'", "faces"));
}

TEST(BodyAccuracy, VolumesAndAreasAreOfSecondOrder) {
    const Point centre{0.51, 0.52, 0.53};
    const auto errors = [&](int cells) {
        const CutReport report = report_cuts(cut_by(Body::sphere(centre, 0.3), unit_mesh(cells, 3)));
        EXPECT_LT(length_of(report.solid_centroid - centre), 1e-4);
        return std::pair(report.solid_volume / (0.036 * pi) - 1, report.wall_area / (0.36 * pi) - 1);
    };
    const auto [coarse, fine] = std::pair(errors(24), errors(48));
    EXPECT_NEAR(coarse.first / fine.first, 4, 0.3);
    EXPECT_NEAR(coarse.second / fine.second, 4, 0.3);
}

TEST(Cutting, RevolvesAnRZMesh) {
    const Geometry mesh({.cells = {12, 12}, .coordinates = Coordinates::cylindrical});
    const CutReport cone = report_cuts(cut_by(Body::cone({0, 0.25, 0}, {0, 1, 0}, pi / 6), mesh));
    const double radius = 0.75 * std::tan(pi / 6);
    EXPECT_NEAR(cone.solid_volume, pi * radius * radius * 0.75 / 3, 1e-12);
    EXPECT_NEAR(cone.wall_area, 2 * pi * radius * radius, 1e-12);
}

TEST(Cutting, CombinesAndMovesBodies) {
    const Geometry mesh = unit_mesh(16, 2);
    const auto volume = [&](const Body& body) { return report_cuts(cut_by(body, mesh)).solid_volume; };
    // Corners that lie on nodes are kept, but for those where two boxes cross: each loses or gains half a cell.
    const Body a = Body::box({0.125, 0.125, -1}, {0.625, 0.5, 1});
    const Body b = a.moved({0.25, 0.25, 0});
    EXPECT_NEAR(volume(a), 0.1875, 1e-14);
    EXPECT_NEAR(volume(a | b), 2 * 0.1875 - 0.03125, 0.004);
    EXPECT_NEAR(volume(a & b), 0.03125, 1e-14);
    EXPECT_NEAR(volume(a - b), 0.1875 - 0.03125, 0.004);
    const Body step = Body::box({0.6, -1e30, -1}, {1e30, 0.2, 1});
    EXPECT_NEAR(report_cuts(cut_by(step, Geometry({.cells = {60, 20}, .hi = {3, 1}}))).solid_volume, 0.48, 1e-13);
    EXPECT_NEAR(volume(~a) + volume(a), 1, 1e-12);

    const Body disc =
        Body::cylinder({0.2, 0.125, 0}, {0, 0, 1}, 0.1).scaled(2).rotated({0.5, 0.5, 0}, {0, 0, 1}, pi / 2);
    const CutReport report = report_cuts(cut_by(disc, mesh));
    EXPECT_LT(length_of(report.solid_centroid - Point{0.75, 0.4, 0}), 1e-3);
    EXPECT_NEAR(report.solid_volume, 0.04 * pi, 0.003);
    const Formula same(runtime(), "0.04 - (x - 0.75)^2 - (y - 0.4)^2", place_and_time(mesh));
    EXPECT_NEAR(volume(Body::formula(same)), report.solid_volume, 1e-9);
}

TEST(Cutting, CountsWallsThatAreTooThin) {
    const Body sheet = Body::half_space({0.52, 0.5, 0}, {1, 0.1, 0}) - Body::half_space({0.5199, 0.5, 0}, {1, 0.1, 0});
    const CutReport report = report_cuts(cut_by(sheet, unit_mesh(16, 2)));
    EXPECT_GE(report.altered_cells, 16);
    EXPECT_GT(report.wall_area, 2);
}

TEST(Cutting, GivesAllLevelsTheSameFluidOnAnyLayout) {
    for (const int dimensions : {2, 3}) {
        std::set<std::uint64_t> digests;
        for (const int max_box : {Layout::no_limit, 4}) {
            Hierarchy hierarchy(runtime(), unit_mesh(8, dimensions), left_half_refined(max_box));
            AmrField<double> one(hierarchy, {.name = "one"});
            AmrField<float> single(hierarchy, {.name = "single", .ghosts = 1, .boundaries = neumann()});
            embed(Body::sphere({0.51, 0.52, dimensions == 3 ? 0.53 : 0}, 0.3), hierarchy);
            hierarchy.build([&](const Level& level) {
                set_in_fluid(one[level], [](Point, int) { return 1; }, 1e6);
                fill(single[level], 2);
            });
            const double solid = report_cuts(hierarchy[0].layout).solid_volume;
            EXPECT_NEAR(report_cuts(hierarchy).solid_volume, solid, 1e-14);
            EXPECT_NEAR(integral(one), 1 - solid, 1e-14);
            EXPECT_NEAR(norm_max(one), 1, 1e-14);
            single.fill_ghosts();
            EXPECT_TRUE(holds(single[1], [](const Stored&) { return 2; }));
            digests.insert(digest(cuts_of(hierarchy[1].layout, CutQuantity::centroid, 3)));
        }
        EXPECT_EQ(digests.size(), 1U);
    }
}

TEST(Cutting, FindsTheDistanceToTheWall) {
    for (const int dimensions : {2, 3}) {
        const Point centre{0.3, 0.45, dimensions == 3 ? 0.5 : 0};
        const Geometry mesh = unit_mesh(dimensions == 3 ? 8 : 16, dimensions, true);
        Field<double> distance(cut_by(Body::sphere(centre, 0.27), mesh), {.name = "distance"});
        store_wall_distances(distance);
        const Gathered found(distance);
        for_each_point(mesh.domain(), [&](Index cell) {
            Point way = detail::times(mesh.host_position(cell), detail::as_point(mesh.active())) - centre;
            way = way - Point{std::round(way.x), std::round(way.y), 0};
            EXPECT_NEAR(found(cell), length_of(way) - 0.27, dimensions == 3 ? 0.02 : 0.004) << to_string(cell);
        });
    }
}

TEST(Probes, LeaveOutTheBody) {
    const WithoutTraps some_are_nan;
    Hierarchy hierarchy(runtime(), unit_mesh(16, 2), left_half_refined(8));
    AmrField<double> u(hierarchy, {.name = "u"});
    embed(Body::sphere({0.5, 0.5, 0}, 0.25), hierarchy);
    const auto plane = [](Point at, int /*component*/) { return 1 + 2 * at.x - 3 * at.y; };
    hierarchy.build([&](const Level& level) { set_in_fluid(u[level], plane, 1e6); });
    for (int turn = 0; turn < 12; ++turn)
        for (const double radius : {0.25, 0.27}) {
            const Point at = Point{0.5, 0.5, 0} + radius * Point{std::cos(turn * pi / 6), std::sin(turn * pi / 6), 0};
            EXPECT_NEAR(probe(u, at), plane(at, 0), 1e-6) << turn;
        }
    EXPECT_TRUE(std::isnan(probe(u, {0.45, 0.5})));
    EXPECT_LT(locate_maximum(u).value, 3);
}

std::vector<double> moments_of_normal(const AmrField<double>& u) {
    return wall_integral(
        "moment", u, [] ASHLAR_KERNEL(BodyWall wall, View<const double>) { return wall.position.y * wall.normal.y; });
}

// By Archimedes, and by the divergence theorem.
TEST(Forces, OfALinearPressureAreTheBuoyancyOfEachBody) {
    Hierarchy hierarchy(runtime(), unit_mesh(16, 2), left_half_refined());
    AmrField<double> cells(hierarchy, {.name = "cells", .ghosts = 1, .boundaries = Boundary::extrapolated_linearly()});
    AmrField<double> nodes(hierarchy, {.name = "nodes", .centring = Centring::node()});
    embed(Body::sphere({0.5, 0.3, 0}, 0.2) | Body::sphere({0.3, 0.75, 0}, 0.1).numbered(5), hierarchy);
    hierarchy.build([&](const Level& level) {
        set_in_fluid(cells[level], [](Point at, int) { return 9 - at.y; });
        set_values(nodes[level],
                   [&](const Stored& at) { return 9 - level.geometry.host_position(at.point, Centring::node()).y; });
    });
    cells.fill_ghosts();
    for (const AmrField<double>* pressure : {&cells, &nodes}) {
        const std::vector<Point> forces = pressure_forces(*pressure);
        EXPECT_LT(length_of(forces[0] - Point{0, 0.04 * pi, 0}), 0.001);
        EXPECT_LT(length_of(forces[5] - Point{0, 0.01 * pi, 0}), 0.001);
        EXPECT_EQ(length_of(forces[1]), 0);
    }
    EXPECT_NEAR(moments_of_normal(cells)[5], -0.01 * pi, 0.001);
}

TEST(Checkpoints, RefuseAnotherBody) {
    if (!ASHLAR_HAS_HDF5) GTEST_SKIP() << "no checkpoints";
    const auto with = [](const Body& body, int max_level, const std::function<void(Hierarchy&)>& use) {
        Hierarchy hierarchy(runtime(), unit_mesh(8, 2), {.max_level = max_level});
        const AmrField<double> u(hierarchy, {.name = "u"});
        embed(body, hierarchy);
        return refusal([&] { use(hierarchy); });
    };
    const std::string path = scratch_folder() + "/chk";
    const auto tilted = [](double angle) {
        return Body::box({0.2, 0.4, -1}, {0.8, 0.6, 1}).rotated({0.5, 0.5, 0}, {0, 0, 1}, angle);
    };
    const auto read = [&](Hierarchy& hierarchy) { read_checkpoint(path, hierarchy); };
    const std::string accepted = with(tilted(0.2), 1, [&](Hierarchy& hierarchy) {
        hierarchy.build([](const Level&) {});
        write_checkpoint(path, hierarchy);
    });
    EXPECT_EQ(accepted, refusal([] {}));
    EXPECT_EQ(with(tilted(0.2), 1, read), accepted);
    EXPECT_EQ(with(tilted(0.2), 2, read), accepted);
    EXPECT_THAT(with(tilted(-0.2), 1, read), mentions("another body"));
    EXPECT_THAT(with(tilted(0.2).numbered(1), 1, read), mentions("another body"));
    EXPECT_THAT(with({}, 1, read), mentions("with a body", "none"));
}

TEST(Bodies, AreRefusedWithTheCause) {
    const WithoutTraps one_is_nan;
    const Body ball = Body::sphere({0.5, 0.5, 0}, 0.25);
    EXPECT_THAT(refusal([] { Body::sphere({}, -1); }), mentions("radius"));
    EXPECT_THAT(refusal([] { Body::cone({}, {1, 0, 0}, 15); }), mentions("radians"));
    EXPECT_THAT(refusal([&] { static_cast<void>(ball.numbered(256)); }), mentions("0 to 255"));
    EXPECT_THAT(refusal([&] { cut_by(ball, unit_mesh(8, 1)); }), mentions("2D or 3D"));
    EXPECT_THAT(refusal([&] { cut_by(ball, Geometry({.cells = {8, 8}, .grading = {2, 1}})); }), mentions("grading"));
    const Geometry mesh = unit_mesh(8, 2);
    EXPECT_THAT(refusal([&] { cut_by(Body::formula({runtime(), "sqrt(x - 0.5) - 0.3", place_and_time(mesh)}), mesh); }),
                mentions("NaN at or near ("));

    Hierarchy hierarchy(runtime(), mesh);
    AmrField<double> u(hierarchy, {.name = "u", .boundaries = neumann()});
    const ImplicitDiffusion diffusion(u);
    embed(ball, hierarchy);
    EXPECT_THAT(refusal([&] { embed(ball, hierarchy); }), mentions("already"));
    EXPECT_THAT(refusal([&] { hierarchy.build([](const Level&) {}); }), mentions("ImplicitDiffusion", "body"));
}

}  // namespace
}  // namespace ashlar::test

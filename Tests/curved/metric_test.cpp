#include "ashlar/amr/face_vector.hpp"
#include "ashlar/amr/integral.hpp"
#include "ashlar/amr/probe.hpp"
#include "ashlar/amr/stored_fluxes.hpp"
#include "ashlar/base/inputs.hpp"
#include "ashlar/mesh/measures.hpp"
#include "ashlar/mesh/metric_fields.hpp"
#include "curved/meshes.hpp"

namespace ashlar::test {
namespace {

std::string refusal_of_keys(const std::string& text) {
    return refusal([&] {
        Inputs inputs("mesh.cells = 8 8 8\n" + text);
        Geometry::from_inputs(inputs);
    });
}

TEST(CurvedDomains, AreRefusedByName) {
    EXPECT_THAT(refusal_of_keys("mesh.coordinates = cylindrical\nmesh.lo = -1 0 0"), mentions("mesh.lo", "negative"));
    EXPECT_THAT(refusal_of_keys("mesh.coordinates = spherical\nmesh.periodic = 1 0 1"),
                mentions("mesh.periodic", "radius"));
    EXPECT_THAT(refusal_of_keys("mesh.coordinates = spherical\nmesh.hi = 1 180 1"),
                mentions("mesh.hi", "theta", "radians"));
    EXPECT_THAT(refusal_of_keys("mesh.coordinates = cylindrical\nmesh.hi = 1 1 360"), mentions("mesh.hi", "phi"));
    EXPECT_THAT(refusal_of_keys("mesh.grading = 1 -2 1"), mentions("mesh.grading", "positive"));
    EXPECT_THAT(refusal([] { Geometry({.cells = {8}, .maps = {[](double x) { return x + std::sin(20 * x) / 2; }}}); }),
                mentions("map of x", "does not increase"));
    EXPECT_THAT(refusal([] { shape_called("r-z").with(8).require_uniform("this"); }),
                mentions("this needs", "cylindrical"));
}

TEST(CurvedDomains, TakeAnglesAsPeopleTypeThem) {
    const Geometry typed({.cells = {4, 4, 4}, .hi = {1, 3.1416, 6.2832}, .coordinates = Coordinates::spherical});
    EXPECT_EQ(typed, Geometry({.cells = {4, 4, 4}, .coordinates = Coordinates::spherical}));
}

TEST(GradedAxes, GoOnAlikeOnFinerLevels) {
    const Geometry graded({.cells = {10}, .grading = {100}});
    const auto width = [&](int cell) {
        return graded.host_coordinate(0, cell + 1, Centring::node()) -
               graded.host_coordinate(0, cell, Centring::node());
    };
    EXPECT_NEAR(width(9) / width(0), 100, 1e-10);
    const Geometry fine =
        Geometry({.cells = {8}, .lo = {1}, .hi = {256}, .maps = {[](double r) { return std::log(r); }}}).refined(4);
    for (int node = 0; node <= 32; ++node)
        EXPECT_NEAR(fine.host_coordinate(0, node, Centring::node()) / std::exp2(node / 4.0), 1, 1e-13);
}

TEST(Metrics, GiveTheVolumeAndProbeAcrossLevels) {
    for (const MeshShape& shape : all_shapes()) {
        SCOPED_TRACE(shape.name);
        Hierarchy hierarchy(runtime(), shape.with(8), refined_corner(shape.with(8), 4));
        AmrField<double> one(hierarchy, {.name = "one"});
        AmrField<double> x(hierarchy, {.name = "x", .ghosts = 1, .boundaries = Boundary::extrapolated_linearly()});
        hierarchy.build([&](const Level& level) {
            set_at(one[level], [](Point, int) { return 1; });
            set_at(x[level], [](Point at, int) { return at.x; });
        });
        const double volume = std::array{1.0, pi, 4 * pi / 3}[int(shape.coordinates)];
        EXPECT_NEAR(integral(one), volume, 1e-14);
        EXPECT_NEAR(probe(x, {0.85, 0.9, 0.9}), 0.85, 1e-14);
    }
}

TEST(Metrics, AreStoredForCodeThatReadsFields) {
    const Layout layout(runtime(), shape_called("r-z").with(8), 4);
    Field<double> cells(layout, {.name = "cells"});
    Field<double> faces(layout, {.name = "faces", .centring = Centring::face(0)});
    store_metric(MetricQuantity::volume, cells);
    store_metric(MetricQuantity::area, faces);
    EXPECT_LT(errors_of(cells, [](Point at, int) { return 2 * pi * at.x / 64; }).largest, 1e-16);
    EXPECT_LT(errors_of(faces, [](Point at, int) { return 2 * pi * at.x / 8; }).largest, 1e-15);
    EXPECT_THAT(refusal([&] { store_metric(MetricQuantity::area, cells); }), mentions("'cells'", "faces"));
}

// Beyond the axis the coordinates of a ghost still name a place, and the directions there. So a field that is smooth in
// space has its own values in those ghosts.
TEST(SingularSides, ShowTheFarSideWithEachComponentsParity) {
    for (const MeshShape& shape : all_shapes()) {
        if (shape.coordinates == Coordinates::cartesian) continue;
        SCOPED_TRACE(shape.name);
        const double skew = shape.dimensions == 3 ? 1 : 0;
        const double polar = shape.dimensions > 1 ? 1 : 0;
        const auto value = [&](Point at, int component) {
            const Point x = to_space(shape.coordinates, at);
            const bool is_disc = shape.dimensions == 1 && shape.coordinates == Coordinates::cylindrical;
            const Point flow =
                (is_disc ? Point{x.x, x.y, 0} : x) + polar * Point{-x.y, x.x, 1} + skew * Point{1, 2 + x.z, x.x};
            return component == 0 ? 1 + polar * x.z + skew * (x.x + 2 * x.y)
                                  : inner(flow, direction(shape.coordinates, at, component - 1));
        };
        const Geometry geometry = shape.with(8);
        for (const int max_box : {8, 3}) {
            Field<double> field(Layout(runtime(), geometry, max_box), {.name = "field",
                                                                       .components = 4,
                                                                       .ghosts = 2,
                                                                       .boundaries = neumann(),
                                                                       .along = {FieldSpec::scalar, 0, 1, 2}});
            set_values(field, [&](const Stored& at) {
                return at.is_ghost ? -77 : value(geometry.host_position(at.point), at.component);
            });
            fill_ghosts(field);
            double largest = 0;
            for (int box = 0; box < field.layout().local_count(); ++box) {
                const HostBox<double> host = field.to_host(box);
                for_each_stored(field, box, [&](const Stored& at) {
                    const bool is_past_lid =
                        shape.coordinates == Coordinates::cylindrical && (at.point.y < 0 || at.point.y > 7);
                    if (at.point.x > 7 || is_past_lid) return;
                    largest = std::max(largest, std::abs(host(at.point, at.component) -
                                                         value(geometry.host_position(at.point), at.component)));
                });
            }
            EXPECT_LT(largest, 1e-13);
        }
    }
}

template <class T>
void expect_far_side_and_integral() {
    Hierarchy hierarchy(runtime(), shape_called("cylinder").with(8),
                        refined_corner(shape_called("cylinder").with(8), 4));
    AmrField<T> outwards(hierarchy,
                         {.name = "outwards", .ghosts = 1, .boundaries = Boundary::extrapolated(), .along = {0}});
    hierarchy.build([&](const Level& level) { set_values(outwards[level], [](const Stored&) { return 3; }); });
    outwards.fill_ghosts();
    EXPECT_TRUE(holds(outwards[0], [](const Stored& at) { return at.point.x < 0 ? -3 : 3; }));
    EXPECT_NEAR(integral(outwards), 3 * pi, 1e-13);
}

TEST(SingularSides, TakeFloatsAndIntegersToo) {
    expect_far_side_and_integral<float>();
    expect_far_side_and_integral<int>();
}

// The flux is the position, whose divergence is 3.
template <class T>
void expect_divergence_of_stored_fluxes(double tolerance) {
    Hierarchy hierarchy(runtime(), shape_called("graded r-z").with(8),
                        refined_corner(shape_called("graded r-z").with(8), 4));
    AmrField<T> u(hierarchy, {.name = "u", .ghosts = 1, .boundaries = neumann()});
    hierarchy.build([](const Level&) {});
    step_to(hierarchy, 0.5, [&](const Level& level) {
        std::vector<Field<double>> fluxes = make_faces(level.layout);
        for (int axis = 0; axis < 2; ++axis) set_at(fluxes[axis], [&](Point at, int) { return at[axis]; });
        apply_stored_fluxes(u, level, fluxes);
    });
    for (const Level& level : hierarchy.levels()) {
        EXPECT_NEAR(minimum(u[level]), -1.5, tolerance);
        EXPECT_NEAR(maximum(u[level]), -1.5, tolerance);
    }
}

TEST(Metrics, GiveTheDivergenceOfStoredFluxes) {
    expect_divergence_of_stored_fluxes<double>(1e-13);
    expect_divergence_of_stored_fluxes<float>(1e-6);
}

TEST(CurvedFaceVectors, KeepNoDivergenceThroughStepsAndRegrids) {
    for (const MeshShape& shape : all_shapes()) {
        if (shape.dimensions == 1) continue;
        SCOPED_TRACE(shape.name);
        Hierarchy hierarchy(runtime(), shape.with(8), {.max_level = 1, .tile = 4, .max_box = 4});
        const FieldSpec spec{.name = "b", .ghosts = 1, .boundaries = Boundary::extrapolated()};
        AmrField<double> x(hierarchy, FaceVector::component_spec(spec, 0));
        AmrField<double> y(hierarchy, FaceVector::component_spec(spec, 1));
        AmrField<double> z(hierarchy, FaceVector::component_spec(spec, 2));
        FaceVector b(x, y, z);
        hierarchy.build([](const Level&) {}, tagger([](const Level&, Index cell) { return cell == 0; }));
        const auto edges_of = [&](const Level& level) {
            EdgeVector edges = FaceVector::make_edges(level);
            for (int axis = 0; axis < 3; ++axis)
                set_at(edges[axis], [&](Point at, int) {
                    const Point p = to_space(shape.coordinates, at);
                    return inner({-p.y * p.z, p.x * p.z, square(p.x) + square(p.y)},
                                 direction(shape.coordinates, at, axis)) *
                           (1 + level.time);
                });
            return edges;
        };
        RungeKutta stepper({&x, &y, &z}, 2);
        const auto advance = [&](const Level& level) {
            if (hierarchy[0].time < 0.15) return b.apply_curl(level, edges_of(level));
            stepper.step(level, [&](const Stage& stage) { b.apply_curl(stage, edges_of(level)); });
        };
        for (int step = 0; step < 2; ++step) {
            step_to(hierarchy, 0.1 * (step + 1), advance);
            hierarchy.regrid(
                0, tagger([&](const Level& level, Index cell) { return cell == 5 * step * level.geometry.active(); }));
        }
        EXPECT_GT(norm_max(y[0]) + norm_max(z[0]), 0.01);
        EXPECT_LT(b.relative_divergence(), 1e-13);
    }
}

}  // namespace
}  // namespace ashlar::test

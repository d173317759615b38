#include "ashlar/base/config.hpp"
#include "ashlar/io/checkpoint.hpp"
#include "ashlar/io/picture/slice.hpp"
#include "ashlar/io/plot.hpp"
#include "ashlar/io/stored_state.hpp"
#include "ashlar/mesh/measures.hpp"
#include "curved/meshes.hpp"

namespace ashlar::test {
namespace {

struct Heights {
    Hierarchy hierarchy;
    AmrField<double> height;

    explicit Heights(const Geometry& geometry)
        : hierarchy(runtime(), geometry, refined_corner(geometry, 8)), height(hierarchy, {.name = "height"}) {}

    void build() {
        hierarchy.build([&](const Level& level) {
            set_at(height[level],
                   [&](Point at, int) { return inner(to_space(level.geometry.coordinates(), at), {1, 0, 2}); });
        });
    }
    [[nodiscard]] Snapshot snapshot() const { return {{{{&height[0]}}, {{&height[1]}}}}; }
};

TEST(CurvedPlots, AreReadBackOnTheirOwnMeshOnly) {
    for (const MeshShape& shape : all_shapes()) {
        SCOPED_TRACE(shape.name);
        Heights made(shape.with(8));
        made.build();
        const std::string path = scratch_folder() + "/plt";
        write_plot(path, made.snapshot());
        const StoredState state(path);
        for (const Level& level : made.hierarchy.levels())
            EXPECT_EQ(state.contents().levels[level.number].geometry, level.geometry);

        Field<double> again(made.hierarchy[0].layout, {.name = "height"});
        state.fill(again);
        EXPECT_EQ(digest(again), digest(made.height[0]));
        Field<double> flat(Layout(runtime(), shape.with(8).flattened()), {.name = "height"});
        EXPECT_THAT(refusal([&] { state.fill(flat); }),
                    mentions(shape.coordinates == Coordinates::cartesian ? "mesh.grading" : "mesh.coordinates"));
    }
}

TEST(CurvedPictures, ShowTrueShapes) {
    Heights ball(shape_called("ball").with(32));
    ball.build();
    const auto expect_shape = [&](const ImageOptions& options, int width, const auto& value) {
        const detail::Slice slice = detail::take_slice(ball.snapshot(), options);
        EXPECT_EQ(slice.width, width);
        EXPECT_EQ(slice.height, 128);
        int wrong = 0;
        for_each_point(Box::of_extent({width, 128, 1}), [&](Index pixel) {
            const Point at{(pixel.x + 0.5 + 64 - width) / 64, (pixel.y + 0.5 - 64) / 64, 0};
            const bool is_shown = slice.level_at(pixel.x, pixel.y) != detail::Slice::no_level;
            wrong += int{is_shown != (inner(at, at) < 1) ||
                         (is_shown && std::abs(slice.values[slice.pixel(pixel.x, pixel.y)] - value(at)) > 0.22)};
        });
        EXPECT_EQ(wrong, 0);
    };
    expect_shape({.axis = 2, .position = 0, .pixels = 128}, 64, [](Point at) { return at.x + 2 * at.y; });
    expect_shape({.axis = 1, .pixels = 128}, 128, [](Point at) { return at.x; });
}

TEST(CurvedPictures, NameWhatRunsAcrossAndUp) {
    const auto names = [](Coordinates coordinates, int normal) {
        const Geometry mesh({.cells = {8, 8, 8}, .coordinates = coordinates});
        const detail::Plane plane = detail::Plane::normal_to(mesh, normal);
        return std::string(plane.name(mesh, 0)) + ", " + plane.name(mesh, 1);
    };
    EXPECT_EQ(names(Coordinates::spherical, 2), "r sin(theta), z");
    EXPECT_EQ(names(Coordinates::spherical, 1), "r cos(phi), r sin(phi)");
    EXPECT_EQ(names(Coordinates::cylindrical, 2), "r, z");
    EXPECT_EQ(names(Coordinates::cylindrical, 1), "x, y");
}

#if ASHLAR_HAS_HDF5
TEST(CurvedPlots, AreRefusedInHdf5) {
    EXPECT_THAT(refusal([] { require_plottable(shape_called("r-z").with(8), {}, {.format = PlotFormat::hdf5}); }),
                mentions("curved or graded", "plotfile"));
}

TEST(CurvedCheckpoints, HoldTheMesh) {
    const MeshShape shape = shape_called("graded r-z");
    Heights made(shape.with(8));
    made.build();
    const std::string fresh = scratch_folder() + "/chk";
    write_checkpoint(fresh, made.hierarchy);
    for (const std::string& path : {fresh, std::string(STORED_FILES "/version_2")}) {
        Heights restored(shape.with(8));
        read_checkpoint(path, restored.hierarchy);
        for (const Level& level : restored.hierarchy.levels()) {
            const Gathered expected(made.height[level.number]);
            const Gathered found(restored.height[level]);
            for_each_cell_of(level,
                             [&](Index cell) { EXPECT_NEAR(found(cell), expected(cell), path == fresh ? 0 : 1e-14); });
        }
        Heights even(shape_called("r-z").with(8));
        EXPECT_THAT(refusal([&] { read_checkpoint(path, even.hierarchy); }), mentions("along r", "mesh.grading"));
        Heights flat(shape.with(8).flattened());
        EXPECT_THAT(refusal([&] { read_checkpoint(path, flat.hierarchy); }),
                    mentions("mesh.coordinates = cylindrical"));
    }
}
#endif

}  // namespace
}  // namespace ashlar::test

#include "ashlar/amr/face_vector.hpp"

#include "ashlar/mesh/ghosts.hpp"
#include "support/hierarchies.hpp"

namespace ashlar::test {
namespace {

struct Magnet {
    Hierarchy hierarchy;
    int ghosts = 0;
    AmrField<double> x{hierarchy, FaceVector::component_spec({.name = "b", .ghosts = ghosts}, 0)};
    AmrField<double> y{hierarchy, FaceVector::component_spec({.name = "b", .ghosts = ghosts}, 1)};
    AmrField<double> z{hierarchy, FaceVector::component_spec({.name = "b", .ghosts = ghosts}, 2)};
    FaceVector b{x, y, z};

    // With an electric field that is noise, and so differs between the levels.
    void step(int level, double end, int& seed) {
        const double start = hierarchy[level].time;
        hierarchy.begin_step(level, end);
        const Geometry geometry = hierarchy[level].geometry;
        EdgeVector edges = FaceVector::make_edges(hierarchy[level]);
        for (Field<double>& along : edges) {
            set_values(along, [&](const Stored& at) { return noise(wrapped(geometry, at.point), seed); });
            along.mark_written();
            ++seed;
        }
        b.apply_curl(hierarchy[level], edges);
        if (level + 1 == hierarchy.level_count()) return;
        step(level + 1, (start + end) / 2, seed);
        if (level + 2 < hierarchy.level_count()) hierarchy.regrid(level + 1, tagger(random_tags(seed)));
        step(level + 1, end, seed);
        hierarchy.synchronise(level);
    }

    [[nodiscard]] double largest_divergence() const {
        double largest = 0;
        for (const Level& level : hierarchy.levels()) {
            const std::array faces{Gathered(x[level]), Gathered(y[level]), Gathered(z[level])};
            for_each_cell_of(level, [&](Index cell) {
                double total = 0;
                for (int axis = 0; axis < level.geometry.dimensions(); ++axis)
                    total += (faces[axis](cell + Index::unit(axis)) - faces[axis](cell)) *
                             level.geometry.inverse_spacing()[axis];
                largest = std::max(largest, std::abs(total));
            });
        }
        return largest;
    }
};

TEST(FaceVector, StaysFreeOfDivergenceThroughSubcyclesAndRegridsOnAnyBoxes) {
    for (int trial = 0; trial < 12; ++trial) {
        Dice dice(trial);
        const Geometry geometry = random_geometry(dice, 7);
        AmrSettings settings = random_settings(dice, geometry.dimensions() == 3 && trial % 4 != 0 ? 1 : 2);
        std::vector<std::uint64_t> digests;
        for (const int max_box : {int{Layout::no_limit}, settings.tile}) {
            settings.max_box = max_box;
            Magnet magnet{Hierarchy(runtime(), geometry, settings)};
            magnet.hierarchy.build({});
            int seed = 0;
            for (int step = 1; step <= 3; ++step) {
                magnet.step(0, 0.01 * step, seed);
                EXPECT_LT(magnet.largest_divergence(), 1e-11) << "trial " << trial;
                magnet.hierarchy.regrid(0, tagger(random_tags(trial + 100 * step, 2)));
                EXPECT_LT(magnet.largest_divergence(), 1e-11) << "trial " << trial;
            }
            EXPECT_LT(magnet.b.relative_divergence(), 1e-14);
            digests.push_back(digest(magnet.x) + digest(magnet.y) + digest(magnet.z));
        }
        EXPECT_EQ(digests[0], digests[1]) << "trial " << trial;
    }
}

TEST(FaceVector, GhostsFromACoarserLevelHaveNoDivergence) {
    for (int trial = 0; trial < 8; ++trial) {
        SCOPED_TRACE(trial);
        Dice dice(trial);
        const int dimensions = 2 + trial % 2;
        const Geometry geometry({.cells = std::vector(dimensions, 8), .periodic = std::vector(dimensions, true)});
        const int ghosts = dice.roll(1, 3);
        Magnet magnet{Hierarchy(runtime(), geometry, random_settings(dice, 1)), ghosts};
        magnet.hierarchy.build({}, tagger([](const Level&, Index cell) { return cell.largest() == 0; }));
        ASSERT_EQ(magnet.hierarchy.level_count(), 2);
        int seed = 0;
        magnet.step(0, 0.01, seed);
        if (trial < 4)
            magnet.b.fill_ghosts();
        else
            magnet.y.fill_ghosts();
        const Level& fine = magnet.hierarchy.levels().back();
        for (int box = 0; box < fine.layout.local_count(); ++box) {
            const std::array faces{magnet.x[fine].to_host(box), magnet.y[fine].to_host(box),
                                   magnet.z[fine].to_host(box)};
            for_each_point(fine.layout.local_box(box).grown(ghosts * geometry.active()), [&](Index cell) {
                double total = 0;
                for (int axis = 0; axis < geometry.dimensions(); ++axis)
                    total +=
                        (faces[axis](cell + Index::unit(axis)) - faces[axis](cell)) / fine.geometry.spacing()[axis];
                EXPECT_NEAR(total, 0, 1e-12);
            });
        }
    }
}

TEST(FaceVector, GainsNoDivergenceFromAMovingWindow) {
    AmrSettings settings{.max_level = 1, .tile = 4, .max_box = 4};
    settings.fixed[1] = {{{0.5, 0.25}, {1, 0.75}}};
    Magnet magnet{Hierarchy(runtime(), Geometry({.cells = {8, 8}}), settings)};
    magnet.hierarchy.build({});
    int seed = 0;
    for (int step = 1; const int cells : {1, 5, -3}) {
        magnet.step(0, 0.01 * step, seed);
        magnet.hierarchy.shift(step++ / 3, cells);
        EXPECT_LT(magnet.largest_divergence(), 1e-13);
    }
}

TEST(FaceVector, NewCellsGetTheirParentsDivergence) {
    Magnet magnet{
        Hierarchy(runtime(), Geometry({.cells = {4, 4, 4}}), {.max_level = 1, .ratio = {2, 4, 2}, .tile = 4})};
    magnet.hierarchy.build([&](const Level& level) {
        for (int axis = 0; axis < 3; ++axis)
            set_values(magnet.b[axis][level], [&](const Stored& at) { return noise(at.point, axis); });
    });
    const double before = magnet.largest_divergence();
    magnet.hierarchy.regrid(0, tagger([](const Level&, Index) { return true; }));
    EXPECT_EQ(magnet.hierarchy.level_count(), 2);
    EXPECT_NEAR(magnet.largest_divergence(), before, 1e-13);
    EXPECT_GT(magnet.b.relative_divergence(), 0.5);
    EXPECT_THAT(refusal([] { FaceVector::component_spec({.name = "b", .components = 3}, 0); }),
                mentions("'b'", "neither"));
    EXPECT_THAT(refusal([&] { return &magnet.b[3]; }), mentions("axis 3"));
}

}  // namespace
}  // namespace ashlar::test

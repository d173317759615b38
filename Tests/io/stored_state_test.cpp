// Plots in each format, read back.

#include "ashlar/io/stored_state.hpp"

#include "ashlar/amr/amr_settings.hpp"
#include "ashlar/io/image.hpp"
#include "ashlar/io/plot.hpp"
#include "io/disk.hpp"
#include "io/sample_mesh.hpp"
#include "io/sample_run.hpp"
#include "support/fields.hpp"

namespace ashlar::test {
namespace {

using testing::ElementsAre;

std::vector<PlotOptions> all_options() {
    std::vector<PlotOptions> all{{}, {.single_precision = true}};
    if (ASHLAR_HAS_HDF5)
        all.insert(all.end(), {{PlotFormat::hdf5}, {PlotFormat::hdf5, true}, {PlotFormat::hdf5, false, 1}});
    return all;
}

// With cubic cells, and values that are exact in single precision.
Geometry sample_geometry(int dimensions) {
    DomainSpec spec{{16, 12, 8}, {-1.5, 0.25, 2}, {0.5, 1.75, 3}, {true, false, true}, {-7, 5, -20}};
    spec.cells.resize(dimensions);
    spec.lo.resize(dimensions);
    spec.hi.resize(dimensions);
    spec.periodic.resize(dimensions);
    spec.first_index.resize(dimensions);
    return Geometry(spec);
}

void expect_sample(const std::string& path, const Snapshot& snapshot) {
    const StoredState state(path);
    state.verify();
    EXPECT_EQ(state.contents().levels.size(), snapshot.levels.size());
    for (int number = 0; const StoredLevel& level : state.contents().levels) {
        const Layout& layout = std::get<0>(snapshot.levels[number].fields.front())->layout();
        const Geometry& mesh = layout.geometry();
        EXPECT_EQ(level.geometry.domain(), mesh.domain());
        EXPECT_EQ(level.geometry.periodic(), mesh.periodic());
        EXPECT_EQ(level.time, SampleMesh::time);
        EXPECT_EQ(level.steps, snapshot.levels[number].steps);
        const StoredValues flux = state.read(number, state.component("flux_1"), mesh.domain());
        int wrong = 0;
        for_each_point(mesh.domain(), [&](Index cell) {
            const bool is_there =
                std::ranges::any_of(layout.boxes(), [&](const Box& box) { return box.contains(cell); });
            const double expected = -2 * ramp(mesh.position(cell.x, cell.y, cell.z));
            wrong += int{flux(cell) != (is_there ? std::optional(expected) : std::nullopt)};
        });
        EXPECT_EQ(wrong, 0) << "on level " << number;
        ++number;
    }
}

TEST(StoredState, GivesBackWhatEachKindOfPlotWasGiven) {
    for (const PlotOptions& options : all_options())
        for (const int dimensions : {1, 2, 3}) {
            SCOPED_TRACE(dimensions);
            const SampleMesh mesh(runtime(), sample_geometry(dimensions), {2, 2}, 10);
            const std::string path = scratch_folder() + "/plt";
            write_plot(path, mesh.snapshot(), options);
            expect_sample(path, mesh.snapshot());
        }
}

TEST(StoredState, UndoesThePlotfilesRepeatedCells) {
    const SampleMesh mesh(runtime(), sample_geometry(3), {{1, 2, 1}, {4, 2, 1}});
    const std::string path = scratch_folder() + "/plt";
    write_plot(path, mesh.snapshot());
    expect_sample(path, mesh.snapshot());
}

TEST(StoredState, ReadsAPlotThatWasWrittenWhileItsFieldsChanged) {
    for (const PlotOptions& options : all_options()) {
        const std::string folder = scratch_folder();
        PendingPlot plot(folder + "/plt", SampleMesh(runtime(), sample_geometry(2)).snapshot(), options);
        EXPECT_FALSE(names_in(folder).contains("plt"));
        const SampleMesh another(runtime(), sample_geometry(3));
        plot.finish();
        EXPECT_THAT(names_in(folder), ElementsAre("plt"));
        expect_sample(folder + "/plt", SampleMesh(runtime(), sample_geometry(2)).snapshot());
    }
}

TEST(StoredState, ReadsWhatRanksWithLittleOrNothingWrote) {
    const int ranks = runtime().ranks().size();
    const Geometry geometry({.cells = {1024, 512}, .hi = {2, 1}});
    std::vector<Box> boxes{{0, {511, 511, 0}}};
    detail::chop({{512, 0, 0}, {1023, 511, 0}}, 64, boxes);
    std::vector<int> owners(boxes.size(), 3 % ranks);
    owners.front() = 1 % ranks;
    Field<double> field(Layout(runtime(), geometry, boxes, owners), {.name = "u"});
    const ValueRule rule = [](const Stored& at) { return -1 - at.point.x - 1024 * at.point.y; };
    set_values(field, rule);
    for (const PlotOptions& options : all_options()) {
        const std::string path = scratch_folder() + "/plt";
        write_plot(path, {.levels = {{{&field}}}}, options);
        Field<double> back(Layout(runtime(), geometry, 200), {.name = "u"});
        StoredState(path).fill(back);
        EXPECT_TRUE(holds(back, rule));
    }
}

TEST(StoredState, FillsAFinerFieldFromTheFinestCellsThere) {
    const std::string path = scratch_folder() + "/plt";
    write_plot(path, SampleMesh(runtime(), sample_geometry(1)).snapshot());
    const StoredState state(path);
    const Geometry fine({.cells = {128}, .lo = {-1.5}, .hi = {0.5}});
    Field<int> levels(Layout(runtime(), fine, 24), {.name = "depth"});
    state.fill(levels, {"level"});
    EXPECT_TRUE(holds(levels, [](const Stored& at) {
        const int coarse = at.point.x / 8;
        return int{coarse >= 2 && coarse <= 11} + int{coarse >= 3 && coarse <= 8};
    }));

    EXPECT_THAT(refusal([&] { state.fill(levels); }), mentions("no component called 'depth'", "phi, flux_0"));
    EXPECT_THAT(refusal([&] { state.fill(levels, {"phi"}); }), mentions("'depth'", "does not fit an int"));
    const auto refusal_on = [&](const DomainSpec& spec, Centring centring = {}) {
        Field<double> phi(Layout(runtime(), Geometry(spec)), {.name = "phi", .centring = centring});
        return refusal([&] { state.fill(phi); });
    };
    EXPECT_THAT(refusal_on({.cells = {16}}), mentions("from -1.5 to 0.5", "from 0 to 1"));
    EXPECT_THAT(refusal_on({.cells = {24}, .lo = {-1.5}, .hi = {0.5}}), mentions("no level has 'phi'"));
    EXPECT_THAT(refusal_on(fine.spec(), Centring::node()), mentions("another centring"));
}

TEST(StoredState, FillsASpeciesByItsAttributesNames) {
    SampleRun saved(SampleRun::usual_hierarchy(runtime()));
    saved.make();
    saved.create_particles();
    for (const PlotOptions& options : all_options()) {
        const std::string path = scratch_folder() + "/plt";
        write_plot(path, saved.snapshot(), options);
        const StoredState state(path);
        EXPECT_EQ(state.particles("none").size(), 0);

        SampleRun run(SampleRun::usual_hierarchy(runtime(), 4));
        run.make();
        state.fill(run.dust);
        EXPECT_EQ(run.dust.tally().present, SampleRun::particles);
        const ParticleTable table = run.dust.to_host();
        for (std::int64_t row = 0; row < table.size(); ++row) {
            const int n = 50 - table.get(row, run.kind);
            EXPECT_EQ(table.position(row).x, (400 + n * 2) / 1000.0);
            EXPECT_EQ(table.get(row, run.mass), 1e-20 / (n + 1));
            EXPECT_EQ(table.get(row, run.spin), float(n) / 3);
        }
        run.dust.add_attribute("charge");
        EXPECT_THAT(refusal([&] { state.fill(run.dust); }), mentions("no attribute 'charge'"));
    }
}

TEST(StoredState, DrawsThePictureThatTheRunWould) {
    if (!ASHLAR_HAS_PNG) GTEST_SKIP();
    for (const int dimensions : {1, 2, 3}) {
        const SampleMesh mesh(runtime(), sample_geometry(dimensions));
        const std::string folder = scratch_folder();
        const std::string mine = folder + "/from_file" + std::to_string(runtime().ranks().rank());
        const ImageOptions options{.component = "flux_1", .axis = 1, .pixels = 128};
        write_plot(folder + "/plt", mesh.snapshot());
        write_image(folder + "/from_run", mesh.snapshot(), options);
        write_image(mine, StoredState(folder + "/plt"), options);
        EXPECT_TRUE(contents(mine) == contents(folder + "/from_run")) << dimensions;
    }
}

TEST(Plots, RefuseOptionsThatTheirFormatCannotHonour) {
    const auto refusal_of = [](const DomainSpec& spec, const AmrSettings& amr, const PlotOptions& options) {
        return refusal([&] { require_plottable(Geometry(spec), amr, options); });
    };
    EXPECT_THAT(refusal_of({.cells = {8}}, {}, {.compression = 1}), mentions("plotfile cannot be compressed"));
    if (!ASHLAR_HAS_HDF5) return;
    const PlotOptions hdf5{PlotFormat::hdf5};
    EXPECT_THAT(refusal_of({.cells = {8, 16}}, {}, hdf5), mentions("cubes only", "output.format=plotfile"));
    EXPECT_THAT(refusal_of({.cells = {8}, .lo = {0.1}, .hi = {1.1}}, {}, hdf5), mentions("whole number of cells"));
    EXPECT_THAT(refusal_of({.cells = {8, 8}}, {.max_level = 1, .ratio = {2, 4, 2}}, hdf5), mentions("one ratio"));
    EXPECT_THAT(refusal_of({.cells = {8}}, {.max_level = 10}, hdf5), mentions("11 levels"));
}

TEST(Plots, LeaveNothingOnAFullDiskOrBeyondSinglePrecision) {
    const SampleMesh mesh(runtime(), sample_geometry(3));
    Field<double> huge(Layout(runtime(), sample_geometry(1)), {.name = "huge"});
    set_values(huge, [](const Stored&) { return 1e300; });
    for (const PlotOptions& options : all_options()) {
        const std::string folder = scratch_folder();
        EXPECT_THAT(refusal_when_full(0, 3000, [&] { write_plot(folder + "/plt", mesh.snapshot(), options); }),
                    mentions("File too large"));
        if (options.single_precision) {
            EXPECT_THAT(refusal([&] { write_plot(folder + "/plt", {.levels = {{{&huge}}}}, options); }),
                        mentions("huge", "single"));
        }
        EXPECT_THAT(names_in(folder), ElementsAre());
    }
}

}  // namespace
}  // namespace ashlar::test

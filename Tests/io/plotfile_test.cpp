// What readers make of the values is tested in Tests/Readers.

#include "ashlar/io/plot.hpp"
#include "ashlar/io/plotfile/plan.hpp"
#include "io/disk.hpp"
#include "io/sample_mesh.hpp"

namespace ashlar::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Geometry plane() { return Geometry({.cells = {16, 12}}); }
Snapshot one_level(std::vector<AnyField> fields) { return {.levels = {{std::move(fields)}}}; }

std::string refusal_of(const Snapshot& snapshot) {
    const std::string folder = scratch_folder();
    std::string message = refusal([&] { write_plot(folder + "/plt", snapshot); });
    EXPECT_THAT(names_in(folder), IsEmpty());
    return message;
}

TEST(Plotfile, LeavesOnlyItself) {
    const std::string folder = scratch_folder();
    write_plot(folder + "/plt/", SampleMesh(runtime(), plane()).snapshot());
    EXPECT_THAT(names_in(folder), ElementsAre("plt"));
    EXPECT_THAT(names_in(folder + "/plt"), ElementsAre("Header", "Level_0", "Level_1", "Level_2", "job_info"));
    EXPECT_THAT(names_in(folder + "/plt/Level_1"), ElementsAre("Cell_D_00000", "Cell_H"));
}

TEST(Plotfile, ListsTheFiniteRangeOfEachBoxWhoeverOwnsIt) {
    const int last = runtime().ranks().size() - 1;
    const Geometry line({.cells = {6}, .hi = {6}});
    const Layout layout(runtime(), line, {{{0, 0, 0}, {2, 0, 0}}, {{3, 0, 0}, {5, 0, 0}}}, {last, last / 2});
    Field<double> field(layout, {.name = "u", .components = 2});
    set_from_position(field, [](Point at, int component) { return at.x > 5 ? NAN : -at.x - 10 * component; });
    const std::string path = scratch_folder() + "/plt";
    write_plot(path, one_level({&field}));
    EXPECT_THAT(contents(path + "/Level_0/Cell_H"),
                testing::EndsWith("\n\n2,2\n-2.5,-12.5,\n-4.5,-14.5,\n\n2,2\n-0.5,-10.5,\n-3.5,-13.5,\n"));
}

TEST(Plotfile, SpreadsALargeLevelOverFiles) {
    const Geometry geometry({.cells = {1024, 768}});
    std::vector<Box> boxes;
    detail::chop(geometry.domain(), 256, boxes);
    Field<double> field(Layout(runtime(), geometry, boxes), {.name = "u"});
    set_from_position(field, [](Point at, int) { return ramp(at); });
    const std::string path = scratch_folder() + "/plt";
    write_plot(path, one_level({&field}));
    EXPECT_THAT(names_in(path + "/Level_0"), ElementsAre("Cell_D_00000", "Cell_D_00001", "Cell_H"));

    const std::string second = contents(path + "/Level_0/Cell_D_00001");
    EXPECT_THAT(second.substr(0, second.find('\n')), testing::EndsWith("((0,512) (255,767) (0,0)) 1"));
    double last = 0;
    second.copy(reinterpret_cast<char*>(&last), sizeof last, second.size() - sizeof last);
    EXPECT_EQ(last, ramp(geometry.position(1023, 767, 0)));
}

TEST(Plotfile, BoundsTheFilesOfAHugeLevel) {
    // Repeated cells make gigabytes of a thin mesh. Only the plan is made.
    std::vector<Field<float>> fields;
    Geometry geometry({.cells = {4, 4, 4}});
    for (int level = 0; level < 6; ++level, geometry = geometry.refined({4, 1, 1}))
        fields.emplace_back(Layout(runtime(), geometry, 4), FieldSpec{.name = "u"});
    Snapshot snapshot;
    for (const Field<float>& field : fields) snapshot.levels.push_back({{&field}});
    const auto files = int(detail::PlotPlan(snapshot, {.most_repeats = 1 << 20}).levels.back().file_bytes.size());
    EXPECT_GT(files, detail::PlotLevel::most_files / 2);
    EXPECT_LE(files, detail::PlotLevel::most_files);
}

TEST(Plotfile, LeavesOutEmptyFinestLevels) {
    const Field<double> coarse(Layout(runtime(), plane()), {.name = "u"});
    const Field<double> fine(Layout(runtime(), plane().refined(2), std::vector<Box>{}), {.name = "u"});
    const std::string path = scratch_folder() + "/plt";
    write_plot(path, {.levels = {{{&coarse}}, {{&fine}}}});
    EXPECT_THAT(names_in(path), ElementsAre("Header", "Level_0", "job_info"));
}

TEST(Plotfile, NeverOverwrites) {
    const SampleMesh mesh(runtime(), plane());
    const std::string folder = scratch_folder();
    put_file(folder + "/plt", "mine");
    EXPECT_THAT(refusal([&] { write_plot(folder + "/plt", mesh.snapshot()); }),
                mentions(folder + "/plt", "already exists"));
    EXPECT_EQ(contents(folder + "/plt"), "mine");

    const std::string empty = scratch_folder();
    EXPECT_THAT(refusal([&] { write_plot(empty, mesh.snapshot()); }), mentions("already exists"));
}

TEST(Plotfile, NamesAPlaceThatCannotBeWritten) {
    const SampleMesh mesh(runtime(), plane());
    const std::string path = scratch_folder() + "/missing/plt";
    EXPECT_THAT(refusal([&] { write_plot(path, mesh.snapshot()); }), mentions(path, "No such file"));
    EXPECT_THAT(refusal([&] { write_plot("", mesh.snapshot()); }), mentions("name is empty"));
}

TEST(Plotfile, FailsOnAllRanksAndLeavesNothingWhenOneCannotWrite) {
    const SampleMesh mesh(runtime(), plane());
    const std::string folder = scratch_folder();
    EXPECT_THAT(refusal_when_full(0, 2000, [&] { write_plot(folder + "/plt", mesh.snapshot()); }),
                mentions(folder + "/plt", "Cell_D_00000", "File too large"));
    EXPECT_THAT(names_in(folder), IsEmpty());
}

TEST(Plotfile, RefusesASnapshotThatMakesNoSense) {
    const Layout layout(runtime(), plane());
    const Field<double> u(layout, {.name = "u", .components = 2});
    const Field<int> twin(layout, {.name = "u_1"});
    const Field<double> unwritten(layout, {.name = "w"}, Unwritten{});
    const Field<double> elsewhere(Layout(runtime(), plane()), {.name = "v"});
    const Field<double> too_fine(Layout(runtime(), plane().refined(3)), {.name = "v"});

    EXPECT_THAT(refusal_of({}), mentions("no levels"));
    EXPECT_THAT(refusal_of(one_level({})), mentions("no fields"));
    EXPECT_THAT(refusal_of(one_level({AnyField{}})), mentions("null field"));
    EXPECT_THAT(refusal_of(one_level({&u, &twin})), mentions("two components", "'u_1'"));
    EXPECT_THAT(refusal_of(one_level({&unwritten})), mentions("'w'", "no values"));
    EXPECT_THAT(refusal_of(one_level({&u, &elsewhere})), mentions("'u' and 'v'", "different layouts"));
    EXPECT_THAT(refusal_of({.levels = {{{&u}}, {{&elsewhere}}}}), mentions("different components"));
    EXPECT_THAT(refusal_of({.levels = {{{&elsewhere}}, {{&too_fine}}}}), mentions("1, 2 or 4"));
    EXPECT_THAT(refusal_of({.levels = {{{&too_fine}}, {{&elsewhere}}}}), mentions("coarsest first"));
}

}  // namespace
}  // namespace ashlar::test

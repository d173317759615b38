#include "ashlar/io/checkpoint.hpp"

#include <bit>

#include "ashlar/io/plot.hpp"
#include "ashlar/io/stored_state.hpp"
#include "io/disk.hpp"
#include "io/sample_run.hpp"
#include "support/hierarchies.hpp"

namespace ashlar::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

SampleRun usual(int max_box = Layout::no_limit) { return SampleRun(SampleRun::usual_hierarchy(runtime(), max_box)); }

void fill(SampleRun& run) {
    run.make();
    run.create_particles();
}

/// Runs `change` on one rank while the others wait.
template <class Change>
void tamper(const Change& change) {
    runtime().ranks().barrier();
    if (runtime().ranks().is_root()) change();
    runtime().ranks().barrier();
}

void overwrite(const fs::path& file, std::int64_t offset, const std::string& bytes) {
    tamper([&] { std::fstream(file, std::ios::in | std::ios::out | std::ios::binary).seekp(offset) << bytes; });
}

void expect_same(const SampleRun& restored, const SampleRun& saved) {
    EXPECT_EQ(restored.digests(), saved.digests());
    EXPECT_EQ(restored.hierarchy.values(), saved.hierarchy.values());
    EXPECT_EQ(restored.dust.tally(), saved.dust.tally());
    EXPECT_EQ(restored.hierarchy.counters().cell_updates, saved.hierarchy.counters().cell_updates);
    EXPECT_EQ(restored.hierarchy.level_count(), saved.hierarchy.level_count());
    for (const Level& level : restored.hierarchy.levels()) {
        const Level& before = saved.hierarchy[level];
        EXPECT_EQ(std::tie(level.time, level.old_time, level.steps),
                  std::tie(before.time, before.old_time, before.steps));
    }
}

/// A checkpoint of the usual run.
class Checkpoint : public testing::Test {
public:
    Checkpoint() {
        fill(saved);
        write_checkpoint(path, saved.hierarchy, {.files = 2});
    }

    /// Nothing must be left of the attempt.
    [[nodiscard]] std::string refusal_to_restart() const {
        SampleRun run = usual();
        std::string message = refusal([&] { read_checkpoint(path, run.hierarchy); });
        EXPECT_EQ(run.hierarchy.level_count(), 0);
        EXPECT_EQ(run.count, 0);
        return message;
    }

    std::string folder = scratch_folder();
    std::string path = folder + "/chk000001";
    SampleRun saved = usual();
};

TEST(Checkpoints, RestoreRandomHierarchiesOnOtherBoxes) {
    for (int seed = 0; seed < 12; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        DomainSpec spec;
        for (int axes = 1 + seed % 3; axes > 0; --axes) {
            spec.cells.push_back(dice.roll(5, 12));
            spec.first_index.push_back(dice.roll(-5, 3));
        }
        AmrSettings settings = random_settings(dice, 2);
        SampleRun saved(Hierarchy(runtime(), Geometry(spec), settings));
        saved.make(tagger(random_tags(seed)));
        saved.create_particles();
        const std::string path = scratch_folder() + "/chk";
        write_checkpoint(path, saved.hierarchy, {.files = dice.roll(1, 3)});

        settings.max_box = settings.max_box == Layout::no_limit ? 8 : Layout::no_limit;
        SampleRun restored(Hierarchy(runtime(), Geometry(spec), settings));
        read_checkpoint(path, restored.hierarchy);
        expect_same(restored, saved);
    }
}

TEST(Checkpoints, KeepEveryBitOfBoxesLargerThanABlock) {
    const WithoutTraps nans;
    const Geometry geometry({.cells = {130, 70, 66}});
    const auto bits_at = [](Index at, int component) {
        return std::uint32_t(mix_bits(Box{0, 255}.ordinal(at) * 4 + component));
    };
    const FieldSpec spec{.name = "any", .components = 4, .centring = Centring::edge(1)};
    const std::string path = scratch_folder() + "/chk";
    const auto for_each_value = [](Field<float>& field, const auto& visit) {
        for (int box = 0; box < field.layout().local_count(); ++box) {
            HostBox<float> host = field.to_host(box);
            for_each_stored(field, box, [&](const Stored& at) { visit(host(at.point, at.component), at); });
            field.from_host(host);
        }
    };

    Hierarchy before(runtime(), geometry);
    AmrField<float> saved(before, spec);
    before.build({});
    for_each_value(saved[0], [&](float& value, const Stored& at) {
        value = std::bit_cast<float>(bits_at(at.point, at.component));
    });
    write_checkpoint(path, before);

    Hierarchy after(runtime(), geometry, {.max_box = 48});
    AmrField<float> restored(after, spec);
    read_checkpoint(path, after);
    int wrong = 0;
    for_each_value(restored[0], [&](const float& value, const Stored& at) {
        wrong += int{std::bit_cast<std::uint32_t>(value) != bits_at(at.point, at.component)};
    });
    EXPECT_EQ(wrong, 0);
}

TEST(Checkpoints, CarryIdentifiersPast32Bits) {
    for (const int bits : {31, 32}) {
        const std::int64_t first = (std::int64_t{1} << bits) - 50;
        const std::string folder = scratch_folder();
        SampleRun saved(SampleRun::usual_hierarchy(runtime()), first);
        fill(saved);
        write_checkpoint(folder + "/chk", saved.hierarchy);

        SampleRun restored(SampleRun::usual_hierarchy(runtime(), 4), 1);
        read_checkpoint(folder + "/chk", restored.hierarchy);
        restored.create_particles();
        write_checkpoint(folder + "/again", restored.hierarchy);
        write_plot(folder + "/plt", restored.snapshot());
        write_plot(folder + "/plt.h5", restored.snapshot(), {.format = PlotFormat::hdf5});
        for (const char* name : {"/again", "/plt", "/plt.h5"}) {
            const ParticleTable table = StoredState(folder + name).particles("dust");
            EXPECT_EQ(table.size(), 2 * SampleRun::particles) << name;
            for (std::int64_t row = 0; row < table.size(); ++row) EXPECT_EQ(table.id(row), first + row) << name;
        }
    }
}

TEST(Checkpoints, KeepAbsorbedParticlesAndLongValues) {
    SampleRun saved = usual();
    saved.make();
    ParticleTable table = saved.dust.make_table();
    table.set(table.add({-1, 0.5}), saved.kind, 7);
    saved.dust.create(table);
    saved.history.resize(100000, 0.3);
    saved.note = std::string("a\0b", 3) + std::string(100000, 'x');
    const std::string path = scratch_folder() + "/chk";
    write_checkpoint(path, saved.hierarchy);

    SampleRun restored = usual();
    read_checkpoint(path, restored.hierarchy);
    expect_same(restored, saved);
    const ParticleTable absorbed = restored.dust.take_absorbed();
    EXPECT_EQ(runtime().ranks().sum(absorbed.size()), runtime().ranks().size());
    for (std::int64_t row = 0; row < absorbed.size(); ++row) {
        EXPECT_EQ(absorbed.get(row, restored.kind), 7);
        EXPECT_EQ(absorbed.position(row).x, -1);
    }
}

TEST(Checkpoints, OfFormatVersion1StillOpen) {
    SampleRun expected = usual();
    fill(expected);
    SampleRun restored = usual(4);
    read_checkpoint(STORED_FILES "/version_1", restored.hierarchy);
    expect_same(restored, expected);
}

TEST(Checkpoints, AreNotWrittenInMidStepOrWithoutLevels) {
    SampleRun run = usual();
    run.make();
    run.hierarchy.begin_step(0, 1);
    const std::string folder = scratch_folder();
    EXPECT_THAT(refusal([&] { write_checkpoint(folder + "/chk", run.hierarchy); }),
                mentions("level 0 is at time 1 and level 1 at 0.5"));
    EXPECT_THAT(refusal([&] { write_checkpoint(folder + "/chk", run.hierarchy, {.files = 0}); }),
                mentions("0 data files"));
    EXPECT_THAT(refusal([&] { write_checkpoint(folder + "/chk", usual().hierarchy); }), mentions("no levels"));
    EXPECT_THAT(names_in(folder), ElementsAre());
}

TEST_F(Checkpoint, HasNoMoreFilesThanAskedFor) {
    std::set<std::string> expected{"index.h5", "data_0000.h5"};
    if (runtime().ranks().size() > 1) expected.insert("data_0001.h5");
    EXPECT_EQ(names_in(path), expected);
    EXPECT_THAT(refusal([&] { write_checkpoint(path, saved.hierarchy); }), mentions(path, "already exists"));
}

TEST_F(Checkpoint, RefillsTheGhostsThatWereFilled) {
    SampleRun restored = usual(4);
    read_checkpoint(path, restored.hierarchy);
    for (const Level& level : restored.hierarchy.levels())
        EXPECT_EQ(restored.state[level].fresh_ghosts(), Index(1, 1, 0));
}

TEST_F(Checkpoint, OutlastsAFullDisk) {
    for (const rlim_t room : {0, 3000, 9000}) {
        EXPECT_THAT(
            refusal_when_full(0, room, [&] { write_checkpoint(folder + "/chk000002", saved.hierarchy, {.files = 1}); }),
            mentions("chk000002' was not written", "data_0000.h5", "File too large"));
        EXPECT_THAT(names_in(folder), ElementsAre("chk000001"));
    }
    SampleRun restored = usual();
    EXPECT_EQ(read_latest_checkpoint(folder, restored.hierarchy), path);
    expect_same(restored, saved);
}

TEST_F(Checkpoint, IsRefusedAfterAnyOf1000Corruptions) {
    const std::set<std::string> found = names_in(path);
    const std::vector<std::string> names(found.begin(), found.end());
    SampleRun run = usual();
    Dice dice(1);
    for (int trial = 0; trial < 1000; ++trial) {
        const std::string& name = names[dice.roll(0, int(names.size()) - 1)];
        const std::string before = contents(path + '/' + name);
        const int offset = dice.roll(0, int(before.size()) - 1);
        overwrite(path + '/' + name, offset, {char(before[offset] ^ dice.roll(1, 255))});
        EXPECT_THAT(refusal([&] { read_checkpoint(path, run.hierarchy); }), mentions(path, name, "checksum")) << offset;
        overwrite(path + '/' + name, offset, {before[offset]});
    }
    read_checkpoint(path, run.hierarchy);
    expect_same(run, saved);
}

TEST_F(Checkpoint, IsRefusedWithAFileZeroedCutShortOrMissing) {
    for (const std::string& name : names_in(path)) {
        const fs::path file = fs::path(path) / name;
        const std::string whole = contents(file);
        overwrite(file, std::ssize(whole) / 4, std::string(whole.size() / 2, '\0'));
        EXPECT_THAT(refusal_to_restart(), mentions(name, "checksum"));
        for (const std::size_t size : {whole.size() - 1, std::size_t{0}}) {
            tamper([&] { fs::resize_file(file, size); });
            EXPECT_THAT(refusal_to_restart(), mentions(name, "cut short"));
        }
        tamper([&] { fs::remove(file); });
        EXPECT_THAT(refusal_to_restart(), mentions(name, "No such file"));
        put_file(file, whole);
    }
}

TEST_F(Checkpoint, IsRefusedByAnotherDomain) {
    const auto refusal_on = [&](const auto& change) {
        DomainSpec spec = saved.hierarchy.coarsest_geometry().spec();
        AmrSettings settings{.max_level = 2, .tile = 4};
        change(spec, settings);
        SampleRun run(Hierarchy(runtime(), Geometry(spec), settings));
        return refusal([&] { read_checkpoint(path, run.hierarchy); });
    };
    EXPECT_THAT(refusal_on([](auto& spec, auto&) { spec.cells[1] = 32; }),
                mentions(path, "mesh.cells = 16 16", "has 16 32"));
    EXPECT_THAT(refusal_on([](auto& spec, auto&) { spec.hi[0] = 2; }), mentions("mesh.hi = 1 1", "has 2 1"));
    EXPECT_THAT(refusal_on([](auto& spec, auto&) { spec.lo[1] = -1; }), mentions("mesh.lo = 0 0"));
    EXPECT_THAT(refusal_on([](auto& spec, auto&) { spec.periodic[0] = true; }), mentions("mesh.periodic = 0 1"));
    EXPECT_THAT(refusal_on([](auto& spec, auto&) { spec.first_index = {}; }), mentions("mesh.first_index = -4 0"));
    EXPECT_THAT(refusal_on([](auto&, auto& amr) { amr.max_level = 1; }), mentions("amr.max_level is 1"));
    EXPECT_THAT(refusal_on([](auto&, auto& amr) { amr.ratio = 4; }), mentions("amr.ratio"));
    EXPECT_THAT(refusal_on([](auto&, auto& amr) { amr.tile = 16; }), mentions("amr.tile"));
    EXPECT_THAT(refusal_on([](auto&, auto& amr) { amr.fixed[1] = {{{0.125, 0.25, 0}, {0.625, 0.75, 1}}}; }),
                mentions("amr.fixed.1"));
}

TEST_F(Checkpoint, IsRefusedByOtherDeclarations) {
    const auto refusal_with = [&](const auto& declare) {
        SampleRun run = usual();
        [[maybe_unused]] const auto more = declare(run);
        return refusal([&] { read_checkpoint(path, run.hierarchy); });
    };
    EXPECT_THAT(refusal_with([](SampleRun& run) { return AmrField<int>(run.hierarchy, {.name = "more"}); }),
                mentions("declares the field 'more'"));
    EXPECT_THAT(refusal_with([](SampleRun& run) { return AmrField<int>(run.hierarchy, {.name = "flux"}); }),
                mentions("two fields", "'flux'"));
    EXPECT_THAT(refusal_with([](SampleRun& run) { return run.dust.add_attribute("charge"); }),
                mentions("species 'dust'", "float64 charge"));
    EXPECT_THAT(refusal_with([](SampleRun& run) { return run.hierarchy.declare_value("more", 1.0); }),
                mentions("declares the value 'more'"));

    Hierarchy other = SampleRun::usual_hierarchy(runtime());
    EXPECT_THAT(refusal([&] { read_checkpoint(path, other); }),
                mentions("holds the field 'corner'", "does not declare"));
    const AmrField<float> corner(other, {.name = "corner"});
    EXPECT_THAT(refusal([&] { read_checkpoint(path, other); }), mentions("'corner' as float64", "declares float32"));
}

TEST_F(Checkpoint, GivesItsTileToARunThatLeavesItAutomatic) {
    AmrSettings settings = saved.hierarchy.settings();
    settings.tile = AmrSettings::automatic;
    SampleRun run(Hierarchy(runtime(), saved.hierarchy.coarsest_geometry(), settings));
    EXPECT_EQ(run.hierarchy.settings().tile, 8);
    read_checkpoint(path, run.hierarchy);
    EXPECT_EQ(run.hierarchy.settings().tile, 4);
    EXPECT_EQ(run.digests(), saved.digests());
}

TEST_F(Checkpoint, MayWidenPositionsButNotNarrowThem) {
    const auto restarted = [&](bool saves_floats, bool restores_floats) {
        const Geometry line({.cells = {4}, .periodic = {true}});
        Hierarchy before(runtime(), line);
        Species stored(before, {.name = "dust", .single_positions = saves_floats});
        before.build({});
        ParticleTable table = stored.make_table();
        if (runtime().ranks().is_root()) table.add({0.1, 0.5, 0.5});
        stored.create(table);
        const std::string place = scratch_folder() + "/chk";
        write_checkpoint(place, before);

        Hierarchy after(runtime(), line);
        const Species dust(after, {.name = "dust", .single_positions = restores_floats});
        read_checkpoint(place, after);
        const ParticleTable here = dust.to_host();
        return runtime().ranks().all_gather(std::vector(here.size(), here.size() > 0 ? here.position(0).x : 0));
    };
    EXPECT_THAT(restarted(true, false), testing::ElementsAre(double(0.1F)));
    EXPECT_THAT(refusal([&] { restarted(false, true); }), mentions("float64 positions", "declares float32"));
}

TEST_F(Checkpoint, ThatIsLatestAndSoundIsChosen) {
    const auto latest_in = [](const std::string& place) {
        SampleRun run = usual();
        return read_latest_checkpoint(place, run.hierarchy);
    };
    EXPECT_EQ(latest_in(folder + "/none"), "");
    for (const char* name : {"/chk999999", "/chk1000000", "/chk2000000.copy"})
        write_checkpoint(folder + name, saved.hierarchy);
    EXPECT_EQ(latest_in(folder), folder + "/chk1000000");

    overwrite(folder + "/chk1000000/data_0000.h5", 0, "?");
    testing::internal::CaptureStderr();
    EXPECT_EQ(latest_in(folder), folder + "/chk999999");
    const std::string warning = testing::internal::GetCapturedStderr();
    if (runtime().ranks().is_root()) {
        EXPECT_THAT(warning, mentions("warning", "chk1000000/data_0000.h5", "checksum"));
    }

    for (const std::string& other : {path, folder + "/chk999999"}) tamper([&] { fs::remove(other + "/index.h5"); });
    EXPECT_THAT(refusal([&] { latest_in(folder); }), mentions("every checkpoint", "damaged", "chk1000000"));
}

}  // namespace
}  // namespace ashlar::test

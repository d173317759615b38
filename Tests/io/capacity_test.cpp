// More attributes, species, components and values than HDF5's own small records hold, through every kind of file.

#include <list>

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/io/checkpoint.hpp"
#include "ashlar/io/plot.hpp"
#include "ashlar/io/stored_state.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/particles/species.hpp"
#include "io/disk.hpp"

namespace ashlar::test {
namespace {

struct Counts {
    int species = 1;
    int attributes = 1;  // of each species
    int components = 1;
    int values = 0;
    std::size_t name_length = 0;
};

std::string numbered(std::string stem, int number) { return stem += std::to_string(number); }

// The first and the last species have one particle. Its attribute number n is n, and so is the declared value number n.
struct Crowded {
    explicit Crowded(const Counts& given)
        : counts(given), field(hierarchy, {.name = "u", .components = given.components}) {
        for (int number = 0; number < counts.species; ++number) {
            Species& one = species.emplace_back(hierarchy, SpeciesSpec{.name = numbered("s", number)});
            for (int n = 0; n < counts.attributes; ++n)
                attributes[number].push_back(one.add_attribute(std::string(counts.name_length, 'a') +
                                                               std::to_string(number) + '_' + std::to_string(n)));
        }
        for (int n = 0; n < counts.values; ++n) values.push_back(&hierarchy.declare_value(numbered("v", n), 0));
    }

    void make() {
        hierarchy.build([&](const Level& level) { fill(field[level], 3.0); }, {});
        for (int n = 0; n < counts.values; ++n) *values[n] = n;
        add_particle(species.front(), attributes[0]);
        if (counts.species > 1) add_particle(species.back(), attributes[counts.species - 1]);
    }

    static void add_particle(Species& to, const std::vector<Attribute<double>>& columns) {
        ParticleTable table = to.make_table();
        if (runtime().ranks().is_root()) {
            table.add({0.25});
            for (int n = 0; n < std::ssize(columns); ++n) table.set(0, columns[n], double(n));
        }
        to.create(table);
    }

    void expect_in(const std::string& path) const {
        const StoredState state(path);
        ASSERT_EQ(std::ssize(state.contents().species), counts.species);
        ASSERT_EQ(std::ssize(state.contents().components), counts.components);
        EXPECT_EQ(state.read(0, counts.components - 1, {0, 0})(0), 3);
        const ParticleTable table = state.particles(species.back().spec().name);
        ASSERT_EQ(table.size(), 1);
        ASSERT_EQ(std::ssize(table.attributes()), counts.attributes);
        for (int n = 0; n < counts.attributes; ++n) ASSERT_EQ(table.record(0).get<double>(n), n);
    }

    Counts counts;
    Hierarchy hierarchy{runtime(), Geometry({.cells = {4}}), {}};
    AmrField<double> field;
    std::list<Species> species;
    std::map<int, std::vector<Attribute<double>>> attributes;
    std::vector<int*> values;
};

void expect_held(const Counts& counts) {
    const std::string folder = scratch_folder();
    Crowded run(counts);
    run.make();
    Snapshot snapshot{.levels = {{{&run.field[0]}}}};
    for (const Species& one : run.species) snapshot.species.push_back(&one);
    write_plot(folder + "/plt", snapshot);
    run.expect_in(folder + "/plt");
    if (!ASHLAR_HAS_HDF5) return;
    write_plot(folder + "/plt.h5", snapshot, {PlotFormat::hdf5});
    run.expect_in(folder + "/plt.h5");
    write_checkpoint(folder + "/chk", run.hierarchy);
    run.expect_in(folder + "/chk");

    Crowded restored(counts);
    read_checkpoint(folder + "/chk", restored.hierarchy);
    EXPECT_EQ(digest(restored.species.back()), digest(run.species.back()));
    EXPECT_EQ(digest(restored.field), digest(run.field));
    for (int n = 0; n < counts.values; ++n) ASSERT_EQ(*restored.values[n], n);
}

TEST(Capacity, HoldsThousandsOfAttributes) { expect_held({.attributes = 3000}); }

TEST(Capacity, HoldsAttributesWithLongNames) {
    for (const int attributes : {232, 240}) expect_held({.attributes = attributes, .name_length = 250});
}

TEST(Capacity, HoldsThousandsOfComponentsAndValues) { expect_held({.components = 9000, .values = 9000}); }

TEST(Capacity, HoldsOverAThousandSpecies) {
    if (runtime().ranks().size() > 1) GTEST_SKIP() << "each species waits for all ranks many times";
    expect_held({.species = 1100});
}

TEST(Capacity, EndsAtTheDeclaration) {
    Crowded values({.values = 65536});
    EXPECT_THAT(refusal([&] { values.hierarchy.declare_value("more", 0); }),
                mentions("'more'", "65536 declared values"));
    Crowded species({.species = 65536, .attributes = 0});
    EXPECT_THAT(refusal([&] { const Species more(species.hierarchy, {.name = "more"}); }),
                mentions("'more'", "65536 species"));
}

}  // namespace
}  // namespace ashlar::test

// Mistakes that would otherwise give a wrong answer in silence.

#include "ashlar/base/inputs.hpp"
#include "ashlar/particles/creation.hpp"
#include "ashlar/particles/deposit.hpp"
#include "ashlar/particles/neighbours.hpp"
#include "ashlar/particles/storage/finite_check.hpp"
#include "ashlar/sim/simulation.hpp"
#include "particles/swarm.hpp"

namespace ashlar::test {
namespace {

template <class T>
struct Set {
    Attribute<T> attribute;
    T value;
    std::int64_t from_id;

    ASHLAR_INLINE void operator()(Particle p) const {
        if (p.id() >= from_id) p[attribute] = value;
    }
    ASHLAR_INLINE void operator()(MovingParticle p, Birth /*birth*/) const { p[attribute] = value; }
};

struct Read {
    Attribute<double> attribute;

    ASHLAR_INLINE double operator()(ConstParticle p) const { return p[attribute]; }
    ASHLAR_INLINE double operator()(ConstParticle /*p*/, NeighbourList list) const {
        double total = 0;
        for (const Neighbour other : list) total += other[attribute];
        return total;
    }
};

struct IsPositive {
    Attribute<double> attribute;
    ASHLAR_INLINE bool operator()(ConstParticle p) const { return p[attribute] > 0; }
};

struct SetAndLose {
    Attribute<double> attribute;

    ASHLAR_INLINE void operator()(MovingParticle p) const {
        p[attribute] = 1;
        p.move_to({HUGE_VAL});
    }
};

// Its particles lie close together, so that only one of several ranks meets a mistake.
struct TwoSpecies {
    TwoSpecies() {
        swarm.hierarchy.build({});
        swarm.create({{0.1}, {0.11}, {0.12}});
    }

    Swarm swarm{Geometry({.cells = {32}})};
    AmrField<double> density{swarm.hierarchy, {.name = "density"}};
    Species other{swarm.hierarchy, {.name = "other"}};
    Attribute<double> same_vx = other.add_attribute("vx");
    Attribute<double> misplaced_weight = other.add_attribute("weight");
};

TEST(AnotherSpeciesAttribute, IsRefusedByNameInEveryKindOfLaunch) {
    const WithoutTraps unsound;
    TwoSpecies two;
    Species& species = two.swarm.species;
    const Attribute<double> wrong = two.misplaced_weight;
    const Neighbours neighbours(species, 0.1);
    const std::uint64_t before = digest(species);
    const auto expect_refused = [](const std::function<void()>& launch) {
        EXPECT_THAT(refusal(launch), mentions("kernel 'k' over species 'swarm'", "'weight' of another species"));
    };
    expect_refused([&] { for_each_particle("k", updates(species), Set<double>{wrong, 7, 3}); });
    expect_refused([&] { reduce_sum("k", reads(species), Read{wrong}); });
    expect_refused([&] { reduce_min("k", reads(species), Read{wrong}); });
    expect_refused([&] { reduce_sum("k", reads(species), reads(neighbours), Read{wrong}); });
    expect_refused([&] { deposit("k", species, two.density, {}, Read{wrong}); });
    expect_refused([&] { for_each_particle("k", moves(species), Set<double>{wrong, 7, 1}); });
    EXPECT_EQ(digest(species), before);
    EXPECT_EQ(reduce_sum("sound", reads(species), Read{two.swarm.weight}), 3);

    expect_refused([&] { create_particles("k", species, 1, Set<double>{wrong, 7, 1}); });
    expect_refused([&] { for_each_particle("k", moves(species), SetAndLose{wrong}); });
}

TEST(AnotherSpeciesAttribute, IsRefusedByNameInDepositsAndTables) {
    TwoSpecies two;
    Species& species = two.swarm.species;
    EXPECT_THAT(refusal([&] { deposit(species, two.misplaced_weight, two.density); }),
                mentions("species 'swarm' on field 'density'", "'weight' of another species"));
    ParticleTable table = two.other.make_table();
    EXPECT_THAT(refusal([&] { table.set(table.add({0.5}), two.swarm.label, 1); }), mentions("a table", "'label'"));
}

TEST(AnotherSpeciesAttribute, ServesOnlyWithTheSameNameTypeAndPlace) {
    const WithoutTraps unsound;
    TwoSpecies two;
    for_each_particle("set", updates(two.swarm.species), Set<double>{two.same_vx, 2, 1});
    EXPECT_EQ(reduce_sum("sum", reads(two.swarm.species), Read{two.swarm.vx}), 6);
    EXPECT_THAT(refusal([&] { remove_particles("k", two.swarm.species, IsPositive{}); }), mentions("never set"));

    // This one's number is past the last of the other species.
    create_particles("load", two.other, 1, Set<double>{two.same_vx, 1, 1});
    EXPECT_THAT(refusal([&] { for_each_particle("k", updates(two.other), Set<int>{two.swarm.label, 1, 1}); }),
                mentions("species 'other'", "'label'"));
}

TEST(NonFiniteAttribute, StopsASimulationAfterTheStepThatWroteIt) {
    const WithoutTraps unsound;
    for (const float bad : {std::nanf(""), HUGE_VALF, -HUGE_VALF}) {
        Inputs inputs("mesh.cells = 32\namr.max_level = 1\namr.fixed.1 = 0.5 1\ntime.max_steps = 9\n");
        Simulation sim(runtime(), inputs, {.output = {.dir = "", .quiet = true}});
        Species& dust = sim.declare_species({.name = "dust"});
        const Attribute count = dust.add_attribute<int>("count");
        const Attribute mass = dust.add_attribute("mass");
        const Attribute energy = dust.add_attribute<float>("energy");
        sim.after_initialise = [&] {
            create_particles("load", dust, 1, Set<double>{mass, std::numeric_limits<double>::max(), 1});
            for_each_particle("count", updates(dust), Set<int>{count, -1, 1});
        };
        sim.stable_step = [](const Level&) { return 0.01; };
        sim.advance_all = [&](const std::vector<Level>& levels) {
            if (levels[0].steps == 4) for_each_particle("spoil", updates(dust, 1), Set<float>{energy, bad, 40});
        };
        EXPECT_THAT(refusal([&] { sim.run(); }),
                    mentions("attribute 'energy' of species 'dust'", "in particle 40,", "after step 4"));
    }
}

TEST(NonFiniteAttribute, IsFoundAfterATableOrASavepointBringsIt) {
    const WithoutTraps unsound;
    Swarm swarm(Geometry({.cells = {16}}));
    swarm.hierarchy.build({});
    const auto particle_at_fault = [&] {
        return detail::first_non_finite_attribute(swarm.species).value_or(detail::NonFiniteAttribute{}).particle;
    };
    EXPECT_EQ(particle_at_fault(), 0);
    swarm.create({{0.1}, {0.9}}, [&](ParticleTable& table, std::int64_t row, int n) {
        table.set(row, swarm.weight, n == 1 ? std::nan("") : 1);
    });
    EXPECT_EQ(particle_at_fault(), 2);
    const auto go_back = swarm.hierarchy.savepoint();
    for_each_particle("mend", updates(swarm.species), Set<double>{swarm.weight, 1, 1});
    EXPECT_EQ(particle_at_fault(), 0);
    go_back();
    EXPECT_EQ(particle_at_fault(), 2);
}

void declare(const DomainSpec& domain, bool single_positions, const AmrSettings& settings = {}) {
    const Swarm swarm(Geometry(domain), settings, {.single_positions = single_positions});
}

TEST(CoarsePositions, AreRefusedForTheFinestCellsThatMayExist) {
    const DomainSpec far{.cells = {64}, .lo = {1e5}, .hi = {1e5 + 1}};
    EXPECT_THAT(refusal([&] { declare(far, true); }), mentions("species 'swarm'", "too coarse", "single_positions"));
    EXPECT_NO_THROW(declare(far, false));
    EXPECT_THAT(refusal([] { declare({.cells = {8, 8}, .lo = {0, -1e14}, .hi = {1, 1 - 1e14}}, false); }),
                mentions("too coarse", "double precision", "|y|"));

    // Floats just below 1 are 2^-24 apart, so a cell may be 2^-16 wide.
    EXPECT_NO_THROW(declare({.cells = {64}}, true, {.max_level = 10}));
    EXPECT_THAT(refusal([] { declare({.cells = {64}}, true, {.max_level = 11}); }), mentions("cells of level 11"));
    for (const double length : {1e-42, 1e40})
        EXPECT_THAT(refusal([&] { declare({.cells = {8}, .hi = {length}}, true); }), mentions("range"));
}

}  // namespace
}  // namespace ashlar::test

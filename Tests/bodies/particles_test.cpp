#include <ashlar/ashlar.hpp>

#include "bodies/cut_meshes.hpp"

namespace ashlar::test {
namespace {

// Particles with velocities, on two levels.
struct Beam {
    Hierarchy hierarchy;
    Species species;
    Attribute<double> vx = species.add_attribute("vx", {0});
    Attribute<float> vy = species.add_attribute<float>("vy", {1});
    Attribute<double> vz = species.add_attribute("vz", {2});

    Beam(const Geometry& mesh, const Body& body, const SpeciesSpec& spec, int max_box = Layout::no_limit)
        : hierarchy(runtime(), mesh, left_half_refined(max_box)), species(hierarchy, spec) {
        embed(body, hierarchy);
        hierarchy.build([](const Level&) {});
    }

    void add(const std::vector<Motion>& motions) {
        ParticleTable table = species.make_table();
        for (std::size_t n = 0; n < motions.size() && runtime().ranks().is_root(); ++n) {
            const std::int64_t row = table.add(motions[n].position);
            table.set(row, vx, motions[n].velocity.x);
            table.set(row, vy, float(motions[n].velocity.y));
            table.set(row, vz, motions[n].velocity.z);
        }
        species.create(table);
    }

    void fly(double dt) {
        const auto x = vx;
        const auto y = vy;
        const auto z = vz;
        for_each_particle("fly", moves(species),
                          [=] ASHLAR_KERNEL(MovingParticle p) { p.move_by(dt * Point{p[x], p[y], p[z]}); });
    }

    void fill_cells() {
        create_particles("fill", species, 16, [] ASHLAR_KERNEL(MovingParticle p, Birth birth) {
            const int row = birth.number / 4;
            p.move_to(birth.at({(birth.number % 4 + 0.5) / 4, (row + 0.5) / 4, 0.5}));
        });
    }

    /// Of all ranks, by identifier.
    [[nodiscard]] std::map<std::int64_t, Motion> motions(const ParticleTable& table) const {
        struct Entry {
            std::int64_t id;
            Motion motion;
        };
        std::vector<Entry> own;
        own.reserve(table.size());
        for (std::int64_t row = 0; row < table.size(); ++row)
            own.push_back(
                {table.id(row), {table.position(row), {table.get(row, vx), table.get(row, vy), table.get(row, vz)}}});
        std::map<std::int64_t, Motion> all;
        for (const Entry& entry : runtime().ranks().all_gather(own)) all[entry.id] = entry.motion;
        return all;
    }
};

// Along x, from a line across the middle.
std::vector<Motion> broadside() {
    std::vector<Motion> motions(40);
    for (int n = 0; n < 40; ++n) motions[n] = {{0.05, 0.11 + 0.02 * n, 0.45}, {1, 0, 0}};
    return motions;
}

TEST(ParticlesAndBodies, AreReflectedOrAbsorbedByNumber) {
    const Point centre{0.5, 0.5, 0.5};
    for (const bool reflects : {true, false}) {
        const ParticleWalls walls = ParticleWalls(WallAction::reflect).on_body(4, WallAction::absorb);
        Beam beam(unit_mesh(8, 3), Body::sphere(centre, 0.25).numbered(reflects ? 3 : 4),
                  {.name = "beam", .walls = walls, .keeps_absorbed = true});
        beam.add(broadside());
        beam.fly(0.44);
        const auto present = beam.motions(beam.species.to_host());
        const auto absorbed = beam.motions(beam.species.take_absorbed());
        for (std::int64_t id = 1; const Motion& start : broadside()) {
            const Point aside = start.position - centre + Point{0.45, 0, 0};
            const double flown = inner(aside, aside) < 0.0625 ? 0.45 - std::sqrt(0.0625 - inner(aside, aside)) : 0.44;
            const Point contact = start.position + flown * start.velocity;
            const Point normal = flown < 0.44 ? 4 * (contact - centre) : Point{};
            const Point after = start.velocity - 2 * normal.x * normal;
            const bool is_gone = flown < 0.44 && !reflects;
            const Motion found = (is_gone ? absorbed : present).at(id++);
            EXPECT_LT(length_of(found.position - contact - (is_gone ? 0 : 0.44 - flown) * after), 1e-6);
            EXPECT_LT(length_of(found.velocity - (is_gone ? start.velocity : after)), 1e-6);
        }
        EXPECT_EQ(beam.species.tally().absorbed, reflects ? 0 : 24);
    }
}

// A wall far thinner than a cell, which periodic sides and mirrors bring before the particles again and again.
TEST(ParticlesAndBodies, NeverPassAThinWall) {
    const Body ring = Body::sphere({0.5, 0.5, 0}, 0.3001) - Body::sphere({0.5, 0.5, 0}, 0.3);
    const Formula thin(runtime(), "1e-4 - abs(sqrt((x - 0.5)^2 + (y - 0.5)^2) - 0.3)", place_and_time(unit_mesh(8, 2)));
    for (const Body& body : {ring, Body::formula(thin)}) {
        std::set<std::uint64_t> digests;
        for (const int max_box : {Layout::no_limit, 4}) {
            Beam beam(Geometry({.cells = {8, 8}, .periodic = {true, false}}), body,
                      {.name = "gas", .walls = WallAction::reflect, .single_positions = true}, max_box);
            std::vector<Motion> start(40);
            for (int n = 0; n < 40; ++n)
                start[n] = {{n % 2 == 0 ? 0.4 : 0.05, 0.4 + 0.005 * n, 0.5}, {std::cos(n), std::sin(n), 0}};
            beam.add(start);
            for (int step = 0; step < 3; ++step) beam.fly(0.7);
            for (const auto& [id, motion] : beam.motions(beam.species.to_host())) {
                EXPECT_EQ(length_of(motion.position - Point{0.5, 0.5, 0.5}) < 0.3, id % 2 == 1) << id;
                EXPECT_NEAR(length_of(motion.velocity), 1, 1e-5);
            }
            EXPECT_EQ(beam.species.tally().present, 40);
            digests.insert(digest(beam.species));
        }
        EXPECT_EQ(digests.size(), 1U);
    }
}

TEST(ParticlesAndBodies, AreNotBornInTheSolid) {
    Beam beam(unit_mesh(8, 2), Body::half_space({0, 0.3125, 0}, {0, 1, 0}),
              {.name = "gas", .walls = WallAction::absorb});
    beam.fill_cells();
    EXPECT_EQ(beam.species.tally().present, 16 * (4 * 5.5 + 8 * 11));
    beam.add({{{0.5, 0.3, 0.5}, {}}, {{0.5, 0.32, 0.5}, {}}});
    EXPECT_EQ(beam.species.tally().removed, 16 * 4 / 2 + 1);
}

TEST(ParticlesAndBodies, AreRefusedWithTheCause) {
    const Body ball = Body::sphere({0.5, 0.5, 0}, 0.2);
    Beam unready(unit_mesh(8, 2, true), ball, {.name = "dust"});
    EXPECT_THAT(refusal([&] { unready.fly(1); }), mentions("'dust'", "on_body"));

    Beam beam(unit_mesh(8, 2, true), ball, {.name = "dust", .walls = ParticleWalls().on_body(WallAction::reflect)});
    beam.add(broadside());
    EXPECT_THAT(refusal([&] { beam.fly(1e9); }), mentions("'fly'", "too far"));
    beam.species.add_attribute("lone", {0});
    EXPECT_THAT(refusal([&] { beam.fly(1); }), mentions("no whole vectors"));
}

}  // namespace
}  // namespace ashlar::test

// Kernels that add to fields, and read them as vectors or views.

#include "ashlar/mesh/measures.hpp"
#include "ashlar/particles/deposit.hpp"
#include "ashlar/particles/deposits.hpp"
#include "ashlar/particles/gather.hpp"
#include "particles/swarm.hpp"

namespace ashlar::test {
namespace {

Geometry periodic_geometry(Dice& dice, int dimensions) {
    std::vector<int> cells(dimensions);
    for (int& count : cells) count = dice.roll(3, 9);
    std::vector<double> hi{1.5, 0.7, 2};
    hi.resize(dimensions);
    return Geometry({.cells = cells, .hi = hi, .periodic = std::vector(dimensions, true)});
}

ASHLAR_INLINE Index offset_for(std::int64_t id, int turn) { return Box{-2, 2}.point(int((id * 31 + turn * 47) % 125)); }

struct AddAround {
    Attribute<double> weight;

    ASHLAR_INLINE void operator()(MovingParticle p, Deposit one, Deposit two) const {
        p.move_by({0.3, 0.2, 0.1});
        one.add(one.cell() + offset_for(p.id(), 0), p[weight]);
        for (int turn = 0; turn < 4; ++turn) two.add(two.cell() + offset_for(p.id(), turn), -1e9 * p[weight], turn % 2);
    }
};

TEST(Deposits, AddAnyAmountsToSeveralFieldsWhileTheParticlesMove) {
    for (int seed = 0; seed < 9; ++seed) {
        SCOPED_TRACE(seed);
        std::vector<std::uint64_t> digests;
        for (const int max_box : {int{Layout::no_limit}, 2}) {
            Dice dice(seed);
            const Geometry geometry = periodic_geometry(dice, 1 + seed % 3);
            Swarm swarm(geometry, {.tile = 2, .max_box = max_box});
            AmrField<double> one(swarm.hierarchy, {.name = "one"});
            AmrField<double> two(swarm.hierarchy,
                                 {.name = "two", .components = 2, .centring = {random_index(dice, 0, 1)}});
            swarm.hierarchy.build([&](const Level&) { set_values(one[0], [](const Stored&) { return 5; }); });
            swarm.create_at_random(dice, seed < 3 ? 10 : 700);
            const ParticleTable table = swarm.everyone();
            for_each_particle("scatter", moves(swarm.species), deposits(one, {.reach = 2, .largest = 1.5}),
                              deposits(two[0], {.reach = 2, .largest = 2e9}), AddAround{swarm.weight});

            const auto brute_force = [&](Index point, std::initializer_list<int> turns) {
                long double total = 0;
                for (std::int64_t row = 0; row < table.size(); ++row)
                    for (const int turn : turns)
                        if (wrapped(geometry, cell_of(geometry, table.position(row)) +
                                                  offset_for(table.id(row), turn) * geometry.active()) == point)
                            total += table.get(row, swarm.weight);
                return double(total / geometry.cell_volume());
            };
            const Gathered first(one[0]);
            const Gathered last(two[0], 1);
            const double tolerance = 1e-15 * norm_max(one[0]);
            for_each_point(geometry.domain(), [&](Index point) {
                EXPECT_NEAR(first(point), 5 + brute_force(point, {0}), tolerance);
                EXPECT_NEAR(last(point), -1e9 * brute_force(point, {1, 3}), 4e9 * tolerance);
            });
            EXPECT_TRUE(swarm.is_in_place());
            digests.push_back(digest(one) + digest(two));
        }
        EXPECT_EQ(digests[0], digests[1]);
    }
}

struct Spread {
    Attribute<double> weight;
    Shapes shape;

    ASHLAR_INLINE void operator()(ConstParticle p, Deposit density) const {
        density.spread(p.position(), p[weight], shape);
    }
};

void add_weights(const Swarm& swarm, AmrField<double>& density, Shapes shape, std::optional<int> level = {}) {
    for_each_particle("spread", reads(swarm.species, level),
                      deposits(density, {.reach = floor_divide(shape.widths, 2), .largest = 1.5}),
                      Spread{swarm.weight, shape});
}

TEST(Deposits, SpreadAShapeForEachAxisAsDepositDoesAlsoAtWallsAndOnCurvedMeshes) {
    for (int seed = 0; seed < 18; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        const Shapes shape(Shape(dice.roll(1, 5)), Shape(dice.roll(1, 5)), Shape(dice.roll(1, 5)));
        const Geometry round(
            {.cells = {6, 5}, .coordinates = seed % 2 == 0 ? Coordinates::cylindrical : Coordinates::spherical});
        Swarm swarm(seed % 3 == 0 ? round : random_geometry(dice, 7), {.tile = 2, .max_box = dice.roll(2, 6)});
        const FieldSpec spec{.centring = {random_index(dice, 0, 1)},
                             .boundaries = Boundaries().on(Side::high(0), dirichlet())};
        const auto named = [&](const char* name) {
            FieldSpec made = spec;
            made.name = name;
            return made;
        };
        AmrField<double> added(swarm.hierarchy, named("added"));
        AmrField<double> whole(swarm.hierarchy, named("whole"));
        swarm.hierarchy.build({});
        swarm.create_at_random(dice, 150);
        add_weights(swarm, added, shape);
        deposit(swarm.species, swarm.weight, whole, {.shape = shape});
        const double tolerance = 1e-14 * std::max(norm_max(whole[0]), 1.0);
        const Gathered found(added[0]);
        const Gathered expected(whole[0]);
        for_each_point(added[0].centring().points(added[0].geometry().domain()),
                       [&](Index point) { EXPECT_NEAR(found(point), expected(point), tolerance); });
    }
}

template <int Order>
struct Carry {
    Attribute<double> vx, vy;
    Attribute<float> vz;
    Attribute<double> weight;
    Point scale;

    ASHLAR_INLINE void operator()(MovingParticle p, VectorDeposit current) const {
        const Point to = p.position() + Point{scale.x * p[vx], scale.y * p[vy], scale.z * p[vz]};
        current.add_current<Order>(p.position(), to, p[weight], 0.5);
        p.move_to(to);
    }
};

struct Circuit {
    Circuit(const Geometry& geometry, const AmrSettings& settings, bool faces, const TagRule& tags,
            bool singles = false)
        : swarm(geometry, settings, {.walls = WallAction::reflect, .single_positions = singles}), on_faces(faces) {
        swarm.hierarchy.build({}, tagger(tags));
    }

    [[nodiscard]] FieldSpec spec_along(int axis) const {
        return {.name = std::string("j") + "xyz"[axis],
                .centring = on_faces ? Centring::face(axis) : Centring::edge(axis)};
    }

    // By up to `cells` of the finest level along each axis, in half a unit of time.
    void carry(int order, double cells, int reach = 3, double largest = 8) {
        scale = cells * swarm.hierarchy.levels().back().geometry.spacing();
        const auto launch = [&]<int Order>(Carry<Order> kernel) {
            kernel = {swarm.vx, swarm.vy, swarm.vz, swarm.weight, scale};
            for_each_particle("carry", moves(swarm.species), deposits({x, y, z}, {reach, largest}), kernel);
        };
        if (order == 1) launch(Carry<1>{});
        if (order == 2) launch(Carry<2>{});
        if (order == 3) launch(Carry<3>{});
    }

    Swarm swarm;
    bool on_faces;
    Point scale{};
    AmrField<double> x{swarm.hierarchy, spec_along(0)};
    AmrField<double> y{swarm.hierarchy, spec_along(1)};
    AmrField<double> z{swarm.hierarchy, spec_along(2)};
    AmrField<double> before{swarm.hierarchy, {.name = "before", .centring = {on_faces ? 0 : 1}}};
    AmrField<double> after{swarm.hierarchy, {.name = "after", .centring = {on_faces ? 0 : 1}}};
};

void expect_continuity(Circuit& circuit, Dice& dice, int order) {
    Swarm& swarm = circuit.swarm;
    swarm.create_at_random(dice, 400, 1);
    const ParticleTable table = swarm.everyone();
    add_weights(swarm, circuit.before, Shape(order + 1));
    circuit.carry(order, 0.99, circuit.on_faces ? 2 + order / 3 : 1 + order / 2);
    add_weights(swarm, circuit.after, Shape(order + 1));

    const Geometry& geometry = swarm.hierarchy[0].geometry;
    const std::array current{Gathered(circuit.x[0]), Gathered(circuit.y[0]), Gathered(circuit.z[0])};
    const Gathered before(circuit.before[0]);
    const Gathered after(circuit.after[0]);
    const double tolerance = 1e-14 * norm_max(circuit.before[0]);
    std::array<long double, 3> total{};
    for_each_point(geometry.domain(), [&](Index point) {
        double outflow = 0;
        for (int axis = 0; axis < 3; ++axis) {
            total[axis] += current[axis](point) * geometry.cell_volume();
            if (axis >= geometry.dimensions()) continue;
            const Index high = point + int{circuit.on_faces} * Index::unit(axis);
            outflow += (current[axis](high) - current[axis](high - Index::unit(axis))) / geometry.spacing()[axis];
        }
        EXPECT_NEAR(after(point) - before(point), -0.5 * outflow, tolerance);
    });
    for (std::int64_t row = 0; row < table.size(); ++row) {
        const Point velocity{table.get(row, swarm.vx), table.get(row, swarm.vy), table.get(row, swarm.vz)};
        for (int axis = 0; axis < 3; ++axis)
            total[axis] -= table.get(row, swarm.weight) * 2 * circuit.scale[axis] * velocity[axis];
    }
    for (const long double excess : total) EXPECT_NEAR(double(excess), 0, 1e-12);
}

TEST(Current, ConservesChargeAndSumsToChargeTimesVelocity) {
    for (int seed = 0; seed < 18; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        Circuit circuit(periodic_geometry(dice, 1 + seed % 3), {.tile = 2, .max_box = dice.roll(2, 9)}, seed >= 9,
                        random_tags(seed));
        expect_continuity(circuit, dice, 1 + seed / 3 % 3);
    }
}

TEST(Current, OfFirstOrderConservesChargeOnLevel0UnderFinerLevels) {
    for (int seed = 0; seed < 9; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        const Geometry geometry = periodic_geometry(dice, 1 + seed % 3);
        Circuit circuit(geometry, random_settings(dice, seed % 3 == 2 ? 1 : 2), false, random_tags(seed, 2));
        expect_continuity(circuit, dice, 1);
    }
}

struct IsNearWall {
    ASHLAR_INLINE bool operator()(ConstParticle p) const { return std::abs(p.position().x - 0.5) > 0.375; }
};

TEST(Current, ConservesChargeAtReflectingWallsAndWithSinglePositions) {
    for (int order = 1; order <= 3; ++order) {
        for (const bool singles : {false, true}) {
            Dice dice(order);
            Circuit circuit(Geometry({.cells = {8}}), {}, true, random_tags(0), singles);
            circuit.swarm.create_at_random(dice, 200, 1);
            // A reflection would round a single position once more.
            if (singles) remove_particles("ends", circuit.swarm.species, IsNearWall{});
            add_weights(circuit.swarm, circuit.before, Shape(order + 1));
            circuit.carry(order, 0.9);
            add_weights(circuit.swarm, circuit.after, Shape(order + 1));
            const Gathered current(circuit.x[0]);
            const Gathered before(circuit.before[0]);
            const Gathered after(circuit.after[0]);
            for (int i = 0; i < 8; ++i)
                EXPECT_NEAR(after({i, 0, 0}) - before({i, 0, 0}), 4 * (current({i, 0, 0}) - current({i + 1, 0, 0})),
                            1e-12);
        }
    }
}

TEST(Current, ThatBreaksItsLimitsNamesTheParticleAndChangesNoField) {
    Circuit circuit(Geometry({.cells = {8, 8}, .periodic = {true, true}}), {}, false, random_tags(0));
    Swarm& swarm = circuit.swarm;
    swarm.create({{0.5, 0.5}, {0.24, 0.3}, {0.7, 0.7}},
                 [&](ParticleTable& table, std::int64_t row, int n) { table.set(row, swarm.vx, n == 1 ? 1 : 0); });
    EXPECT_THAT(refusal([&] { circuit.carry(1, 0.5, 0); }), mentions("particle 2", "'jx'", "reach of 0"));
    EXPECT_THAT(refusal([&] { circuit.carry(1, 0.5, 1, 0.1); }), mentions("particle 2", "'jx'", "larger than 0.1"));
    EXPECT_THAT(refusal([&] { circuit.carry(1, 2.5); }), mentions("particle 2", "more than a cell"));
    EXPECT_THAT(refusal([&] { circuit.carry(1, 0.5, 1, 0); }), mentions("largest"));
    EXPECT_THAT(refusal([&] { circuit.carry(1, 0.5, 17); }), mentions("reach", "16"));
    EXPECT_EQ(norm_max(circuit.x[0]), 0);
}

TEST(Deposits, OnOneLevelWithinASubcycledStepLoseNothing) {
    AmrSettings settings{.max_level = 1, .tile = 4};
    settings.fixed[1] = {{{0.25, 0.25}, {0.75, 0.75}}};
    Swarm swarm(Geometry({.cells = {16, 16}}), settings);
    AmrField<double> density(swarm.hierarchy, {.name = "density", .evolves = false});
    swarm.hierarchy.build({});
    swarm.create({{0.5, 0.5}, {0.4, 0.62}, {0.1, 0.1}});
    swarm.hierarchy.begin_step(0, 1);
    swarm.hierarchy.begin_step(1, 0.5);
    add_weights(swarm, density, Shape::cubic, 1);
    EXPECT_NEAR(sum(density[1]) * density[1].geometry().cell_volume(), 2, 1e-15);
    EXPECT_EQ(norm_max(density[0]), 0);
}

struct ReadVector {
    Attribute<double> vx, vy, weight;
    Geometry geometry;

    ASHLAR_INLINE void operator()(Particle p, VectorGather field, View<const double> plain) const {
        const Point found = field(p.position());
        p[vx] = found.x;
        p[vy] = found.y + 10 * found.z;
        p[weight] = plain(cell_of(geometry, p.position()) + Index(1, -1, 1));
    }
};

TEST(VectorGather, HasTheSplineOfEachAxisAndAViewHasThePoints) {
    for (int seed = 0; seed < 12; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        const Geometry geometry = periodic_geometry(dice, 1 + seed % 3);
        const auto shape = Shape(2 + seed % 4);
        const auto lower = Shape(1 + seed % 4);
        Swarm swarm(geometry, {.tile = 2, .max_box = 4});
        swarm.hierarchy.build({});
        const auto value = [&](Index point, int axis) {
            return noise(wrapped(geometry, point * geometry.active()), axis);
        };
        std::vector<Field<double>> e;
        for (int axis = 0; axis < 3; ++axis) {
            e.emplace_back(swarm.hierarchy[0].layout,
                           FieldSpec{.name = "e", .centring = Centring::edge(axis), .ghosts = 2});
            set_values(e[axis], [&](const Stored& at) { return value(at.point, axis); });
            fill_ghosts(e[axis]);
        }
        swarm.create_at_random(dice, 20);
        for_each_particle("sample", updates(swarm.species), gathers({e[0], e[1], e[2]}, shape, lower),
                          reads(e[2], Reach{1}), ReadVector{swarm.vx, swarm.vy, swarm.weight, geometry});

        const ParticleTable table = swarm.everyone();
        for (std::int64_t row = 0; row < table.size(); ++row) {
            const Point x = table.position(row);
            const Index cell = cell_of(geometry, x);
            const auto expected = [&](int part) {
                long double total = 0;
                for_each_point(Box{cell, cell}.grown(3 * geometry.active()), [&](Index point) {
                    long double term = value(point, part);
                    for (int axis = 0; axis < geometry.dimensions(); ++axis)
                        term *= spline(axis == part ? lower : shape,
                                       x[axis] / geometry.spacing()[axis] - point[axis] - (axis == part ? 0.5 : 0));
                    total += term;
                });
                return double(total);
            };
            EXPECT_NEAR(table.get(row, swarm.vx), expected(0), 1e-14);
            EXPECT_NEAR(table.get(row, swarm.vy), expected(1) + 10 * expected(2), 1e-13);
            EXPECT_EQ(table.get(row, swarm.weight), value(cell + Index(1, -1, 1), 2));
        }
    }
}

}  // namespace
}  // namespace ashlar::test

#include "particles/swarm.hpp"

#include "ashlar/particles/deposit.hpp"

namespace ashlar::test {
namespace {

SpeciesSpec named(SpeciesSpec spec) {
    spec.name = "swarm";
    return spec;
}

struct Drift {
    Attribute<double> vx;
    Attribute<double> vy;
    Attribute<float> vz;
    double time;

    ASHLAR_INLINE void operator()(MovingParticle p) const { p.move_by({time * p[vx], time * p[vy], time * p[vz]}); }
};

}  // namespace

Point random_position(Dice& dice, const Geometry& geometry) {
    const auto along = [&](int axis) {
        return axis < geometry.dimensions() ? std::lerp(geometry.lo()[axis], geometry.hi()[axis], chance(dice)) : 0.5;
    };
    return {along(0), along(1), along(2)};
}

Swarm::Swarm(const Geometry& geometry, const AmrSettings& settings, SpeciesSpec spec)
    : hierarchy(runtime(), geometry, settings), species(hierarchy, named(std::move(spec))) {}

void Swarm::create(const std::vector<Point>& positions, const Filler& fill) {
    const Communicator& ranks = runtime().ranks();
    ParticleTable table = species.make_table();
    ParticleTable others = species.make_table();  // so that all ranks roll the same dice
    for (int n = 0; n < std::ssize(positions); ++n) {
        ParticleTable& to = std::int64_t{n} * ranks.size() / std::ssize(positions) == ranks.rank() ? table : others;
        const std::int64_t row = to.add(positions[n]);
        to.set(row, weight, 1);
        to.set(row, label, n);
        if (fill) fill(to, row, n);
    }
    species.create(table);
}

void Swarm::create_at_random(Dice& dice, int count, double speed) {
    std::vector<Point> positions(count);
    for (Point& position : positions) position = random_position(dice, hierarchy.coarsest_geometry());
    create(positions, [&](ParticleTable& table, std::int64_t row, int /*n*/) {
        table.set(row, vx, speed * (2 * chance(dice) - 1));
        table.set(row, vy, speed * (2 * chance(dice) - 1));
        table.set(row, vz, float(speed * (2 * chance(dice) - 1)));
        table.set(row, weight, 0.5 + chance(dice));
    });
}

void Swarm::drift(double time, std::optional<int> level) {
    for_each_particle("drift", moves(species, level), Drift{vx, vy, vz, time});
}

std::int64_t Swarm::remove_every(int nth) {
    return remove_particles("thin out", species, [=] ASHLAR_KERNEL(ConstParticle p) { return p.id() % nth == 0; });
}

void Swarm::deposit(AmrField<double>& density, Shape shape) const {
    ashlar::deposit(species, weight, density, {.shape = shape});
}

ParticleTable gathered_rows(const Species& species, const ParticleTable& mine) {
    return ParticleTable(species.attributes(), runtime().ranks().all_gather(mine.words())).sorted();
}

testing::AssertionResult Swarm::is_in_place() const {
    for (const Level& level : hierarchy.levels()) {
        const ParticleTable table = species.to_host(level);
        for (std::int64_t row = 0; row < table.size(); ++row) {
            const Point x = table.position(row);
            bool is_right = level.layout.local_box(int(table.record(row).place())).contains(cell_of(level.geometry, x));
            for (int axis = 0; axis < 3; ++axis)
                is_right = is_right && x[axis] >= level.geometry.lo()[axis] && x[axis] < level.geometry.hi()[axis];
            if (level + 1 < hierarchy.level_count()) {
                const Level& finer = hierarchy[level + 1];
                is_right = is_right && times_covered(finer.layout.boxes(), cell_of(finer.geometry, x)) == 0;
            }
            if (!is_right)
                return testing::AssertionFailure() << "particle " << table.id(row) << " at x = " << x.x
                                                   << " is misplaced on level " << level.number;
        }
    }
    return testing::AssertionSuccess();
}

}  // namespace ashlar::test

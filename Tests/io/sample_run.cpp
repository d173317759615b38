#include "io/sample_run.hpp"

namespace ashlar::test {
namespace {

// From the index, so that it does not depend on how a machine rounds positions.
template <class T>
void set_by_formula(AmrField<T>& field, const Level& level, double divisor) {
    Field<T>& values = field[level];
    for (int box = 0; box < level.layout.local_count(); ++box) {
        HostBox<T> host = values.to_host(box);
        for (int component = 0; component < values.components(); ++component)
            for_each_point(values.valid_points(box), [&](Index at) {
                host(at, component) =
                    T((at.x + 100 * at.y + 10000 * at.z + 5 * component - 7 * level.number) / divisor);
            });
        values.from_host(host);
    }
    values.mark_written();
}

}  // namespace

Hierarchy SampleRun::usual_hierarchy(const Runtime& runtime, int max_box) {
    AmrSettings settings{.max_level = 2, .tile = 4, .max_box = max_box};
    settings.fixed[1] = {{{0.25, 0.25, 0}, {0.75, 0.75, 1}}};
    settings.fixed[2] = {{{0.375, 0.375, 0}, {0.625, 0.625, 1}}};
    return {runtime, Geometry({.cells = {16, 16}, .periodic = {false, true}, .first_index = {-4, 0}}), settings};
}

SampleRun::SampleRun(Hierarchy levels, std::int64_t first_id)
    : hierarchy(std::move(levels)),
      dust(hierarchy, {.name = "dust", .walls = WallAction::absorb, .keeps_absorbed = true, .first_id = first_id}) {}

void SampleRun::make(const Hierarchy::Tagger& tag) {
    hierarchy.build({}, tag, 0.25);
    for (const Level& level : hierarchy.levels()) {
        hierarchy.begin_step(level, 0.5);
        set_by_formula(state, level, 3);
        set_by_formula(flux, level, 7);
        set_by_formula(corner, level, 11);
        set_by_formula(label, level, 1);
        state.fill_ghosts(level);
    }
    count = -3;
    seed = std::int64_t{1} << 60;
    total = 0.1;
    note = "two\nlines";
    history = {1, 0.5, 1e-300};
}

void SampleRun::create_particles() {
    ParticleTable table = dust.make_table();
    for (int n = 0; hierarchy.runtime().ranks().is_root() && n < particles; ++n) {
        const std::int64_t row = table.add({(400 + n * 2) / 1000.0, (400 + n * 7 % 200) / 1000.0, n / 101.0});
        table.set(row, mass, 1e-20 / (n + 1));
        table.set(row, kind, 50 - n);
        table.set(row, spin, float(n) / 3);
    }
    dust.create(table);
}

Snapshot SampleRun::snapshot() const {
    Snapshot snapshot{.levels = {}, .time = hierarchy[0].time, .species = {&dust, &none}};
    for (const Level& level : hierarchy.levels())
        snapshot.levels.push_back({{&state[level], &flux[level], &corner[level], &label[level]}, level.steps});
    return snapshot;
}

std::vector<std::uint64_t> SampleRun::digests() const {
    return {digest(state), digest(flux), digest(corner), digest(label), digest(dust), digest(none)};
}

}  // namespace ashlar::test

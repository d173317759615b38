// Usage: write_particles path=... mesh.cells=...
// Writes a plotfile of two levels, with 200 particles by the formulas of yt_particles_test.py, and a species with none.

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/io/plotfile.hpp"
#include "ashlar/particles/species.hpp"
#include "ashlar/sim/run.hpp"

namespace {

using namespace ashlar;

void write_particles(const Runtime& runtime, Inputs& inputs) {
    const auto path = inputs.get<std::string>("path", "", "of the plotfile");
    AmrSettings settings{.max_level = 1, .max_box = 8};
    settings.fixed[1] = {{{0, 0.5, 0}, {0.5, 1, 0.5}}};
    Hierarchy hierarchy(runtime, Geometry::from_inputs(inputs), settings);
    inputs.finish();
    const AmrField<double> field(hierarchy, {.name = "field"});
    const Species none(hierarchy, {.name = "none"});
    Species dust(hierarchy, {.name = "dust", .first_id = (std::int64_t{1} << 40) - 100});
    const Attribute mass = dust.add("mass");
    const Attribute kind = dust.add<int>("kind");
    const Attribute spin = dust.add<float>("spin");
    hierarchy.build({});

    ParticleTable table = dust.make_table();
    for (int n = 0; runtime.ranks().is_root() && n < 200; ++n) {
        const std::int64_t row = table.add({n / 200.0, n * 7 % 201 / 201.0, n * 31 % 203 / 203.0});
        table.set(row, mass, 1e-20 / (n + 1));
        table.set(row, kind, 50 - n);
        table.set(row, spin, float(n) / 3);
    }
    dust.create(table);
    write_plotfile(path, {.levels = {{{&field[0]}}, {{&field[1]}}}, .species = {&dust, &none}});
}

}  // namespace

int main(int argc, char** argv) { return ashlar::run(argc, argv, write_particles); }

// An electromagnetic particle-in-cell code for electrons and ions. Times are in inverse plasma frequencies, speeds in
// that of light, and charges and masses in those of the electron.

#include "collisions.hpp"
#include "measures.hpp"
#include "start.hpp"

using namespace pic;

namespace {

struct Plasma {
    Simulation& sim;
    Yee fields;
    Charges electrons;
    Charges ions;
    Load electron_load;
    Load ion_load;
    double coupling = 0;  // of the collisions between the species
    double self_coupling = 0;

    void load(const PerCell& counts) const {
        create_particles("load electrons", electrons.species, counts, electron_load);
        create_particles("load ions", ions.species, counts, ion_load);
    }
};

// Each problem sets the run up, and returns what reports on it afterwards.
using Report = std::function<void()>;

Report two_streams(Plasma& plasma, Inputs& inputs) {
    Simulation& sim = plasma.sim;
    const Geometry& mesh = sim.hierarchy().coarsest_geometry();
    if (plasma.electron_load.per_cell % 2 != 0) inputs.refuse("plasma.per_cell", "must be even, for the two beams");
    plasma.electron_load.beam_speed = inputs.get("plasma.beam_speed", 0.1, "momentum of each beam", above(0));
    plasma.electron_load.ripple = inputs.get("plasma.ripple", 1e-7, "in the beams' momentum", at_least(0));
    plasma.electron_load.wavenumber = 2 * pi / (mesh.hi().x - mesh.lo().x);
    sim.after_initialise = [&] { plasma.load(plasma.electron_load.per_cell); };

    // The time and the logarithm of the field, at both ends of the stretch in which only the fastest mode matters.
    auto& ends = sim.declare_value("growth", std::vector<double>{});
    sim.after_step = [&] {
        const double field = norm_max((*plasma.fields.e[0])[0]);
        if (ends.size() < 4 && field > (ends.empty() ? 1e-5 : 1e-3))
            ends.insert(ends.end(), {sim.hierarchy()[0].time, std::log(field)});
    };
    return [&] {
        // There is no such stretch if the ripple is large, or with a patch, where particles of two weights make noise.
        if (ends.size() == 4 && ends[1] < std::log(2e-5) && sim.hierarchy().level_count() == 1)
            sim.report("growth_rate", (ends[3] - ends[1]) / (ends[2] - ends[0]));
    };
}

// The pulse starts in a vacuum, and the plasma comes in through the front of the window.
Report wake(Plasma& plasma, Inputs& inputs) {
    Simulation& sim = plasma.sim;
    const Geometry& mesh = sim.hierarchy().coarsest_geometry();
    Laser laser{.centre = 0.5 * (mesh.lo() + mesh.hi()),
                .amplitude = inputs.get("laser.amplitude", 0.3, "of its vector potential", at_least(0)),
                .wavenumber = inputs.get("laser.wavenumber", 10.0, "of its light", above(0)),
                .length = inputs.get("laser.length", 1.5, "over which its field falls by e", above(0)),
                .waist = inputs.get("laser.waist", 4.0, "the same across it", above(0))};
    laser.centre.x = inputs.get("laser.centre", mesh.hi().x - 4 * laser.length, "along x, at first");
    const double behind = laser.centre.x - 3 * laser.length - mesh.lo().x;
    sim.allow_window({1, 0, 0});
    sim.initialise = [&, laser](const Level& level) { laser.launch(plasma.fields, level); };
    sim.after_shift = [&](const Box& cells) { plasma.load({plasma.electron_load.per_cell, cells}); };
    return [&, behind] {
        sim.report("largest_e_z", norm_max((*plasma.fields.e[2])[0]));
        // From a tenth of the way along the window to the back of the pulse.
        const std::vector<double> field = plane_means((*plasma.fields.e[0])[0], 0);
        const double spacing = sim.hierarchy()[0].geometry.spacing().x;
        const auto first = std::ssize(field) / 10;
        const auto end = lesser<std::ptrdiff_t>(std::ssize(field), std::lround(behind / spacing));
        if (end <= first) return;
        const double wavelength = wavelength_of({field.begin() + first, field.begin() + end}, spacing);
        if (wavelength > 0) sim.report("wavelength", wavelength);
    };
}

Report relaxation(Plasma& plasma, Inputs& inputs) {
    Simulation& sim = plasma.sim;
    if (sim.hierarchy().settings().max_level > 0)
        inputs.refuse("amr.max_level", "the collisions need equal weights; give 0");
    plasma.electron_load.temperature = inputs.get("plasma.electron_temperature", 2e-3, "at first", above(0));
    plasma.ion_load.temperature = inputs.get("plasma.ion_temperature", 5e-4, "at first", above(0));
    plasma.coupling = inputs.get("plasma.coupling", 1e-6, "the Coulomb logarithm times (e^2 / 4 pi)^2", above(0));
    plasma.self_coupling =
        inputs.get("plasma.self_coupling", 100 * plasma.coupling, "the same within a species", at_least(0));
    sim.record("electron_temperature", [&] { return temperature_of(plasma.electrons); });
    sim.record("ion_temperature", [&] { return temperature_of(plasma.ions); });

    const auto gap = [&] { return temperature_of(plasma.electrons) - temperature_of(plasma.ions); };
    auto& first_gap = sim.declare_value("first_gap", 0.0);
    auto& foldings = sim.declare_value("foldings", 0.0);  // by e, as theory has them for the temperatures so far
    sim.after_initialise = [&, gap] {
        plasma.load(plasma.electron_load.per_cell);
        first_gap = gap();
    };
    sim.after_step = [&] {
        foldings += sim.hierarchy()[0].dt() * equilibration_rate(plasma.coupling, temperature_of(plasma.electrons),
                                                                 temperature_of(plasma.ions), plasma.ions.kind.mass);
    };
    return [&, gap] {
        const double time = sim.hierarchy()[0].time;
        const double shrinking = first_gap / gap();
        if (time == 0 || shrinking <= 0) return;
        sim.report("relaxation_rate", std::log(shrinking) / time);
        sim.report("relaxation_rate_theory", foldings / time);
    };
}

void run_plasma(const Runtime& runtime, Inputs& inputs) {
    Simulation sim(runtime, inputs,
                   {.mesh = {.cells = {64}, .hi = {1.026, 1, 1}, .periodic = {true, true, true}},
                    .time = {.stop = 35, .cfl = 0.95}});
    const Hierarchy& hierarchy = sim.hierarchy();
    hierarchy.coarsest_geometry().require_uniform("plasma");
    const std::string problem = inputs.choose("plasma.problem", {"two_stream", "wake", "relaxation"}, "what to run");
    const int order = inputs.get("plasma.order", 1, "of the particles' shape", between(1, 3));
    const int per_cell = inputs.get("plasma.per_cell", 8, "particles of each species in a cell", between(1, 1e6));
    const double mass_ratio = inputs.get("plasma.mass_ratio", 1836.0, "of an ion to an electron", above(0));
    const int layer_cells = inputs.get("plasma.layer_cells", 12, "of the absorbing layer at a wall", between(0, 1000));
    if (order > 1 && hierarchy.settings().max_level > 0)
        inputs.refuse("plasma.order", "with refinement, only order 1 conserves charge");

    const Charges electrons(sim, {.name = "electrons", .walls = WallAction::reflect}, -1, 1);
    const Charges ions(sim, {.name = "ions", .walls = WallAction::reflect}, 1, mass_ratio);
    Plasma plasma{sim, {sim, layer_cells}, electrons, ions, {electrons.kind, per_cell}, {ions.kind, per_cell}};
    const Report report = (problem == "wake"         ? wake
                           : problem == "relaxation" ? relaxation
                                                     : two_streams)(plasma, inputs);

    auto& charge = sim.declare_field(
        {.name = "charge", .centring = Centring::node(), .evolves = false, .plotted = false, .saved = false});

    const double heaviest = hierarchy.coarsest_geometry().cell_volume() / per_cell;
    const auto push_of_order = order == 1 ? push<1> : order == 2 ? push<2> : push<3>;
    sim.stable_step = [](const Level& level) { return Yee::light_crossing(level.geometry); };
    sim.advance_all = [&](const std::vector<Level>& levels) {
        const double dt = levels.front().dt();
        if (plasma.coupling > 0)
            collide(electrons, ions, plasma.self_coupling * dt, plasma.coupling * dt, levels.front().stamp());
        plasma.fields.fill_ghosts();
        push_of_order(electrons, plasma.fields, heaviest, dt);
        push_of_order(ions, plasma.fields, heaviest, dt);
        plasma.fields.advance(levels);
    };

    sim.run();
    report();
    add_charge(electrons, charge, order, heaviest);
    add_charge(ions, charge, order, heaviest);
    plasma.fields.fill_ghosts();
    sim.report("gauss_error", gauss_error(plasma.fields, charge, hierarchy[0]));
    if (const int finest = hierarchy.level_count() - 1; finest > 0)
        sim.report("gauss_error_refined", gauss_error(plasma.fields, charge, hierarchy[finest]));
}

}  // namespace

int main(int argc, char** argv) { return ashlar::run(argc, argv, run_plasma); }

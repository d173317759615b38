#include "ashlar/sim/simulation.hpp"

#include "ashlar/base/inputs.hpp"
#include "convert.hpp"

using namespace ashlar;
using namespace ashlar::c;

namespace {

SimulationDefaults defaults_in(const std::string& text) try {
    Inputs given(text);
    SimulationDefaults defaults;
    const bool has_mesh = given.is_set("mesh.cells") || given.is_set("mesh.lo") || given.is_set("mesh.hi") ||
                          given.is_set("mesh.periodic") || given.is_set("mesh.first_index");
    const Geometry geometry = has_mesh ? Geometry::from_inputs(given) : Geometry({.cells = {64, 64, 64}});
    if (has_mesh) defaults.mesh = geometry.spec();
    defaults.amr = AmrSettings::from_inputs(given, geometry, {});
    defaults.time = TimeSettings::from_inputs(given, {});
    defaults.output = OutputSettings::from_inputs(given, geometry, defaults.amr, {});
    defaults.checkpoint = CheckpointSettings::from_inputs(given, {});
    given.finish();
    return defaults;
} catch (const Error& error) {
    refuse("defaults", "is wrong: {}", error.what());
}

struct OwnedSimulation {
    std::shared_ptr<void> inputs;
    Simulation simulation;

    OwnedSimulation(const Runtime& runtime, Handle given, const SimulationDefaults& defaults)
        : inputs(keeper_of(given)), simulation(runtime, inputs_of(given), defaults) {}
};

void set_hook(Scheme& scheme, int role, ashlar_hook hook, ashlar_handle owner) {
    const auto set = [&](auto& member, const auto& call) {
        member = nullptr;
        if (hook.routine != nullptr) member = call;
    };
    const auto for_level = [=](const Level& level) { return call_hook(hook, owner, {&level, 1}); };
    const auto for_all = [=](const std::vector<Level>& levels) { call_hook(hook, owner, levels); };
    const auto plain = [=] { call_hook(hook, owner, {}); };
    switch (role) {
        case ASHLAR_INITIALISE: return set(scheme.initialise, for_level);
        case ASHLAR_TAG: return set(scheme.tag, tag_hook(hook, owner));
        case ASHLAR_STABLE_STEP: return set(scheme.stable_step, for_level);
        case ASHLAR_ADVANCE: return set(scheme.advance, for_level);
        case ASHLAR_ADVANCE_ALL: return set(scheme.advance_all, for_all);
        case ASHLAR_AFTER_INITIALISE: return set(scheme.after_initialise, plain);
        case ASHLAR_AFTER_RESTART: return set(scheme.after_restart, plain);
        case ASHLAR_AFTER_SYNCHRONISE: return set(scheme.after_synchronise, for_level);
        default: return set(scheme.after_step, plain);
    }
}

}  // namespace

int ashlar_simulation_create(ashlar_handle runtime, ashlar_handle inputs, const char* defaults,
                             ashlar_handle* simulation) {
    return guarded(__func__, [&] {
        ashlar_handle& result = required(NAMED(simulation));
        const auto owned = std::make_shared<OwnedSimulation>(runtime_of(NAMED(runtime)), NAMED(inputs),
                                                             defaults_in(text_of(NAMED(defaults))));
        result = add(&owned->simulation, owned);
    });
}

int ashlar_simulation_hierarchy(ashlar_handle simulation, ashlar_handle* hierarchy) {
    return guarded(__func__, [&] {
        simulation_of(NAMED(simulation));
        required(NAMED(hierarchy)) = view_of(simulation, Kind::hierarchy);
    });
}

int ashlar_simulation_declare_field(ashlar_handle simulation, const ashlar_field_spec* spec, ashlar_handle* amr_field) {
    return guarded(__func__, [&] {
        required(NAMED(amr_field)) = with_field_type({required(NAMED(spec)).type, "type"}, [&]<class T>(T /*zero*/) {
            return add_part(&simulation_of(NAMED(simulation)).declare_field<T>(spec_of(*spec)), simulation);
        });
    });
}

int ashlar_simulation_declare_species(ashlar_handle simulation, const ashlar_species_spec* spec,
                                      ashlar_handle* species) {
    return guarded(__func__, [&] {
        required(NAMED(species)) =
            add_part(&simulation_of(NAMED(simulation)).declare_species(spec_of(required(NAMED(spec)))), simulation);
    });
}

int ashlar_simulation_derive(ashlar_handle simulation, const ashlar_field_spec* spec, ashlar_hook compute) {
    return guarded(__func__, [&] {
        required(Named{compute.routine, "compute"});
        require_type("spec", required(NAMED(spec)).type, ASHLAR_DOUBLE, "a derived field");
        simulation_of(NAMED(simulation)).derive(spec_of(*spec), [=](const Level& level, Field<double>& field) {
            call_hook(compute, simulation, {&level, 1}, &field);
        });
    });
}

int ashlar_simulation_set_hook(ashlar_handle simulation, int role, ashlar_hook hook) {
    return guarded(__func__, [&] {
        set_hook(simulation_of(NAMED(simulation)), one_of(NAMED(role), ASHLAR_INITIALISE, ASHLAR_AFTER_STEP), hook,
                 simulation);
    });
}

int ashlar_simulation_start(ashlar_handle simulation) {
    return guarded(__func__, [&] { simulation_of(NAMED(simulation)).start(); });
}

int ashlar_simulation_run(ashlar_handle simulation) {
    return guarded(__func__, [&] { simulation_of(NAMED(simulation)).run(); });
}

int ashlar_simulation_report(ashlar_handle simulation, const char* name, double value) {
    return guarded(__func__, [&] { simulation_of(NAMED(simulation)).report(text_of(NAMED(name)), value); });
}

int ashlar_simulation_summary(ashlar_handle simulation, ashlar_summary* summary) {
    return guarded(__func__, [&] {
        const Summary& made = simulation_of(NAMED(simulation)).summary();
        required(NAMED(summary)) = {made.finished, made.steps,        made.time,
                                    made.seconds,  made.cell_updates, int64_t(made.digest)};
    });
}

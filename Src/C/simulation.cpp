#include "ashlar/sim/simulation.hpp"

#include <sstream>

#include "ashlar/base/inputs.hpp"
#include "convert.hpp"
#include "hooks.hpp"

using namespace ashlar;
using namespace ashlar::c;

namespace {

// These keys are named after fields that are not yet declared, so the text must say which there are.
TagSettings tags_in(const std::string& text, Inputs& given) {
    constexpr std::string_view prefix = "tag.";
    TagSettings tags;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines >> std::ws, line);) {
        const std::string key = line.substr(0, line.find_first_of(" \t="));
        if (key.starts_with(prefix) && given.is_set(key))
            tags[key.substr(prefix.size())] = given.get_list<double>(key, {}, "thresholds");
    }
    return tags;
}

SimulationDefaults defaults_in(const std::string& text, const ashlar_maps* maps) try {
    // Paths are expanded later, and only if the run does not set others.
    Inputs given(detail::CommandLine{}, text, std::nullopt);
    SimulationDefaults defaults;
    const bool has_mesh = given.is_set("mesh.cells") || given.is_set("mesh.lo") || given.is_set("mesh.hi") ||
                          given.is_set("mesh.periodic") || given.is_set("mesh.first_index") ||
                          given.is_set("mesh.coordinates") || given.is_set("mesh.grading");
    const Geometry geometry = has_mesh ? Geometry::from_inputs(given) : Geometry({.cells = {64, 64, 64}});
    if (has_mesh) defaults.mesh = geometry.spec();
    // The run may have another number of cells.
    defaults.mesh.nodes.clear();
    if (given.is_set("mesh.grading")) defaults.mesh.grading = given.get_list<double>("mesh.grading", {}, "per axis");
    defaults.mesh.maps = maps_of(maps);
    defaults.tag = tags_in(text, given);
    defaults.amr = AmrSettings::from_inputs(given, geometry, {});
    defaults.time = TimeSettings::from_inputs(given, {});
    defaults.output = OutputSettings::from_inputs(given, geometry, defaults.amr, {});
    defaults.checkpoint = CheckpointSettings::from_inputs(given, {});
    given.finish();
    return defaults;
} catch (const Error& error) {
    refuse("defaults", "is wrong: {}", error.what());
}

ashlar_handle make_simulation(ashlar_handle runtime, ashlar_handle inputs, const char* defaults,
                              const ashlar_maps* maps) {
    return make_keeping<Simulation>({keeper_of(NAMED(inputs))}, object_of<Runtime>(NAMED(runtime)),
                                    object_of<Inputs>(NAMED(inputs)), defaults_in(text_of(NAMED(defaults)), maps));
}

void set_hook(Simulation& scheme, int role, ashlar_hook hook, ashlar_handle owner) {
    const auto set = [&](auto& member, const auto& call) {
        member = nullptr;
        if (hook.routine != nullptr) member = call;
    };
    const auto for_level = [=](const Level& level) { return call_hook(hook, owner, {&level, 1}); };
    const auto stepping = [=](const Level& level) { call_stepping_hook(hook, owner, {&level, 1}); };
    const auto stepping_all = [=](const std::vector<Level>& levels) { call_stepping_hook(hook, owner, levels); };
    const auto plain = [=] { call_hook(hook, owner, {}); };
    switch (role) {
        case ASHLAR_INITIALISE: return set(scheme.initialise, for_level);
        case ASHLAR_TAG: return set(scheme.tag, tag_hook(hook, owner));
        case ASHLAR_STABLE_STEP: return set(scheme.stable_step, for_level);
        case ASHLAR_ADVANCE: return set(scheme.advance, stepping);
        case ASHLAR_ADVANCE_ALL: return set(scheme.advance_all, stepping_all);
        case ASHLAR_AFTER_INITIALISE: return set(scheme.after_initialise, plain);
        case ASHLAR_AFTER_RESTART: return set(scheme.after_restart, plain);
        case ASHLAR_AFTER_SYNCHRONISE: return set(scheme.after_synchronise, stepping);
        case ASHLAR_AFTER_REGRID: return set(scheme.after_regrid, [=](int first) { call_regrid_hook(hook, first); });
        case ASHLAR_BEFORE_SYNCHRONISE: return set(scheme.before_synchronise, stepping);
        case ASHLAR_ENTER_CELLS: return set(scheme.enter_cells, entrance_hook(hook, owner));
        case ASHLAR_AFTER_SHIFT:
            return set(scheme.after_shift,
                       [=, &scheme](const Box& cells) { entrance_hook(hook, owner)(scheme.hierarchy()[0], cells); });
        default: return set(scheme.after_step, plain);
    }
}

}  // namespace

int ashlar_simulation_create(ashlar_handle runtime, ashlar_handle inputs, const char* defaults,
                             ashlar_handle* simulation) {
    return guarded(__func__,
                   [&] { required(NAMED(simulation)) = make_simulation(runtime, inputs, defaults, nullptr); });
}

int ashlar_simulation_create_mapped(ashlar_handle runtime, ashlar_handle inputs, const char* defaults,
                                    const ashlar_maps* maps, ashlar_handle* simulation) {
    return guarded(__func__, [&] { required(NAMED(simulation)) = make_simulation(runtime, inputs, defaults, maps); });
}

int ashlar_simulation_hierarchy(ashlar_handle simulation, ashlar_handle* hierarchy) {
    return guarded(__func__, [&] {
        object_of<Simulation>(NAMED(simulation));
        required(NAMED(hierarchy)) = view_of(simulation, Kind::hierarchy);
    });
}

int ashlar_simulation_declare_field(ashlar_handle simulation, const ashlar_field_spec* spec, ashlar_handle* amr_field) {
    return guarded(__func__, [&] {
        ashlar_handle& result = required(NAMED(amr_field));
        result = with_field_type({required(NAMED(spec)).type, "type"}, [&]<class T>(T /*zero*/) {
            return add_part(&object_of<Simulation>(NAMED(simulation)).declare_field<T>(spec_of(*spec)), simulation);
        });
    });
}

int ashlar_simulation_declare_face_vector(ashlar_handle simulation, const ashlar_field_spec* spec,
                                          ashlar_handle* face_vector) {
    return guarded(__func__, [&] {
        require_type("spec", required(NAMED(spec)).type, ASHLAR_DOUBLE, "a face vector");
        ashlar_handle& result = required(NAMED(face_vector));
        result = add_part(&object_of<Simulation>(NAMED(simulation)).declare_face_vector(spec_of(*spec)), simulation);
    });
}

int ashlar_simulation_declare_species(ashlar_handle simulation, const ashlar_species_spec* spec,
                                      ashlar_handle* species) {
    return guarded(__func__, [&] {
        ashlar_handle& result = required(NAMED(species));
        result = add_part(&object_of<Simulation>(NAMED(simulation)).declare_species(spec_of(required(NAMED(spec)))),
                          simulation);
    });
}

int ashlar_simulation_derive(ashlar_handle simulation, const ashlar_field_spec* spec, ashlar_hook compute) {
    return guarded(__func__, [&] {
        required(Named{compute.routine, "compute"});
        require_type("spec", required(NAMED(spec)).type, ASHLAR_DOUBLE, "a derived field");
        object_of<Simulation>(NAMED(simulation)).derive(spec_of(*spec), [=](const Level& level, Field<double>& field) {
            call_hook(compute, simulation, {&level, 1}, AnyLevel(&field));
        });
    });
}

int ashlar_simulation_allow_window(ashlar_handle simulation, double velocity[3]) {
    return guarded(__func__, [&] {
        const std::span parts = list_of(NAMED(velocity), 3);
        store(object_of<Simulation>(NAMED(simulation)).allow_window({parts[0], parts[1], parts[2]}), velocity);
    });
}

int ashlar_simulation_record(ashlar_handle simulation, const char* name, ashlar_hook measure) {
    return guarded(__func__, [&] {
        required(Named{measure.routine, "measure"});
        object_of<Simulation>(NAMED(simulation)).record(text_of(NAMED(name)), [=] {
            return call_hook(measure, simulation, {});
        });
    });
}

int ashlar_simulation_set_hook(ashlar_handle simulation, int role, ashlar_hook hook) {
    return guarded(__func__, [&] {
        set_hook(object_of<Simulation>(NAMED(simulation)), one_of(NAMED(role), ASHLAR_INITIALISE, ASHLAR_AFTER_SHIFT),
                 hook, simulation);
    });
}

int ashlar_simulation_start(ashlar_handle simulation) {
    return guarded(__func__, [&] { object_of<Simulation>(NAMED(simulation)).start(); });
}

int ashlar_simulation_run(ashlar_handle simulation) {
    return guarded(__func__, [&] { object_of<Simulation>(NAMED(simulation)).run(); });
}

int ashlar_simulation_report(ashlar_handle simulation, const char* name, double value) {
    return guarded(__func__, [&] { object_of<Simulation>(NAMED(simulation)).report(text_of(NAMED(name)), value); });
}

int ashlar_simulation_summary(ashlar_handle simulation, ashlar_summary* summary) {
    return guarded(__func__, [&] {
        const Summary& made = object_of<Simulation>(NAMED(simulation)).summary();
        required(NAMED(summary)) = {made.finished, made.steps,        made.time,
                                    made.seconds,  made.cell_updates, int64_t(made.digest)};
    });
}

#include "ashlar/sim/simulation.hpp"

#include "ashlar/base/inputs.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/units.hpp"
#include "ashlar/bodies/cut_measures.hpp"
#include "ashlar/io/plot/surface_text.hpp"
#include "ashlar/mesh/kernel/stale_ghosts.hpp"
#include "ashlar/sim/debug_settings.hpp"
#include "ashlar/sim/loop/body_keys.hpp"
#include "ashlar/sim/loop/declared_fields.hpp"
#include "ashlar/sim/loop/formula_keys.hpp"
#include "ashlar/sim/loop/outrun_watch.hpp"
#include "ashlar/sim/loop/stepper.hpp"
#include "ashlar/sim/loop/tagger.hpp"
#include "ashlar/sim/loop/window.hpp"
#include "ashlar/sim/records/checkpointer.hpp"
#include "ashlar/sim/records/console.hpp"
#include "ashlar/sim/records/history.hpp"
#include "ashlar/sim/records/plotter.hpp"
#include "ashlar/sim/records/restart_settings.hpp"

namespace ashlar {

struct Simulation::State {
    State(const Runtime& runtime, Inputs& given, const Geometry& geometry, const SimulationDefaults& defaults)
        : inputs(given),
          hierarchy(runtime, geometry, AmrSettings::from_inputs(given, geometry, defaults.amr)),
          time(TimeSettings::from_inputs(given, defaults.time)),
          output(OutputSettings::from_inputs(given, geometry, hierarchy.settings(), defaults.output)),
          checkpointer(hierarchy, given, CheckpointSettings::from_inputs(given, defaults.checkpoint), time.wall_limit,
                       output.dir),
          debug(DebugSettings::from_inputs(given)),
          fields(hierarchy),
          tag_defaults(defaults.tag),
          history(hierarchy, output),
          console(runtime.ranks(), output.quiet),
          plotter(fields, console, output, time.start) {}

    void check_scheme(const Scheme& scheme);
    void check_memory() const;
    /// Reads the checkpoint, if there is one to continue from, and returns its path.
    std::string restart();
    void open_folder(const std::string& checkpoint);
    void describe_body();
    [[nodiscard]] Hierarchy::Tagger with_rules(const Hierarchy::Tagger& tag) const;
    [[nodiscard]] Scheme with_checks(Scheme scheme);
    [[nodiscard]] bool at_end() const;
    void check_finite();
    /// Returns whether the run is to stop.
    bool write_what_is_due(bool is_first);
    void write_checkpoint();
    void finish(double seconds);

    Inputs& inputs;
    Hierarchy hierarchy;
    TimeSettings time;
    OutputSettings output;
    detail::Checkpointer checkpointer;
    DebugSettings debug;
    detail::DeclaredFields fields;
    std::list<FaceVector> vectors;
    TagSettings tag_defaults;
    detail::Tagger rules;
    detail::History history;
    detail::OutrunWatch outrun;
    detail::MovingWindow window{};
    detail::Console console;
    detail::Plotter plotter;
    std::optional<OutputFolder> folder;
    Summary summary;
    bool is_spare = false;  // restarted at its end
    bool has_run = false;
};

void Simulation::State::check_scheme(const Scheme& scheme) {
    if (!scheme.stable_step) detail::fail("the simulation has no `stable_step`; set it before starting");
    if (bool(scheme.advance) == bool(scheme.advance_all))
        detail::fail("the simulation needs one of `advance` and `advance_all`, set before starting");
    if (scheme.advance_all && time.subcycle && inputs.is_set("amr.subcycle"))
        console.say("note: this program advances all levels at once, so amr.subcycle has no effect");
    time.subcycle = time.subcycle && !scheme.advance_all;

    const AmrSettings& amr = hierarchy.settings();
    if (!scheme.tag && rules.empty() && amr.max_level > 0 && !amr.fixed.contains(amr.max_level))
        inputs.refuse("amr.max_level", fmt::format("this program tags no cells, so level {0} would never exist; give "
                                                   "amr.fixed.{0} or a tag.* rule, or lower amr.max_level",
                                                   amr.max_level));
}

void Simulation::State::check_memory() const {
    const Runtime& runtime = hierarchy.runtime();
    const auto available = double(runtime.ranks().sum(std::int64_t(runtime.device_facts().memory_bytes)));
    const auto require_room = [&](const std::string& key, int level, const Zone& zone) {
        const Geometry geometry = hierarchy.settings().geometry_of(level, hierarchy.coarsest_geometry());
        const double needed = fields.bytes_on(zone.cells(geometry));
        if (needed > available)
            inputs.refuse(key, fmt::format("the fields of level {} alone need {} of memory, and the run has {}; use "
                                           "fewer cells or more nodes",
                                           level, detail::bytes_text(needed), detail::bytes_text(available)));
    };
    require_room("mesh.cells", 0, {hierarchy.coarsest_geometry().lo(), hierarchy.coarsest_geometry().hi()});
    for (const auto& [level, zones] : hierarchy.settings().fixed)
        for (const Zone& zone : zones) require_room(fmt::format("amr.fixed.{}", level), level, zone);
}

std::string Simulation::State::restart() {
    detail::RestartSettings settings;
    std::string checkpoint =
        checkpointer.restart([&](const std::string& saved) { settings = {inputs, saved, output.exact_times}; });
    if (checkpoint.empty()) {
        if (!checkpointer.settings().restart.empty())
            console.say(fmt::format("there is no checkpoint in {} yet, so the run starts afresh", output.dir));
        return checkpoint;
    }
    is_spare = at_end();
    if (is_spare) settings.require_unchanged(checkpoint);
    console.say(fmt::format("restarted from {}, at step {} and t = {:.10g}", checkpoint, hierarchy[0].steps,
                            hierarchy[0].time));
    for (const std::string& note : settings.notes()) console.say(note);
    if (is_spare) console.say("that is at or past time.stop or time.max_steps, so this job takes no step");
    return checkpoint;
}

void Simulation::State::open_folder(const std::string& checkpoint) {
    if (output.dir.empty()) {
        if (inputs.is_set("output.dir")) console.say("output.dir is empty, so this run writes no files");
        return;
    }
    history.read_before(checkpoint);
    try {
        folder.emplace(hierarchy.runtime().ranks(), output.dir, checkpoint,
                       OutputFolder::Job{.takes_steps = !is_spare});
    } catch (const Error& error) {
        inputs.refuse("output.dir", error.what());
    }
    folder->write_settings(inputs.settings());
    const std::string note = history.open(*folder);
    if (!folder->earlier_output().empty())
        console.say((checkpoint.empty() ? "the output of an earlier run was moved to "
                                        : "the files that this job replaces are kept in ") +
                    folder->earlier_output());
    if (!note.empty()) console.say(note);
}

void Simulation::State::describe_body() {
    if (hierarchy.cutter() == nullptr) return;
    const CutReport cuts = report_cuts(hierarchy);
    if (cuts.cut_cells == 0 && cuts.solid_volume > 0)
        detail::fail("the body fills the whole domain; check its size, or for a formula its sign");
    if (cuts.cut_cells == 0)
        detail::fail(
            "the body cuts no cell of the mesh{}; check its place and its units against mesh.lo and mesh.hi, "
            "or if it is smaller than the cells of level 0, use more of them",
            hierarchy.coarsest_geometry().dimensions() == 2 ? ", which takes its section at z = 0" : "");
    console.say(
        fmt::format("the body cuts {} cells, and leaves {:.2g} of the smallest", cuts.cut_cells, cuts.least_fraction));
    if (cuts.altered_cells > 0)
        console.say(
            fmt::format("note: the wall parts the fluid of {} cells in two, and they keep the larger part; "
                        "that is harmless where it grazes an edge, but a thin wall needs more levels",
                        cuts.altered_cells));
    if (folder && (output.plot_every > 0 || output.plot_interval > 0))
        folder->write_body(detail::surface_text(hierarchy));
}

Hierarchy::Tagger Simulation::State::with_rules(const Hierarchy::Tagger& tag) const {
    if (rules.empty()) return tag;
    return [this, tag](const Level& level, Tags& tags) {
        rules(level, tags);
        if (tag) tag(level, tags);
    };
}

Scheme Simulation::State::with_checks(Scheme scheme) {
    scheme.tag = with_rules(scheme.tag);
    if (scheme.tag && !output.quiet)
        scheme.tag = [this, tag = scheme.tag](const Level& level, Tags& tags) {
            tag(level, tags);
            if (const std::string note = outrun.inspect(hierarchy, level, tags, time); !note.empty()) console.say(note);
        };
    if (scheme.advance)
        scheme.advance = [this, advance = scheme.advance](const Level& level) {
            advance(level);
            fields.require_written(level);
        };
    else
        scheme.advance_all = [this, advance = scheme.advance_all](const std::vector<Level>& levels) {
            advance(levels);
            for (const Level& level : levels) fields.require_written(level);
        };
    return scheme;
}

bool Simulation::State::at_end() const {
    const Level& coarsest = hierarchy[0];
    return coarsest.time >= time.stop ||
           (time.max_steps != TimeSettings::no_step_limit && coarsest.steps >= time.max_steps);
}

void Simulation::State::check_finite() {
    try {
        fields.require_finite();
    } catch (const Error&) {
        plotter.finish();  // it may show how the fault began
        throw;
    }
}

// The checkpoint comes first, so that no failed plot can cost it. A restart makes up for the plots of its own step.
bool Simulation::State::write_what_is_due(bool is_first) {
    if (!folder) return false;
    history.write_if_due(at_end());
    const std::string reason = is_first || at_end() ? "" : checkpointer.reason_to_stop();
    if (!reason.empty() || checkpointer.is_due(is_first, at_end())) write_checkpoint();
    // Nothing else tells a stopped run from a finished one, and the job scripts go by this line.
    if (!reason.empty())
        console.say_even_if_quiet(
            fmt::format("stopped by {}, with a checkpoint of step {}; restart=latest continues from it", reason,
                        hierarchy[0].steps));
    const detail::HostTimer timer(hierarchy.runtime().device(), "write output");
    plotter.write_if_due(*folder, hierarchy[0], at_end());
    return !reason.empty();
}

void Simulation::State::write_checkpoint() {
    // A restart would not go back for the plot of an earlier step.
    std::exception_ptr failure;
    try {
        plotter.finish();
    } catch (const Error&) {
        failure = std::current_exception();
    }
    history.sync();
    if (const std::string path = checkpointer.write(*folder, inputs.settings()); !path.empty())
        console.log("wrote the checkpoint " + path);
    if (failure) std::rethrow_exception(failure);
}

void Simulation::State::finish(double seconds) {
    const std::string profile = detail::profile_table(hierarchy.runtime().profile(), seconds);
    summary.finished = at_end();
    summary.steps = hierarchy[0].steps;
    summary.time = hierarchy[0].time;
    summary.seconds = seconds;
    summary.cell_updates = hierarchy.counters().cell_updates;
    const Communicator& ranks = hierarchy.runtime().ranks();
    for (const Level& level : hierarchy.levels()) {
        summary.cells.push_back(level.layout.cell_count());
        summary.imbalance.push_back(double(ranks.max(level.layout.local_cell_count())) * ranks.size() /
                                    double(summary.cells.back()));
    }
    summary.clipped_tiles = hierarchy.counters().clipped_tiles;
    summary.digest = fields.digest();
    summary.particles = fields.tallies();
    if (hierarchy.cutter() != nullptr) {
        const CutReport cuts = report_cuts(hierarchy);
        summary.add_figure("cut_cells", double(cuts.cut_cells));
        summary.add_figure("altered_cells", double(cuts.altered_cells));
    }
    has_run = true;

    console.show_end(hierarchy.runtime(), summary);
    if (folder) folder->write_summary(summary.to_json());
    if (!output.profile || is_spare) return;
    console.say(profile);
    if (folder) folder->write_profile(profile + "\n");
}

Simulation::Simulation(const Runtime& runtime, Inputs& inputs, const SimulationDefaults& defaults)
    : state_(std::make_shared<State>(runtime, inputs, Geometry::from_inputs(inputs, defaults.mesh), defaults)) {}

Simulation::~Simulation() = default;

template <FieldValue T>
AmrField<T>& Simulation::declare_field(FieldSpec spec) {
    // Help ignores the settings, so it may see walls where the run will have none.
    if (state_->inputs.wants_help()) spec.boundaries = Boundary::untouched();
    return state_->fields.add<T>(std::move(spec));
}

FaceVector& Simulation::declare_face_vector(const FieldSpec& spec) {
    AmrField<double>& x = declare_field(FaceVector::component_spec(spec, 0));
    AmrField<double>& y = declare_field(FaceVector::component_spec(spec, 1));
    return state_->vectors.emplace_back(x, y, declare_field(FaceVector::component_spec(spec, 2)));
}

void Simulation::record(const std::string& name, std::function<double()> measure) {
    state_->history.add(name, std::move(measure));
}

Formula Simulation::read_formula(std::string_view key, const std::string& fallback, std::string_view meaning) {
    return Formula::from_inputs(hierarchy().runtime(), state_->inputs, key, fallback, meaning,
                                place_and_time(hierarchy().coarsest_geometry()));
}

Body Simulation::allow_bodies(const Body& fallback) {
    return detail::read_body_keys(state_->inputs, hierarchy(), fallback, state_->fields, state_->rules);
}

Point Simulation::allow_window(Point velocity) {
    state_->window = detail::MovingWindow::from_inputs(state_->inputs, hierarchy(), velocity, state_->time.start);
    return state_->window.velocity;
}

Species& Simulation::declare_species(SpeciesSpec spec) { return state_->fields.add(std::move(spec)); }

void Simulation::derive(FieldSpec spec, std::function<void(const Level&, Field<double>&)> compute) {
    state_->fields.add_derived(std::move(spec), std::move(compute));
}

const Hierarchy& Simulation::hierarchy() const { return state_->hierarchy; }
const Summary& Simulation::summary() const { return state_->summary; }

void Simulation::start() {
    State& state = *state_;
    if (state.hierarchy.level_count() > 0) return;
    detail::read_formula_keys(state.inputs, state.hierarchy, state.fields, state.history, state.rules);
    state.rules.read(state.inputs, state.fields, state.tag_defaults);
    state.plotter.read_filters(state.inputs);
    state.inputs.finish();
    // What cannot move with a window is refused now, and not at its first shift.
    if (const Point velocity = state.window.velocity; velocity != Point{})
        static_cast<void>(state.hierarchy.shifted_geometry({velocity.x != 0, velocity.y != 0, velocity.z != 0}));
    const DebugScope timing_out(state.hierarchy.runtime(), {.timeout = state.debug.timeout});
    state.history.add_probes(state.fields);
    state.check_scheme(*this);
    state.plotter.choose_contents(state.inputs, state.hierarchy);
    state.check_memory();
    state.checkpointer.begin_listening();

    // Before the folder is opened, so that a refusal leaves it as it was.
    const std::string checkpoint = state.restart();
    state.open_folder(checkpoint);
    if (!state.debug.caveat().empty()) state.console.say("note: " + state.debug.caveat());

    const DebugScope debugging(state.hierarchy.runtime(), state.debug);
    if (checkpoint.empty()) state.hierarchy.build(initialise, state.with_rules(tag), state.time.start);
    if (const auto& after = checkpoint.empty() ? after_initialise : after_restart) {
        const auto watch = detail::StaleGhostWatch::start(state.hierarchy.runtime());
        after();
    }
    // Particles are made once the levels are, so only now can they be counted.
    if (checkpoint.empty() && state.rules.counts_particles()) {
        for (int pass = 0; pass < hierarchy().settings().max_level; ++pass)
            state.hierarchy.regrid(0, state.with_rules(tag));
        if (after_regrid) after_regrid(1);
    }
    state.console.show_start(state.hierarchy, state.time);
    state.describe_body();
    state.check_finite();
    state.write_what_is_due(true);
}

void Simulation::run() {
    State& state = *state_;
    if (state.has_run) detail::fail("the simulation has run to its end already");
    start();
    const DebugScope debugging(state.hierarchy.runtime(), state.debug);
    detail::Device& device = state.hierarchy.runtime().device();
    if (state.output.profile) device.start_profile();

    const Scheme scheme = state.with_checks(*this);
    detail::Stepper stepper(state.hierarchy, scheme, state.time);
    device.wait();
    const detail::Stopwatch stopwatch;
    while (!state.at_end()) {
        for (const std::string& reason : stepper.step(state.plotter.next_landing(hierarchy()[0].time, state.time.stop)))
            state.console.say(fmt::format("step {} was redone at half the length: {}", hierarchy()[0].steps, reason));
        if (after_step) after_step();
        state.window.catch_up(state.hierarchy, scheme);
        state.check_finite();
        if (state.write_what_is_due(false)) break;
        state.console.show_progress(state.hierarchy, state.time, stopwatch.seconds());
    }
    state.plotter.finish();
    device.wait();
    state.finish(stopwatch.seconds());
    state.checkpointer.end_listening();
}

void Simulation::report(const std::string& name, double value) {
    State& state = *state_;
    state.summary.add_figure(name, value);
    state.console.say(fmt::format("{} = {:.6g}", name, value));
    if (state.has_run && state.folder) state.folder->write_summary(state.summary.to_json());
}

#define ASHLAR_INSTANTIATE(T) template AmrField<T>& Simulation::declare_field(FieldSpec);
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar

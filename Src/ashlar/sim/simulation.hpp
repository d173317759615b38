#pragma once

#include "ashlar/amr/face_vector.hpp"
#include "ashlar/base/support/shared.hpp"
#include "ashlar/bodies/body.hpp"
#include "ashlar/formula/formula.hpp"
#include "ashlar/particles/species.hpp"
#include "ashlar/sim/checkpoint_settings.hpp"
#include "ashlar/sim/output_settings.hpp"
#include "ashlar/sim/scheme.hpp"
#include "ashlar/sim/summary.hpp"
#include "ashlar/sim/tag_settings.hpp"
#include "ashlar/sim/time_settings.hpp"

namespace ashlar {

/// A program's own defaults for the standard keys.
struct SimulationDefaults {
    DomainSpec mesh{};
    TagSettings tag{};
    AmrSettings amr{};
    TimeSettings time{};
    OutputSettings output{};
    CheckpointSettings checkpoint{};
};

/// A whole run from an inputs file: the time loop with its regrids, checks, progress, output and restarts. Declare the
/// fields, set the members of Scheme, and call `run`. All calls but `hierarchy` and `summary` are collective. Those
/// that declare, derive or record throw if the name is taken; all of them but `declare_value` throw once the simulation
/// has started.
class Simulation : public Scheme {
public:
    /// Reads the standard keys, and throws for a value that makes no sense. `inputs` must outlive it.
    Simulation(const Runtime& runtime, Inputs& inputs, const SimulationDefaults& defaults = {});
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;
    ~Simulation();

    /// A field that lives as long as the simulation, and appears in its output, checkpoints and digest.
    template <FieldValue T = double>
    AmrField<T>& declare_field(FieldSpec spec);

    /// The same for the three components of a vector on faces.
    FaceVector& declare_face_vector(const FieldSpec& spec);

    /// The same for particles.
    Species& declare_species(SpeciesSpec spec);

    /// A variable that checkpoints save and restore; see `Hierarchy::declare_value`.
    template <class T>
    T& declare_value(const std::string& name, T initial) {
        return Hierarchy(hierarchy()).declare_value(name, std::move(initial));
    }

    /// A field for output and tags alone. When a plot, picture, probe or `tag.*` key needs it, `compute` is given a
    /// zero field on each level, and the declared fields' ghosts are filled.
    void derive(FieldSpec spec, std::function<void(const Level&, Field<double>&)> compute);

    /// A column of `history.csv`. All ranks call `measure` for each row. It must not change the run's state.
    void record(const std::string& name, std::function<double()> measure);

    /// `Formula::from_inputs` for a formula of `place_and_time` on this mesh.
    Formula read_formula(std::string_view key, const std::string& fallback, std::string_view meaning);

    /// For a scheme that can deal with cut cells. Embeds and returns the body of the keys `body.formula` and
    /// `body.stl`, or if neither is set, `fallback`, which may be none. Its wall is refined, and plots show its
    /// fractions.
    Body allow_bodies(const Body& fallback = {});

    /// For a scheme that can deal with a moving window. Reads `window.velocity`, whose default this is, and
    /// `window.start`. After each `after_step`, the domain then shifts by the whole cells that it is due, and
    /// `after_regrid` is called for level 0. Probes and zooms move with it. Returns the velocity.
    Point allow_window(Point velocity = {});

    /// It has no levels until `start`.
    [[nodiscard]] const Hierarchy& hierarchy() const;

    /// Refuses bad inputs, makes the initial state or reads the checkpoint, and writes its output. `run` calls it if
    /// the program has not. Read all keys before. Throws unless `stable_step`, and one of `advance` and `advance_all`,
    /// are set. A restart also throws if a key that affects results would change because it was left out, or has a new
    /// value with no step left to take.
    void start();
    /// Steps to the end, or until a signal or `time.wall_limit` stops it with a checkpoint, and writes the summary.
    /// Throws if a step leaves a field unwritten or not finite, and if it has run already.
    void run();

    /// Adds a figure of the program's own to the summary, before or after `run`, and prints it. Throws as
    /// `Summary::add_figure` does.
    void report(const std::string& name, double value);
    /// Complete once `run` has returned.
    [[nodiscard]] const Summary& summary() const;

private:
    struct State;
    detail::Shared<State> state_;
};

}  // namespace ashlar

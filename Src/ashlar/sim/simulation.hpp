#pragma once

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/particles/species.hpp"
#include "ashlar/sim/output_settings.hpp"
#include "ashlar/sim/scheme.hpp"
#include "ashlar/sim/summary.hpp"
#include "ashlar/sim/time_settings.hpp"

namespace ashlar {

/// A program's own defaults for the standard keys.
struct SimulationDefaults {
    DomainSpec mesh{};
    AmrSettings amr{};
    TimeSettings time{};
    OutputSettings output{};
};

/// A whole run from an inputs file: the time loop with its regrids, checks, progress and output. Declare the
/// fields, set the members of Scheme, and call `run`. All calls are collective.
class Simulation : public Scheme {
public:
    /// Reads the standard keys. `inputs` must outlive it.
    Simulation(const Runtime& runtime, Inputs& inputs, const SimulationDefaults& defaults = {});
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;
    ~Simulation();

    /// A field that lives as long as the simulation, and appears in its output and digest.
    template <FieldValue T = double>
    AmrField<T>& declare(FieldSpec spec);

    /// The same for particles.
    Species& declare_species(SpeciesSpec spec);

    [[nodiscard]] const Hierarchy& hierarchy() const;

    /// Refuses bad inputs, makes the initial state and writes its output. `run` calls it if the program has not.
    void start();
    /// Steps to the end, and writes the summary.
    void run();

    /// Adds a figure of the program's own to the summary, before or after `run`, and prints it.
    void report(const std::string& name, double value);
    /// Complete once `run` has returned.
    [[nodiscard]] const Summary& summary() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ashlar

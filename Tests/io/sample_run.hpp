#pragma once

// All that a checkpoint can hold, by formulas that Tests/Readers/sample_run.py states again. A stored checkpoint
// was made from them, so they must not change.

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/io/snapshot.hpp"
#include "ashlar/particles/species.hpp"

namespace ashlar::test {

struct SampleRun {
    static constexpr int particles = 100;

    /// Three levels in 2D, each in the middle of the one below.
    static Hierarchy usual_hierarchy(const Runtime& runtime, int max_box = Layout::no_limit);

    /// Only declares.
    explicit SampleRun(Hierarchy levels, std::int64_t first_id = (std::int64_t{1} << 32) - 50);

    /// Builds the hierarchy, takes a step, and sets everything.
    void make(const Hierarchy::Tagger& tag = {});
    /// On the finest level of the usual hierarchy.
    void create_particles();
    [[nodiscard]] Snapshot snapshot() const;
    /// Of the fields and particles.
    [[nodiscard]] std::vector<std::uint64_t> digests() const;

    Hierarchy hierarchy;
    AmrField<double> state{
        hierarchy,
        {.name = "state", .components = 2, .component_names = {"rho", "energy"}, .ghosts = 1, .boundaries = neumann()}};
    AmrField<float> flux{hierarchy, {.name = "flux", .centring = Centring::face(0)}};
    AmrField<double> corner{hierarchy, {.name = "corner", .centring = Centring::node()}};
    AmrField<int> label{hierarchy, {.name = "label", .evolves = false}};
    Species dust;
    Attribute<double> mass = dust.add_attribute("mass");
    Attribute<int> kind = dust.add_attribute<int>("kind");
    Attribute<float> spin = dust.add_attribute<float>("spin");
    Species none{hierarchy, {.name = "none", .single_positions = true}};

    int& count = hierarchy.declare_value("count", 0);
    std::int64_t& seed = hierarchy.declare_value("seed", std::int64_t{0});
    double& total = hierarchy.declare_value("total", 0.0);
    std::string& note = hierarchy.declare_value("note", std::string());
    std::vector<double>& history = hierarchy.declare_value("history", std::vector<double>());
};

}  // namespace ashlar::test

#pragma once

#include "ashlar/sim/loop/declared_fields.hpp"
#include "ashlar/sim/tag_settings.hpp"

namespace ashlar {
class Inputs;
}

namespace ashlar::detail::inline sim {

/// The rules of the keys `tag.*`.
class Tagger {
public:
    /// Once all fields and species are declared, which must outlive it.
    void read(Inputs& inputs, const DeclaredFields& fields, const TagSettings& defaults);

    void add(Hierarchy::Tagger rule) { rules_.push_back(std::move(rule)); }

    [[nodiscard]] bool empty() const { return rules_.empty(); }
    [[nodiscard]] bool counts_particles() const { return counts_particles_; }
    /// Collective.
    void operator()(const Level& level, Tags& tags) const;

private:
    std::vector<Hierarchy::Tagger> rules_;
    bool counts_particles_ = false;
};

}  // namespace ashlar::detail::inline sim

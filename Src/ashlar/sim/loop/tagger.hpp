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

    [[nodiscard]] bool empty() const { return rules_.empty(); }
    [[nodiscard]] bool counts_particles() const { return counts_particles_; }
    /// Collective.
    void operator()(const Level& level, Tags& tags) const;

private:
    struct Rule {
        std::vector<double> thresholds;
        std::function<void(const Level&, Tags&, double threshold)> apply;
    };
    std::vector<Rule> rules_;
    bool counts_particles_ = false;
};

}  // namespace ashlar::detail::inline sim

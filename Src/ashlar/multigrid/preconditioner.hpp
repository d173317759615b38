#pragma once

#include "ashlar/multigrid/cycle.hpp"
#include "ashlar/multigrid/system.hpp"

namespace ashlar::detail {

/// Estimates the correction for a System's residual: a cycle on each level in turn, from the coarsest, each starting
/// from the correction of the one below. Components are treated apart. All members are collective.
class Preconditioner {
public:
    explicit Preconditioner(System& system);

    /// Whether the equations of a component leave its mean free.
    [[nodiscard]] bool is_singular(int component) const { return singular_[component]; }

    [[nodiscard]] Narrow make_values() const;
    /// The same for one component.
    [[nodiscard]] std::vector<Field<float>> make_levels() const;
    /// `r` keeps its valid values, and `spare` does not.
    void apply(Cycle::Form form, Narrow& r, Narrow& correction, Narrow& spare);

private:
    System& system_;
    std::vector<std::vector<Cycle>> cycles_;  // for each component and level
    std::vector<bool> singular_;
    std::vector<Field<float>> sources_;  // for each level, if there are several
};

}  // namespace ashlar::detail

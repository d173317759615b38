#pragma once

#include "ashlar/multigrid/cycle/cycle.hpp"
#include "ashlar/multigrid/setup/discretisation.hpp"

namespace ashlar::detail::inline multigrid {

/// A V-cycle on each level in turn, from the coarsest, each starting from the correction of the one below. Components
/// are treated apart.
class Multigrid final : public Preconditioner {
public:
    explicit Multigrid(Discretisation& discretisation);

    [[nodiscard]] bool is_singular(int component) const override { return singular_[component]; }
    [[nodiscard]] FloatVector make_values() const override;
    [[nodiscard]] std::vector<Field<float>> make_levels() const override;
    void apply(Form form, FloatVector& r, FloatVector& correction, FloatVector& spare) override;

private:
    Discretisation& discretisation_;
    std::vector<std::vector<Cycle>> cycles_;  // for each component and level
    std::vector<bool> singular_;
    std::vector<Field<float>> sources_;  // for each level, if there are several
};

}  // namespace ashlar::detail::inline multigrid

#pragma once

#include "ashlar/particles/deposit/sums.hpp"
#include "ashlar/particles/kernel/deposit_source.hpp"
#include "ashlar/particles/storage/population.hpp"

namespace ashlar::detail::inline particles {

/// All the targets of one launch, with their sums. Their components are numbered in turn.
class DepositTargets {
public:
    /// For the levels from `first` to `last`. Throws if a target does not suit them. It may sort the particles.
    DepositTargets(const char* label, Population& all, int first, int last, std::vector<DepositTarget> targets);

    [[nodiscard]] const LevelSums& sums(int level) const { return sums_[level - first_]; }
    /// Adds the sums to the fields. Collective.
    void deliver_all() const;

private:
    void require_sound(const char* label, const DepositTarget& target) const;
    void deliver_component(const DepositTarget& target, int component, int among_all) const;

    const Hierarchy& hierarchy_;
    int first_;
    int last_;
    std::vector<DepositTarget> targets_;
    std::vector<LevelSums> sums_;
};

}  // namespace ashlar::detail::inline particles

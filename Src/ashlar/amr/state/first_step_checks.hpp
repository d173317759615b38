#pragma once

#include <array>

#include "ashlar/amr/follower.hpp"

namespace ashlar::detail::inline amr {

/// Checks each level's first step in this process for values that it leaves unwritten, and for reads of stale ghosts.
class FirstStepChecks {
public:
    enum class Step : std::uint8_t { awaited, poisoned, written, over };
    using Progress = std::array<Step, AmrSettings::deepest_level + 1>;

    void after_begin_step(const Level& level, int level_count, const std::vector<Follower*>& followers);
    /// If the level's first step has not been checked yet: throws if it has left a value unwritten. Collective.
    void require_written(const Level& level, const std::vector<Follower*>& followers);

    [[nodiscard]] const Progress& progress() const { return progress_; }
    void go_back_to(const Progress& progress) { progress_ = progress; }

private:
    Progress progress_{};
    std::shared_ptr<StaleGhostWatch> watch_;  // while any level is in its first step
};

}  // namespace ashlar::detail::inline amr

#include "ashlar/amr/state/first_step_checks.hpp"

#include <algorithm>

#include "ashlar/mesh/kernel/stale_ghosts.hpp"

namespace ashlar::detail::inline amr {

void FirstStepChecks::after_begin_step(const Level& level, int level_count, const std::vector<Follower*>& followers) {
    if (progress_[level] == Step::awaited) {
        progress_[level] = Step::poisoned;
        for (Follower* follower : followers) follower->poison_new_values(level);
        watch_ = StaleGhostWatch::start(level.layout.runtime());
        return;
    }
    progress_[level] = Step::over;
    const auto is_under_way = [](Step step) { return step == Step::poisoned || step == Step::written; };
    if (std::ranges::none_of(std::span(progress_).first(level_count), is_under_way)) watch_.reset();
}

void FirstStepChecks::require_written(const Level& level, const std::vector<Follower*>& followers) {
    if (progress_[level] != Step::poisoned) return;
    progress_[level] = Step::written;
    for (const Follower* follower : followers) follower->require_written(level);
}

}  // namespace ashlar::detail::inline amr

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ashlar {
class Inputs;
}

namespace ashlar::detail::inline sim {

/// How the keys that affect results differ between a restarted run and the run that wrote its checkpoint.
class RestartSettings {
public:
    /// No differences, as for a run that starts afresh.
    RestartSettings() = default;
    /// `saved` is the checkpoint's settings. Throws, naming them, if keys would change only because they were left out.
    /// If steps land on the times of plots, those affect the results too.
    RestartSettings(const Inputs& inputs, std::string_view saved, bool lands_on_plots);

    /// Throws if any key was given a new value. A job that takes no step would put that label on the old result.
    void require_unchanged(const std::string& checkpoint) const;

    /// A line for each difference, to show at the start of the run.
    [[nodiscard]] std::vector<std::string> notes() const;

private:
    std::vector<std::string> changed_;
    std::vector<std::string> unread_;
};

}  // namespace ashlar::detail::inline sim

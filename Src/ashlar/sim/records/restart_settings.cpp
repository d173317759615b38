#include "ashlar/sim/records/restart_settings.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "ashlar/base/inputs.hpp"
#include "ashlar/base/support/fail.hpp"

namespace ashlar::detail::inline sim {
namespace {

// The keys that a restart may change or leave out. A name that ends with a dot stands for all keys that start with it.
// Every other key, whether the library's or a program's, is taken to affect the results.
constexpr std::string_view free_keys[] = {
    "amr.balance_by_time", "checkpoint.",    "debug.",    "mesh.max_box",   "output.", "restart",
    "time.max_retries",    "time.max_steps", "time.stop", "time.wall_limit"};

bool is_free(std::string_view key, bool lands_on_plots) {
    if (key == "output.exact_times") return false;
    if (lands_on_plots && (key == "output.plot_interval" || key == "output.image_interval")) return false;
    // A probe that moves keeps its column, so the log should say that it has moved.
    if (key.starts_with("output.probe.")) return false;
    return std::ranges::any_of(
        free_keys, [&](std::string_view name) { return name.ends_with('.') ? key.starts_with(name) : key == name; });
}

}  // namespace

RestartSettings::RestartSettings(const Inputs& inputs, std::string_view saved, bool lands_on_plots) {
    std::vector<std::string> left_out;
    for (const auto& [key, before, now, is_set] : inputs.changes_since(saved)) {
        if (is_free(key, lands_on_plots) || (key == "amr.tile" && now == "0"))
            continue;  // an automatic tile is the checkpoint's
        // A key that the program no longer reads cannot be set, so refusing it would leave no way to restart.
        if (!now)
            unread_.push_back(fmt::format("{} = {}", key, *before));
        else if (is_set)
            changed_.push_back(fmt::format("{} = {} (was {})", key, *now, before.value_or("not set")));
        else if (before)
            left_out.push_back(fmt::format("{} was {}, and would now be {}", key, *before, *now));
    }
    if (!left_out.empty())
        fail(
            "this run leaves out keys that affect the results: {}; set each to its old value to go on as before, or to "
            "the new one to change it ('ashlar info' shows a checkpoint's settings)",
            fmt::join(left_out, "; "));
}

void RestartSettings::require_unchanged(const std::string& checkpoint) const {
    if (!changed_.empty())
        fail(
            "'{}' is at the end of the run already, so no step would be taken with {}; to start a new run, leave out "
            "restart or choose another output.dir, and to continue this one, raise time.stop or time.max_steps",
            checkpoint, fmt::join(changed_, ", "));
}

std::vector<std::string> RestartSettings::notes() const {
    std::vector<std::string> lines;
    lines.reserve(changed_.size() + unread_.size());
    for (const std::string& change : changed_) lines.push_back("changed at this restart: " + change);
    for (const std::string& setting : unread_) lines.push_back("no longer read at this restart: " + setting);
    return lines;
}

}  // namespace ashlar::detail::inline sim

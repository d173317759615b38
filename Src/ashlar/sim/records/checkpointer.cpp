#include "ashlar/sim/records/checkpointer.hpp"

#include "ashlar/amr/follower.hpp"
#include "ashlar/base/error.hpp"
#include "ashlar/base/inputs.hpp"
#include "ashlar/io/checkpoint.hpp"

namespace ashlar::detail::inline sim {

Checkpointer::Checkpointer(Hierarchy hierarchy, const Inputs& inputs, CheckpointSettings settings, double wall_limit,
                           std::string folder)
    : hierarchy_(std::move(hierarchy)),
      settings_(std::move(settings)),
      wall_limit_(wall_limit),
      folder_(std::move(folder)) {
    const auto require = [&](const char* key, bool needs_folder) {
        if (inputs.wants_help()) return;
        if (needs_folder && folder_.empty()) inputs.refuse(key, "checkpoints need a folder; name one in output.dir");
        try {
            require_hdf5();
        } catch (const Error& error) {
            inputs.refuse(key, error.what());
        }
    };
    if (settings_.every > 0) require("checkpoint.every", true);
    if (settings_.wall_interval > 0) require("checkpoint.wall_interval", true);
    if (wall_limit_ > 0) require("time.wall_limit", true);
    if (!settings_.restart.empty()) require("restart", settings_.restart == CheckpointSettings::latest);
}

std::string Checkpointer::restart(const SettingsCheck& check) {
    if (settings_.restart == CheckpointSettings::latest) return restore_latest_checkpoint(folder_, hierarchy_, check);
    if (!settings_.restart.empty()) restore_checkpoint(settings_.restart, hierarchy_, check);
    return settings_.restart;
}

void Checkpointer::begin_listening() {
    if (!ASHLAR_HAS_HDF5 || folder_.empty()) return;
    // A signal may ask for a checkpoint at any time, so a Follower that cannot be saved is refused now.
    static_cast<void>(hierarchy_.saved_fields());
    signals_.emplace();
}

std::string Checkpointer::reason_to_stop() const {
    if (!signals_) return {};
    constexpr int out_of_time = 1000;  // no signal's number
    const bool is_late = wall_limit_ > 0 && stopwatch_.seconds() >= wall_limit_;
    const auto cause = int(hierarchy_.runtime().ranks().max(is_late ? out_of_time : StopSignals::received()));
    if (cause == 0) return {};
    return cause == out_of_time ? "time.wall_limit" : StopSignals::name_of(cause);
}

bool Checkpointer::is_due(bool is_first, bool is_last) const {
    // A chain of jobs saves its last state, so that a spare job finds the run at its end and does not repeat it.
    const bool is_chain = settings_.wall_interval > 0 || wall_limit_ > 0 || !settings_.restart.empty();
    if (is_chain && is_last && !is_first) return true;
    // The ranks' clocks differ, and they must agree.
    if (settings_.wall_interval > 0 && !is_first &&
        hierarchy_.runtime().ranks().max(int{since_written_.seconds() >= settings_.wall_interval}) > 0)
        return true;
    return settings_.every > 0 && (is_last || (!is_first && hierarchy_[0].steps % settings_.every == 0));
}

std::string Checkpointer::write(const OutputFolder& folder, const std::string& settings_text) {
    std::string path = folder.checkpoint_path(hierarchy_[0].steps);
    if (folder.has_kept(path)) return {};
    write_checkpoint(path, hierarchy_, {settings_.files, settings_text});
    if (settings_.keep > 0) folder.keep_latest_checkpoints(settings_.keep);
    since_written_ = {};
    return path;
}

}  // namespace ashlar::detail::inline sim

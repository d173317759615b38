#pragma once

#include <optional>

#include "ashlar/amr/hierarchy.hpp"
#include "ashlar/base/support/stopwatch.hpp"
#include "ashlar/io/checkpoint/restore.hpp"
#include "ashlar/io/output_folder.hpp"
#include "ashlar/sim/checkpoint_settings.hpp"
#include "ashlar/sim/loop/stop_signals.hpp"

namespace ashlar::detail::inline sim {

/// Restarts a run, and decides when it must save its state or stop early. Its members are collective.
class Checkpointer {
public:
    /// Refuses settings that need checkpoints if there can be none in `folder`.
    Checkpointer(Hierarchy hierarchy, const Inputs& inputs, CheckpointSettings settings, double wall_limit,
                 std::string folder);

    [[nodiscard]] const CheckpointSettings& settings() const { return settings_; }

    /// Restores the hierarchy if the settings say so, and returns from where, or "". `check` is given the
    /// checkpoint's settings first, and may throw.
    std::string restart(const SettingsCheck& check);

    /// From one call to the other, signals ask for a stop, if a checkpoint can be written.
    void begin_listening();
    void end_listening() { signals_.reset(); }
    /// Why the run should stop now, or "".
    [[nodiscard]] std::string reason_to_stop() const;

    [[nodiscard]] bool is_due(bool is_first, bool is_last) const;
    /// Returns the path, or "" if the folder has this step's checkpoint already.
    std::string write(const OutputFolder& folder, const std::string& settings_text);

private:
    Hierarchy hierarchy_;
    CheckpointSettings settings_;
    double wall_limit_;
    std::string folder_;
    Stopwatch stopwatch_;
    Stopwatch since_written_;
    std::optional<StopSignals> signals_;
};

}  // namespace ashlar::detail::inline sim

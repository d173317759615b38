#include "ashlar/sim/checkpoint_settings.hpp"

#include "ashlar/base/inputs.hpp"

namespace ashlar {

CheckpointSettings CheckpointSettings::from_inputs(Inputs& inputs, const CheckpointSettings& defaults) {
    CheckpointSettings settings;
    settings.every = inputs.get("checkpoint.every", defaults.every,
                                "steps between checkpoints, the last state included; 0: none", at_least(0));
    settings.wall_interval = inputs.get_duration(
        "checkpoint.wall_interval", defaults.wall_interval,
        "seconds or h:mm:ss of wall-clock time between checkpoints, the last state included; 0: none");
    settings.keep = inputs.get("checkpoint.keep", defaults.keep, "how many of the latest to keep; 0: all", at_least(0));
    settings.files = inputs.get("checkpoint.files", defaults.files, "most data files in a checkpoint", at_least(1));
    settings.restart = inputs.get_path(
        "restart", defaults.restart, "checkpoint to continue from; latest: the latest in output.dir, if there is one");
    return settings;
}

}  // namespace ashlar

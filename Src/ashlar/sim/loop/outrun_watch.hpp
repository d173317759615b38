#pragma once

#include "ashlar/amr/hierarchy.hpp"
#include "ashlar/amr/tags.hpp"
#include "ashlar/sim/time_settings.hpp"

namespace ashlar::detail::inline sim {

/// Notices when what a level tags keeps leaving the finer level between regrids. It looks at few regrids, since each
/// look waits for the device.
class OutrunWatch {
public:
    /// Call it with a level's tags, before the finer levels are remade. Returns a note for the user, or "". There is
    /// at most one in a run. Collective.
    std::string inspect(const Hierarchy& hierarchy, const Level& level, Tags& tags, const TimeSettings& settings);

private:
    struct Record {
        int regrids = 0;
        int escapes_in_a_row = 0;
    };
    std::map<int, Record> by_level_;
    bool has_spoken_ = false;
};

}  // namespace ashlar::detail::inline sim

#pragma once

// A field cannot tell by itself that some of its ghosts belong to a level below, so a hierarchy tells its layouts.

#include <string>

#include "ashlar/mesh/layout.hpp"

namespace ashlar::detail {

/// The level that the first call for this layout gave.
inline int keep_level_number(const Layout& layout, int level) {
    return layout.cached<int>({"level"}, [&] { return std::make_shared<int>(level); });
}

/// 0 unless a hierarchy has refined a level into this layout.
inline int refined_level_of(const Layout& layout) { return keep_level_number(layout, 0); }

/// For a message about stale ghosts.
inline std::string how_to_fill_ghosts(const Layout& layout) {
    const int level = refined_level_of(layout);
    return level == 0
               ? "fill them after writing the field"
               : "fill them after writing the field, by the AmrField's fill_ghosts for level " + std::to_string(level);
}

}  // namespace ashlar::detail

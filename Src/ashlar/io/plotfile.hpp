#pragma once

#include <string>

#include "ashlar/io/snapshot.hpp"

namespace ashlar {

/// Writes a plotfile in AMReX's format: a folder that yt opens, and ParaView too if its name starts with "plt".
/// It appears whole or not at all, and `path` must not exist. Collective; an error on one rank is thrown on all.
void write_plotfile(const std::string& path, const Snapshot& snapshot);

}  // namespace ashlar

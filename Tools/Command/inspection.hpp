#pragma once

// The commands that look at results. Each reads its options, prints, and returns the exit status.

#include <string>
#include <vector>

#include "ashlar/base/inputs.hpp"

namespace ashlar::command {

/// As with diff, 1 is for a finding.
inline constexpr int exit_trouble = 2;

using Paths = std::vector<std::string>;

int info(const Paths& paths, Inputs& options);
int verify(const Paths& paths, Inputs& options);
int compare(const Paths& paths, Inputs& options);
int slice(const Paths& paths, Inputs& options);
int radial(const Paths& paths, Inputs& options);

}  // namespace ashlar::command

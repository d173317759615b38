#pragma once

// What the commands that write a file for each plot have in common.

#include <functional>

#include "ashlar/base/inputs.hpp"
#include "tables.hpp"

namespace ashlar::command {

/// A plot or checkpoint, and what is to be made of it.
struct Frame {
    std::string source;
    std::string step{};  ///< such as `_000040`, if it is one of a run's

    /// `pattern` with the label, if there is one, and the step before its extension.
    [[nodiscard]] std::string output(const std::string& pattern, const std::string& label = {}) const;
};

/// The one at `path`, or all those of the run whose folder it is.
std::vector<Frame> frames_at(const std::string& path);

/// Throws if any of those files exists, so that nothing is written unless all can be. For a run it makes their folder.
void prepare_outputs(const std::vector<Frame>& frames, const std::string& pattern, const Names& labels = {""});

/// Writes a CSV file for each frame, of the components `names` or else of all.
void write_tables(const std::vector<Frame>& frames, const std::string& pattern, const Names& names,
                  const std::function<std::string(const StoredState&, const Names&)>& table);

/// The place that `key` gave, or else the middle. Refuses one that is not in the domain.
Point point_in(const Geometry& mesh, const std::vector<double>& given, const Inputs& options, const char* key);

}  // namespace ashlar::command

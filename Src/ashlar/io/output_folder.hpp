#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ashlar/comm/communicator.hpp"

namespace ashlar {

/// The folder that holds everything a run writes, and the names of those files.
class OutputFolder {
public:
    /// Creates the folder and proves that every rank can write to it. What an earlier run left there is moved to a
    /// new subfolder, `earlier-1`, `earlier-2` and so on; other files stay. Collective.
    OutputFolder(const Communicator& ranks, std::string path);

    [[nodiscard]] const std::string& path() const { return path_; }
    /// Where the output of an earlier run was moved; empty if there was none.
    [[nodiscard]] const std::string& earlier_output() const { return earlier_output_; }

    /// `path()/plt000040`
    [[nodiscard]] std::string plot_path(std::int64_t step) const;
    /// `path()/slice000040.png`
    [[nodiscard]] std::string picture_path(std::int64_t step) const;

    // Each writes the root's `text`, whole or not at all, in place of what an earlier call wrote. Collective.
    void write_summary(std::string_view text) const;   ///< `summary.json`
    void write_settings(std::string_view text) const;  ///< `settings.inputs`
    void write_profile(std::string_view text) const;   ///< `profile.txt`

private:
    void write_text(std::string_view name, std::string_view text) const;

    Communicator ranks_;
    std::string path_;
    std::string earlier_output_;
};

}  // namespace ashlar

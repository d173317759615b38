#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ashlar/comm/communicator.hpp"
#include "ashlar/io/plot.hpp"

namespace ashlar {

/// The folder that holds everything a run writes, and the names of those files.
class OutputFolder {
public:
    static constexpr std::string_view history_name = "history.csv";  ///< the file of a run's history

    /// Creates the folder, keeps other programs out of it, and proves that every node can write to it. What an earlier
    /// run left there is moved to a new subfolder, `earlier-1`, `earlier-2` and so on; other files stay. A run that
    /// continues from a `checkpoint` in this folder keeps the history, and the plots, pictures and checkpoints up to
    /// that step. Throws if the folder cannot be written or is in use. Collective.
    OutputFolder(const Communicator& ranks, std::string path, const std::string& checkpoint = {});

    [[nodiscard]] const std::string& path() const { return path_; }
    /// Where the output of an earlier run was moved; empty if there was none.
    [[nodiscard]] const std::string& earlier_output() const { return earlier_output_; }

    /// Whether a path from `plot_path`, `checkpoint_path` or `image_path` holds output of the very step from which the
    /// run continues.
    [[nodiscard]] bool has_kept(const std::string& path) const;

    /// `path()/plt000040`, or `path()/plt000040.h5`
    [[nodiscard]] std::string plot_path(std::int64_t step, PlotFormat format = PlotFormat::plotfile) const;
    /// `path()/chk000040`
    [[nodiscard]] std::string checkpoint_path(std::int64_t step) const;
    /// `path()/slice000040.png`, or with a `label` such as a component's name, `path()/slice000040_density.png`
    [[nodiscard]] std::string image_path(std::int64_t step, const std::string& label = {}) const;

    /// Removes all checkpoints but that many, of those that were there at the start or are named by `checkpoint_path`.
    /// Throws unless it is at least one. Collective.
    void keep_latest_checkpoints(int count) const;

    /// Writes the root's `text` to `summary.json`, whole or not at all, in place of what was there. Collective.
    void write_summary(std::string_view text) const;
    /// The same for `settings.inputs`. Collective.
    void write_settings(std::string_view text) const;
    /// The same for `profile.txt`. Collective.
    void write_profile(std::string_view text) const;
    /// @cond LIBRARY
    /// The same for `body.vtp`. Collective.
    void write_body(std::string_view text) const;
    /// @endcond

    /// @cond LIBRARY
    struct Job {
        bool takes_steps = true;
    };
    /// A job that takes no step from a checkpoint in this folder moves and replaces nothing, and only adds the files
    /// that a killed job left unwritten.
    OutputFolder(const Communicator& ranks, std::string path, const std::string& checkpoint, Job job);
    [[nodiscard]] bool only_adds() const { return only_adds_; }
    /// Copies the history, if there is one, to `earlier_output`, which is made if need be. Collective.
    void keep_copy_of_history();
    /// @endcond

private:
    void move_output_aside(std::int64_t last_kept, const std::string& checkpoint);
    void find_kept(std::int64_t last_kept);
    void copy_history_aside();
    const std::string& make_earlier_output();
    void write_text(std::string_view name, std::string_view text) const;

    Communicator ranks_;
    std::string path_;
    std::shared_ptr<const void> lock_;  // on the root
    std::string earlier_output_;
    std::vector<std::string> kept_;
    bool only_adds_ = false;
    // The steps that may have a checkpoint, in order. Listing the folder for each new one would take ever longer as
    // plots pile up.
    mutable std::vector<std::int64_t> checkpoint_steps_;
};

}  // namespace ashlar

#pragma once

#include <filesystem>

#include "ashlar/io/output_folder.hpp"
#include "ashlar/sim/loop/declared_fields.hpp"
#include "ashlar/sim/output_settings.hpp"

namespace ashlar::detail::inline sim {

/// `history.csv`: a row of figures every so many steps. However often a run is killed and restarted, it ends up as that
/// of an unbroken run. The calls from `read_before` on are collective.
class History {
public:
    History(Hierarchy hierarchy, const OutputSettings& settings)
        : hierarchy_(std::move(hierarchy)), settings_(settings) {}

    /// Whether the settings ask for one.
    [[nodiscard]] bool is_kept() const { return settings_.history_every > 0; }
    void add(const std::string& name, std::function<double()> measure);
    /// A column for each probe and plotted component, those of derived fields last. `fields` must outlive it.
    void add_probes(const DeclaredFields& fields);

    /// Before the folder is opened: takes in the rows that lead up to a checkpoint, from beside it.
    void read_before(const std::string& checkpoint);
    /// Makes those the whole of the file, in one atomic step. If that drops a row, the folder keeps a copy of the old
    /// file first. Returns a note for the user, if there is one.
    std::string open(OutputFolder& folder);
    void write_if_due(bool is_last);
    /// Returns once all rows are on the disk, as they must be before a checkpoint.
    void sync() const;

private:
    [[nodiscard]] std::vector<std::pair<std::string, Point>> probes() const;
    const std::vector<Field<double>>& derived_on_levels(const DeclaredFields& fields, std::size_t wanted);
    [[nodiscard]] std::string header() const;
    /// On the root: returns the text that the file starts with, and sets `note`.
    std::string first_text(const std::filesystem::path& folder, std::string& note);

    Hierarchy hierarchy_;
    const OutputSettings& settings_;
    std::vector<std::pair<std::string, std::function<double()>>> columns_;
    std::map<std::size_t, std::vector<Field<double>>> derived_;  // while a row is measured
    bool is_open_ = false;
    std::int64_t step_written_ = -1;  // that of the checkpoint, if its row is among the earlier ones
    bool drops_rows_ = false;
    // On the root.
    std::string earlier_;
    std::string path_;
    std::int64_t length_ = 0;
};

}  // namespace ashlar::detail::inline sim

#pragma once

// What goes where in a plotfile. It follows from the boxes alone, so every rank works it out with no messages.

#include <string>
#include <vector>

#include "ashlar/io/plot.hpp"

namespace ashlar::detail::inline io {

// How the format describes an IEEE number: the widths and places of its parts, then the order of its bytes.
inline constexpr std::string_view double_descriptor = "((8, (64 11 52 0 1 12 0 1023)),(8, (8 7 6 5 4 3 2 1)))";
inline constexpr std::string_view float_descriptor = "((8, (32 8 23 0 1 9 0 127)),(4, (4 3 2 1)))";

/// One box in a data file: a line of text, then each component's values.
struct PlotRecord {
    Box cells;  ///< as written
    int file = 0;
    std::int64_t offset = 0;
};

/// A level as written. Readers take the first cell to have index 0 and a ratio to be the same on all axes, and go
/// wrong without a word otherwise. So indices are shifted, and cells are repeated along the axes refined less,
/// unless the plot is not for such readers anyway.
struct PlotLevel {
    static constexpr int most_files = 256;
    /// A level has only as many files as it can fill to this size.
    static constexpr std::int64_t least_file_bytes = 4 << 20;

    int number = 0;
    const Snapshot::Level* source = nullptr;
    Geometry geometry;                       ///< of the written cells, but with the source's first index
    int ratio = 1;                           ///< to the next coarser level
    Index repeats = 1;                       ///< written cells per cell of the source
    std::vector<PlotRecord> records{};       ///< in the order of the layout's boxes
    std::vector<std::int64_t> file_bytes{};  ///< the size of each data file

    /// "Level_2"
    [[nodiscard]] std::string folder_name() const;
};

struct PlotPlan {
    std::vector<std::string> names;  ///< of the components
    int dimensions = 0;
    double time = 0;
    bool single_precision = false;
    Centring centring;  ///< of the values as written
    /// Whether yt reads it rightly. If not, its header is one that yt refuses, and it comes with files for VTK.
    bool suits_yt = true;
    std::vector<PlotLevel> levels;

    /// `snapshot` must be valid, and outlive the plan. Unless `points` are cells, they are those of all its fields.
    PlotPlan(const Snapshot& snapshot, const PlotOptions& options, Centring points = {});

    /// "((0,0) (7,7) (0,0))"
    [[nodiscard]] std::string box_text(const Box& cells, Centring points = {}) const;
    /// The line before the values of a record.
    [[nodiscard]] std::string record_heading(const Box& cells) const;
};

/// How often each cell of the last of these levels is written, if all axes are to have one ratio.
double finest_repeats(const std::vector<Geometry>& levels);

/// The file that holds `PlotOptions::settings`. They cannot go in `job_info`, by whose text yt chooses its reader.
inline constexpr const char* settings_file = "settings.inputs";

/// "Cell_D_00003"
std::string data_file_name(int file);

}  // namespace ashlar::detail::inline io

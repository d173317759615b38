#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace ashlar::detail::inline io {

/// The names of files that are numbered by step.
struct Series {
    std::string_view prefix;
    std::string_view suffix;
    bool has_labels = false;  ///< whether a step may have several, each with `_` and a label before the suffix

    [[nodiscard]] std::string name(std::int64_t step, std::string_view label = {}) const;
    /// The reverse; nothing for any other name.
    [[nodiscard]] std::optional<std::int64_t> step_of(std::string_view name) const;
    /// Those in `folder`, by step.
    [[nodiscard]] std::multimap<std::int64_t, std::filesystem::path> find_in(const std::filesystem::path& folder) const;
};

inline constexpr Series plotfile_series{"plt", ""};
inline constexpr Series hdf5_plot_series{"plt", ".h5"};
inline constexpr Series image_series{"slice", ".png", true};
inline constexpr Series checkpoint_series{"chk", ""};

}  // namespace ashlar::detail::inline io

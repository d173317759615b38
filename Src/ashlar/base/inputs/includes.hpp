#pragma once

#include "ashlar/base/inputs/sources.hpp"
#include "ashlar/base/inputs/syntax.hpp"

namespace ashlar::detail::inline base {

/// Replaces each `include` by the settings of its file.
class IncludeReader {
public:
    /// Of all the files that one run includes, each counted as often as it is.
    static constexpr int most_files = 64;

    /// Both must outlive it.
    IncludeReader(const FileReader& read, const std::optional<std::string>& environment)
        : read_(read), environment_(environment) {}

    /// Those of the included files in turn, and then the rest of `settings`, so that later ones override earlier ones.
    std::vector<Setting> resolve(const std::vector<Setting>& settings);

private:
    [[nodiscard]] std::string path_in(const Setting& include) const;
    std::vector<Setting> settings_from(const Setting& include);

    const FileReader& read_;
    const std::optional<std::string>& environment_;
    std::vector<std::string> chain_;  // the files whose includes are being read, the outermost first
    int files_ = 0;
};

}  // namespace ashlar::detail::inline base

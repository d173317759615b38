#include "ashlar/io/files/series.hpp"

#include <charconv>

#include <fmt/core.h>

#include "ashlar/io/files/files.hpp"

namespace ashlar::detail::inline io {

std::string Series::name(std::int64_t step) const { return fmt::format("{}{:06}{}", prefix, step, suffix); }

std::optional<std::int64_t> Series::step_of(std::string_view name) const {
    if (!name.starts_with(prefix)) return std::nullopt;
    std::int64_t step = -1;
    std::from_chars(name.data() + prefix.size(), name.data() + name.size(), step);
    return step >= 0 && name == this->name(step) ? std::optional(step) : std::nullopt;
}

std::map<std::int64_t, std::filesystem::path> Series::find_in(const std::filesystem::path& folder) const {
    std::map<std::int64_t, std::filesystem::path> found;
    for (const std::filesystem::path& path : list_folder(folder))
        if (const auto step = step_of(path.filename().string())) found[*step] = path;
    return found;
}

}  // namespace ashlar::detail::inline io

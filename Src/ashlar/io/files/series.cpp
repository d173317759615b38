#include "ashlar/io/files/series.hpp"

#include <charconv>

#include <fmt/core.h>

#include "ashlar/io/files/files.hpp"

namespace ashlar::detail::inline io {

std::string Series::name(std::int64_t step, std::string_view label) const {
    return fmt::format("{}{:06}{}{}{}", prefix, step, label.empty() ? "" : "_", label, suffix);
}

std::optional<std::int64_t> Series::step_of(std::string_view name) const {
    if (!name.starts_with(prefix)) return std::nullopt;
    std::int64_t step = -1;
    const char* end = std::from_chars(name.data() + prefix.size(), name.data() + name.size(), step).ptr;
    const std::string_view rest = name.substr(end - name.data());
    const std::string_view label =
        has_labels && rest.size() > suffix.size() ? rest.substr(1, rest.size() - suffix.size() - 1) : "";
    return step >= 0 && name == this->name(step, label) ? std::optional(step) : std::nullopt;
}

std::multimap<std::int64_t, std::filesystem::path> Series::find_in(const std::filesystem::path& folder) const {
    std::multimap<std::int64_t, std::filesystem::path> found;
    for (const std::filesystem::path& path : list_folder(folder))
        if (const auto step = step_of(path.filename().string())) found.emplace(*step, path);
    return found;
}

}  // namespace ashlar::detail::inline io

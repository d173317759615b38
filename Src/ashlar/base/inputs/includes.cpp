#include "ashlar/base/inputs/includes.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/ranges.h>

#include "ashlar/base/error.hpp"
#include "ashlar/base/inputs/values.hpp"

namespace ashlar::detail::inline base {

std::vector<Setting> IncludeReader::resolve(const std::vector<Setting>& settings) {
    std::vector<Setting> all;
    for (const Setting& setting : settings)
        if (setting.key == include_key) std::ranges::move(settings_from(setting), std::back_inserter(all));
    std::ranges::copy_if(settings, std::back_inserter(all), [](const Setting& own) { return own.key != include_key; });
    return all;
}

std::string IncludeReader::path_in(const Setting& include) const {
    std::string path = parse_values<std::string>(include, {1, 1}, {}, {}).front();
    try {
        if (environment_) path = expand_path(path, *environment_);
    } catch (const Error& error) {
        include.place().refuse(error.what());
    }
    return std::filesystem::path(include.file).parent_path() / path;
}

std::vector<Setting> IncludeReader::settings_from(const Setting& include) {
    const auto normal = [](const std::string& path) { return std::filesystem::path(path).lexically_normal().string(); };
    const std::string path = path_in(include);
    chain_.push_back(normal(include.file));
    if (const auto first = std::ranges::find(chain_, normal(path)); first != chain_.end())
        include.place().refuse(fmt::format("the files include each other: {} includes {}; remove one of those lines",
                                           fmt::join(first, chain_.end(), " includes "), *first));
    if (++files_ > most_files)
        include.place().refuse(fmt::format(
            "more than the limit of {} files are included; look for a file that includes itself", most_files));

    std::string text;
    try {
        text = read_(path);
    } catch (const Error& error) {
        include.place().refuse(error.what());
    }
    std::vector<Setting> settings = resolve(parse_settings(text, path));
    for (Setting& setting : settings) setting.is_included = true;
    chain_.pop_back();
    return settings;
}

}  // namespace ashlar::detail::inline base

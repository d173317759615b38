#include "ashlar/base/inputs/unread.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "ashlar/base/inputs/amrex_keys.hpp"
#include "ashlar/base/inputs/keys.hpp"

namespace ashlar::detail::inline base {
namespace {

// AMReX's keys have counterparts only in a program that reads the standard ones, of which this is the first.
constexpr std::string_view mesh_key = "mesh.cells";

std::string line_about(const Setting& setting, std::string_view problem) {
    return fmt::format("\n{}: {}: {}", setting.place().where(), setting.key, problem);
}

std::string line_if_of_amrex(const Setting& setting) {
    const std::optional<std::string> counterpart = counterpart_of_amrex_key(setting);
    return counterpart ? line_about(setting, "a key of AMReX's; " + *counterpart) : "";
}

std::string advice_on_unknown(const std::string& key, const std::vector<std::string_view>& known) {
    if (key.starts_with("define.")) return "no number or formula uses this name; check its spelling, or remove it";
    const auto near = nearest(key, known);
    return near ? fmt::format("unknown key; did you mean {}?", *near)
                : "unknown key; remove it, or see --help for the keys";
}

}  // namespace

std::string list_unknown_keys(const std::vector<const Setting*>& unread, const std::vector<std::string_view>& known) {
    constexpr int most_searches = 50;  // for the nearest key
    const bool has_standard_keys = std::ranges::count(known, mesh_key) > 0;
    std::string lines;
    int unknown = 0;
    for (const Setting* setting : unread) {
        const std::string of_amrex = has_standard_keys ? line_if_of_amrex(*setting) : "";
        lines += of_amrex;
        if (of_amrex.empty() && ++unknown <= most_searches)
            lines += line_about(*setting, advice_on_unknown(setting->key, known));
    }
    if (unknown > most_searches) lines += fmt::format("\nand {} more unknown keys", unknown - most_searches);
    return lines.erase(0, 1);
}

std::string hints_at_missing_key(std::string_view missing, const std::vector<const Setting*>& unread) {
    std::string lines;
    std::vector<std::string_view> names;
    for (const Setting* setting : unread) {
        const std::string of_amrex = missing == mesh_key ? line_if_of_amrex(*setting) : "";
        lines += of_amrex;
        if (of_amrex.empty()) names.emplace_back(setting->key);
    }
    if (const auto near = nearest(missing, names))
        lines += fmt::format("\n{}: {} is set; did you mean {}?",
                             (*std::ranges::find(unread, *near, &Setting::key))->place().where(), *near, missing);
    return lines;
}

}  // namespace ashlar::detail::inline base

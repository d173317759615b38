#include "ashlar/sim/summary.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include <fmt/ranges.h>

#include "ashlar/base/support/fail.hpp"

namespace ashlar {
namespace {

std::string number(double value) { return std::isfinite(value) ? fmt::format("{}", value) : "null"; }

// A species' name has nothing that needs escaping.
std::string tallies(const std::map<std::string, Tally>& by_species) {
    std::vector<std::string> entries;
    entries.reserve(by_species.size());
    for (const auto& [name, tally] : by_species)
        entries.push_back(fmt::format(R"("{}": {{"created": {}, "present": {}, "absorbed": {}, "removed": {}}})", name,
                                      tally.created, tally.present, tally.absorbed, tally.removed));
    return fmt::format("{{{}}}", fmt::join(entries, ", "));
}

std::vector<std::pair<std::string, std::string>> standard_entries(const Summary& summary) {
    return {{"finished", summary.finished ? "true" : "false"},
            {"steps", std::to_string(summary.steps)},
            {"time", number(summary.time)},
            {"seconds", number(summary.seconds)},
            {"cell_updates", std::to_string(summary.cell_updates)},
            {"cells", fmt::format("[{}]", fmt::join(summary.cells, ", "))},
            {"imbalance", fmt::format("[{:.4g}]", fmt::join(summary.imbalance, ", "))},
            {"clipped_tiles", std::to_string(summary.clipped_tiles)},
            {"particles", tallies(summary.particles)},
            {"digest", fmt::format("\"{:016x}\"", summary.digest)}};
}

}  // namespace

void Summary::add_figure(const std::string& name, double value) {
    const auto plain = [](unsigned char c) { return c < 128 && (std::isalnum(c) != 0 || c == '_'); };
    if (name.empty() || !std::ranges::all_of(name, plain))
        detail::fail("'{}' cannot name a figure; use letters, digits and underscores", name);
    for (const auto& [taken, text] : standard_entries(*this))
        if (name == taken) detail::fail("'{}' cannot name a figure: every summary has that entry already", name);
    figures[name] = value;
}

std::string Summary::to_json() const {
    std::vector<std::string> lines;
    auto entries = standard_entries(*this);
    for (const auto& [name, value] : figures) entries.emplace_back(name, number(value));
    lines.reserve(entries.size());
    for (const auto& [name, text] : entries) lines.push_back(fmt::format("  \"{}\": {}", name, text));
    return fmt::format("{{\n{}\n}}\n", fmt::join(lines, ",\n"));
}

}  // namespace ashlar

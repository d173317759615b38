#include "ashlar/base/inputs/keys.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <sstream>

#include <fmt/core.h>

#include "ashlar/base/inputs/syntax.hpp"
#include "ashlar/base/inputs/values.hpp"

namespace ashlar::detail::inline base {
namespace {

/// The width of a column, in which one long entry sticks out rather than pushing all the others aside.
std::size_t column_width(const std::vector<Key>& keys, std::string Key::* column) {
    constexpr std::size_t widest = 40;
    std::size_t width = 0;
    for (const Key& key : keys)
        if ((key.*column).size() <= widest) width = std::max(width, (key.*column).size());
    return width;
}

std::string on_one_line(std::string text) {
    std::replace_if(text.begin(), text.end(), is_control_character, ' ');
    return text;
}

/// The fewest insertions, deletions and replacements that turn `a` into `b`.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (const char c : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replaced = diagonal + (c == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

std::string_view without_comment(std::string_view line) {
    bool in_quotes = false;
    for (std::size_t i = 0; i < line.size(); ++i) {
        if (line[i] == '#' && !in_quotes) return line.substr(0, i);
        if (line[i] == '"') in_quotes = !in_quotes;
        if (line[i] == '\\') ++i;
    }
    return line;
}

std::string_view last_part(std::string_view key) { return key.substr(key.rfind('.') + 1); }

}  // namespace

std::string format_help(std::string_view program, const std::vector<Key>& keys) {
    std::vector<Key> rows = {{.name = "key", .meaning = "meaning", .fallback = "default", .value = {}}};
    rows.insert(rows.end(), keys.begin(), keys.end());
    const std::size_t name_width = column_width(rows, &Key::name);
    const std::size_t fallback_width = column_width(rows, &Key::fallback);
    std::string text = fmt::format("usage: {} [inputs-file] [key=value ...]\n\n", program);
    for (const Key& row : rows)
        text += fmt::format("  {:<{}}  {:<{}}  {}\n", row.name, name_width, row.fallback, fallback_width,
                            on_one_line(row.meaning));
    return text;
}

std::string format_settings(const std::vector<Key>& keys) {
    std::vector<Key> rows = keys;
    // A `none` that was set stays a setting, because it may switch off a default of the program.
    for (Key& row : rows)
        if (row.value == none && !row.is_set) row.name = "# " + row.name;
    const std::size_t name_width = column_width(rows, &Key::name);
    const std::size_t value_width = column_width(rows, &Key::value);
    std::string text;
    for (const Key& row : rows)
        text += fmt::format("{:<{}} = {:<{}}  # {}\n", row.name, name_width, row.value, value_width,
                            on_one_line(row.meaning));
    return text;
}

std::map<std::string, std::string> saved_values(std::string_view settings) {
    std::map<std::string, std::string> values;
    std::istringstream lines{std::string(settings)};
    for (std::string line; std::getline(lines, line);) {
        const bool is_commented_out = line.starts_with('#');
        const std::string_view setting = without_comment(std::string_view(line).substr(is_commented_out ? 1 : 0));
        const std::size_t equals = setting.find('=');
        if (equals == std::string_view::npos) continue;
        const std::string_view key = trim_blanks(setting.substr(0, equals));
        const std::string_view value = trim_blanks(setting.substr(equals + 1));
        if (is_key(key) && (!is_commented_out || value == none)) values.emplace(key, value);
    }
    return values;
}

std::optional<std::string_view> nearest(std::string_view name, const std::vector<std::string_view>& candidates) {
    const std::string wanted = lower_case(name);
    const std::size_t tolerance = std::max<std::size_t>(2, wanted.size() / 3);
    std::optional<std::string_view> best;
    std::size_t least_distance = std::numeric_limits<std::size_t>::max();
    for (const std::string_view candidate : candidates) {
        const std::string lower = lower_case(candidate);
        const std::size_t distance = edit_distance(wanted, lower);
        // The right name under a wrong or missing prefix is near, however many edits away.
        const bool is_near = distance <= tolerance || last_part(wanted) == last_part(lower);
        if (is_near && distance < least_distance) {
            best = candidate;
            least_distance = distance;
        }
    }
    return best;
}

}  // namespace ashlar::detail::inline base

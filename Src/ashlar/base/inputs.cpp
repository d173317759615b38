#include "ashlar/base/inputs.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include "ashlar/base/inputs/command_line.hpp"
#include "ashlar/base/inputs/keys.hpp"
#include "ashlar/base/inputs/syntax.hpp"
#include "ashlar/base/inputs/values.hpp"
#include "ashlar/base/support/fail.hpp"

namespace ashlar {
namespace {

using detail::Key;
using detail::Setting;

// These bound the search for what an unknown key was meant to be.
constexpr std::size_t longest_key = 1024;
constexpr std::size_t most_unknown_keys_listed = 50;

/// Whether `fallback` stands for "no value": it is empty, infinite, or something that nobody could set.
template <class T>
bool means_none(const std::vector<T>& fallback, Count count, [[maybe_unused]] Range range) {
    if (fallback.empty() || !detail::accepts(count, fallback.size())) return true;
    if constexpr (std::is_same_v<T, std::string>) {
        return fallback.size() == 1 && fallback[0].empty();
    } else {
        return std::any_of(fallback.begin(), fallback.end(),
                           [range](T value) { return !detail::accepts(range, static_cast<double>(value)); });
    }
}

/// "a, b or c".
std::string alternatives(const std::vector<std::string>& choices) {
    std::string text = choices.front();
    for (std::size_t i = 1; i < choices.size(); ++i) text += (i + 1 < choices.size() ? ", " : " or ") + choices[i];
    return text;
}

}  // namespace

struct Inputs::State {
    detail::CommandLine command;
    std::map<std::string, Setting, std::less<>> settings;
    std::vector<Key> keys;  ///< in the order of reading
    /// The keys that the program has asked `is_set` about. It may read such a key only when it is set.
    std::set<std::string, std::less<>> looked_for;
    std::optional<std::string> environment;
    bool finished = false;

    void override_with(const std::vector<Setting>& later) {
        for (const Setting& setting : later) {
            if (setting.key.size() > longest_key)
                detail::InputsPlace{setting.file, setting.line, {}}.refuse(
                    fmt::format("the key {} is longer than the limit of {} characters; check that this is a setting",
                                detail::excerpt(setting.key), longest_key));
            settings.insert_or_assign(setting.key, setting);
        }
    }

    [[nodiscard]] const Setting* find_setting(std::string_view name) const {
        const auto found = settings.find(name);
        return found == settings.end() ? nullptr : &found->second;
    }

    [[nodiscard]] const Key* find_key(std::string_view name) const {
        const auto found = std::find_if(keys.begin(), keys.end(), [name](const Key& key) { return key.name == name; });
        return found == keys.end() ? nullptr : &*found;
    }

    void declare(Key key) {
        if (const Key* earlier = find_key(key.name)) {
            // No saved file could reproduce a run in which one key had two values.
            if (!find_setting(key.name) && earlier->fallback != key.fallback)
                detail::fail("the program reads {} with two defaults, {} and {}; give it the same one in both places",
                             key.name, earlier->fallback, key.fallback);
            return;
        }
        if (!detail::is_key(key.name))
            detail::fail(
                "the program reads {}, which cannot be a key; use letters, digits, '_', '.' and '-', "
                "starting with a letter",
                detail::excerpt(key.name));
        if (finished)
            detail::fail(
                "the program first reads {} after the inputs were checked; read all keys before the run starts",
                key.name);
        key.is_set = find_setting(key.name) != nullptr;
        keys.push_back(std::move(key));
    }

    /// The values of `key`, and its record, which is still to be declared.
    template <class T>
    [[nodiscard]] std::pair<std::vector<T>, Key> look_up(std::string_view key, std::vector<T> fallback,
                                                         std::string_view meaning, Count count, Range range) const {
        const bool fallback_is_none = means_none(fallback, count, range);
        const std::string shown = fallback_is_none ? std::string(detail::none) : detail::format_values(fallback);
        Key record{std::string(key), std::string(meaning), shown, shown};
        const Setting* setting = find_setting(key);
        if (!setting || (fallback_is_none && detail::is_none(*setting))) return {std::move(fallback), record};
        std::vector<T> values = detail::parse_values<T>(*setting, count, range);
        record.value = detail::format_values(values);
        return {std::move(values), record};
    }

    /// The settings that nothing has read, in the order of their lines.
    [[nodiscard]] std::vector<const Setting*> unread_settings() const {
        std::vector<const Setting*> unread;
        for (const auto& [name, setting] : settings)
            if (!find_key(name)) unread.push_back(&setting);
        std::sort(unread.begin(), unread.end(), [](const Setting* a, const Setting* b) {
            return std::tie(a->line, a->key) < std::tie(b->line, b->key);
        });
        return unread;
    }

    [[noreturn]] void refuse_missing(std::string_view name, std::string_view example, std::string_view meaning) const {
        std::string message = fmt::format(
            "{0} is not set ({1}); add a line such as '{0} = {2}' to {3}, or give {0}=\"{2}\" on the command line",
            name, meaning, example, command.file.empty() ? "an inputs file" : command.file);
        std::vector<std::string_view> unread;
        for (const Setting* setting : unread_settings()) unread.emplace_back(setting->key);
        if (const auto near = detail::nearest(name, unread))
            message +=
                fmt::format("\n{}: {} is set; did you mean {}?", find_setting(*near)->place().where(), *near, name);
        throw Error(message);
    }

    void refuse_unread_settings() const {
        std::vector<std::string_view> known;
        known.reserve(keys.size());
        for (const Key& key : keys) known.emplace_back(key.name);
        std::string message;
        const std::vector<const Setting*> unread = unread_settings();
        const std::size_t listed = std::min(unread.size(), most_unknown_keys_listed);
        for (const Setting* setting : std::span(unread).first(listed)) {
            const auto near = detail::nearest(setting->key, known);
            message += fmt::format(
                "{}{}: {}: unknown key; {}", message.empty() ? "" : "\n", setting->place().where(), setting->key,
                near ? fmt::format("did you mean {}?", *near) : "remove it, or see --help for the keys");
        }
        if (unread.size() > listed) message += fmt::format("\nand {} more unknown keys", unread.size() - listed);
        if (!message.empty()) throw Error(message);
    }
};

Inputs::Inputs() : Inputs(std::string_view{}) {}

Inputs::Inputs(std::string_view text) : Inputs(detail::CommandLine{}, text) {}

Inputs::Inputs(const detail::CommandLine& command, std::string_view file_text, std::optional<std::string> environment)
    : state_(std::make_unique<State>()) {
    state_->command = command;
    // Help is most wanted when the settings are wrong, so it does not look at them.
    if (command.help) return;
    state_->environment = std::move(environment);
    state_->override_with(detail::parse_settings(file_text, command.file.empty() ? "inputs" : command.file));
    state_->override_with(detail::parse_arguments(command.settings));
}

Inputs::Inputs(Inputs&&) noexcept = default;
Inputs& Inputs::operator=(Inputs&&) noexcept = default;
Inputs::~Inputs() = default;

template <class T>
T Inputs::get(std::string_view key, T fallback, std::string_view meaning, Range range) {
    return get_list(key, std::vector<T>{std::move(fallback)}, meaning, {.fewest = 1, .most = 1}, range).front();
}

std::string Inputs::get(std::string_view key, const char* fallback, std::string_view meaning) {
    return get<std::string>(key, fallback, meaning);
}

template <class T>
std::vector<T> Inputs::get_list(std::string_view key, std::vector<T> fallback, std::string_view meaning, Count count,
                                Range range) {
    auto [values, record] = state_->look_up(key, std::move(fallback), meaning, count, range);
    state_->declare(std::move(record));
    return std::move(values);
}

std::string Inputs::get_path(std::string_view key, const std::string& fallback, std::string_view meaning) {
    auto [values, record] = state_->look_up<std::string>(key, {fallback}, meaning, {.fewest = 1, .most = 1}, {});
    std::string path = values.front();
    if (state_->environment && !path.empty()) {
        try {
            path = detail::expand_path(path, *state_->environment);
        } catch (const Error& error) {
            refuse(key, error.what());
        }
        // The record says where the files really are, whatever the environment of its reader.
        record.value = detail::format_path(path);
    }
    state_->declare(std::move(record));
    return path;
}

template <class T>
std::vector<T> Inputs::require_list(std::string_view key, std::vector<T> example, std::string_view meaning, Count count,
                                    Range range) {
    const std::string shown = detail::format_values(example);
    const Setting* setting = state_->find_setting(key);
    if (!setting && !wants_help()) state_->refuse_missing(key, shown, meaning);
    std::vector<T> values = setting ? detail::parse_values<T>(*setting, count, range) : std::move(example);
    state_->declare({std::string(key), std::string(meaning), fmt::format("required, e.g. {}", shown),
                     detail::format_values(values)});
    return values;
}

std::string Inputs::choose(std::string_view key, const std::vector<std::string>& choices, std::string_view meaning) {
    if (choices.empty()) detail::fail("the program offers no choices for {}; give it at least one", key);
    const std::string offered = alternatives(choices);
    std::string choice = get(key, choices.front(), fmt::format("{} ({})", meaning, offered));
    if (std::find(choices.begin(), choices.end(), choice) == choices.end())
        refuse(key, fmt::format("{} is not a choice; write {}", detail::excerpt(choice), offered));
    return choice;
}

bool Inputs::is_set(std::string_view key) const {
    state_->looked_for.emplace(key);
    return state_->find_setting(key) != nullptr;
}

bool Inputs::wants_help() const { return state_->command.help; }

void Inputs::refuse(std::string_view key, std::string_view problem) const {
    if (const Setting* setting = state_->find_setting(key)) setting->place().refuse(problem);
    detail::fail("{} (left at its default): {}", key, problem);
}

void Inputs::finish() {
    if (wants_help()) throw HelpRequest{detail::format_help(state_->command.program, state_->keys)};
    state_->refuse_unread_settings();
    state_->finished = true;
}

std::string Inputs::settings() const { return detail::format_settings(state_->keys); }

std::vector<detail::SettingChange> Inputs::changes_since(std::string_view earlier_settings) const {
    std::map<std::string, std::string> earlier = detail::saved_values(earlier_settings);
    std::vector<detail::SettingChange> changes;
    if (earlier.empty()) return changes;
    for (const Key& key : state_->keys) {
        const auto before = earlier.extract(key.name);
        // A key that the earlier run did not read is a change only if it departs from its default.
        if (key.value != (before ? before.mapped() : key.fallback))
            changes.push_back(
                {key.name, before ? std::optional(before.mapped()) : std::nullopt, key.value, key.is_set});
    }
    for (const auto& [name, before] : earlier)
        if (before != detail::none)
            changes.push_back(
                {name, before,
                 state_->looked_for.contains(name) ? std::optional(std::string(detail::none)) : std::nullopt});
    return changes;
}

#define ASHLAR_INSTANTIATE_INPUTS(T)                                                                            \
    template T Inputs::get(std::string_view, T, std::string_view, Range);                                       \
    template std::vector<T> Inputs::get_list(std::string_view, std::vector<T>, std::string_view, Count, Range); \
    template std::vector<T> Inputs::require_list(std::string_view, std::vector<T>, std::string_view, Count, Range);

ASHLAR_INSTANTIATE_INPUTS(bool)
ASHLAR_INSTANTIATE_INPUTS(int)
ASHLAR_INSTANTIATE_INPUTS(std::int64_t)
ASHLAR_INSTANTIATE_INPUTS(double)
ASHLAR_INSTANTIATE_INPUTS(std::string)

}  // namespace ashlar

#include "ashlar/base/inputs.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include "ashlar/base/fail.hpp"
#include "ashlar/base/inputs_command_line.hpp"
#include "ashlar/base/inputs_keys.hpp"
#include "ashlar/base/inputs_syntax.hpp"
#include "ashlar/base/inputs_values.hpp"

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
            if (!find_setting(key.name) && earlier->value != key.value)
                detail::fail("the program reads {} with two defaults, {} and {}; give it the same one in both places",
                             key.name, earlier->value, key.value);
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
        keys.push_back(std::move(key));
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

Inputs::Inputs(const detail::CommandLine& command, std::string_view file_text) : state_(std::make_unique<State>()) {
    state_->command = command;
    // Help is most wanted when the settings are wrong, so it does not look at them.
    if (command.help) return;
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
    const bool fallback_is_none = means_none(fallback, count, range);
    const std::string shown = fallback_is_none ? std::string(detail::none) : detail::format_values(fallback);
    const Setting* setting = state_->find_setting(key);
    if (!setting || (fallback_is_none && detail::is_none(*setting))) {
        state_->declare({std::string(key), std::string(meaning), shown, shown});
        return fallback;
    }
    std::vector<T> values = detail::parse_values<T>(*setting, count, range);
    state_->declare({std::string(key), std::string(meaning), shown, detail::format_values(values)});
    return values;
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

bool Inputs::is_set(std::string_view key) const { return state_->find_setting(key) != nullptr; }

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

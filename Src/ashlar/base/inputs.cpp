#include "ashlar/base/inputs.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <tuple>
#include <type_traits>
#include <utility>

#include "ashlar/base/expression/parser.hpp"
#include "ashlar/base/inputs/command_line.hpp"
#include "ashlar/base/inputs/includes.hpp"
#include "ashlar/base/inputs/keys.hpp"
#include "ashlar/base/inputs/numbers.hpp"
#include "ashlar/base/inputs/syntax.hpp"
#include "ashlar/base/inputs/unread.hpp"
#include "ashlar/base/inputs/values.hpp"
#include "ashlar/base/support/fail.hpp"

namespace ashlar {
namespace {

using detail::Key;
using detail::Setting;

// It bounds the search for what an unknown key was meant to be.
constexpr std::size_t longest_key = 1024;
constexpr std::size_t most_keys_of_a_kind = 1024;
constexpr std::string_view define_prefix = "define.";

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
    detail::Definitions definitions;
    /// The names in any value, even one that is overridden, and those that included files define for whoever wants
    /// them.
    std::set<std::string, std::less<>> names_in_use;
    bool finished = false;

    void override_with(const std::vector<Setting>& later) {
        for (const Setting& setting : later) {
            if (setting.key.size() > longest_key)
                detail::InputsPlace{setting.file, setting.line, {}}.refuse(
                    fmt::format("the key {} is longer than the limit of {} characters; check that this is a setting",
                                detail::excerpt(setting.key), longest_key));
            settings.insert_or_assign(setting.key, setting);
            note_names(setting);
        }
    }

    void note_names(const Setting& setting) {
        for (const detail::Word& word : setting.words)
            for (const std::string_view name : detail::names_within(word.text)) names_in_use.emplace(name);
        if (!setting.key.starts_with(define_prefix)) return;
        const std::string name = setting.key.substr(define_prefix.size());
        definitions[name] = {detail::formula_in(setting), fmt::format("{} ({})", setting.key, setting.place().where())};
        if (setting.is_included) names_in_use.insert(name);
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
        if (key.name == detail::include_key)
            detail::fail("the program reads the key include, which names another inputs file; rename its own key");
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
        std::vector<T> values = detail::parse_values<T>(*setting, count, range, definitions);
        record.value = detail::format_values(values);
        return {std::move(values), record};
    }

    /// The settings that nothing has read, in the order of their lines.
    [[nodiscard]] std::vector<const Setting*> unread_settings() const {
        std::vector<const Setting*> unread;
        for (const auto& [name, setting] : settings)
            if (!find_key(name) &&
                !(name.starts_with(define_prefix) && names_in_use.contains(name.substr(define_prefix.size()))))
                unread.push_back(&setting);
        std::sort(unread.begin(), unread.end(), [](const Setting* a, const Setting* b) {
            return std::tie(a->file, a->line, a->key) < std::tie(b->file, b->line, b->key);
        });
        return unread;
    }

    [[noreturn]] void refuse_missing(std::string_view name, std::string_view example, std::string_view meaning) const {
        const std::string message = fmt::format(
            "{0} is not set ({1}); add a line such as '{0} = {2}' to {3}, or give {0}=\"{2}\" on the command line",
            name, meaning, example, command.file.empty() ? "an inputs file" : command.file);
        throw Error(message + detail::hints_at_missing_key(name, unread_settings()));
    }

    void refuse_unread_settings() const {
        std::vector<std::string_view> known;
        known.reserve(keys.size());
        for (const Key& key : keys) known.emplace_back(key.name);
        if (const auto unread = unread_settings(); !unread.empty())
            throw Error(detail::list_unknown_keys(unread, known));
    }
};

Inputs::Inputs() : Inputs(std::string_view{}) {}

Inputs::Inputs(std::string_view text) : Inputs(detail::CommandLine{}, text) {}

Inputs::Inputs(const detail::CommandLine& command, std::string_view file_text, std::optional<std::string> environment,
               const detail::FileReader& read)
    : state_(std::make_shared<State>()) {
    state_->command = command;
    // Help is most wanted when the settings are wrong, so it does not look at them.
    if (command.help) return;
    state_->environment = std::move(environment);
    detail::IncludeReader includes(read, state_->environment);
    state_->override_with(
        includes.resolve(detail::parse_settings(file_text, command.file.empty() ? "inputs" : command.file)));
    state_->override_with(includes.resolve(detail::parse_arguments(command.settings)));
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

double Inputs::get_duration(std::string_view key, double fallback, std::string_view meaning) {
    const Setting* setting = state_->find_setting(key);
    const std::string text = setting ? detail::formula_in(*setting) : "";
    if (!detail::is_clock_time(text)) return get(key, fallback, meaning, at_least(0));
    const double seconds = detail::parse_clock_time(text, setting->place());
    state_->declare({std::string(key), std::string(meaning), fmt::format("{}", fallback), fmt::format("{}", seconds)});
    return seconds;
}

std::string Inputs::get_formula(std::string_view key, const std::string& fallback, std::string_view meaning) {
    const auto shown = [](const std::string& text) {
        return text.empty() ? std::string(detail::none) : detail::format_values<std::string>({text});
    };
    const Setting* setting = state_->find_setting(key);
    std::string text =
        !setting || (fallback.empty() && detail::is_none(*setting)) ? fallback : detail::formula_in(*setting);
    if (text.empty() && !fallback.empty()) refuse(key, "the formula is empty; give one, such as " + shown(fallback));
    state_->declare({std::string(key), std::string(meaning), shown(fallback), shown(text)});
    return text;
}

detail::Expression Inputs::parse_formula(std::string_view key, std::string_view text,
                                         const detail::Vocabulary& offered) {
    detail::Parser parser(offered, state_->definitions);
    detail::Expression expression;
    try {
        expression = parser.parse(text);
    } catch (const Error& error) {
        refuse(key, error.what());
    }
    // Numbers are saved as they came out, but formulas as text, which needs these.
    for (const std::string& name : parser.users_names())
        get_formula(std::string(define_prefix) + name, "", "a name for use in formulas");
    return expression;
}

std::vector<std::string> Inputs::keys_like(std::string_view pattern, std::string_view meaning) {
    if (wants_help())
        state_->keys.push_back({std::string(pattern), std::string(meaning), std::string(detail::none), {}});
    const std::string_view prefix = pattern.substr(0, pattern.find('<'));
    std::vector<std::string> found;
    for (const auto& [name, setting] : state_->settings)
        if (name.starts_with(prefix) && !state_->find_key(name)) found.push_back(name);
    if (found.size() > most_keys_of_a_kind)
        refuse(found.back(),
               fmt::format("there are more keys {} than the limit of {}; remove some", pattern, most_keys_of_a_kind));
    return found;
}

template <class T>
std::vector<T> Inputs::require_list(std::string_view key, std::vector<T> example, std::string_view meaning, Count count,
                                    Range range) {
    const std::string shown = detail::format_values(example);
    const Setting* setting = state_->find_setting(key);
    if (!setting && !wants_help()) state_->refuse_missing(key, shown, meaning);
    std::vector<T> values =
        setting ? detail::parse_values<T>(*setting, count, range, state_->definitions) : std::move(example);
    state_->declare({std::string(key), std::string(meaning), fmt::format("required, e.g. {}", shown),
                     detail::format_values(values)});
    return values;
}

std::string Inputs::choose(std::string_view key, const std::vector<std::string>& choices, std::string_view meaning) {
    if (choices.empty()) detail::fail("the program offers no choices for {}; give it at least one", key);
    const std::string offered = alternatives(choices);
    auto [values, record] = state_->look_up<std::string>(
        key, {choices.front()}, fmt::format("{} ({})", meaning, offered), {.fewest = 1, .most = 1}, {});
    const std::string& given = values.front();
    auto choice = std::ranges::find(choices, given);
    if (choice == choices.end() && std::ranges::count(choices, detail::lower_case(given), detail::lower_case) == 1)
        choice = std::ranges::find(choices, detail::lower_case(given), detail::lower_case);
    if (choice == choices.end())
        refuse(key, fmt::format("{} is not a choice; write {}", detail::excerpt(given), offered));
    if (*choice != given) record.value = detail::format_values<std::string>({*choice});
    state_->declare(std::move(record));
    return *choice;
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

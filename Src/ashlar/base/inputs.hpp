#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ashlar/base/inputs/sources.hpp"
#include "ashlar/base/support/shared.hpp"

namespace ashlar {

namespace detail::inline base {
class Expression;
struct Vocabulary;
}  // namespace detail::inline base

/// The numbers that a key accepts.
struct Range {
    double lowest = -std::numeric_limits<double>::infinity();
    double highest = std::numeric_limits<double>::infinity();
    bool excludes_lowest = false;
};

/// `lowest` or more.
constexpr Range at_least(double lowest) { return {.lowest = lowest}; }
/// More than `lowest`.
constexpr Range above(double lowest) { return {.lowest = lowest, .excludes_lowest = true}; }
/// Both ends are included.
constexpr Range between(double lowest, double highest) { return {.lowest = lowest, .highest = highest}; }

/// How many values a list accepts.
struct Count {
    int fewest = 0;
    int most = std::numeric_limits<int>::max();
};

/// Thrown by `Inputs::finish` under `--help`; `ashlar::run` prints the text and ends with status 0. It is not an Error.
struct HelpRequest {
    std::string text;
};

/// The settings of a run. A program declares a key by reading it, with its default and meaning; `finish` then
/// refuses whatever was set and never read. Values are bool, int, std::int64_t, double or std::string. A number
/// may be written as arithmetic, such as `2*pi`.
///
/// A default that is empty, infinite or outside the key's own count or range is shown as `none`, and a user may
/// write `none` to get it back. Under `--help` nothing is set, so that help works whatever the settings are.
class Inputs {
public:
    /// No settings: every key has its default.
    Inputs();
    /// Settings in the syntax of an inputs file. Throws, naming the line, if they cannot be parsed.
    explicit Inputs(std::string_view text);
    Inputs(Inputs&&) noexcept;
    Inputs& operator=(Inputs&&) noexcept;
    ~Inputs();

    /// The value of `key`, or else `fallback`. `meaning` is for `--help`. Throws if the setting is not one `T` within
    /// `range`, if the key is read with two different defaults, or if it is first read after `finish`. A key starts
    /// with a letter, and has letters, digits and `_ . - + * ( ) [ ]`.
    template <class T>
    T get(std::string_view key, T fallback, std::string_view meaning, Range range = {});
    /// The same for a string.
    std::string get(std::string_view key, const char* fallback, std::string_view meaning);

    /// The same for the path of a file or folder. A leading `~` is replaced by the home folder, `$NAME` and `${NAME}`
    /// by that environment variable, and `$$` by `$`. Throws, naming it, if a variable is unset or empty.
    std::string get_path(std::string_view key, const std::string& fallback, std::string_view meaning);

    /// The same for a span of wall-clock time in seconds, which may also be written `01:55:00` or `2-12:00:00`.
    double get_duration(std::string_view key, double fallback, std::string_view meaning);

    /// The same for a list, whose length must be within `count`.
    template <class T>
    std::vector<T> get_list(std::string_view key, std::vector<T> fallback, std::string_view meaning, Count count = {},
                            Range range = {});

    /// A list with no default. Throws, showing `example`, if the key is missing. Under `--help` that is the value.
    template <class T>
    std::vector<T> require_list(std::string_view key, std::vector<T> example, std::string_view meaning,
                                Count count = {}, Range range = {});

    /// One of `choices`, the first being the default. The setting may be in any letter case. Throws if it is
    /// another, or there are none.
    std::string choose(std::string_view key, const std::vector<std::string>& choices, std::string_view meaning);

    /// Whether the file or the command line sets `key`.
    [[nodiscard]] bool is_set(std::string_view key) const;
    /// Whether the command line has `--help`.
    [[nodiscard]] bool wants_help() const;

    /// Throws an Error that says where `key` was set, and then `problem`, which should include the remedy.
    [[noreturn]] void refuse(std::string_view key, std::string_view problem) const;

    /// Call once all keys are read. Refuses a key that nothing read; under `--help`, throws HelpRequest.
    void finish();

    /// Every key read so far with the value used, as an inputs file that reproduces the run.
    [[nodiscard]] std::string settings() const;

    /// @cond LIBRARY
    /// The settings in `file_text`, which errors attribute to `command.file`, overridden by the command line's.
    /// Paths take their variables from `environment`; without one they are left as they were written. Included
    /// files come from `read`.
    Inputs(const detail::CommandLine& command, std::string_view file_text,
           std::optional<std::string> environment = detail::process_environment(),
           const detail::FileReader& read = detail::read_inputs_file);
    /// As `get`, for the text of a formula. It is empty for `none`.
    std::string get_formula(std::string_view key, const std::string& fallback, std::string_view meaning);
    /// Parses what `get_formula` gave for `key`, and declares the keys `define.*` that it depends on.
    detail::Expression parse_formula(std::string_view key, std::string_view text, const detail::Vocabulary& offered);
    /// The keys that are set and not yet read and that start like `pattern`, such as `derive.<name>`, in alphabetical
    /// order. `--help` shows the pattern.
    std::vector<std::string> keys_like(std::string_view pattern, std::string_view meaning);
    /// How the keys read so far differ from what `settings` gave in an earlier run.
    [[nodiscard]] std::vector<detail::SettingChange> changes_since(std::string_view earlier_settings) const;
    /// @endcond

private:
    struct State;
    detail::Shared<State> state_;
};

}  // namespace ashlar

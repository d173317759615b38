#pragma once

// The syntax of an inputs file: from text to settings, whose words have no type yet.

#include <string>
#include <string_view>
#include <vector>

namespace ashlar::detail::inline base {

/// Where something was set. Line 0 is the command line.
struct InputsPlace {
    std::string_view file;
    int line = 0;
    std::string_view key;  ///< empty where no key is known

    /// "file:line", or "command line".
    [[nodiscard]] std::string where() const;
    [[noreturn]] void refuse(std::string_view problem) const;
};

struct Word {
    std::string text;  ///< without quotes or escapes
    int line = 0;
    bool quoted = false;
    bool cut_by_comment = false;  ///< as in `run#3`, where the # may have been meant as text
};

struct Setting {
    std::string key;
    std::string file;
    int line = 0;
    std::vector<Word> words;
    bool is_included = false;

    [[nodiscard]] bool is_from_command_line() const { return line == 0; }
    [[nodiscard]] InputsPlace place() const { return {file, line, key}; }
    [[nodiscard]] InputsPlace place_of(const Word& word) const { return {file, word.line, key}; }
};

inline constexpr std::string_view include_key = "include";

/// The settings in `text`, in order. Each has at least one word, and no key but `include` occurs twice.
std::vector<Setting> parse_settings(std::string_view text, std::string_view file);

/// Splits `text` at blanks outside quotes. Nothing else is special, as befits text that a shell has handled.
std::vector<Word> split_words(std::string_view text, const InputsPlace& place);

/// `text` written as one word that reads back unchanged.
std::string quote(std::string_view text);

/// The start of a user's `text`, between quotes, for a message.
std::string excerpt(std::string_view text);

bool is_key(std::string_view text);
bool is_control_character(char c);
bool starts_with_quote(std::string_view text);
std::string_view skip_blanks(std::string_view text);
std::string_view trim_blanks(std::string_view text);
std::string lower_case(std::string_view text);

}  // namespace ashlar::detail::inline base

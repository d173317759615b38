#include "ashlar/base/inputs/syntax.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <optional>
#include <utility>

#include "ashlar/base/support/fail.hpp"

namespace ashlar::detail::inline base {
namespace {

using namespace std::string_view_literals;

// After ASCII come the no-break, figure, thin, narrow and zero-width spaces, and the byte-order mark.
constexpr std::array blanks = {" "sv,      "\t"sv,     "\r"sv,     "\n"sv,     "\f"sv,     "\v"sv,
                               "\u00A0"sv, "\u2007"sv, "\u2009"sv, "\u202F"sv, "\u200B"sv, "\uFEFF"sv};
constexpr std::array typographic_quotes = {"\u2018"sv, "\u2019"sv, "\u201C"sv, "\u201D"sv, "\u201E"sv};

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// The bytes in the blank that starts `text`, or 0.
std::size_t leading_blank_size(std::string_view text) {
    for (const std::string_view blank : blanks)
        if (text.starts_with(blank)) return blank.size();
    return 0;
}

std::size_t trailing_blank_size(std::string_view text) {
    for (const std::string_view blank : blanks)
        if (text.ends_with(blank)) return blank.size();
    return 0;
}

/// Whether `rest` holds only blanks and a comment.
bool is_spent(std::string_view rest) {
    rest = skip_blanks(rest);
    return rest.empty() || rest.front() == '#';
}

bool is_continuation_mark(std::string_view rest) { return rest.starts_with('\\') && is_spent(rest.substr(1)); }

bool at_blank_or_end(std::string_view rest) { return rest.empty() || leading_blank_size(rest) > 0; }
bool at_value_end(std::string_view rest) {
    return at_blank_or_end(rest) || rest.front() == '#' || is_continuation_mark(rest);
}
bool at_key_end(std::string_view rest) { return at_value_end(rest) || rest.front() == '='; }

// Each take_ function removes what it returns from the front of `rest`.

std::string_view take_until(std::string_view& rest, bool (*at_end)(std::string_view)) {
    const std::string_view start = rest;
    while (!at_end(rest)) rest.remove_prefix(1);
    return start.substr(0, start.size() - rest.size());
}

std::string_view take_line(std::string_view& rest) {
    const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(line.size());
    if (!rest.empty()) rest.remove_prefix(rest.starts_with("\r\n") ? 2 : 1);
    return line;
}

/// One character between double quotes. Any other backslash is itself, so that "C:\new" means what it says.
char take_escaped_character(std::string_view& rest) {
    char character = rest.front();
    std::size_t size = 1;
    if (rest.starts_with(R"(\\)") || rest.starts_with(R"(\")")) {
        character = rest[1];
        size = 2;
    } else if (rest.starts_with(R"(\x)") && rest.size() >= 4) {
        unsigned char code = 0;
        if (std::from_chars(rest.data() + 2, rest.data() + 4, code, 16).ptr == rest.data() + 4) {
            character = static_cast<char>(code);
            size = 4;
        }
    }
    rest.remove_prefix(size);
    return character;
}

Word take_quoted_word(std::string_view& rest, const InputsPlace& place) {
    const char mark = rest.front();
    rest.remove_prefix(1);
    std::string text;
    if (mark == '"') {
        while (!rest.empty() && rest.front() != mark) text += take_escaped_character(rest);
    } else {
        text = rest.substr(0, rest.find(mark));
        rest.remove_prefix(text.size());
    }
    if (rest.empty()) place.refuse(fmt::format("a quote is not closed; add {} after the value, on this line", mark));
    rest.remove_prefix(1);
    if (!at_value_end(rest))
        place.refuse(fmt::format("{} follows a closing quote; remove it or put a space before it", excerpt(rest)));
    return {.text = std::move(text), .line = place.line, .quoted = true};
}

/// The comment mark of another language in `word`. Inside a word, as in `a//b` or `plt%05d`, some are plain text.
std::optional<std::string_view> foreign_comment_mark(std::string_view word) {
    if (word.starts_with("//") || word.ends_with("//")) return "//";
    if (word.starts_with('%')) return "%";
    for (const std::string_view mark : {"/*"sv, "!"sv, ";"sv})
        if (contains(word, mark)) return mark;
    return std::nullopt;
}

void refuse_foreign_comment(std::string_view word, const InputsPlace& place) {
    if (const auto mark = foreign_comment_mark(word))
        place.refuse(
            fmt::format("'{}' does not start a comment or end a setting; start comments with #, or quote the value "
                        "if it is part of one",
                        *mark));
}

// A formula's comparisons are neither a second setting nor Fortran's comment.
std::string without_comparisons(std::string_view word) {
    std::string rest(word);
    for (std::size_t n = 1; n < rest.size(); ++n)
        if (rest[n] == '=' && contains("<>=!", {&rest[n - 1], 1})) rest[n - 1] = rest[n] = ' ';
    return rest;
}

Word take_bare_word(std::string_view& rest, const InputsPlace& place) {
    const std::string_view text = take_until(rest, at_value_end);
    const std::string others = without_comparisons(text);
    refuse_foreign_comment(others, place);
    if (contains(others, "="))
        place.refuse("a second '=' in one setting; give each setting its own line, or quote a value that holds '='");
    if (contains(text, "\"") || contains(text, "'"))
        place.refuse(fmt::format("a quote inside {}; put quotes around the whole value", excerpt(text)));
    for (const std::string_view mark : typographic_quotes)
        if (contains(text, mark))
            place.refuse(fmt::format("a typographic quote in {}; use plain \" quotes", excerpt(text)));
    const bool cut_by_comment = rest.starts_with('#') && !at_blank_or_end(rest.substr(1));
    return {.text = std::string(text), .line = place.line, .cut_by_comment = cut_by_comment};
}

/// Takes `key =` from the start of a line, and returns the key.
std::string_view take_key(std::string_view& rest, const InputsPlace& place) {
    rest = skip_blanks(rest);
    const std::string_view line = rest;
    const std::string_view key = take_until(rest, at_key_end);
    refuse_foreign_comment(key, place);
    if (!is_key(key))
        place.refuse(fmt::format(
            "{} does not start with a key; write 'key = value', start a comment with #, or end the line before with "
            "\\ to continue it",
            excerpt(line)));
    rest = skip_blanks(rest);
    if (!rest.starts_with('='))
        InputsPlace{place.file, place.line, key}.refuse(
            "no '=' after the key; write 'key = value', or start a comment with #");
    rest.remove_prefix(1);
    return key;
}

/// Adds the words in `rest` to `setting`, and returns whether a continuation mark follows them.
bool append_words(std::string_view rest, int line, Setting& setting) {
    const InputsPlace place{setting.file, line, setting.key};
    while (!is_spent(rest)) {
        rest = skip_blanks(rest);
        if (is_continuation_mark(rest)) return true;
        setting.words.push_back(starts_with_quote(rest) ? take_quoted_word(rest, place) : take_bare_word(rest, place));
    }
    return false;
}

bool starts_a_setting(std::string_view line) {
    line = skip_blanks(line);
    return is_key(take_until(line, at_key_end)) && skip_blanks(line).starts_with('=') &&
           !skip_blanks(line).starts_with("==");
}

/// Takes the line after the continuation mark at `mark`.
std::string_view take_continued_line(std::string_view& rest, const InputsPlace& mark) {
    if (rest.empty()) mark.refuse("the line ends with \\ but the file ends there; remove the \\");
    const std::string_view line = take_line(rest);
    if (is_spent(line))
        mark.refuse(fmt::format("the line ends with \\ but line {} has no values; remove the \\", mark.line + 1));
    if (starts_a_setting(line))
        mark.refuse(fmt::format("the line ends with \\ but line {} is another setting; remove the \\", mark.line + 1));
    return line;
}

void refuse_other_than_text(std::string_view text, std::string_view file) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        fail("{}: the file is in UTF-16 or UTF-32; save it as UTF-8", file);
    for (int number = 1; !text.empty(); ++number)
        for (const char& c : take_line(text))
            if (is_control_character(c) && !at_blank_or_end({&c, 1}))
                InputsPlace{file, number, {}}.refuse(
                    fmt::format("byte 0x{:02X} is not text, so this may be a binary or UTF-16 file; give an inputs "
                                "file saved as plain UTF-8",
                                static_cast<int>(c)));
}

void append_visibly(char c, std::string& text) {
    if (is_control_character(c))
        text += fmt::format("\\x{:02X}", static_cast<int>(c));
    else
        text += c;
}

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool is_key_character(char c) {
    return is_letter(c) || (c >= '0' && c <= '9') || std::string_view(".-+*()[]").find(c) != std::string_view::npos;
}

}  // namespace

std::string InputsPlace::where() const { return line == 0 ? "command line" : fmt::format("{}:{}", file, line); }

void InputsPlace::refuse(std::string_view problem) const {
    if (key.empty()) fail("{}: {}", where(), problem);
    fail("{}: {}: {}", where(), key, problem);
}

std::vector<Setting> parse_settings(std::string_view text, std::string_view file) {
    refuse_other_than_text(text, file);
    std::vector<Setting> settings;
    std::map<std::string_view, int> line_of_key;
    for (int number = 1; !text.empty(); ++number) {
        std::string_view line = take_line(text);
        if (is_spent(line)) continue;

        const std::string_view key = take_key(line, {file, number, {}});
        Setting setting{std::string(key), std::string(file), number, {}};
        for (; append_words(line, number, setting); ++number) line = take_continued_line(text, {file, number, key});

        if (setting.words.empty()) setting.place().refuse("no value; give one, or remove the line to use the default");
        if (const auto [first, is_new] = line_of_key.emplace(key, setting.line); !is_new && key != include_key)
            setting.place().refuse(
                fmt::format("set twice, on lines {} and {}; remove one of them", first->second, setting.line));
        settings.push_back(std::move(setting));
    }
    return settings;
}

std::vector<Word> split_words(std::string_view text, const InputsPlace& place) {
    std::vector<Word> words;
    for (text = skip_blanks(text); !text.empty(); text = skip_blanks(text)) {
        if (starts_with_quote(text))
            words.push_back(take_quoted_word(text, place));
        else
            words.push_back({.text = std::string(take_until(text, at_blank_or_end)), .line = place.line});
    }
    return words;
}

std::string quote(std::string_view text) {
    std::string word = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\') word += '\\';
        append_visibly(c, word);
    }
    return word + '"';
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 60;
    // Cutting inside a character would make the whole message invalid UTF-8.
    std::size_t size = std::min(text.size(), longest);
    while (size > 0 && size < text.size() && (static_cast<unsigned char>(text[size]) & 0xC0U) == 0x80U) --size;
    std::string shown = "'";
    for (const char c : text.substr(0, size)) append_visibly(c, shown);
    return shown + (size < text.size() ? "...'" : "'");
}

bool is_key(std::string_view text) {
    return !text.empty() && is_letter(text.front()) && std::all_of(text.begin(), text.end(), is_key_character);
}

bool is_control_character(char c) { return static_cast<unsigned char>(c) < ' '; }

bool starts_with_quote(std::string_view text) { return text.starts_with('"') || text.starts_with('\''); }

std::string_view skip_blanks(std::string_view text) {
    while (const std::size_t size = leading_blank_size(text)) text.remove_prefix(size);
    return text;
}

std::string_view trim_blanks(std::string_view text) {
    text = skip_blanks(text);
    while (const std::size_t size = trailing_blank_size(text)) text.remove_suffix(size);
    return text;
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower)
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    return lower;
}

}  // namespace ashlar::detail::inline base

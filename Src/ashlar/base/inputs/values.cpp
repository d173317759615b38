#include "ashlar/base/inputs/values.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <type_traits>
#include <utility>

#include "ashlar/base/inputs/numbers.hpp"
#include "ashlar/base/support/fail.hpp"

namespace ashlar::detail::inline base {
namespace {

template <class T>
constexpr bool is_number = std::is_arithmetic_v<T> && !std::is_same_v<T, bool>;

template <class T>
constexpr bool is_text = std::is_same_v<T, std::string>;

bool parse_bool(std::string_view word, const InputsPlace& place) {
    const std::string lower = lower_case(word);
    for (const std::string_view spelling : {"1", "true", "t", ".true.", ".t.", "yes", "on"})
        if (lower == spelling) return true;
    for (const std::string_view spelling : {"0", "false", "f", ".false.", ".f.", "no", "off"})
        if (lower == spelling) return false;
    place.refuse(fmt::format("{} is neither true nor false; write 1, 0, true or false", excerpt(word)));
}

std::string parse_text(const Word& word, const InputsPlace& place) {
    if (word.cut_by_comment)
        place.refuse(fmt::format("a # touches {}; quote the value if the # is part of it, or put a space before the #",
                                 excerpt(word.text)));
    if (!word.quoted && word.text.ends_with(','))
        place.refuse(
            fmt::format("{} ends with a comma; separate values by spaces, or quote the value", excerpt(word.text)));
    return word.text;
}

/// The 000 of `10 000`, which a list would otherwise take for a value of its own.
bool is_thousands_group(std::string_view word) {
    return word.starts_with('0') && word.substr(0, word.find('.')).size() == 3 &&
           word.find_first_not_of("0123456789.") == std::string_view::npos;
}

std::string describe(Count count) {
    const auto values = [](int n) { return fmt::format("{} value{}", n, n == 1 ? "" : "s"); };
    if (count.fewest == count.most) return values(count.most);
    if (count.most == Count{}.most) return "at least " + values(count.fewest);
    if (count.fewest == 0) return "at most " + values(count.most);
    return fmt::format("{} to {}", count.fewest, values(count.most));
}

template <class T>
void check_count(const Setting& setting, const std::vector<Word>& words, Count count) {
    if (accepts(count, words.size())) return;
    const auto given = std::ssize(words);
    std::string problem = fmt::format("takes {} but has {}", describe(count), given);
    if (given < count.fewest) setting.place().refuse(problem + "; add the rest, separated by spaces");

    problem += fmt::format("; remove {}", excerpt(words[static_cast<std::size_t>(count.most)].text));
    if (given - 1 > count.most) problem += " and what follows";
    if (is_text<T>) problem += ", or quote a value that holds spaces";
    if (setting.is_from_command_line()) problem += " (an inputs file goes before all settings)";
    setting.place().refuse(problem);
}

/// The words of `setting`, one per value. Whether "a b" is one value or two depends on the type that is wanted.
template <class T>
std::vector<Word> words_of(const Setting& setting, Count count) {
    const bool is_argument = setting.is_from_command_line();
    std::vector<Word> words;
    for (const Word& word : setting.words) {
        if (is_text<T> && is_argument && count.most == 1 && !starts_with_quote(word.text)) {
            words.push_back({.text = word.text, .quoted = true});
        } else if ((is_text<T> && !is_argument) || trim_blanks(word.text).empty()) {
            words.push_back(word);
        } else {
            const std::vector<Word> parts = split_words(word.text, setting.place_of(word));
            words.insert(words.end(), parts.begin(), parts.end());
        }
    }
    return words;
}

bool needs_quotes(std::string_view text) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyz0123456789_.-+/";
    const std::string lower = lower_case(text);
    return lower.empty() || lower == none || lower.find_first_not_of(plain) != std::string::npos ||
           lower.find("//") != std::string::npos;
}

std::string_view variable(std::string_view name, std::string_view environment) {
    const std::string mark = '\0' + std::string(name) + '=';
    const std::size_t found = environment.find(mark);
    const std::string_view rest = found == std::string_view::npos ? "" : environment.substr(found + mark.size());
    // An empty variable is refused too, because it would turn $SCRATCH/run into /run.
    if (rest.empty() || rest.front() == '\0')
        fail("the environment variable {} is {}; export it, or write $$ for a $ that is part of the path", name,
             found == std::string_view::npos ? "not set" : "empty");
    return rest.substr(0, rest.find('\0'));
}

/// Takes `$NAME` or `${NAME}` from the front of `rest`, and returns the name.
std::string_view take_variable_name(std::string_view& rest) {
    constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    const bool has_braces = rest.starts_with("${");
    const std::string_view tail = rest.substr(has_braces ? 2 : 1);
    const std::string_view name = tail.substr(0, tail.find_first_not_of(allowed));
    if (!is_key(name) || (has_braces && !tail.substr(name.size()).starts_with('}')))
        fail("{} does not start with a variable; write $NAME or ${{NAME}}, or $$ for a $ that is part of the path",
             excerpt(rest));
    rest = tail.substr(name.size() + (has_braces ? 1 : 0));
    return name;
}

}  // namespace

bool is_none(const Setting& setting) {
    return setting.words.size() == 1 && !setting.words[0].quoted && lower_case(setting.words[0].text) == none;
}

bool accepts(Range range, double value) {
    const bool high_enough = range.excludes_lowest ? value > range.lowest : value >= range.lowest;
    return std::isfinite(value) && high_enough && value <= range.highest;
}

bool accepts(Count count, std::size_t size) {
    return std::cmp_greater_equal(size, count.fewest) && std::cmp_less_equal(size, count.most);
}

template <class T>
std::vector<T> parse_values(const Setting& setting, Count count, [[maybe_unused]] Range range,
                            const Definitions& names) {
    std::vector<Word> words = words_of<T>(setting, count);
    const Vocabulary no_variables;
    Parser parser(no_variables, names);
    if constexpr (is_number<T>) {
        words = join_arithmetic(words);
        for (std::size_t i = 1; i < words.size(); ++i)
            if (is_thousands_group(words[i].text))
                setting.place_of(words[i]).refuse(
                    fmt::format("{} looks like one number with a space in it; remove the space, or the leading zero",
                                excerpt(words[i - 1].text + ' ' + words[i].text)));
    }
    // Kinds come before the count, so that `64,64` is refused for its comma.
    std::vector<T> values;
    for (const Word& word : std::span(words).first(std::min(words.size(), static_cast<std::size_t>(count.most)))) {
        if constexpr (is_number<T>)
            values.push_back(parse_number<T>(word.text, range, setting.place_of(word), parser));
        else if constexpr (is_text<T>)
            values.push_back(parse_text(word, setting.place_of(word)));
        else
            values.push_back(parse_bool(word.text, setting.place_of(word)));
    }
    check_count<T>(setting, words, count);
    return values;
}

std::string formula_in(const Setting& setting) {
    std::string text;
    for (const Word& word : words_of<std::string>(setting, {.most = 1})) text += ' ' + word.text;
    return std::string(trim_blanks(text));
}

template <class T>
std::string format_values(const std::vector<T>& values) {
    std::string text;
    for (const T& value : values) {
        if (!text.empty()) text += ' ';
        if constexpr (is_text<T>)
            text += needs_quotes(value) ? quote(value) : value;
        else
            text += fmt::format("{}", value);
    }
    return text;
}

std::string expand_path(std::string_view path, std::string_view environment) {
    std::string expanded;
    while (!path.empty()) {
        if (path.starts_with('$') && !path.starts_with("$$")) {
            expanded += variable(take_variable_name(path), environment);
        } else {
            expanded += path.front();
            path.remove_prefix(path.starts_with("$$") ? 2 : 1);
        }
    }
    // The ~ comes last, so that one at the start of a variable's value does not become a folder's name either.
    if (!expanded.starts_with('~')) return expanded;
    if (expanded != "~" && !expanded.starts_with("~/"))
        fail(
            "{} starts with ~, which stands only for your own home folder, as in ~/run; write the path in full, or "
            "start it with ./",
            excerpt(expanded));
    return expanded.replace(0, 1, variable("HOME", environment));
}

std::string format_path(std::string_view path) {
    std::string escaped;
    for (const char c : path) escaped.append(c == '$' ? 2 : 1, c);
    return format_values<std::string>({escaped});
}

template std::vector<bool> parse_values(const Setting&, Count, Range, const Definitions&);
template std::vector<int> parse_values(const Setting&, Count, Range, const Definitions&);
template std::vector<std::int64_t> parse_values(const Setting&, Count, Range, const Definitions&);
template std::vector<double> parse_values(const Setting&, Count, Range, const Definitions&);
template std::vector<std::string> parse_values(const Setting&, Count, Range, const Definitions&);

template std::string format_values(const std::vector<bool>&);
template std::string format_values(const std::vector<int>&);
template std::string format_values(const std::vector<std::int64_t>&);
template std::string format_values(const std::vector<double>&);
template std::string format_values(const std::vector<std::string>&);

}  // namespace ashlar::detail::inline base

#include "ashlar/base/inputs/numbers.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>

#include "ashlar/base/inputs/values.hpp"
#include "ashlar/base/support/fail.hpp"

namespace ashlar::detail::inline base {
namespace {

template <class T>
std::errc convert_all(std::string_view text, T& value) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return end == text.data() + text.size() ? error : std::errc::invalid_argument;
}

std::string_view without_plus(std::string_view number) {
    return number.starts_with('+') && !number.starts_with("+-") ? number.substr(1) : number;
}

/// `word` as std::from_chars wants it: with no plus sign, and with e for Fortran's d. Nothing unless it is a plain
/// number.
std::optional<std::string> standard_number(std::string_view word, const InputsPlace& place) {
    std::string number = lower_case(without_plus(word));
    std::replace(number.begin(), number.end(), 'd', 'e');
    double value = 0;
    if (convert_all(number, value) == std::errc::invalid_argument) return std::nullopt;
    if (!std::isfinite(value)) place.refuse(fmt::format("{} is not finite; give a finite number", excerpt(word)));
    return number;
}

/// The plain digits of a standard number (1.5e3 gives 1500), or nothing if it has a fraction. The point is moved in
/// the text because a double would round integers past 2^53.
std::optional<std::string> whole_digits(std::string_view number) {
    const std::size_t e = number.find('e');
    std::int64_t zeros = 0;
    if (e != std::string_view::npos) {
        int exponent = 0;
        if (convert_all(without_plus(number.substr(e + 1)), exponent) != std::errc{})
            exponent = number[e + 1] == '-' ? std::numeric_limits<int>::min() : std::numeric_limits<int>::max();
        zeros = exponent;
    }
    std::string digits(number.substr(0, e));
    if (const std::size_t point = digits.find('.'); point != std::string::npos) {
        digits.erase(point, 1);
        zeros -= static_cast<std::int64_t>(digits.size() - point);
    }
    if (digits.find_first_of("123456789") == std::string::npos) return "0";
    for (; digits.back() == '0'; ++zeros) digits.pop_back();
    if (zeros < 0) return std::nullopt;
    constexpr std::int64_t enough_to_overflow = std::numeric_limits<std::int64_t>::digits10 + 1;
    return digits.append(static_cast<std::size_t>(std::min(zeros, enough_to_overflow)), '0');
}

template <class T>
T parse_integer(std::string_view number, std::string_view word, const InputsPlace& place) {
    const std::optional<std::string> digits = whole_digits(number);
    if (!digits) place.refuse(fmt::format("{} has a fraction; give a whole number", excerpt(word)));
    T value = 0;
    if (convert_all(*digits, value) != std::errc{})
        place.refuse(fmt::format("{} does not fit in {} bits; give a whole number from {} to {}", excerpt(word),
                                 8 * sizeof(T), std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
    return value;
}

double parse_double(std::string_view number, std::string_view word, const InputsPlace& place) {
    double value = 0;
    if (convert_all(number, value) != std::errc{})
        place.refuse(
            fmt::format("{} does not fit in a double; give 0 or a magnitude from 5e-324 to 1.7e308", excerpt(word)));
    return value;
}

void check_range(double value, Range range, std::string_view word, const InputsPlace& place) {
    if (accepts(range, value)) return;
    std::string bounds;
    if (std::isfinite(range.lowest))
        bounds = fmt::format("{} {}", range.excludes_lowest ? "above" : "at least", range.lowest);
    if (std::isfinite(range.highest))
        bounds += fmt::format("{}at most {}", bounds.empty() ? "" : " and ", range.highest);
    place.refuse(fmt::format("{} is out of range; it must be {}", excerpt(word), bounds));
}

template <class T>
T work_out(std::string_view word, const InputsPlace& place, Parser& parser) {
    double value = 0;
    try {
        const Expression& expression = parser.parse(word);
        value = expression[expression.root].constant;
    } catch (const Error& error) {
        if (word.find(',') < word.find('('))
            place.refuse(
                fmt::format("{} is not a number; use no commas: write decimals as 0.5, and separate values by spaces",
                            excerpt(word)));
        place.refuse(fmt::format("{} is not a number, such as 12, 1e-3 or 2*pi, with no units: {}", excerpt(word),
                                 error.what()));
    }
    if (!std::isfinite(value)) place.refuse(fmt::format("{} is not finite; give a finite number", excerpt(word)));
    if constexpr (std::is_integral_v<T>) {
        if (value != std::floor(value))
            place.refuse(fmt::format("{} is {}, which has a fraction; give a whole number", excerpt(word), value));
        if (std::abs(value) >= 0x1p53)
            place.refuse(
                fmt::format("{} is too large for arithmetic to be exact; write out its digits", excerpt(word)));
        return parse_integer<T>(fmt::format("{}", value), word, place);
    } else {
        return value;
    }
}

}  // namespace

std::vector<Word> join_arithmetic(const std::vector<Word>& words) {
    std::vector<Word> joined;
    std::ptrdiff_t open_brackets = 0;
    bool wants_operand = false;
    for (const Word& word : words) {
        const std::string& text = word.text;
        const bool starts_with_operator = text.find_first_of("*/^") == 0 || text == "+" || text == "-";
        if (!joined.empty() && (open_brackets > 0 || wants_operand || starts_with_operator))
            joined.back().text += ' ' + text;
        else
            joined.push_back(word);
        open_brackets += std::ranges::count(text, '(') - std::ranges::count(text, ')');
        wants_operand = !text.empty() && text.find_last_of("+-*/^") == text.size() - 1;
    }
    return joined;
}

template <class T>
T parse_number(std::string_view word, Range range, const InputsPlace& place, Parser& parser) {
    T value{};
    if (const std::optional<std::string> number = standard_number(word, place); !number)
        value = work_out<T>(word, place, parser);
    else if constexpr (std::is_integral_v<T>)
        value = parse_integer<T>(*number, word, place);
    else
        value = parse_double(*number, word, place);
    check_range(static_cast<double>(value), range, word, place);
    return value;
}

bool is_clock_time(std::string_view word) {
    constexpr std::string_view digits = "0123456789";
    const std::size_t mark = word.find_first_not_of(digits);
    return word.find(':') != std::string_view::npos ||
           (mark > 0 && mark != std::string_view::npos && word[mark] == '-' && mark == word.find_last_not_of(digits));
}

double parse_clock_time(std::string_view word, const InputsPlace& place) {
    std::string_view rest = word;
    const auto take_part = [&](std::string_view end_mark, unsigned most) {
        const std::size_t end = end_mark.empty() ? rest.size() : rest.find(end_mark);
        unsigned part = 0;
        // Slurm reads 55:00 as minutes and seconds, and LSF as hours and minutes.
        if (end == std::string_view::npos || convert_all(rest.substr(0, end), part) != std::errc{} || part > most)
            place.refuse(fmt::format(
                "{} is not a duration; give seconds, or all of hours:minutes:seconds, as in "
                "01:55:00, or with days 2-12, 2-12:00 or 2-12:00:00; a subtraction needs blanks around its -",
                excerpt(word)));
        rest.remove_prefix(end + end_mark.size());
        return double(part);
    };
    constexpr unsigned any = std::numeric_limits<unsigned>::max();
    const bool has_days = word.find('-') != std::string_view::npos;
    const auto colons = has_days ? std::ranges::count(word, ':') : 2;
    const double days = has_days ? take_part("-", any) : 0;
    // 7200-300 is more likely meant as a subtraction than as twenty years.
    const double hours = 24 * days + (colons == 0 ? take_part("", 23) : take_part(":", any));
    const double minutes = 60 * hours + (colons == 0 ? 0 : take_part(colons == 1 ? "" : ":", 59));
    return 60 * minutes + (colons < 2 ? 0 : take_part("", 59));
}

template int parse_number(std::string_view, Range, const InputsPlace&, Parser&);
template std::int64_t parse_number(std::string_view, Range, const InputsPlace&, Parser&);
template double parse_number(std::string_view, Range, const InputsPlace&, Parser&);

}  // namespace ashlar::detail::inline base

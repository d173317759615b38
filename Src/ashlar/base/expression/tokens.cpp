#include "ashlar/base/expression/tokens.hpp"

#include <algorithm>
#include <charconv>

#include "ashlar/base/inputs/syntax.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/names.hpp"

namespace ashlar::detail::inline base {
namespace {

bool is_digit_at(std::string_view text, std::size_t place) {
    return place < text.size() && text[place] >= '0' && text[place] <= '9';
}

std::size_t end_of_digits(std::string_view text, std::size_t place) {
    while (is_digit_at(text, place)) ++place;
    return place;
}

std::string_view leading_name(std::string_view text) {
    return text.substr(0, std::ranges::find_if_not(text, is_identifier_character) - text.begin());
}

bool starts_a_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

// With a ? for each character that is not plain ASCII, so that a mark on the next line lies under its token.
std::string one_column_each(std::string_view text) {
    std::string shown;
    for (const char byte : text)
        if (starts_a_character(byte))
            shown += is_control_character(byte) ? ' ' : static_cast<unsigned char>(byte) < 0x7F ? byte : '?';
    return shown;
}

const char* advice_on(char stray) {
    switch (stray) {
        case '=': return "compare with ==, or give a name its meaning with a line 'define.NAME = ...'";
        case ';': return "give a name its meaning with a line 'define.NAME = ...'";
        case '%': return "write mod(a, b)";
        case '&':
        case '|': return "write 'and', 'or' or abs(a)";
        case '?':
        case ':': return "write if(condition, a, b)";
        default: return "use plain ASCII: numbers, names, + - * / ^, comparisons and round brackets";
    }
}

}  // namespace

Tokens::Tokens(std::string_view text, std::string_view origin) : text_(text), origin_(origin), next_(read(text)) {}

Tokens::Token Tokens::take() {
    const Token taken = next_;
    next_ = read(text_.substr(taken.text.data() + taken.text.size() - text_.data()));
    return taken;
}

bool Tokens::take_if(std::string_view text) {
    if (next_.text != text) return false;
    take();
    return true;
}

Tokens::Token Tokens::read(std::string_view rest) const {
    rest = skip_blanks(rest);
    if (rest.empty()) return {Kind::end, rest};
    if (is_digit_at(rest, rest.starts_with('.') ? 1 : 0)) return read_number(rest);
    if (const std::string_view name = leading_name(rest); !name.empty())
        return {name == "and" || name == "or" || name == "not" ? Kind::symbol : Kind::name, name};
    for (const std::string_view symbol :
         {"**", "<=", ">=", "==", "!=", "&&", "||", "+", "-", "*", "/", "^", "<", ">", "!", "(", ")", ","})
        if (rest.starts_with(symbol)) return {Kind::symbol, rest.substr(0, symbol.size())};
    const Token stray{Kind::symbol,
                      rest.substr(0, std::ranges::find_if(rest.substr(1), starts_a_character) - rest.begin())};
    refuse(stray, fmt::format("{} has no meaning in a formula; {}", excerpt(stray.text), advice_on(rest.front())));
}

Tokens::Token Tokens::read_number(std::string_view rest) const {
    std::size_t end = end_of_digits(rest, 0);
    if (rest.substr(end).starts_with('.')) end = end_of_digits(rest, end + 1);
    // Fortran writes d for e.
    if (rest.substr(end, 1).find_first_of("eEdD") == 0) {
        const std::size_t exponent = end + (rest.substr(end + 1, 1).find_first_of("+-") == 0 ? 2 : 1);
        if (is_digit_at(rest, exponent)) end = end_of_digits(rest, exponent);
    }
    Token token{Kind::number, rest.substr(0, end)};
    std::string standard = lower_case(token.text);
    std::ranges::replace(standard, 'd', 'e');
    if (std::from_chars(standard.data(), standard.data() + standard.size(), token.number).ec != std::errc{})
        refuse(token, fmt::format("{} does not fit in a double", excerpt(token.text)));
    return token;
}

void Tokens::refuse(const Token& token, std::string_view cause) const {
    constexpr std::size_t context = 50;
    const std::size_t before = one_column_each(text_.substr(0, token.text.data() - text_.data())).size();
    const std::size_t first = before > context ? before - context : 0;
    fail("column {}{}{}: {}\n    {}\n    {:>{}}", before + 1, origin_.empty() ? "" : " of ", origin_, cause,
         one_column_each(text_).substr(first, 2 * context), '^', before - first + 1);
}

std::vector<std::string_view> names_within(std::string_view text) {
    std::vector<std::string_view> names;
    while (!text.empty()) {
        const std::string_view name = leading_name(text);
        if (!name.empty()) names.push_back(name);
        text.remove_prefix(std::max<std::size_t>(name.size(), 1));
    }
    return names;
}

}  // namespace ashlar::detail::inline base

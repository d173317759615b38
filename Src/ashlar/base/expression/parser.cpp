#include "ashlar/base/expression/parser.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "ashlar/base/inputs/syntax.hpp"
#include "ashlar/base/support/fail.hpp"

namespace ashlar::detail::inline base {
namespace {

struct Spelling {
    std::string_view text;
    Operation operation;
};

constexpr Spelling functions[] = {
    {"abs", Operation::abs},     {"acos", Operation::acos},   {"asin", Operation::asin},   {"atan", Operation::atan},
    {"atan2", Operation::atan2}, {"ceil", Operation::ceil},   {"cos", Operation::cos},     {"cosh", Operation::cosh},
    {"erf", Operation::erf},     {"exp", Operation::exp},     {"floor", Operation::floor}, {"if", Operation::choose},
    {"log", Operation::log},     {"log10", Operation::log10}, {"max", Operation::maximum}, {"min", Operation::minimum},
    {"mod", Operation::modulo},  {"pow", Operation::power},   {"sin", Operation::sin},     {"sinh", Operation::sinh},
    {"sqrt", Operation::sqrt},   {"tan", Operation::tan},     {"tanh", Operation::tanh}};

// Those that start with > swap their operands.
constexpr Spelling comparisons[] = {{"<", Operation::less},           {">", Operation::less},
                                    {"<=", Operation::less_or_equal}, {">=", Operation::less_or_equal},
                                    {"==", Operation::equal},         {"!=", Operation::unequal}};

template <std::size_t Count>
const Spelling* spelt(const Spelling (&all)[Count], std::string_view text) {
    const Spelling* found = std::ranges::find(all, text, &Spelling::text);
    return found != std::end(all) ? found : nullptr;
}

const Definition* defined_in(const Definitions& all, std::string_view name) {
    const auto found = all.find(name);
    return found != all.end() ? &found->second : nullptr;
}

// For what follows a complete phrase.
[[noreturn]] void refuse_leftover(const Tokens& tokens) {
    const Tokens::Token& next = tokens.next();
    if (next.text == ")") tokens.refuse(next, "this bracket closes none; remove it, or add its (");
    if (next.text == ",") tokens.refuse(next, "a comma outside a function's brackets; write decimals as 0.5");
    tokens.refuse(next, fmt::format("an operator is missing before {}; write * for a product", excerpt(next.text)));
}

void close_bracket(Tokens& tokens, const Tokens::Token& opening) {
    if (tokens.next().kind == Tokens::Kind::end) tokens.refuse(opening, "this bracket is never closed; add a )");
    if (!tokens.take_if(")")) refuse_leftover(tokens);
}

}  // namespace

Parser::Parser(const Vocabulary& offered, const Definitions& users) : offered_(offered), users_(users) {
    expression_.variable_count = int(offered.variables.size());
}

const Expression& Parser::parse(std::string_view text) {
    expression_.root = whole(text, "");
    return expression_;
}

int Parser::whole(std::string_view text, std::string_view origin) {
    if (text.size() > longest_text)
        fail("{} has {} characters, and the limit is {}; shorten it", origin.empty() ? "the formula" : origin,
             text.size(), longest_text);
    Tokens tokens(text, origin);
    const int node = disjunction(tokens);
    if (tokens.next().kind != Tokens::Kind::end) refuse_leftover(tokens);
    return node;
}

int Parser::add(const Tokens& tokens, Operation operation, std::array<int, 3> operands) {
    const int node = expression_.add(operation, operands);
    if (expression_[node].size > Expression::most_nodes)
        tokens.refuse(tokens.next(), fmt::format("with its definitions written out, the formula has more than the "
                                                 "limit of {} numbers, names and operations; shorten it",
                                                 Expression::most_nodes));
    return node;
}

int Parser::truth_of(const Tokens& tokens, int node) {
    const Operation operation = expression_[node].operation;
    if (operation >= Operation::less && operation <= Operation::unequal) return node;
    return add(tokens, Operation::unequal, {node, expression_.add_constant(0)});
}

// Like `if`, these two evaluate their second operand only where it matters.
int Parser::disjunction(Tokens& tokens) {
    int node = conjunction(tokens);
    while (tokens.take_if("or") || tokens.take_if("||"))
        node =
            add(tokens, Operation::choose, {node, expression_.add_constant(1), truth_of(tokens, conjunction(tokens))});
    return node;
}

int Parser::conjunction(Tokens& tokens) {
    int node = negation(tokens);
    while (tokens.take_if("and") || tokens.take_if("&&"))
        node = add(tokens, Operation::choose, {node, truth_of(tokens, negation(tokens)), expression_.add_constant(0)});
    return node;
}

// The word binds loosely, as in Python, and the mark ! tightly, as in C.
int Parser::negation(Tokens& tokens) {
    if (!tokens.take_if("not")) return comparison(tokens);
    return add(tokens, Operation::equal, {comparison(tokens), expression_.add_constant(0)});
}

int Parser::comparison(Tokens& tokens) {
    const int left = sum(tokens);
    const Spelling* sign = spelt(comparisons, tokens.next().text);
    if (sign == nullptr) return left;
    tokens.take();
    const int right = sum(tokens);
    // C and Python read a < b < c differently.
    if (spelt(comparisons, tokens.next().text) != nullptr)
        tokens.refuse(tokens.next(), "one comparison follows another; join two with 'and', as in 0 < x and x < 1");
    return add(tokens, sign->operation,
               sign->text.starts_with('>') ? std::array{right, left, 0} : std::array{left, right, 0});
}

int Parser::sum(Tokens& tokens) {
    int node = product(tokens);
    while (tokens.next().text == "+" || tokens.next().text == "-") {
        const Operation operation = tokens.take().text == "+" ? Operation::add : Operation::subtract;
        node = add(tokens, operation, {node, product(tokens)});
    }
    return node;
}

int Parser::product(Tokens& tokens) {
    int node = signed_power(tokens);
    while (tokens.next().text == "*" || tokens.next().text == "/") {
        const Operation operation = tokens.take().text == "*" ? Operation::multiply : Operation::divide;
        node = add(tokens, operation, {node, signed_power(tokens)});
    }
    return node;
}

// Every cycle of the recursion passes through here.
int Parser::signed_power(Tokens& tokens) {
    if (depth_++ > deepest_nesting)
        tokens.refuse(tokens.next(), fmt::format("brackets, powers and definitions are nested deeper than the limit of "
                                                 "{}; simplify the formula",
                                                 deepest_nesting));
    const bool is_negated = !tokens.take_if("+") && tokens.take_if("-");
    int node = tokens.take_if("!") ? add(tokens, Operation::equal, {signed_power(tokens), expression_.add_constant(0)})
                                   : operand(tokens);
    if (tokens.take_if("^") || tokens.take_if("**")) node = add(tokens, Operation::power, {node, signed_power(tokens)});
    --depth_;
    return is_negated ? add(tokens, Operation::negate, {node}) : node;
}

int Parser::operand(Tokens& tokens) {
    const Token token = tokens.take();
    if (token.kind == Tokens::Kind::number) return expression_.add_constant(token.number);
    if (token.kind == Tokens::Kind::name)
        return tokens.next().text == "(" ? call(tokens, token) : meaning_of(tokens, token);
    if (token.text != "(")
        tokens.refuse(token, fmt::format("a number, a name or a ( is missing {}",
                                         token.text.empty() ? "at the end" : "before " + excerpt(token.text)));
    const int node = disjunction(tokens);
    close_bracket(tokens, token);
    return node;
}

int Parser::call(Tokens& tokens, const Token& name) {
    const Spelling* function = spelt(functions, lower_case(name.text));
    if (function == nullptr) {
        std::vector<std::string_view> known;
        for (const Spelling& other : functions) known.push_back(other.text);
        tokens.refuse(name, fmt::format("{} is not a function; write * for a product, or choose from {}",
                                        excerpt(name.text), fmt::join(known, ", ")));
    }
    const Token opening = tokens.take();
    std::vector<int> arguments{disjunction(tokens)};
    while (tokens.take_if(",")) arguments.push_back(disjunction(tokens));
    close_bracket(tokens, opening);

    const int wanted = operand_count(function->operation);
    const bool takes_more = function->operation == Operation::minimum || function->operation == Operation::maximum;
    if (std::ssize(arguments) < wanted || (std::ssize(arguments) > wanted && !takes_more))
        tokens.refuse(name,
                      fmt::format("{} takes {}{} argument{}, and has {}", function->text, takes_more ? "at least " : "",
                                  wanted, wanted == 1 ? "" : "s", arguments.size()));
    std::array<int, 3> operands{};
    std::copy_n(arguments.begin(), wanted, operands.begin());
    int node = add(tokens, function->operation, operands);
    for (int more = wanted; more < std::ssize(arguments); ++more)
        node = add(tokens, function->operation, {node, arguments[more]});
    return node;
}

int Parser::meaning_of(const Tokens& tokens, const Token& name) {
    const std::vector<std::string>& variables = offered_.variables;
    const Definition* programs = defined_in(offered_.definitions, name.text);
    const Definition* users = defined_in(users_, name.text);
    const auto meanings = std::ranges::count(variables, name.text) + int{programs != nullptr} + int{users != nullptr} +
                          int{name.text == "pi"};
    if (meanings == 0) refuse_unknown(tokens, name);
    if (meanings > 1)
        tokens.refuse(name, fmt::format("{} has two meanings here; rename {}", excerpt(name.text),
                                        users != nullptr ? users->origin : "the field or variable of that name"));

    if (name.text == "pi") return expression_.add_constant(pi);
    if (programs != nullptr) return expand(tokens, name, *programs);
    if (users == nullptr)
        return expression_.add_variable(int(std::ranges::find(variables, name.text) - variables.begin()));
    if (!expanded_.contains(users)) users_names_.emplace_back(name.text);
    return expand(tokens, name, *users);
}

int Parser::expand(const Tokens& tokens, const Token& name, const Definition& definition) {
    const auto [entry, is_new] = expanded_.try_emplace(&definition, -1);
    if (is_new) entry->second = whole(definition.text, definition.origin);
    if (entry->second < 0)
        tokens.refuse(name, fmt::format("{} is defined in terms of itself; break the circle", excerpt(name.text)));
    return entry->second;
}

void Parser::refuse_unknown(const Tokens& tokens, const Token& name) const {
    if (spelt(functions, name.text) != nullptr)
        tokens.refuse(name, fmt::format("{0} is a function; write {0}(...)", name.text));
    constexpr std::size_t most_listed = 24;
    std::vector<std::string_view> known;
    for (const std::string& variable : offered_.variables)
        if (!variable.empty()) known.emplace_back(variable);
    for (const Definitions* definitions : {&offered_.definitions, &users_})
        for (const auto& entry : *definitions) known.emplace_back(entry.first);
    known.emplace_back("pi");
    const bool is_cut = known.size() > most_listed;
    if (is_cut) known.resize(most_listed);
    tokens.refuse(name,
                  fmt::format("{} is not a name here; use {}{}, or give it a meaning with a line 'define.NAME = ...'",
                              excerpt(name.text), fmt::join(known, ", "), is_cut ? " and so on" : ""));
}

}  // namespace ashlar::detail::inline base

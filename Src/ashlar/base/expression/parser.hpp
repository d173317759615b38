#pragma once

#include "ashlar/base/expression/expression.hpp"
#include "ashlar/base/expression/tokens.hpp"

namespace ashlar::detail::inline base {

/// Turns formulas into an Expression, by recursive descent. Each definition is parsed once, however many use it.
class Parser {
public:
    static constexpr std::size_t longest_text = 16384;
    /// Of brackets, calls, powers and definitions within each other.
    static constexpr int deepest_nesting = 64;

    /// The program's names and the user's. Both must outlive it.
    Parser(const Vocabulary& offered, const Definitions& users);

    /// The result's `root` is the value of `text`. Throws an Error with the column and the cause.
    const Expression& parse(std::string_view text);
    /// The user's definitions that the formulas so far depend on.
    [[nodiscard]] const std::vector<std::string>& users_names() const { return users_names_; }

private:
    using Token = Tokens::Token;

    // Each of these takes one kind of phrase, and returns its node. They bind ever more tightly.
    int whole(std::string_view text, std::string_view origin);
    int disjunction(Tokens& tokens);
    int conjunction(Tokens& tokens);
    int negation(Tokens& tokens);
    int comparison(Tokens& tokens);
    int sum(Tokens& tokens);
    int product(Tokens& tokens);
    int signed_power(Tokens& tokens);
    int operand(Tokens& tokens);
    int call(Tokens& tokens, const Token& name);
    int meaning_of(const Tokens& tokens, const Token& name);
    int expand(const Tokens& tokens, const Token& name, const Definition& definition);

    int add(const Tokens& tokens, Operation operation, std::array<int, 3> operands);
    int truth_of(const Tokens& tokens, int node);
    [[noreturn]] void refuse_unknown(const Tokens& tokens, const Token& name) const;

    const Vocabulary& offered_;
    const Definitions& users_;
    Expression expression_;
    std::map<const Definition*, int> expanded_;  // -1 while it is being parsed
    std::vector<std::string> users_names_;
    int depth_ = 0;
};

}  // namespace ashlar::detail::inline base

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ashlar::detail::inline base {

/// The text of a formula, taken one number, name or symbol at a time.
class Tokens {
public:
    enum class Kind : std::uint8_t { end, number, name, symbol };

    struct Token {
        Kind kind = Kind::end;
        std::string_view text{};
        double number = 0;
    };

    /// Errors mention `origin`, unless it is empty. Both texts must outlive it.
    Tokens(std::string_view text, std::string_view origin);

    [[nodiscard]] const Token& next() const { return next_; }
    Token take();
    /// Takes the next token if it is `text`.
    bool take_if(std::string_view text);

    /// Throws an Error with the token's column and the `cause`, and a line of the text with a mark under the token.
    [[noreturn]] void refuse(const Token& token, std::string_view cause) const;

private:
    [[nodiscard]] Token read(std::string_view rest) const;
    [[nodiscard]] Token read_number(std::string_view rest) const;

    std::string_view text_;
    std::string_view origin_;
    Token next_;
};

/// Each run of letters, digits and `_` in `text`, which need not be a sound formula.
std::vector<std::string_view> names_within(std::string_view text);

}  // namespace ashlar::detail::inline base

#pragma once

#include <string>

#include "ashlar/geometry/centring.hpp"

namespace ashlar::detail::inline io {

/// Walks through the text of a plotfile's header. Each call says what it expects, for the error.
class HeaderText {
public:
    struct TypedBox {
        Box points;
        Centring centring;
    };

    /// `source` names it in errors.
    HeaderText(std::string text, std::string source) : text_(std::move(text)), source_(std::move(source)) {}

    /// The next line that is not blank, trimmed. It, and a word, must be fit for a name.
    std::string line(const char* expected);
    /// The line after the present one, trimmed, even if it is blank.
    std::string next_line(const char* expected);
    std::string word(const char* expected);
    std::int64_t integer(const char* expected, std::int64_t lowest, std::int64_t highest);
    std::int64_t any_integer(const char* expected);
    /// A number of things that the text goes on to list.
    int count(const char* expected, int most);
    double real(const char* expected);
    /// "(1,2)", or one number for all axes. Axes that are left out are zero, and surplus ones must be.
    Index index(const char* expected, int dimensions);
    /// "((0,0) (7,7) (0,0))", where the centring may be left out.
    TypedBox box(int dimensions);

    /// Moves past `mark` if it comes next.
    bool take(std::string_view mark);
    void require(std::string_view mark);
    /// Moves past the next `mark`, if there is one.
    bool skip_past(std::string_view mark);
    /// Moves up to the next `mark`, or to the end.
    void skip_to(char mark);
    /// Moves past the end of the present line, and returns the `count` raw bytes that follow it.
    std::string_view bytes_after_line(std::int64_t count, const char* expected);
    /// How many bytes have been passed.
    [[nodiscard]] std::int64_t position() const { return std::int64_t(position_); }

    [[noreturn]] void refuse(std::string_view expected) const;

private:
    void skip_blanks();
    std::string name_until(std::size_t end, const char* expected);
    template <class T>
    T number(const char* expected);

    std::string text_;
    std::string source_;
    std::size_t position_ = 0;
};

}  // namespace ashlar::detail::inline io

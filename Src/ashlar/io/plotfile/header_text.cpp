#include "ashlar/io/plotfile/header_text.hpp"

#include <algorithm>
#include <charconv>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/io/read/header_validation.hpp"

namespace ashlar::detail::inline io {
namespace {

constexpr const char* blanks = " \t\r\n";

}  // namespace

void HeaderText::skip_blanks() { position_ = std::min(text_.find_first_not_of(blanks, position_), text_.size()); }

void HeaderText::refuse(std::string_view expected) const {
    if (position_ == text_.size()) fail("{} is cut short: it ends before {}", source_, expected);
    fail("line {} of {} does not have {}", 1 + std::ranges::count(std::string_view(text_).substr(0, position_), '\n'),
         source_, expected);
}

std::string HeaderText::name_until(std::size_t end, const char* expected) {
    if (position_ == text_.size()) refuse(expected);
    const std::string_view name = std::string_view(text_).substr(position_, end - position_);
    if (!is_sound_name(name)) refuse(fmt::format("{}, as text of at most {} bytes", expected, longest_stored_name));
    position_ += name.size();
    return std::string(name);
}

std::string HeaderText::line(const char* expected) {
    skip_blanks();
    return name_until(text_.find_last_not_of(blanks, text_.find('\n', position_)) + 1, expected);
}

std::string HeaderText::next_line(const char* expected) {
    bytes_after_line(0, expected);
    const std::size_t start = text_.find_first_not_of(" \t\r", position_);
    return start != std::string::npos && text_[start] == '\n' ? "" : line(expected);
}

std::string HeaderText::word(const char* expected) {
    skip_blanks();
    return name_until(text_.find_first_of(blanks, position_), expected);
}

template <class T>
T HeaderText::number(const char* expected) {
    skip_blanks();
    take("+");
    T value{};
    const auto [end, error] = std::from_chars(text_.data() + position_, text_.data() + text_.size(), value);
    if (error != std::errc{}) refuse(expected);
    position_ = end - text_.data();
    return value;
}

std::int64_t HeaderText::integer(const char* expected, std::int64_t lowest, std::int64_t highest) {
    const auto value = number<std::int64_t>(expected);
    if (value < lowest || value > highest) refuse(fmt::format("{}, from {} to {}", expected, lowest, highest));
    return value;
}

std::int64_t HeaderText::any_integer(const char* expected) { return number<std::int64_t>(expected); }

int HeaderText::count(const char* expected, int most) { return int(integer(expected, 0, most)); }

double HeaderText::real(const char* expected) { return number<double>(expected); }

Index HeaderText::index(const char* expected, int dimensions) {
    const auto next = [&] { return int(integer(expected, -Geometry::index_limit, Geometry::index_limit)); };
    if (!take("(")) return next() * Index(1, int{dimensions > 1}, int{dimensions > 2});
    Index index = 0;
    for (int axis = 0; axis == 0 || take(","); ++axis) {
        if (axis < dimensions)
            index = index.with(axis, next());
        else
            integer(expected, 0, 0);
    }
    require(")");
    return index;
}

HeaderText::TypedBox HeaderText::box(int dimensions) {
    if (!take("(")) refuse("a box");
    TypedBox box{{index("a box's low corner", dimensions), index("a box's high corner", dimensions)}, {}};
    if (take(")")) return box;
    box.centring = {index("a box's centring", dimensions)};
    if (!Box{0, 1}.contains(box.centring.nodal)) refuse("a box's centring");
    require(")");
    return box;
}

bool HeaderText::take(std::string_view mark) {
    skip_blanks();
    const bool is_next = std::string_view(text_).substr(position_).starts_with(mark);
    if (is_next) position_ += mark.size();
    return is_next;
}

void HeaderText::require(std::string_view mark) {
    if (!take(mark)) refuse(fmt::format("the '{}' that should come next", mark));
}

bool HeaderText::skip_past(std::string_view mark) {
    const std::size_t found = text_.find(mark, position_);
    if (found != std::string::npos) position_ = found + mark.size();
    return found != std::string::npos;
}

void HeaderText::skip_to(char mark) { position_ = std::min(text_.find(mark, position_), text_.size()); }

std::string_view HeaderText::bytes_after_line(std::int64_t count, const char* expected) {
    if (!skip_past("\n") || count > std::ssize(text_) - position()) {
        position_ = text_.size();
        refuse(expected);
    }
    position_ += count;
    return std::string_view(text_).substr(position_ - count, count);
}

}  // namespace ashlar::detail::inline io

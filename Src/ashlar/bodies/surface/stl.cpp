#include "ashlar/bodies/surface/stl.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "ashlar/base/support/fail.hpp"

namespace ashlar::detail::inline bodies {
namespace {

constexpr std::size_t header_bytes = 84;
constexpr std::size_t facet_bytes = 50;
constexpr std::size_t normal_bytes = 12;

bool is_word(std::string_view word, std::string_view lower_case) {
    return std::ranges::equal(word, lower_case, [](char given, char wanted) { return (given | ' ') == wanted; });
}

class AsciiStl {
public:
    AsciiStl(std::string_view text, const std::string& path) : text_(text), path_(path) {
        if (text_.starts_with("\xef\xbb\xbf")) next_ = 3;
    }

    bool begins() { return is_word(word().substr(0, 5), "solid"); }

    // Names are free text, and a file may hold several solids, so all that lies between facets is skipped.
    std::vector<Triangle> facets() {
        std::vector<Triangle> triangles;
        for (std::string_view found = word(); !found.empty(); found = word()) {
            if (is_word(found, "facet") && is_next("normal")) triangles.push_back(facet());
            if (is_word(found, "endloop")) refuse("'facet normal' before this loop", found);
        }
        return triangles;
    }

private:
    std::string_view word() {
        const auto is_blank = [&] { return static_cast<unsigned char>(text_[next_]) <= ' '; };
        while (next_ < text_.size() && is_blank()) ++next_;
        const std::size_t first = next_;
        while (next_ < text_.size() && !is_blank()) ++next_;
        return text_.substr(first, next_ - first);
    }

    bool is_next(std::string_view wanted) {
        const std::size_t before = next_;
        if (is_word(word(), wanted)) return true;
        next_ = before;
        return false;
    }

    [[noreturn]] void refuse(std::string_view wanted, std::string_view found) const {
        std::string shown(found.substr(0, 40));
        std::ranges::replace_if(shown, [](char c) { return c < ' ' || c > '~'; }, '?');
        fail("'{}', line {}: an STL file should have {}, and this one {}", path_,
             1 + std::ranges::count(text_.substr(0, next_), text_.find('\n') != std::string_view::npos ? '\n' : '\r'),
             wanted, found.empty() ? "ends; it may have been cut short" : "has '" + shown + "'");
    }

    void expect(std::string_view wanted) {
        if (!is_next(wanted)) refuse(fmt::format("'{}' here", wanted), word());
    }

    float number() {
        const std::string_view found = word();
        const char* last = found.data() + found.size();
        double value = 0;
        const auto [end, error] = std::from_chars(found.data() + int{found.starts_with('+')}, last, value);
        if (error != std::errc{} || end != last || !std::isfinite(value) ||
            std::abs(value) > std::numeric_limits<float>::max())
            refuse(found.find(',') != std::string_view::npos ? "a number with a decimal point here"
                                                             : "a finite number here",
                   found);
        return float(value);
    }

    Triangle facet() {
        // Tools write anything for the normal of a sliver, such as 1.#QNAN, and some write nothing.
        for (int skipped = 0; !is_next("outer"); ++skipped)
            if (const std::string_view found = word(); skipped == 3) refuse("'outer loop' here", found);
        expect("loop");
        Triangle triangle{};
        for (Vertex& corner : triangle.corners) {
            expect("vertex");
            corner = {number(), number(), number()};
        }
        expect("endloop");
        return triangle;
    }

    std::string_view text_;
    const std::string& path_;
    std::size_t next_ = 0;
};

std::vector<Triangle> binary_facets(std::string_view bytes, std::size_t count, const std::string& path) {
    std::vector<Triangle> triangles(count);
    for (std::size_t n = 0; n < count; ++n) {
        std::memcpy(&triangles[n], bytes.data() + header_bytes + n * facet_bytes + normal_bytes, sizeof(Triangle));
        for (const Vertex& corner : triangles[n].corners)
            if (!std::isfinite(corner.x) || !std::isfinite(corner.y) || !std::isfinite(corner.z))
                fail("facet {} of '{}' has a corner that is NaN or infinite; export it again", n + 1, path);
    }
    return triangles;
}

}  // namespace

std::string read_stl_file(const std::string& path) {
    constexpr std::uintmax_t most_bytes = 1 << 30;
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error) fail("cannot read the STL file '{}': {}", path, error.message());
    if (size > most_bytes) fail("'{}' is larger than the 1 GiB that an STL file may hold; export it coarser", path);
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::streamsize(size)))
        fail("cannot read the STL file '{}': {}", path, std::generic_category().message(errno));
    return bytes;
}

// Many binary files begin with "solid" too, but no text has the zero bytes that their count and facets do.
std::vector<Triangle> parse_stl(std::string_view bytes, const std::string& path) {
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"))
        fail("'{}' is text in UTF-16; save an STL file as ASCII, or in binary", path);
    const bool is_text = bytes.substr(0, header_bytes + facet_bytes).find('\0') == std::string_view::npos;
    if (AsciiStl ascii(bytes, path); is_text && ascii.begins()) return ascii.facets();
    if (is_text || bytes.size() < header_bytes)
        fail("'{}' is no STL file: it {}", path,
             bytes.empty() ? "is empty" : "neither starts with 'solid' nor has a binary header");

    std::uint32_t count = 0;
    std::memcpy(&count, bytes.data() + header_bytes - sizeof count, sizeof count);
    const std::size_t room = (bytes.size() - header_bytes) / facet_bytes;
    if (count > room)
        fail("'{}' says that it has {} facets, and has room for {}; it was cut short, or is no STL file", path, count,
             room);
    // Tools that write to a pipe cannot go back for the count.
    return binary_facets(bytes, count == 0 ? room : count, path);
}

}  // namespace ashlar::detail::inline bodies

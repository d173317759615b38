#include "ashlar/io/plotfile/fab.hpp"

#include <algorithm>
#include <bitset>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/io/files/value_types.hpp"
#include "ashlar/io/read/header_validation.hpp"

namespace ashlar::detail::inline io {
namespace {

// Each is far more than any writer needs.
constexpr std::int64_t longest_heading = 1024;
constexpr std::int64_t longest_number = 48;

// The bits in all, in the exponent and in the mantissa; where sign, exponent and mantissa start; whether the leading
// bit is stored; the bias.
using BitLayout = std::array<std::int64_t, 8>;
constexpr BitLayout ieee_double{64, 11, 52, 0, 1, 12, 0, 1023};
constexpr BitLayout ieee_float{32, 8, 23, 0, 1, 9, 0, 127};

HeaderText text_at(const InputFile& file, std::int64_t offset, double most_bytes) {
    file.require_room(offset, 1, 1);
    std::string text(std::size_t(std::min(most_bytes, double(file.size() - offset))), '\0');
    file.read_at(offset, std::as_writable_bytes(std::span(text)));
    return {std::move(text), fmt::format("the record at byte {} of '{}'", offset, file.path().string())};
}

// A list is written with its length, as in "(4, (1 2 3 4))".
template <class ReadItem>
void read_list(HeaderText& text, std::int64_t length, const ReadItem& read_item) {
    text.require("(");
    text.integer("the length of a list that describes IEEE numbers", length, length);
    text.require(",");
    text.require("(");
    for (std::int64_t item = 0; item < length; ++item) read_item(item);
    text.require(")");
    text.require(")");
}

// The older heading, "FAB: <kind> <precision> <machine>", is still written for text and for 8 bits.
FabFormat from_older_heading(HeaderText& heading) {
    constexpr std::int64_t text = 0;
    constexpr std::int64_t big_endian = 1;
    constexpr std::int64_t eight_bit = 4;
    const std::int64_t kind = heading.any_integer("a kind of record");
    if (kind != text && kind != big_endian && kind != eight_bit) heading.refuse("a known kind of record: 0, 1 or 4");
    const bool is_single = heading.integer("a precision", 0, 1) == 0;
    heading.word("a machine's name");
    if (kind != big_endian) return {kind == text ? FabFormat::Kind::text : FabFormat::Kind::eight_bit};
    FabFormat format{.type = is_single ? ValueType::float32 : ValueType::float64};
    std::reverse(format.places.begin(), format.places.begin() + bytes_of(format.type));
    return format;
}

}  // namespace

FabFormat FabFormat::from_descriptor(HeaderText& text) {
    constexpr const char* wanted = "the description of IEEE numbers of 32 or 64 bits";
    if (!text.take("(")) text.refuse(wanted);
    BitLayout layout{};
    read_list(text, std::ssize(layout), [&](std::int64_t item) { layout[item] = text.any_integer(wanted); });
    if (layout != ieee_double && layout != ieee_float) text.refuse(wanted);
    FabFormat format{.type = layout == ieee_float ? ValueType::float32 : ValueType::float64};

    text.require(",");
    const std::int64_t bytes = bytes_of(format.type);
    std::bitset<8> seen;
    // The file numbers the bytes from 1, which is the most significant.
    read_list(text, bytes, [&](std::int64_t item) {
        format.places[item] = std::uint8_t(bytes - text.integer("a byte's number", 1, bytes));
        seen.set(format.places[item]);
    });
    if (std::int64_t(seen.count()) != bytes) text.refuse("an order that names each byte once");
    text.require(")");
    return format;
}

std::int64_t FabFormat::fewest_bytes() const { return kind == Kind::binary ? bytes_of(type) : 1; }

Fab Fab::from_heading(const InputFile& file, std::int64_t offset, int dimensions) {
    HeaderText heading = text_at(file, offset, longest_heading);
    heading.require("FAB");
    Fab fab{heading.take(":") ? from_older_heading(heading) : FabFormat::from_descriptor(heading),
            heading.box(dimensions).points, heading.count("a number of components", most_stored_components)};
    heading.bytes_after_line(0, "the end of its heading");
    fab.offset = offset + heading.position();
    return fab;
}

void Fab::read_binary(const InputFile& file, std::int64_t first, std::span<double> into) const {
    const std::int64_t size = bytes_of(format.type);
    std::vector<std::byte> bytes(into.size() * size);
    file.read_at(offset + first * size, bytes);
    if (format.places != FabFormat{}.places)
        for (auto value = bytes.begin(); value != bytes.end(); value += size) {
            std::array<std::byte, 8> ordered{};
            for (std::int64_t byte = 0; byte < size; ++byte) ordered[format.places[byte]] = value[byte];
            std::copy_n(ordered.begin(), size, value);
        }
    widen(bytes, format.type, into);
}

std::vector<double> Fab::decode(const InputFile& file, int dimensions) const {
    const std::int64_t count = points.size();
    std::vector<double> values(count * components);
    if (format.kind == FabFormat::Kind::text) {
        HeaderText text = text_at(file, offset, double(count) * (components + 1.0) * longest_number);
        for (std::int64_t point = 0; point < count; ++point) {
            if (text.index("a point's index", dimensions) != points.point(point)) text.refuse("the box's next point");
            for (int component = 0; component < components; ++component)
                values[component * count + point] = text.real("a value");
        }
        return values;
    }
    HeaderText text = text_at(file, offset, (double(count) + 3.0 * longest_number) * components);
    for (auto value = values.begin(); value != values.end();) {
        const double lowest = text.real("a component's lowest value");
        const double step = (text.real("a component's highest value") - lowest) / 255;
        text.integer("the box's number of points", count, count);
        for (const unsigned char byte : text.bytes_after_line(count, "a byte for each point"))
            *value++ = lowest + step * byte;
    }
    return values;
}

}  // namespace ashlar::detail::inline io

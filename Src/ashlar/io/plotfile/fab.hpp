#pragma once

// A FAB is what a plotfile's data file holds for one box: perhaps a heading, and then the values.

#include <array>

#include "ashlar/io/files/files.hpp"
#include "ashlar/io/plotfile/header_text.hpp"
#include "ashlar/particles/attribute.hpp"

namespace ashlar::detail::inline io {

/// How the values of a FAB are written.
struct FabFormat {
    enum class Kind : std::uint8_t {
        binary,    ///< IEEE numbers, one whole component after another
        text,      ///< a line for each point, with its index and all components
        eight_bit  ///< for each component, its range as text and then a byte for each point
    };

    Kind kind = Kind::binary;
    ValueType type = ValueType::float64;
    /// For each byte of a binary value, its place in a little-endian one.
    std::array<std::uint8_t, 8> places{0, 1, 2, 3, 4, 5, 6, 7};

    /// From a real descriptor, such as "((8, (32 8 23 0 1 9 0 127)),(4, (1 2 3 4)))".
    static FabFormat from_descriptor(HeaderText& text);

    /// The least room that a value takes in a file.
    [[nodiscard]] std::int64_t fewest_bytes() const;
};

struct Fab {
    FabFormat format;
    Box points;
    int components = 0;
    std::int64_t offset = 0;  ///< of the values, in bytes

    /// From the heading at `offset`.
    static Fab from_heading(const InputFile& file, std::int64_t offset, int dimensions);

    /// Of a binary FAB: fills `into` from value number `first` on, counting through all components.
    void read_binary(const InputFile& file, std::int64_t first, std::span<double> into) const;
    /// Of any other, which can only be read from its start: all values, in the order of a binary one.
    [[nodiscard]] std::vector<double> decode(const InputFile& file, int dimensions) const;
};

}  // namespace ashlar::detail::inline io

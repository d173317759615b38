#pragma once

// A particle outside its species, be it in a message, a ghost or on the host, is a row of 64-bit words.

#include <bit>

#include "ashlar/particles/attribute.hpp"

namespace ashlar::detail::inline particles {

template <class Word>
struct RecordOf {
    static constexpr int fixed_words = 5;

    Word* words;

    ASHLAR_INLINE Word& id() const { return words[0]; }
    /// Where it is or is going, in its user's terms.
    ASHLAR_INLINE Word& place() const { return words[1]; }

    ASHLAR_INLINE Point position() const {
        return {std::bit_cast<double>(words[2]), std::bit_cast<double>(words[3]), std::bit_cast<double>(words[4])};
    }
    ASHLAR_INLINE void set_position(Point position) const {
        for (int axis = 0; axis < 3; ++axis) words[2 + axis] = std::bit_cast<std::int64_t>(position[axis]);
    }

    /// The bits of an attribute; four bytes are sign-extended.
    ASHLAR_INLINE Word& bits(int attribute) const { return words[fixed_words + attribute]; }

    template <class T>
    ASHLAR_INLINE T get(int attribute) const {
        return std::bit_cast<T>(Bits<T>(bits(attribute)));
    }
    template <class T>
    ASHLAR_INLINE void set(int attribute, T value) const {
        bits(attribute) = std::bit_cast<Bits<T>>(value);
    }

private:
    template <class T>
    using Bits = std::conditional_t<sizeof(T) == 8, std::int64_t, std::int32_t>;
};

using Record = RecordOf<std::int64_t>;
using ConstRecord = RecordOf<const std::int64_t>;

/// Records one after another.
template <class Word>
struct RecordsOf {
    Word* words;
    int width;

    ASHLAR_INLINE RecordOf<Word> operator[](std::int64_t n) const { return {words + n * width}; }
};

using Records = RecordsOf<std::int64_t>;
using ConstRecords = RecordsOf<const std::int64_t>;

}  // namespace ashlar::detail::inline particles

#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "ashlar/base/index.hpp"

namespace ashlar::detail::inline mesh {

/// An order of the points from 0 up to an extent in which near ones mostly stay near. It interleaves only the bits
/// that each axis has, so that long thin domains fit a key too.
class MortonCurve {
public:
    using Key = std::uint64_t;

    explicit MortonCurve(Index extent) {
        int next_bit = 0;
        for (int bit = 0; bit < 31; ++bit)
            for (int axis = 0; axis < 3; ++axis)
                if ((extent[axis] - 1) >> bit != 0) masks_[axis] |= Key{1} << next_bit++;
    }

    [[nodiscard]] Key key(Index point) const {
        Key key = 0;
        for (int axis = 0; axis < 3; ++axis)
            for (Key mask = masks_[axis], bits = Key(point[axis]); bits != 0; mask &= mask - 1, bits >>= 1)
                key |= (bits & 1) << std::countr_zero(mask);
        return key;
    }

    [[nodiscard]] Index point(Key key) const {
        std::array<int, 3> point{};
        for (int axis = 0; axis < 3; ++axis)
            for (Key mask = masks_[axis], bit = 0; mask != 0; mask &= mask - 1, ++bit)
                point[axis] |= int((key >> std::countr_zero(mask) & 1) << bit);
        return {point[0], point[1], point[2]};
    }

private:
    std::array<Key, 3> masks_{};
};

}  // namespace ashlar::detail::inline mesh

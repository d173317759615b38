#pragma once

#include <vector>

#include "ashlar/base/hash.hpp"
#include "ashlar/geometry/axes/vectors.hpp"

namespace ashlar::detail::inline bodies {

/// In single precision, as STL has it.
struct Vertex {
    float x, y, z;

    ASHLAR_INLINE Point point() const { return {x, y, z}; }
    /// Equal vertices have the same. Adding zero turns -0 into 0.
    [[nodiscard]] std::uint64_t hash() const {
        const auto bits = [](float value) { return std::uint64_t{std::bit_cast<std::uint32_t>(value + 0.0F)}; };
        return mix_bits(mix_bits(bits(x) << 32 | bits(y)) + bits(z));
    }
    friend bool operator==(const Vertex&, const Vertex&) = default;
};

struct Triangle {
    Vertex corners[3];
};

}  // namespace ashlar::detail::inline bodies

#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <vector>

namespace ashlar::detail::inline io {

enum class Scalar : std::uint8_t { int32, uint32, int64, float32, float64 };

/// The type of the items of an HDF5 dataset or attribute: a number, or named numbers with no padding between them.
struct Element {
    struct Member {
        std::string name;
        Scalar type;
    };

    Scalar scalar = Scalar::float64;  ///< if it has no members
    std::vector<Member> members{};

    template <class T>
    static Element of() {
        if constexpr (std::floating_point<T>)
            return {sizeof(T) == 8 ? Scalar::float64 : Scalar::float32};
        else
            return {sizeof(T) == 8 ? Scalar::int64 : std::signed_integral<T> ? Scalar::int32 : Scalar::uint32};
    }

    static constexpr std::int64_t bytes_of(Scalar type) {
        return type == Scalar::int64 || type == Scalar::float64 ? 8 : 4;
    }
    [[nodiscard]] std::int64_t bytes() const {
        std::int64_t total = members.empty() ? bytes_of(scalar) : 0;
        for (const Member& member : members) total += bytes_of(member.type);
        return total;
    }
};

/// A box as Chombo has it: `lo_i`, `lo_j`, `hi_i`, `hi_j` in 2D. In 3D that is also how a Box lies in memory.
inline Element box_element(int dimensions) {
    Element box;
    for (const std::string end : {"lo_", "hi_"})
        for (int axis = 0; axis < dimensions; ++axis) box.members.push_back({end + "ijk"[axis], Scalar::int32});
    return box;
}

}  // namespace ashlar::detail::inline io

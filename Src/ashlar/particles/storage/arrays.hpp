#pragma once

#include <bit>

#include "ashlar/device/launch/atomic.hpp"
#include "ashlar/particles/attribute.hpp"

namespace ashlar::detail::inline particles {

/// What `ParticleArrays::boxes` holds for a particle that is in none of this rank's boxes.
enum Status : int {  // NOLINT(performance-enum-size): it shares an array with box numbers
    unplaced = -1,
    leaving = -2,
    absorbed = -3,
    removed = -4,
};

struct AttributeArray {
    void* data;
    std::uint64_t tag;  ///< wider than an int, so that the compiler knows that writing an attribute cannot change it
    ValueType type;
    int along;
};

/// This rank's particles on one level: an array for each of their values.
struct ParticleArrays {
    /// The position along an inactive axis, which is not stored.
    static constexpr double inactive_coordinate = 0.5;

    std::int64_t* ids;
    int* boxes;  ///< the local number of each one's box
    void* x;
    void* y;
    void* z;
    const AttributeArray* attributes;  ///< and after them one whose tag matches none
    int attribute_count;
    int dimensions;
    bool is_single;  ///< whether positions are floats
    void* spare;  ///< in a program's kernel: 8 bytes for each particle, which stand in for another species' attribute

    ASHLAR_INLINE Point position(std::int64_t n) const { return is_single ? load<float>(n) : load<double>(n); }
    ASHLAR_INLINE void set_position(std::int64_t n, Point position) const {
        if (is_single)
            store<float>(n, position);
        else
            store<double>(n, position);
    }

    /// Columns 0 to 2 are the coordinates, and the attributes follow.
    ASHLAR_INLINE double column(int number, std::int64_t n) const {
        if (number < 3) return position(n)[number];
        const AttributeArray& array = attributes[number - 3];
        if (array.type == ValueType::float64) return static_cast<const double*>(array.data)[n];
        return array.type == ValueType::float32 ? double(static_cast<const float*>(array.data)[n])
                                                : static_cast<const int*>(array.data)[n];
    }

    /// Calls `use(position_of)`, where `position_of(n)` has no branch on a CPU, and may repeat x along an
    /// inactive axis.
    template <class Use>
    ASHLAR_INLINE void with_positions(const Use& use) const {
        if constexpr (gpu_build) {
            use([this](int n) { return position(n); });
        } else {
            const auto as = [&]<class T>(const T* xs) {
                const T* ys = dimensions > 1 ? static_cast<const T*>(y) : xs;
                const T* zs = dimensions > 2 ? static_cast<const T*>(z) : xs;
                use([=](int n) { return Point{xs[n], ys[n], zs[n]}; });
            };
            is_single ? as(static_cast<const float*>(x)) : as(static_cast<const double*>(x));
        }
    }

private:
    template <class T>
    ASHLAR_INLINE Point load(std::int64_t n) const {
        return {static_cast<T*>(x)[n], dimensions > 1 ? static_cast<T*>(y)[n] : inactive_coordinate,
                dimensions > 2 ? static_cast<T*>(z)[n] : inactive_coordinate};
    }
    template <class T>
    ASHLAR_INLINE void store(std::int64_t n, Point position) const {
        static_cast<T*>(x)[n] = T(position.x);
        if (dimensions > 1) static_cast<T*>(y)[n] = T(position.y);
        if (dimensions > 2) static_cast<T*>(z)[n] = T(position.z);
    }
};

struct Landing;

/// Where a kernel over particles is running.
struct ParticlePlace {
    const ParticleArrays* arrays;
    std::int64_t n;
    std::uint32_t* foreign;  ///< zero, or the complement of the tag of another species' attribute that the kernel used
    const Landing* landing = nullptr;  ///< in a kernel that deposits

    /// Notes the particle in a mark of `ParticleRequest::fault`.
    ASHLAR_INLINE void blame(std::uint64_t* mark) const { raise_atomically(*mark, ~std::uint64_t(arrays->ids[n])); }

    /// All ones if the species lacks the attribute, which is then noted, and otherwise zero. Nothing here depends on
    /// the particle, and masks stand in for branches, so a compiler can move it all out of the loop.
    template <class T>
    ASHLAR_INLINE std::intptr_t foreign_mask(Attribute<T> attribute) const {
        const std::intptr_t mask = -std::intptr_t{array_of(attribute.number).tag != attribute.tag};
        *foreign = greater(*foreign, std::uint32_t(mask) & ~attribute.tag);
        return mask;
    }

    template <class T>
    ASHLAR_INLINE T& value(Attribute<T> attribute) const {
        const auto own = std::bit_cast<std::intptr_t>(array_of(attribute.number).data);
        const auto spare = std::bit_cast<std::intptr_t>(arrays->spare);
        return std::bit_cast<T*>(own ^ ((own ^ spare) & foreign_mask(attribute)))[n];
    }

private:
    ASHLAR_INLINE const AttributeArray& array_of(int number) const {
        return arrays->attributes[lesser(unsigned(number), unsigned(arrays->attribute_count))];
    }
};

}  // namespace ashlar::detail::inline particles

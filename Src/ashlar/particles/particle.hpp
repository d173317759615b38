#pragma once

/// @file
/// A particle as a kernel sees it.

#include "ashlar/particles/attribute.hpp"

namespace ashlar {
namespace detail {

struct AttributeArray {
    void* data;
    ValueType type;
    int along;
    std::uint32_t tag;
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
    const AttributeArray* attributes;
    int attribute_count;
    int dimensions;
    bool is_single;  ///< whether positions are floats
    BoundsFault* fault;

    ASHLAR_INLINE Point position(std::int64_t n) const { return is_single ? load<float>(n) : load<double>(n); }
    ASHLAR_INLINE void set_position(std::int64_t n, Point position) const {
        if (is_single)
            store<float>(n, position);
        else
            store<double>(n, position);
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

    template <class T>
    ASHLAR_INLINE T& value(Attribute<T> attribute, std::int64_t n) const {
#if ASHLAR_CHECKED
        if (attribute.number < 0 || attribute.number >= attribute_count ||
            attributes[attribute.number].tag != attribute.tag)
            return fault->stand_in_for(static_cast<T*>(x), attribute.number, 0);
#endif
        return static_cast<T*>(attributes[attribute.number].data)[n];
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

}  // namespace detail

/// For `reads(species)`: it can only be read.
class ConstParticle {
public:
    /// Unique in its species, and kept for life.
    ASHLAR_INLINE std::int64_t id() const { return arrays().ids[n_]; }
    /// 0.5 along an inactive axis.
    ASHLAR_INLINE Point position() const { return arrays().position(n_); }

    /// The attribute must be its species' own. A checked build reports one that is not.
    template <class T>
    ASHLAR_INLINE T operator[](Attribute<T> attribute) const {
        return arrays().value(attribute, n_);
    }

    /// @cond LIBRARY
    ASHLAR_INLINE ConstParticle(const detail::ParticleArrays& arrays, std::int64_t n) : arrays_(&arrays), n_(n) {}

protected:
    ASHLAR_INLINE const detail::ParticleArrays& arrays() const { return *arrays_; }
    ASHLAR_INLINE std::int64_t number() const { return n_; }
    /// @endcond

private:
    const detail::ParticleArrays* arrays_;
    std::int64_t n_;
};

/// For `updates(species)`: its attributes may be written.
class Particle : public ConstParticle {
public:
    /// @cond LIBRARY
    using ConstParticle::ConstParticle;
    /// @endcond

    template <class T>
    ASHLAR_INLINE T& operator[](Attribute<T> attribute) const {
        return arrays().value(attribute, number());
    }
};

/// For `moves(species)`: its position may be written too, to anywhere. Inactive axes are ignored.
class MovingParticle : public Particle {
public:
    /// @cond LIBRARY
    using Particle::Particle;
    /// @endcond

    ASHLAR_INLINE void move_to(Point place) const { arrays().set_position(number(), place); }
    ASHLAR_INLINE void move_by(Point step) const { move_to(position() + step); }
};

}  // namespace ashlar

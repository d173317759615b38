#pragma once

/// @file
/// A particle as a kernel sees it.

#include <bit>

#include "ashlar/particles/storage/arrays.hpp"

namespace ashlar {
/// For `reads(species)`: it can only be read.
class ConstParticle {
public:
    /// Unique in its species, and kept for life.
    ASHLAR_INLINE std::int64_t id() const { return place_.arrays->ids[place_.n]; }
    /// 0.5 along an inactive axis.
    ASHLAR_INLINE Point position() const { return place_.arrays->position(place_.n); }

    /// The attribute must be its species' own, or else the launch throws, and what it wrote is unspecified.
    template <class T>
    ASHLAR_INLINE T operator[](Attribute<T> attribute) const {
        return place_.value(attribute);
    }

    /// @cond LIBRARY
    ASHLAR_INLINE explicit ConstParticle(const detail::ParticlePlace& place) : place_(place) {}

protected:
    ASHLAR_INLINE const detail::ParticlePlace& place() const { return place_; }
    /// @endcond

private:
    detail::ParticlePlace place_;
};

/// For `updates(species)`: its attributes may be written.
class Particle : public ConstParticle {
public:
    /// @cond LIBRARY
    using ConstParticle::ConstParticle;
    /// @endcond

    template <class T>
    ASHLAR_INLINE T& operator[](Attribute<T> attribute) const {
        return place().value(attribute);
    }
};

/// For `moves(species)`: its position may be written too, to anywhere. Inactive axes are ignored.
class MovingParticle : public Particle {
public:
    /// @cond LIBRARY
    using Particle::Particle;
    /// @endcond

    ASHLAR_INLINE void move_to(Point target) const { place().arrays->set_position(place().n, target); }
    ASHLAR_INLINE void move_by(Point step) const { move_to(position() + step); }
    /// It goes when the launch ends.
    ASHLAR_INLINE void remove() const { place().arrays->boxes[place().n] = detail::removed; }
};

}  // namespace ashlar

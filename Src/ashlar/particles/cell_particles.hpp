#pragma once

/// @file
/// The particles of one cell, as a kernel of `for_each_particle_cell` sees them.

#include "ashlar/device/random.hpp"
#include "ashlar/particles/particle.hpp"

namespace ashlar {

/// A cell that holds particles.
struct ParticleCell {
    int level;
    Index index;
    double volume;
};

/// Those of one species, in order of identifier until they are shuffled. `P` is ConstParticle, Particle or
/// MovingParticle.
template <class P>
class CellParticles {
public:
    ASHLAR_INLINE int size() const { return count_; }
    /// `n` must be below `size()`.
    ASHLAR_INLINE P operator[](int n) const { return P({arrays_, numbers_[n], foreign_}); }

    /// Puts them in a random order, as for choosing pairs.
    ASHLAR_INLINE void shuffle(Random& random) const {
        for (int n = count_ - 1; n > 0; --n) {
            const auto other = int((random.bits() >> 32) * std::uint64_t(n + 1) >> 32);
            const std::int64_t kept = numbers_[n];
            numbers_[n] = numbers_[other];
            numbers_[other] = kept;
        }
    }

    /// @cond LIBRARY
    struct Iterator {
        const CellParticles* list;
        int n;

        ASHLAR_INLINE P operator*() const { return (*list)[n]; }
        ASHLAR_INLINE void operator++() { ++n; }
        ASHLAR_INLINE bool operator!=(const Iterator& other) const { return n != other.n; }
    };

    ASHLAR_INLINE CellParticles(const detail::ParticleArrays* arrays, std::int64_t* numbers, int count,
                                std::uint32_t* foreign)
        : arrays_(arrays), numbers_(numbers), count_(count), foreign_(foreign) {}
    /// @endcond

    ASHLAR_INLINE Iterator begin() const { return {this, 0}; }
    ASHLAR_INLINE Iterator end() const { return {this, count_}; }

private:
    const detail::ParticleArrays* arrays_;
    std::int64_t* numbers_;
    int count_;
    std::uint32_t* foreign_;
};

}  // namespace ashlar

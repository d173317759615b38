#pragma once

#include "ashlar/particles/particle.hpp"
#include "ashlar/particles/storage/record.hpp"

namespace ashlar {

/// Another particle, or a periodic image of any, as it was when the list was made or refreshed.
class Neighbour {
public:
    ASHLAR_INLINE std::int64_t id() const { return record_.id(); }
    /// That of the near image, so perhaps outside the domain.
    ASHLAR_INLINE Point position() const { return record_.position(); }
    /// The attribute must be its species' own, or else the launch throws.
    template <class T>
    ASHLAR_INLINE T operator[](Attribute<T> attribute) const {
        // Another species' attribute gets the number -1, which reads a coordinate instead.
        return record_.get<T>(attribute.number | int(owner_.foreign_mask(attribute)));
    }

    /// @cond LIBRARY
    ASHLAR_INLINE Neighbour(detail::ConstRecord record, const detail::ParticlePlace& owner)
        : record_(record), owner_(owner) {}
    /// @endcond

private:
    detail::ConstRecord record_;
    detail::ParticlePlace owner_;  // of its species
};

/// One particle's neighbours in a kernel, in order of identifier: `for (const Neighbour other : list)`.
struct NeighbourList {
    /// @cond LIBRARY
    struct Iterator {
        detail::ConstRecords records;
        const int* row;
        detail::ParticlePlace owner;

        ASHLAR_INLINE Neighbour operator*() const { return {records[*row], owner}; }
        ASHLAR_INLINE void operator++() { ++row; }
        ASHLAR_INLINE bool operator!=(const Iterator& other) const { return row != other.row; }
    };

    detail::ConstRecords records;
    const int* rows;
    int count;
    detail::ParticlePlace owner;
    /// @endcond

    ASHLAR_INLINE int size() const { return count; }
    /// `n` must be below `size()`.
    ASHLAR_INLINE Neighbour operator[](int n) const { return {records[rows[n]], owner}; }
    ASHLAR_INLINE Iterator begin() const { return {records, rows, owner}; }
    ASHLAR_INLINE Iterator end() const { return {records, rows + count, owner}; }
};

}  // namespace ashlar

#pragma once

#include "ashlar/particles/request.hpp"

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
    detail::ParticlePlace owner_;  // the particle whose neighbour it is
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

namespace detail {

struct NeighbourSource {
    ConstRecords records;
    const std::int64_t* starts;
    const int* rows;

    ASHLAR_INLINE NeighbourList view(const ParticlePlace& place) const {
        return {records, rows + starts[place.n], int(starts[place.n + 1] - starts[place.n]), place};
    }
};

}  // namespace detail

/// For each particle of a species, all that are nearer than `cutoff`, on any level or rank. It holds copies of them, so
/// a kernel may change its particle while others read it. Using it throws once the particles have been moved,
/// regridded, sorted or given an attribute.
class Neighbours {
public:
    /// `species` must outlive it. Throws unless `cutoff` is positive and at most the length of each periodic axis.
    /// Collective.
    Neighbours(const Species& species, double cutoff);
    Neighbours(Neighbours&&) noexcept;
    Neighbours& operator=(Neighbours&&) noexcept;
    ~Neighbours();

    /// Copies the attributes again, after a kernel has changed them. Collective.
    void refresh();

    /// This rank's ghosts: copies of other ranks' particles, and periodic images, within `cutoff` of its boxes.
    [[nodiscard]] ParticleTable ghosts() const;

    /// @cond LIBRARY
    /// For the launchers.
    [[nodiscard]] detail::NeighbourSource source_for(const detail::ParticleRequest& request) const;
    /// @endcond

private:
    struct State;
    std::unique_ptr<State> state_;
};

namespace detail {

struct NeighbourAccess {
    const Neighbours* neighbours;
};

inline NeighbourSource source_of(ParticleRequest& request, const NeighbourAccess& access) {
    return access.neighbours->source_for(request);
}

}  // namespace detail

/// The kernel gets a NeighbourList. The launch must be over the same species.
inline detail::NeighbourAccess reads(const Neighbours& neighbours) { return {&neighbours}; }

}  // namespace ashlar

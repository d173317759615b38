#pragma once

#include "ashlar/base/support/shared.hpp"
#include "ashlar/particles/neighbours/list_source.hpp"

namespace ashlar {

/// For each particle of a species, all that are nearer than `cutoff`, on any level or rank. It holds copies of them, so
/// a kernel may change its particle while others read it. Using it throws once the particles have been moved,
/// regridded, sorted or given an attribute.
class Neighbours {
public:
    /// `species` must outlive it. Throws unless `cutoff` is positive and at most the length of each periodic axis.
    /// Collective.
    Neighbours(const Species& species, double cutoff) : Neighbours(species, species, cutoff) {}
    /// The same, where the neighbours are those of the species `others`, on the same hierarchy.
    Neighbours(const Species& species, const Species& others, double cutoff);
    Neighbours(Neighbours&&) noexcept;
    Neighbours& operator=(Neighbours&&) noexcept;
    ~Neighbours();

    /// Copies the attributes again, after a kernel has changed them. Collective.
    void refresh();

    /// This rank's ghosts: copies of other ranks' particles, and periodic images, within `cutoff` of its boxes.
    [[nodiscard]] ParticleTable ghosts() const;

    /// @cond LIBRARY
    [[nodiscard]] const Species& others() const { return *others_; }
    /// For the launchers.
    [[nodiscard]] detail::NeighbourSource source_for(const detail::ParticleRequest& request) const;
    /// @endcond

private:
    struct State;
    const Species* others_;
    detail::Shared<State> state_;
};

/// The kernel gets a NeighbourList. The launch must be over the same species.
inline detail::NeighbourAccess reads(const Neighbours& neighbours) { return {&neighbours}; }

}  // namespace ashlar

#pragma once

// Particles that are made from particles.

#include "ashlar/particles/kernel/request.hpp"

namespace ashlar::detail::inline particles {

/// The new particles of one level.
struct Offspring {
    struct Origin {
        int parent;  ///< its place in its store
        int number;  ///< among the children of that one
    };

    int first;  ///< in their store
    DeviceArray<Origin> origins;
};

/// Leaves both redistributed. Throws unless they are on one hierarchy, whose levels are at one time. Collective.
void prepare_offspring(const char* label, const Species& children, const Species& parents);

/// Appends copies of the parents, to be redistributed: as many of each as `counts` has for its level. They have the
/// attributes that the species share, except the one `uncopied`. Their identifiers follow from their cells, and within
/// a cell from their parents'. Throws, and makes none, for a negative count. Collective.
std::vector<Offspring> append_offspring(Species& children, const Species& parents,
                                        const std::vector<const int*>& counts, int uncopied = -1);

/// The same for the counts in an attribute.
std::vector<Offspring> append_offspring(Species& children, const Species& parents, Attribute<int> counts);

/// Moves the particles whose count is not zero, and returns their number. Collective.
std::int64_t transfer_counted(const char* label, Species& from, Species& to, std::vector<DeviceArray<int>> counts);

template <class Kernel>
struct InitialiseChild {
    ParticleArrays children;
    ParticleArrays parents;
    int first;
    const Offspring::Origin* origins;
    Kernel kernel;

    ASHLAR_INLINE void operator()(std::int64_t turn, std::uint32_t& foreign) const {
        kernel(MovingParticle({&children, first + turn, &foreign}),
               ConstParticle({&parents, origins[turn].parent, &foreign}), origins[turn].number);
    }
};

}  // namespace ashlar::detail::inline particles

#pragma once

#include "ashlar/particles/kernel/request.hpp"
#include "ashlar/particles/neighbour_list.hpp"

namespace ashlar {
class Neighbours;
}

namespace ashlar::detail::inline particles {

struct NeighbourSource {
    ConstRecords records;
    const std::int64_t* starts;
    const int* rows;
    ParticleArrays others;  ///< for the types of their attributes

    ASHLAR_INLINE NeighbourList view(const ParticlePlace& place) const {
        return {
            records, rows + starts[place.n], int(starts[place.n + 1] - starts[place.n]), {&others, 0, place.foreign}};
    }
};

struct NeighbourAccess {
    const Neighbours* neighbours;
};

NeighbourSource source_of(ParticleRequest& request, const NeighbourAccess& access);

}  // namespace ashlar::detail::inline particles

#pragma once

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/particles/for_each_particle.hpp"

namespace ashlar {

/// Where a new particle comes from.
struct Birth {
    int level;
    Index cell;
    int number;    ///< among the new ones of its cell, from 0
    Point corner;  ///< the cell's low one
    Point spacing;

    /// The position that is these shares, from 0 to 1, of the way through the cell.
    ASHLAR_INLINE Point at(Point share) const {
        return {corner.x + share.x * spacing.x, corner.y + share.y * spacing.y, corner.z + share.z * spacing.z};
    }
};

/// How many particles each cell is to get: one number, or a field of them, which it does not own. Cells under a finer
/// level get none.
struct PerCell {
    /// @cond LIBRARY
    int everywhere = 0;
    const AmrField<int>* levels = nullptr;
    const Field<int>* one_level = nullptr;
    /// @endcond

    PerCell(int count) : everywhere(count) {}
    PerCell(const AmrField<int>& counts) : levels(&counts) {}
    /// For the level with the domain of `counts`. The others get none.
    PerCell(const Field<int>& counts) : one_level(&counts) {}
};

namespace detail {

/// The new particles of one level. Each cell of `cells` has a run of `stride` identifiers, from `first_id` on.
struct Litter {
    ParticleArrays arrays;
    int first;
    int count;
    int level;
    Geometry geometry;
    Box cells;
    std::int64_t first_id;
    int stride;
};

/// Appends particles at the centres of their cells, to be settled. Collective.
std::vector<Litter> bear(Species& species, const PerCell& given);

template <class Kernel>
struct Raise {
    Litter litter;
    Kernel kernel;

    ASHLAR_INLINE void operator()(std::int64_t turn, std::uint32_t& foreign) const {
        const std::int64_t n = litter.first + turn;
        const std::int64_t offset = litter.arrays.ids[n] - litter.first_id;
        const Index cell = litter.cells.point(offset / litter.stride);
        const Point corner = litter.geometry.position(cell.x, cell.y, cell.z, Centring::node());
        kernel(MovingParticle({&litter.arrays, n, &foreign}),
               Birth{litter.level, cell, int(offset % litter.stride), corner, litter.geometry.spacing()});
    }
};

}  // namespace detail

/// Makes particles at the centres of their cells, with attributes of zero, and calls `kernel(MovingParticle, Birth)` on
/// each. Their identifiers follow from their cells. Throws, and makes none, unless the levels are built and at one
/// time, no count is negative, and enough identifiers are left. Positions are checked as after `moves`. Collective.
template <class Kernel>
void create_particles(const char* label, Species& species, const PerCell& counts, const Kernel& kernel) {
    detail::require_captures_by_value<Kernel>();
    std::vector<detail::Litter> litters = detail::bear(species, counts);
    detail::ParticleRequest request(label, moves(species));
    while (request.next_level()) {
        detail::Litter& litter = litters[request.level()];
        litter.arrays = request.arrays();
        detail::launch_particles(request, litter.count, detail::Raise<Kernel>{litter, kernel});
    }
    request.finish();
}

}  // namespace ashlar

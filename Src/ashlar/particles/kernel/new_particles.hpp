#pragma once

#include "ashlar/mesh/layout/metric_tables.hpp"
#include "ashlar/particles/birth.hpp"
#include "ashlar/particles/particle.hpp"
#include "ashlar/particles/species.hpp"

namespace ashlar::detail::inline particles {

/// The new particles of one level. Each cell of `cells` has a run of `stride` identifiers, from `first_id` on.
struct NewParticles {
    ParticleArrays arrays;
    int first;
    int count;
    int level;
    Geometry geometry;
    Metric metric;  ///< with no tables on a uniform mesh
    Box cells;
    std::int64_t first_id;
    int stride;

    /// Of particle `n` of the store.
    ASHLAR_INLINE Birth birth_of(std::int64_t n) const {
        const std::int64_t offset = arrays.ids[n] - first_id;
        const Index cell = cells.point(offset / stride);
        const Point corner = position_of(geometry, metric, cell, Centring::node());
        const Point spacing =
            metric ? position_of(geometry, metric, cell + 1, Centring::node()) - corner : geometry.spacing();
        return {level,
                cell,
                int(offset % stride),
                corner,
                spacing,
                metric ? metric.volume(cell) : geometry.cell_volume(),
                geometry.coordinates(),
                geometry.dimensions()};
    }
};

/// The smallest box around a level.
Box hull_of(const Layout& layout);

/// Appends particles at the centres of their cells or on a wall, to be redistributed: a batch for each level, or in a
/// subcycled step for just one. Collective.
std::vector<NewParticles> append_new_particles(Species& species, const PerCell& given);

template <class Kernel>
struct InitialiseNew {
    NewParticles batch;
    Kernel kernel;

    ASHLAR_INLINE void operator()(std::int64_t turn, std::uint32_t& foreign) const {
        const std::int64_t n = batch.first + turn;
        kernel(MovingParticle({&batch.arrays, n, &foreign}), batch.birth_of(n));
    }
};

}  // namespace ashlar::detail::inline particles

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
};

/// Appends particles at the centres of their cells, to be redistributed: a batch for each level, or in a subcycled step
/// for just one. Collective.
std::vector<NewParticles> append_new_particles(Species& species, const PerCell& given);

template <class Kernel>
struct InitialiseNew {
    NewParticles batch;
    Kernel kernel;

    ASHLAR_INLINE void operator()(std::int64_t turn, std::uint32_t& foreign) const {
        const std::int64_t n = batch.first + turn;
        const std::int64_t offset = batch.arrays.ids[n] - batch.first_id;
        const Index cell = batch.cells.point(offset / batch.stride);
        const Geometry& geometry = batch.geometry;
        const Metric& metric = batch.metric;
        const Point corner = position_of(geometry, metric, cell, Centring::node());
        const Point spacing =
            metric ? position_of(geometry, metric, cell + 1, Centring::node()) - corner : geometry.spacing();
        kernel(MovingParticle({&batch.arrays, n, &foreign}),
               Birth{batch.level, cell, int(offset % batch.stride), corner, spacing,
                     metric ? metric.volume(cell) : geometry.cell_volume(), geometry.coordinates(),
                     geometry.dimensions()});
    }
};

}  // namespace ashlar::detail::inline particles

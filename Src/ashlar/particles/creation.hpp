#pragma once

#include "ashlar/particles/body/impacts.hpp"
#include "ashlar/particles/for_each_particle.hpp"
#include "ashlar/particles/kernel/new_particles.hpp"

namespace ashlar {

/// Makes particles at the centres of their cells, with attributes of zero, and calls `kernel(MovingParticle, Birth)` on
/// each. Their identifiers follow from their cells. Throws, and makes none, unless the levels are built, no count is
/// negative, and enough identifiers are left. The levels must be at one time, unless the counts are one Field, as they
/// can be within a subcycled step. Positions are checked as after `moves`, and those within a body are removed.
/// Collective.
template <class Kernel>
void create_particles(const char* label, Species& species, const PerCell& counts, const Kernel& kernel) {
    detail::require_captures_by_value<Kernel>();
    std::vector<detail::NewParticles> batches = detail::append_new_particles(species, counts);
    const int first = batches.front().level;
    const bool is_whole = std::ssize(batches) == species.hierarchy().level_count();
    auto access = moves(species, is_whole ? std::nullopt : std::optional(first));
    access.is_birth = true;
    detail::ParticleRequest request(label, access);
    while (request.next_level()) {
        detail::NewParticles& batch = batches[request.level() - first];
        batch.arrays = request.arrays();
        detail::launch_particles(request, batch.count, detail::InitialiseNew<Kernel>{batch, kernel});
        detail::remove_within_body(species.population(), batch.level, batch.first);
    }
    request.finish();
}

}  // namespace ashlar

#pragma once

#include "ashlar/particles/body/impacts.hpp"
#include "ashlar/particles/for_each_particle.hpp"
#include "ashlar/particles/kernel/new_particles.hpp"
#include "ashlar/particles/kernel/offspring.hpp"

namespace ashlar {

/// Makes particles at the centres of their cells, or on the wall for an Injection, with attributes of zero, and calls
/// `kernel(MovingParticle, Birth)` on each. Their identifiers follow from their cells. Throws, and makes none, unless
/// the levels are built, no count is negative, and enough identifiers are left. The levels must be at one time, unless
/// the counts are for one of them, as they can be within a subcycled step. Positions are checked as after `moves`, and
/// those within a body are removed. Collective.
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

/// Gives each particle of `parents` as many children as its attribute `counts` says, as for ionisation or splitting,
/// and calls `kernel(MovingParticle child, ConstParticle parent, int number)` on each. The species may be the same. A
/// child starts at its parent's place, with a copy of each attribute of the same name, except `counts`. The levels must
/// be at one time; otherwise it is as `create_particles`. Collective.
template <class Kernel>
void create_children(const char* label, Species& children, const Species& parents, Attribute<int> counts,
                     const Kernel& kernel) {
    detail::require_captures_by_value<Kernel>();
    detail::prepare_offspring(label, children, parents);
    const std::vector<detail::Offspring> made = detail::append_offspring(children, parents, counts);
    auto access = moves(children);
    access.is_birth = true;
    detail::ParticleRequest request(label, access);
    detail::ParticleRequest source(label, reads(parents));
    while (request.next_level() && source.next_level()) {
        const detail::Offspring& level = made[request.level()];
        detail::launch_particles(request, std::ssize(level.origins),
                                 detail::InitialiseChild<Kernel>{request.arrays(), source.arrays(), level.first,
                                                                 level.origins.data(), kernel});
        detail::remove_within_body(children.population(), request.level(), level.first);
    }
    request.finish();
}

/// Moves the particles for which the kernel, which takes a ConstParticle, returns true to another species, and returns
/// their number over all ranks. They keep their places and the attributes of the same name, and get new identifiers.
/// The tallies count them as removed and created. The levels must be at one time. Collective.
template <class... ArgumentsThenKernel>
std::int64_t transfer_particles(const char* label, Species& from, Species& to, const ArgumentsThenKernel&... all) {
    detail::prepare_offspring(label, to, from);
    if constexpr (detail::is_sound_launch<std::tuple<ConstParticle>, false, ArgumentsThenKernel...>())
        return detail::transfer_counted(label, from, to, detail::results_of<int>(label, from, all...));
    else
        return 0;
}

}  // namespace ashlar

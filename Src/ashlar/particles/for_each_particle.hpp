#pragma once

/// @file
/// Kernels over particles. Their arguments are `reads`, `updates` or `moves` of a species, then any `gathers`,
/// `deposits` or `reads` of fields or neighbours, and last the kernel, which gets the particle and one object for each
/// of those. A kernel changes only its own particle. All launches are collective, and no result depends on boxes,
/// ranks, threads or order. They throw until the hierarchy is built, if a particle gathers beyond a field's fresh
/// ghosts, and if the kernel uses another species' attribute.

#include "ashlar/mesh/reduce.hpp"
#include "ashlar/particles/kernel/particle_calls.hpp"

namespace ashlar {

/// The kernel gets a ConstParticle, for the particles of all levels, or of one.
inline detail::ParticleAccess<ConstParticle> reads(const Species& species, std::optional<int> level = {}) {
    return {{&species, level}};
}
/// The same with a Particle.
inline detail::ParticleAccess<Particle> updates(Species& species, std::optional<int> level = {}) {
    return {{.species = &species, .level = level, .may_write = true}};
}
/// The same with a MovingParticle. To move all levels, they must be at one time. A particle that is moved on one level
/// stays on it until the levels synchronise. The launch throws if a position is not finite, crosses a wall that has no
/// action, or leaves its level by too far.
inline detail::ParticleAccess<MovingParticle> moves(Species& species, std::optional<int> level = {}) {
    return {{.species = &species, .level = level, .may_write = true, .may_move = true}};
}

/// Runs a kernel on every particle, in one launch for each level. After `moves`, each is taken to where it belongs.
///
///     for_each_particle("push", moves(electrons), gathers(field), [=] ASHLAR_KERNEL(MovingParticle p, Gather<> e) {
///         p[v] -= dt * e(p.position());
///         p.move_by({dt * p[v]});
///     });
template <class P, class... ArgumentsThenKernel>
void for_each_particle(const char* label, const detail::ParticleAccess<P>& access, const ArgumentsThenKernel&... all) {
    if constexpr (detail::is_sound_launch<std::tuple<P>, true, ArgumentsThenKernel...>()) {
        constexpr bool deposits = (detail::DepositArgument<ArgumentsThenKernel> || ...);
        detail::ParticleRequest request(label, access);
        if constexpr (deposits) detail::announce_deposits(request, all...);
        int level = access.level.value_or(0);
        detail::for_each_level<P>(
            request,
            [&](const detail::Store& store, const auto& call) {
                if constexpr (deposits)
                    detail::launch_depositing<P>(request, level, store, call);
                else
                    detail::launch_on<P>(request, store, call);
                ++level;
            },
            all...);
        request.finish();
    }
}

/// Removes the particles for which the kernel, which takes a ConstParticle, returns true. Returns their number, over
/// all ranks. The levels must be at one time.
template <class... ArgumentsThenKernel>
std::int64_t remove_particles(const char* label, Species& species, const ArgumentsThenKernel&... all) {
    const std::int64_t before = species.tally().removed;
    if constexpr (detail::is_sound_launch<std::tuple<ConstParticle>, false, ArgumentsThenKernel...>()) {
        detail::ParticleRequest request(label, {.species = &species, .level = {}, .may_move = true});
        detail::for_each_level<ConstParticle>(
            request,
            [&]<class Call>(const detail::Store& store, const Call& call) {
                detail::launch_on<MovingParticle>(request, store, detail::MarkRemoved<Call>{call});
            },
            all...);
        request.finish();
    }
    return species.tally().removed - before;
}

/// The exact sum of the terms that a kernel returns for each particle, as for fields.
template <class P, class... ArgumentsThenKernel>
auto reduce_sum(const char* label, const detail::ParticleAccess<P>& access, const ArgumentsThenKernel&... all) {
    if constexpr (detail::is_sound_launch<std::tuple<P>, false, ArgumentsThenKernel...>()) {
        detail::ParticleRequest request(label, access);
        detail::Total<std::is_integral_v<decltype(detail::term_of<P>(request, all...))>> total;
        detail::for_each_level<P>(
            request,
            [&]<class Call>(const detail::Store& store, const Call& call) {
                total.add(label, store.work_list(),
                          detail::ReportingTerms<Call>{call, store.count(), request.report()});
            },
            all...);
        request.finish();
        return total.over_ranks(request.runtime());
    } else {
        return 0.0;
    }
}

/// The largest of them, as for fields.
template <class P, class... ArgumentsThenKernel>
auto reduce_max(const char* label, const detail::ParticleAccess<P>& access, const ArgumentsThenKernel&... all) {
    if constexpr (detail::is_sound_launch<std::tuple<P>, false, ArgumentsThenKernel...>())
        return detail::reduce_particles_to_extreme<false>(label, access, all...);
    else
        return 0.0;
}

/// The smallest of them, as for fields.
template <class P, class... ArgumentsThenKernel>
auto reduce_min(const char* label, const detail::ParticleAccess<P>& access, const ArgumentsThenKernel&... all) {
    if constexpr (detail::is_sound_launch<std::tuple<P>, false, ArgumentsThenKernel...>())
        return detail::reduce_particles_to_extreme<true>(label, access, all...);
    else
        return 0.0;
}

/// `count` exact sums, as for fields, such as a histogram of phase space. The kernel is `(particle, Bins bins, ...)`.
template <class... ArgumentsThenKernel>
std::vector<double> reduce_bins(const char* label, int count, const detail::ParticleAccess<ConstParticle>& access,
                                const ArgumentsThenKernel&... all) {
    const detail::Accumulated sums(access.species->hierarchy().runtime(), detail::entries_for_bins(label, count),
                                   detail::BinSums::words_per_entry);
    if constexpr (detail::is_sound_launch<std::tuple<ConstParticle, Bins>, false, ArgumentsThenKernel...>()) {
        detail::ParticleRequest request(label, access);
        detail::for_each_level<ConstParticle>(
            request,
            [&]<class Call>(const detail::Store& store, const Call& call) {
                detail::accumulate_into<detail::BinSums>(
                    sums, label, store.work_list(), detail::AddingToBins<Call>{call, store.count(), request.report()});
            },
            all...);
        request.finish();
    }
    return sums.bin_sums(label);
}

}  // namespace ashlar

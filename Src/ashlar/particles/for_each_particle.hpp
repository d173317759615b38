#pragma once

/// @file
/// Kernels over particles. Their arguments are `reads`, `updates` or `moves` of a species, then any `gathers` or
/// `reads(neighbours)`, and last the kernel, which gets the particle and one object for each of those. A kernel changes
/// only its own particle. All launches are collective, and no result depends on boxes, ranks, threads or order. They
/// throw until the hierarchy is built, if a particle gathers beyond a field's fresh ghosts, and if the kernel uses
/// another species' attribute.

#include "ashlar/mesh/reduce.hpp"
#include "ashlar/particles/launch.hpp"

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

namespace detail {

template <class P, class Bound>
struct OnParticle {
    ParticleArrays arrays;
    Bound bound;

    ASHLAR_INLINE auto operator()(std::int64_t n, std::uint32_t& foreign) const {
        const ParticlePlace place{&arrays, n, &foreign};
        return bound.at(place)(P(place));
    }
};

/// Calls `use(store, call)` for each level, where `call(n, foreign)` runs the kernel on a particle of the store.
template <class P, class Use, class... ArgumentsThenKernel>
void for_each_level(ParticleRequest& request, const Use& use, const ArgumentsThenKernel&... all) {
    with_kernel_first(
        [&](const auto& kernel, const auto&... arguments) {
            // Every level is checked before any is touched.
            using Call = OnParticle<P, decltype(bind_kernel(request, kernel, arguments...))>;
            std::vector<std::pair<const Store*, Call>> calls;
            while (request.next_level())
                calls.emplace_back(&request.store(),
                                   Call{request.arrays(), bind_kernel(request, kernel, arguments...)});
            for (const auto& on_level : calls) use(*on_level.first, on_level.second);
        },
        all...);
}

/// The type that the kernel returns.
template <class P, class... ArgumentsThenKernel>
auto term_of(ParticleRequest& request, const ArgumentsThenKernel&... all) {
    return with_kernel_first(
        [&](const auto& kernel, const auto&... arguments) {
            std::uint32_t foreign = 0;
            return OnParticle<P, decltype(bind_kernel(request, kernel, arguments...))>{
                {}, bind_kernel(request, kernel, arguments...)}(0, foreign);
        },
        all...);
}

template <class Call, bool Smallest>
struct RankedCall {
    Call call;
    ASHLAR_INLINE std::uint64_t operator()(int n, std::uint32_t& foreign) const {
        return Ranking<Smallest>::mark(call(n, foreign));
    }
};

template <bool Smallest, class P, class... ArgumentsThenKernel>
auto reduce_particles_to_extreme(const char* label, const ParticleAccess<P>& access,
                                 const ArgumentsThenKernel&... all) {
    ParticleRequest request(label, access);
    std::uint64_t mark = 0;
    for_each_level<P>(
        request,
        [&]<class Call>(const Store& store, const Call& call) {
            const ReportingTerms<RankedCall<Call, Smallest>> marks{{call}, store.count(), request.report()};
            mark = greater(mark, fold_over<Largest>(label, store.sweep(), marks));
        },
        all...);
    request.finish();
    return Ranking<Smallest>::template over_ranks<std::is_integral_v<decltype(term_of<P>(request, all...))>>(
        request.runtime().ranks(), mark);
}

template <class Call>
struct MarkRemoved {
    Call call;
    ASHLAR_INLINE void operator()(std::int64_t n, std::uint32_t& foreign) const {
        if (call(n, foreign)) call.arrays.boxes[n] = removed;
    }
};

}  // namespace detail

/// Runs a kernel on every particle, in one launch for each level. After `moves`, each is taken to where it belongs.
///
///     for_each_particle("push", moves(electrons), gathers(field), [=] ASHLAR_KERNEL(MovingParticle p, Gather<> e) {
///         p[v] -= dt * e(p.position());
///         p.move_by({dt * p[v]});
///     });
template <class P, class... ArgumentsThenKernel>
void for_each_particle(const char* label, const detail::ParticleAccess<P>& access, const ArgumentsThenKernel&... all) {
    detail::ParticleRequest request(label, access);
    detail::for_each_level<P>(
        request,
        [&](const detail::Store& store, const auto& call) { detail::launch_particles(request, store.count(), call); },
        all...);
    request.finish();
}

/// Removes the particles for which the kernel, which takes a ConstParticle, returns true. Returns their number, over
/// all ranks. The levels must be at one time.
template <class... ArgumentsThenKernel>
std::int64_t remove_particles(const char* label, Species& species, const ArgumentsThenKernel&... all) {
    const std::int64_t before = species.tally().removed;
    detail::ParticleRequest request(label, {.species = &species, .level = {}, .may_move = true});
    detail::for_each_level<ConstParticle>(
        request,
        [&]<class Call>(const detail::Store& store, const Call& call) {
            detail::launch_particles(request, store.count(), detail::MarkRemoved<Call>{call});
        },
        all...);
    request.finish();
    return species.tally().removed - before;
}

/// The exact sum of the terms that a kernel returns for each particle, as for fields.
template <class P, class... ArgumentsThenKernel>
auto reduce_sum(const char* label, const detail::ParticleAccess<P>& access, const ArgumentsThenKernel&... all) {
    detail::ParticleRequest request(label, access);
    detail::Total<std::is_integral_v<decltype(detail::term_of<P>(request, all...))>> total;
    detail::for_each_level<P>(
        request,
        [&]<class Call>(const detail::Store& store, const Call& call) {
            total.add(label, store.sweep(), detail::ReportingTerms<Call>{call, store.count(), request.report()});
        },
        all...);
    request.finish();
    return total.over_ranks(request.runtime());
}

/// The largest of them, as for fields.
template <class P, class... ArgumentsThenKernel>
auto reduce_max(const char* label, const detail::ParticleAccess<P>& access, const ArgumentsThenKernel&... all) {
    return detail::reduce_particles_to_extreme<false>(label, access, all...);
}

/// The smallest of them, as for fields.
template <class P, class... ArgumentsThenKernel>
auto reduce_min(const char* label, const detail::ParticleAccess<P>& access, const ArgumentsThenKernel&... all) {
    return detail::reduce_particles_to_extreme<true>(label, access, all...);
}

}  // namespace ashlar

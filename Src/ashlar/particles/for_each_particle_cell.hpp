#pragma once

/// @file
/// Kernels over the particles of each cell, for collisions, merging and resampling. They are as `for_each_particle`,
/// but the kernel is `(ParticleCell cell, CellParticles<P> list, ...)`, and may change all that it is given. It is
/// called for each cell in which the first species has particles, and its gathers and reads are those of one of them.
/// A particle that has left its level within a subcycled step is in no cell.

#include "ashlar/particles/for_each_particle.hpp"
#include "ashlar/particles/kernel/cell_calls.hpp"

namespace ashlar {

/// For one species.
template <class P, class... ArgumentsThenKernel>
void for_each_particle_cell(const char* label, const detail::ParticleAccess<P>& access,
                            const ArgumentsThenKernel&... all) {
    if constexpr (detail::is_sound_launch<std::tuple<ParticleCell, CellParticles<P>>, false,
                                          ArgumentsThenKernel...>()) {
        detail::require_cell_mates(label, access, nullptr);
        detail::ParticleRequest request(label, access);
        detail::with_kernel_first(
            [&](const auto&... rest) { detail::launch_on_cells<P, void>(request, nullptr, rest...); }, all...);
    }
}

/// For two, on the same levels. The kernel gets a list of each, and the second may be empty.
template <class P, class Q, class... ArgumentsThenKernel>
void for_each_particle_cell(const char* label, const detail::ParticleAccess<P>& first,
                            const detail::ParticleAccess<Q>& second, const ArgumentsThenKernel&... all) {
    using Leading = std::tuple<ParticleCell, CellParticles<P>, CellParticles<Q>>;
    if constexpr (detail::is_sound_launch<Leading, false, ArgumentsThenKernel...>()) {
        detail::require_cell_mates(label, first, &second);
        detail::ParticleRequest request(label, first);
        detail::ParticleRequest other(label, second);
        detail::with_kernel_first([&](const auto&... rest) { detail::launch_on_cells<P, Q>(request, &other, rest...); },
                                  all...);
    }
}

}  // namespace ashlar

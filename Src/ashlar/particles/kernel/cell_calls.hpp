#pragma once

// Binds a program's kernel to the particles of each cell.

#include "ashlar/device/backend/sorted_keys.hpp"
#include "ashlar/particles/cell_particles.hpp"
#include "ashlar/particles/kernel/particle_calls.hpp"
#include "ashlar/particles/storage/ordering.hpp"
#include "ashlar/particles/storage/straightening.hpp"

namespace ashlar::detail::inline particles {

/// An Ordering by cell, as a kernel sees it.
template <class P>
struct CellLists {
    ParticleArrays arrays;
    const std::uint64_t* keys;
    std::int64_t* numbers;
    std::int64_t count;

    static CellLists of(ParticleRequest& request, Ordering& ordering) {
        return {request.arrays(), ordering.keys.data(), ordering.numbers.data(), std::ssize(ordering.keys)};
    }

    /// Those with this key, which start at `first`.
    ASHLAR_INLINE CellParticles<P> from(std::int64_t first, std::uint64_t key, std::uint32_t& foreign) const {
        std::int64_t end = first;
        while (end < count && keys[end] == key) ++end;
        return {&arrays, numbers + first, int(end - first), &foreign};
    }
};

struct NoSecondSpecies {};

template <class P, class Second, class Bound>
struct OnCell {
    const std::int64_t* starts;
    CellLists<P> first;
    Second second;
    Straightening mesh;
    int level;
    Bound bound;

    ASHLAR_INLINE void operator()(std::int64_t run, std::uint32_t& foreign) const {
        const std::uint64_t key = first.keys[starts[run]];
        const ParticlePlace place{&first.arrays, first.numbers[starts[run]], &foreign};
        const Index index = mesh.cell_of(first.arrays.position(place.n));
        const ParticleCell cell{level, index, mesh.metric ? mesh.metric.volume(index) : mesh.uniform.cell_volume()};
        const CellParticles<P> own = first.from(starts[run], key, foreign);
        if constexpr (std::is_same_v<Second, NoSecondSpecies>)
            bound.at(place)(cell, own);
        else
            bound.at(place)(cell, own, second.from(count_below(second.keys, second.count, key), key, foreign));
    }
};

/// `Q` is void, and `other` null, if there is one species.
template <class P, class Q, class Kernel, class... Arguments>
void launch_on_cells(ParticleRequest& request, ParticleRequest* other, const Kernel& kernel,
                     const Arguments&... arguments) {
    using Second = std::conditional_t<std::is_void_v<Q>, NoSecondSpecies, CellLists<Q>>;
    using Bound = decltype(bind_kernel(request, kernel, arguments...));
    // Every level is checked before any is touched.
    std::vector<Bound> bound;
    const int first_level = request.level() + 1;
    while (request.next_level()) bound.push_back(bind_kernel(request, kernel, arguments...));
    request.rewind();
    while (request.next_level()) {
        Ordering ordering = Ordering::of(request.species().population(), request.level(), Ordering::By::cell);
        const DeviceArray<std::int64_t> starts = ordering.run_starts();
        const auto launch_with = [&](const Second& second) {
            launch_particles(request, std::ssize(starts),
                             OnCell<P, Second, Bound>{starts.data(), CellLists<P>::of(request, ordering), second,
                                                      Straightening::of(request.layout()), request.level(),
                                                      bound[request.level() - first_level]});
        };
        if constexpr (std::is_void_v<Q>) {
            launch_with({});
        } else {
            other->next_level();
            Ordering others = Ordering::of(other->species().population(), request.level(), Ordering::By::cell);
            launch_with(Second::of(*other, others));
        }
    }
    ParticleRequest::finish_both(request, other);
}

}  // namespace ashlar::detail::inline particles

#include "particles/neighbours.hpp"

#include <algorithm>

#include "handles.hpp"

namespace ashlar::c {
namespace {

template <class T>
detail::HostMirror mirror_of(const Runtime& runtime, const T* values, std::size_t count) {
    return {runtime, const_cast<T*>(values), count * sizeof(T)};
}

}  // namespace

// Each array says how much of the next is needed.
HostNeighbours::HostNeighbours(const Runtime& runtime, const detail::NeighbourSource& source, int particles)
    : width_(source.records.width),
      starts_(mirror_of(runtime, source.starts, std::size_t(particles) + 1)),
      rows_(mirror_of(runtime, source.rows + *starts_.data<std::int64_t>(), start_of(particles))),
      words_(mirror_of(runtime, source.records.words, records_in_use(particles) * width_)) {}

std::size_t HostNeighbours::records_in_use(int particles) const {
    const std::span rows(rows_.data<const int>(), start_of(particles));
    return rows.empty() ? 0 : std::size_t(std::ranges::max(rows)) + 1;
}

}  // namespace ashlar::c

using namespace ashlar;
using namespace ashlar::c;

int ashlar_neighbours_create(ashlar_handle species, double cutoff, ashlar_handle* neighbours) {
    return guarded(__func__, [&] {
        required(NAMED(neighbours)) =
            make_keeping<Neighbours>({keeper_of(NAMED(species))}, object_of<Species>(NAMED(species)), cutoff);
    });
}

int ashlar_neighbours_create_across(ashlar_handle species, ashlar_handle others, double cutoff,
                                    ashlar_handle* neighbours) {
    return guarded(__func__, [&] {
        required(NAMED(neighbours)) =
            make_keeping<Neighbours>({keeper_of(NAMED(species)), keeper_of(NAMED(others))},
                                     object_of<Species>(NAMED(species)), object_of<Species>(NAMED(others)), cutoff);
    });
}

int ashlar_neighbours_refresh(ashlar_handle neighbours) {
    return guarded(__func__, [&] { object_of<Neighbours>(NAMED(neighbours)).refresh(); });
}

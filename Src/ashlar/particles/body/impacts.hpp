#pragma once
#include "ashlar/particles/species.hpp"
#include "ashlar/particles/storage/store.hpp"

// Where particles meet a body. Their ways are traced against its own shape, which has walls of any thinness.

namespace ashlar::detail::inline particles {

/// For each vector that a reflection turns, the numbers of its attributes. Throws unless the species has an action for
/// the body, and if that reflects, whole vectors of reals.
std::vector<Index> reflected_vectors(const Population& all);

DeviceArray<Point> positions_of(const Store& store);

/// Absorbs and reflects the particles of a level that have met the body on their way from `before`. Call it before
/// they are redistributed. Returns false if one has gone too far to be followed, and is back where it was. Involves no
/// other rank.
[[nodiscard]] bool meet_body(Population& all, int level, const DeviceArray<Point>& before);

/// Marks the particles from `first` on as removed, if there is a body and they lie within it.
void remove_within_body(Population& all, int level, int first);

/// In cells of its level.
inline constexpr int longest_traced_move = 4096;

}  // namespace ashlar::detail::inline particles

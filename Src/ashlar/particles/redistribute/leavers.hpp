#pragma once

// Finds the particles that must leave their rank or level.

#include "ashlar/particles/cell_of.hpp"
#include "ashlar/particles/redistribute/box_finder.hpp"
#include "ashlar/particles/redistribute/home_test.hpp"
#include "ashlar/particles/storage/population.hpp"

namespace ashlar::detail::inline particles {

/// After these come the six sides, for a wall that has no action.
enum Fault : std::uint8_t { not_finite, too_far, first_side, fault_count = first_side + 6 };

/// What the kernels tell the host about one level.
struct Findings {
    int suspects;
    int leavers;
    int sampled_strays;
    std::uint64_t faults[fault_count];  // the complement of the lowest identifier at fault
};

/// One particle in so many is asked whether it has strayed from its bin.
inline constexpr int stray_sample = 256;

struct Destination {
    int level;  // -1 if there is none
    BoxFinder::Home home;
};

/// The levels among which particles may be handed.
struct LevelRange {
    const BoxFinder* finders;  // of all levels
    int first;
    int last;

    ASHLAR_INLINE Destination find(Point position) const {
        for (int level = last; level >= first; --level) {
            const BoxFinder& finder = finders[level];
            const int box = finder.find(finder.mesh.cell_of(position));
            if (box >= 0) return {level, finder.homes[box]};
        }
        return {-1, {}};
    }
};

struct Leavers {
    int level;
    Findings findings{};
    DeviceArray<int> leavers{};
};

/// Applies the walls to the particles of one level, and gives those that stay their boxes. It passes over those that a
/// HomeTest has marked in `is_home`, unless that is null. Involves no other rank.
Leavers find_leavers(Population& all, int level, const LevelRange& range, const std::uint8_t* is_home);

}  // namespace ashlar::detail::inline particles

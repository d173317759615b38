#pragma once

#include <concepts>

namespace ashlar::detail::inline device {

/// What a launcher's body may say about itself, as a member `static constexpr LaunchHints hints`.
struct LaunchHints {
    /// Whether it runs over whole boxes, and so repays an unrolled loop on a GPU.
    bool covers_whole_boxes = false;
    /// Whether it does little at each point of thin slabs, as a ghost fill does. The CPU then has a loop for rows of up
    /// to three points too, which makes the body four times as slow to compile.
    bool has_short_rows = false;
    /// How many of its blocks an NVIDIA multiprocessor should hold, which decides their registers.
    /// With 0, nvcc chooses.
    int blocks_at_once = 0;
    /// Whether a tile kernel takes its scratch from a GPU's main memory when shared memory is too small. Others are
    /// refused then, because a kernel is slower if it cannot tell which memory it has.
    bool scratch_may_spill = false;
    /// The threads of a GPU block for a tile kernel: fewer suit small tiles.
    int tile_threads = 256;
};

template <class Body>
inline constexpr LaunchHints hints_of{};
template <class Body>
    requires std::same_as<decltype(Body::hints), const LaunchHints>
inline constexpr LaunchHints hints_of<Body> = Body::hints;

// Device code may read a constant of the host's only if it is a scalar.
template <class Body>
inline constexpr bool covers_whole_boxes = hints_of<Body>.covers_whole_boxes;
template <class Body>
inline constexpr int blocks_at_once = hints_of<Body>.blocks_at_once;
template <class Body>
inline constexpr bool scratch_may_spill = hints_of<Body>.scratch_may_spill;

template <class Body>
inline constexpr unsigned threads_of_tile = hints_of<Body>.tile_threads;

}  // namespace ashlar::detail::inline device

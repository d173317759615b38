#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ashlar/io/snapshot.hpp"

namespace ashlar {

class StoredState;

/// How a picture colours values.
enum class ColourMap : std::uint8_t {
    viridis,    ///< from dark violet to yellow
    diverging,  ///< from blue through white to red; its default range has zero in the middle
};

/// What a picture shows.
struct ImageOptions {
    std::string component{};           ///< a component's name; default: the first
    int axis = 2;                      ///< normal to the slice, in 3D only
    std::optional<double> position{};  ///< along `axis`, in 3D only; default: the middle
    std::optional<double> lowest{};    ///< of the colour range; default: the least value shown
    std::optional<double> highest{};   ///< default: the greatest value shown
    int pixels = 768;                  ///< along the longer side of the slice, without the margins
    bool logarithmic = false;          ///< a logarithmic scale, on which values that are not positive are grey
    ColourMap colours = ColourMap::viridis;
    bool light_background = false;
    /// A zoom: the low and then the high corner of what is shown, along the picture's own axes. Default: all.
    std::vector<double> window{};
};

/// Throws if this build cannot write pictures, so that a run can be refused before its first step.
void require_png();

/// @cond LIBRARY
/// Throws unless the options suit the mesh, for the same purpose.
void require_picturable(const Geometry& geometry, const ImageOptions& options);
/// @endcond

/// Writes a PNG of one component: a slice in 3D, the whole domain in 2D, a line plot in 1D. Its bytes do not depend on
/// boxes or ranks, and its size does not depend on the values, the time or the levels. It appears whole or not at all.
/// Throws if `path` exists, the options do not suit the snapshot, or the build has no libpng. Collective.
void write_image(const std::string& path, const Snapshot& snapshot, const ImageOptions& options = {});
/// The same from a file, without its particles. Involves no other rank.
void write_image(const std::string& path, const StoredState& state, const ImageOptions& options = {});

}  // namespace ashlar

#pragma once

#include "ashlar/io/image.hpp"
#include "ashlar/io/picture/plane.hpp"

namespace ashlar::detail::inline io {

/// One component of a snapshot, sampled at the centre of each pixel from the finest level there.
struct Slice {
    static constexpr int no_level = -1;
    static constexpr int fewest_pixels = 64;  ///< along the longer side
    static constexpr int most_pixels = 8192;

    std::string name;
    Geometry geometry;  ///< of level 0
    Plane plane;
    double position = 0;  ///< along the normal
    int level_count = 0;
    int width = 0;
    int height = 0;  ///< 1 in 1D
    std::vector<int> levels{};
    std::vector<double> values{};     ///< zero where there is no level
    std::vector<double> fractions{};  ///< of fluid; empty if there is no body

    struct Dots {
        std::string species;
        std::vector<Index> pixels;
    };
    std::vector<Dots> dots{};

    [[nodiscard]] bool is_line() const { return geometry.dimensions() == 1; }
    /// The place of a pixel in `levels` and `values`. Rows count upwards.
    [[nodiscard]] std::size_t pixel(int column, int row) const { return std::size_t(row) * width + column; }
    [[nodiscard]] double fraction_at(std::size_t place) const { return fractions.empty() ? 1 : fractions[place]; }
    /// `no_level` beyond the edges.
    [[nodiscard]] int level_at(int column, int row) const {
        return column >= 0 && column < width && row >= 0 && row < height ? levels[pixel(column, row)] : no_level;
    }
};

/// With its place and size, but no name and no pixels. Throws unless the options suit the mesh.
Slice empty_slice(const Geometry& coarsest, const ImageOptions& options);

/// `snapshot` must be valid. Collective; all ranks get the result.
Slice take_slice(const Snapshot& snapshot, const ImageOptions& options);
/// Involves no other rank.
Slice take_slice(const StoredState& state, const ImageOptions& options);

}  // namespace ashlar::detail::inline io

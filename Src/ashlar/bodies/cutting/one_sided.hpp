#pragma once

#include <array>

#include "ashlar/geometry/axes/vectors.hpp"
#include "ashlar/mesh/cut_cells.hpp"

namespace ashlar::detail::inline bodies {

/// A cell as it is cut by itself, before its neighbours have a say in its apertures. On an r-z mesh its measures are
/// those of the plane.
struct OneSided {
    CutCell cell;
    /// A bit for each side on which some fluid was closed off, being behind a thin wall.
    int trimmed = 0;

    /// Those of `CutCells::whole` and `CutCells::covered`.
    static std::array<OneSided, 2> uncut() {
        std::array<OneSided, 2> both{};
        both[CutCells::whole].cell = {
            .fraction = 1, .centroid = {}, .apertures = {1, 1, 1, 1, 1, 1}, .wall = {}, .wall_centroid = {}};
        return both;
    }
};

/// The face between two cells, as both must have it.
struct SharedFace {
    double aperture;
    double next;  ///< as in `CutCell::side_centroids`
    double last;

    /// It is the smaller of their two views. Where they kept different sides of a thin wall, it is closed.
    ASHLAR_INLINE static SharedFace between(const OneSided& own, int side, const OneSided& other) {
        const auto view = [](const CutCell& cell, int of) {
            return SharedFace{cell.apertures[of], cell.side_centroids[of][0], cell.side_centroids[of][1]};
        };
        const SharedFace low = side % 2 == 1 ? view(own.cell, side) : view(other.cell, side ^ 1);
        const SharedFace high = side % 2 == 1 ? view(other.cell, side ^ 1) : view(own.cell, side);
        const bool agree = low.aperture == high.aperture && low.next == high.next && low.last == high.last;
        if (!agree && (own.trimmed >> side & other.trimmed >> (side ^ 1) & 1) != 0) return {0, 0, 0};
        const bool takes_low = low.aperture <= high.aperture;
        return {choose(takes_low, low.aperture, high.aperture), choose(takes_low, low.next, high.next),
                choose(takes_low, low.last, high.last)};
    }
};

/// Adds up the pieces of a cell's wall.
struct WallSum {
    double area = 0;
    Point moment;
    double largest = -1;
    int body = 0;  ///< of the largest piece

    ASHLAR_INLINE void add(double piece, Point centroid, int its_body) {
        area += piece;
        moment = moment + piece * centroid;
        if (piece <= largest) return;
        largest = piece;
        body = its_body;
    }
    ASHLAR_INLINE void store(CutCell& cell) const {
        cell.wall_area = area;
        cell.wall_centroid = (1 / greater(area, 1e-200)) * moment;
        cell.body = body;
    }
};

/// Of a whole side across `axis`.
ASHLAR_INLINE double side_area(Point widths, int axis) { return widths[(axis + 1) % 3] * widths[(axis + 2) % 3]; }

/// The corners of a cube that can be reached from the first of `corners`. Bit `8 * axis + corner` of `links` says that
/// the edge from that corner along that axis is open.
ASHLAR_INLINE int connected_corners(int corners, int links) {
    int found = corners & -corners;
    for (int before = 0; found != before;) {
        before = found;
        for (int axis = 0; axis < 3; ++axis) {
            const int low_ends = links >> 8 * axis & 0xff;
            found |= (found & low_ends) << (1 << axis) | (found >> (1 << axis) & low_ends);
        }
    }
    return found;
}

}  // namespace ashlar::detail::inline bodies

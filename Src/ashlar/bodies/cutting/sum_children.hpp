#pragma once

// Makes a cell from its children, so that all levels have the same volumes. If a wall parts the children, the cell
// keeps all their fluid, and the openings of the largest part alone.

#include "ashlar/base/support/no_unroll.hpp"
#include "ashlar/bodies/cutting/one_sided.hpp"

namespace ashlar::detail::inline bodies {

struct SumChildren {
    const int* slots;
    const OneSided* children;
    Index ratio;  ///< 1 or 2
    Point child_widths;
    OneSided* cuts;

    // Along an axis that is not refined, two corners of the cube have the same child.
    ASHLAR_INLINE const OneSided& child(std::int64_t n, int corner) const {
        return children[slots[n * ratio.product() + Box::of_extent(ratio).ordinal(corner_of(corner) * (ratio - 1))]];
    }
    ASHLAR_INLINE Point in_parent(int corner, Point offset) const {
        const Point halved = as_point(ratio - 1);
        return offset + times(halved, 0.5 * (as_point(corner_of(corner)) - offset) - Point{0.25, 0.25, 0.25});
    }

    // Also returns which children are joined, for `connected_corners`.
    ASHLAR_INLINE int sum_volume_and_wall(std::int64_t n, CutCell& cut) const {
        const double repeats = 8.0 / double(ratio.product());
        double volume = 0;
        Point moment;
        WallSum wall;
        int links = 0;
        cut.is_altered = false;
        ASHLAR_NO_UNROLL
        for (int corner = 0; corner < 8; ++corner) {
            const OneSided& own = child(n, corner);
            if (own.cell.fraction == 0) continue;
            volume += own.cell.fraction;
            moment = moment + own.cell.fraction * in_parent(corner, own.cell.centroid);
            wall.add(own.cell.wall_area / repeats, in_parent(corner, own.cell.wall_centroid), own.cell.body);
            cut.is_altered = cut.is_altered || own.cell.is_altered;
            ASHLAR_NO_UNROLL
            for (int axis = 0; axis < 3; ++axis) {
                const int side = 2 * axis + (~corner >> axis & 1);
                bool is_open = true;
                if (ratio[axis] == 2) {
                    const OneSided& other = child(n, corner ^ 1 << axis);
                    const double aperture = SharedFace::between(own, side, other).aperture;
                    wall.add((own.cell.apertures[side] - aperture) * side_area(child_widths, axis) / repeats,
                             in_parent(corner, own.cell.side_centroid(side)), other.cell.body);
                    is_open = aperture > 0;
                }
                if (is_open && side % 2 == 1) links |= 1 << (8 * axis + corner);
            }
        }
        cut.fraction = volume / 8;
        cut.centroid = (1 / greater(volume, 1e-200)) * moment;
        wall.store(cut);
        if (volume == 0)  // its neighbour may take its wall, and asks whose that is
            for (int corner = 0; corner < 8; ++corner) cut.body = greater(cut.body, child(n, corner).cell.body);
        return links;
    }

    ASHLAR_INLINE int largest_part(std::int64_t n, int links, CutCell& cut) const {
        int largest = 0;
        double most = 0;
        for (int left = 0xff; left != 0;) {
            const int part = connected_corners(left, links);
            left &= ~part;
            double volume = 0;
            for (int corner = 0; corner < 8; ++corner) volume += (part >> corner & 1) * child(n, corner).cell.fraction;
            if (volume > 0 && most > 0) cut.is_altered = true;
            if (volume > most) largest = part;
            most = greater(most, volume);
        }
        return largest;
    }

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        OneSided& cut = cuts[n];
        const int kept = largest_part(n, sum_volume_and_wall(n, cut.cell), cut.cell);
        cut.trimmed = 0;
        ASHLAR_NO_UNROLL
        for (int side = 0; side < 6; ++side) {
            const int axis = side / 2;
            double area = 0;
            Point moment;
            ASHLAR_NO_UNROLL
            for (int corner = 0; corner < 8; ++corner) {
                if ((corner >> axis & 1) != side % 2) continue;
                const OneSided& own = child(n, corner);
                const double aperture = own.cell.apertures[side];
                const bool is_kept = (kept >> corner & 1) != 0;
                cut.trimmed |= (is_kept ? own.trimmed >> side & 1 : int{aperture > 0}) << side;
                if (!is_kept) continue;
                area += aperture;
                moment = moment + aperture * in_parent(corner, own.cell.side_centroid(side));
            }
            cut.cell.apertures[side] = area / 4;
            cut.cell.side_centroids[side][0] = moment[(axis + 1) % 3] / greater(area, 1e-200);
            cut.cell.side_centroids[side][1] = moment[(axis + 2) % 3] / greater(area, 1e-200);
        }
    }
};

}  // namespace ashlar::detail::inline bodies

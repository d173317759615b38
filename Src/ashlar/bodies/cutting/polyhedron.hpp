#pragma once

// Cuts a cell of the finest level. The fluid is the polyhedron that joins the crossings on the edges. If the corners in
// the fluid fall into parts that no open edge joins, the largest part is kept, so no wall is too thin to seal.

#include "ashlar/base/support/no_unroll.hpp"
#include "ashlar/bodies/cutting/crossings.hpp"
#include "ashlar/bodies/cutting/one_sided.hpp"

namespace ashlar::detail::inline bodies {

class Polyhedron {
public:
    ASHLAR_INLINE Polyhedron(const Crossings::OfCells& of, std::int64_t cell, int kept)
        : of_(of), cell_(cell), kept_(kept) {}

    /// It is cut into cones, which have its sides as their bases, and their tip on the wall.
    ASHLAR_INLINE void measure(Point widths, CutCell& cut) const {
        // One wall seldom runs around two opposite corners, so those have a tip each.
        const int lost = ~kept_ & 0xff;
        const bool has_two_walls = lost == 0x81 || lost == 0x42 || lost == 0x24 || lost == 0x18;
        const Point tip = mean_crossing(has_two_walls ? 0x0f : 0xff);
        const Point far_tip = has_two_walls ? mean_crossing(0xf0) : tip;
        double volume = 0;
        Point moment;
        WallSum wall;
        ASHLAR_NO_UNROLL
        for (int side = 0; side < 6; ++side) {
            const int axis = side / 2;
            double area = 0;
            Point side_moment;
            const auto add_triangle = [&](Point a, Point b, Point c) {
                const double piece = std::abs(cross(b - a, c - a)[axis]) / 2;
                area += piece;
                side_moment = side_moment + piece / 3 * (a + b + c);
            };
            const auto add_wall = [&](Point a, Point b, int lost_corner, int body) {
                const Point own = has_two_walls && lost_corner >= 4 ? far_tip : tip;
                wall.add(length_of(cross(times(a - own, widths), times(b - own, widths))) / 2,
                         (1.0 / 3) * (a + b + own), body);
                const double cone = std::abs(inner(own - tip, cross(a - tip, b - tip))) / 6;
                volume += cone;
                moment = moment + cone / 4 * (a + b + own + tip);
            };
            if (walk_around(side, add_triangle, add_wall)) area = 1;
            const Point centroid = (1 / greater(area, 1e-200)) * side_moment;
            cut.apertures[side] = lesser(area, 1.0);
            cut.side_centroids[side][0] = centroid[(axis + 1) % 3];
            cut.side_centroids[side][1] = centroid[(axis + 2) % 3];
            const double cone = area * std::abs(side % 2 - 0.5 - tip[axis]) / 3;
            volume += cone;
            moment = moment + cone / 4 * (3 * cut.side_centroid(side) + tip);
        }
        cut.fraction = kept_ == 0xff ? 1 : lesser(volume, 1.0);
        cut.centroid = (1 / greater(volume, 1e-200)) * moment;
        wall.store(cut);
    }

    /// The `turn`th corner on the way around a side.
    ASHLAR_INLINE static int corner_at(int side, int turn) {
        const int axis = side / 2;
        return side % 2 << axis | ((turn + 1) >> 1 & 1) << (axis + 1) % 3 | (turn >> 1 & 1) << (axis + 2) % 3;
    }

private:
    ASHLAR_INLINE bool keeps(int corner) const { return (kept_ >> corner & 1) != 0; }
    ASHLAR_INLINE static Point place_of(int corner) { return as_point(corner_of(corner)) - Point{0.5, 0.5, 0.5}; }
    ASHLAR_INLINE Point crossing(int corner, int axis) const {
        const double share = lesser(of_.from(cell_, corner, axis).share, 1.0);
        return place_of(corner) + ((corner >> axis & 1) != 0 ? -share : share) * as_point(Index::unit(axis));
    }

    // Of the edges from a kept corner to one of the others that is among `ends`.
    ASHLAR_INLINE Point mean_crossing(int ends) const {
        Point sum;
        int count = 0;
        ASHLAR_NO_UNROLL
        for (int way = 0; way < 24; ++way) {
            const int corner = way % 8;
            if (!keeps(corner) || ((ends & ~kept_) >> (corner ^ 1 << way / 8) & 1) == 0) continue;
            sum = sum + crossing(corner, way / 8);
            ++count;
        }
        const double parts = greater(count, 1);
        return {sum.x / parts, sum.y / parts, sum.z / parts};
    }

    // Each run of kept corners around a side is a polygon, closed by a piece of the wall. Returns whether all are kept.
    template <class AddTriangle, class AddWall>
    ASHLAR_INLINE bool walk_around(int side, const AddTriangle& add_triangle, const AddWall& add_wall) const {
        const auto corner = [side](int turn) { return corner_at(side, turn & 3); };
        const auto axis_after = [side](int turn) { return (side / 2 + 1 + (turn & 1)) % 3; };
        bool is_whole = true;
        ASHLAR_NO_UNROLL
        for (int first = 0; first < 4; ++first) {
            is_whole = is_whole && keeps(corner(first));
            if (!keeps(corner(first)) || keeps(corner(first + 3))) continue;
            const Point entry = crossing(corner(first), axis_after(first + 3));
            for (int turn = first;; ++turn) {
                const bool is_last = !keeps(corner(turn + 1));
                const Point next = is_last ? crossing(corner(turn), axis_after(turn)) : place_of(corner(turn + 1));
                add_triangle(entry, place_of(corner(turn)), next);
                if (!is_last) continue;
                add_wall(next, entry, corner(turn + 1), of_.from(cell_, corner(turn), axis_after(turn)).body);
                break;
            }
        }
        return is_whole;
    }

    const Crossings::OfCells& of_;
    std::int64_t cell_;
    int kept_;
};

struct CutPolyhedra {
    Crossings::OfCells of;
    Point widths;
    OneSided* cuts;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        int in_fluid = 0;
        for (int corner = 0; corner < 8; ++corner) in_fluid |= int{of.is_fluid(n, corner)} << corner;
        int links = 0;
        for (int way = 0; way < 24; ++way) {
            const int low = way % 8;
            const int high = low | 1 << way / 8;
            if (high != low && (in_fluid >> low & in_fluid >> high & 1) != 0 && of.from(n, low, way / 8).share > 1)
                links |= 1 << way;
        }

        // If there are several parts, each is measured in turn, and the largest once more.
        OneSided& cut = cuts[n];
        int kept = 0;
        int largest = 0;
        double most = -1;
        int parts = 0;
        for (int left = in_fluid;; left &= ~kept) {
            kept = left != 0 ? connected_corners(left, links) : largest;
            Polyhedron(of, n, kept).measure(widths, cut.cell);
            if (left == 0 || kept == in_fluid) break;
            parts += int{cut.cell.fraction > 0};
            if (cut.cell.fraction > most) largest = kept;
            most = greater(most, cut.cell.fraction);
        }
        cut.cell.is_altered = parts > 1;
        cut.trimmed = 0;
        for (int side = 0; side < 6; ++side) {
            if (cut.cell.fraction == 0) cut.cell.apertures[side] = 0;
            for (int turn = 0; turn < 4; ++turn)
                cut.trimmed |= ((in_fluid & ~kept) >> Polyhedron::corner_at(side, turn) & 1) << side;
        }
    }
};

}  // namespace ashlar::detail::inline bodies

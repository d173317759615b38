#include "ashlar/bodies/surface/wall_pieces.hpp"

#include <algorithm>
#include <tuple>

#include "ashlar/amr/uncovered.hpp"
#include "ashlar/mesh/kernel/point_list.hpp"
#include "ashlar/mesh/kernel/wall_of_cell.hpp"
#include "ashlar/mesh/layout/cut_table.hpp"

namespace ashlar::detail::inline bodies {
namespace {

struct HasOpenWall {
    CutCells cuts;
    Views<const int> open_cells;  // with no slots if all are

    ASHLAR_INLINE bool operator()(int box, Index cell) const {
        return cuts.is_cut(cell) && (open_cells.slots == nullptr || open_cells[box](cell) != 0);
    }
};

// In units of its cell.
struct PlaneInCell {
    Index cell;
    int body;
    Point centroid;
    Point normal;
};

struct FindPlanes {
    const ListedPoint* cells;
    CutCells cuts;
    Point widths;
    PlaneInCell* planes;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        const CutCell& cut = cuts[cells[n].point];
        planes[n] = {cells[n].point, cut.body, cut.wall_centroid, direction_of(times(cut.wall, widths))};
    }
};

// Where the plane meets the cell's edges. The cell is taken a little large, so that a wall on one of its sides has
// some.
WallPiece piece_of(const PlaneInCell& plane, const CutPlaces& places, int level, int dimensions) {
    std::vector<Point> corners;
    const auto corner = [&](int number) {
        return (1 + 1e-9) * times(as_point(corner_of(number)) - Point{0.5, 0.5, 0.5}, {1, 1, dimensions - 2.0}) -
               plane.centroid;
    };
    for (int low = 0; low < 1 << dimensions; ++low)
        for (int axis = 0; axis < dimensions; ++axis) {
            const Point from = corner(low);
            const Point to = corner(low | 1 << axis);
            const double before = inner(from, plane.normal);
            const double after = inner(to, plane.normal);
            if ((before > 0) != (after > 0)) corners.push_back(from + before / (before - after) * (to - from));
        }
    if (corners.empty()) corners.emplace_back();
    Point middle;
    for (const Point at : corners) middle = middle + (1.0 / double(corners.size())) * at;
    const Point start = corners.front() - middle;
    std::ranges::sort(corners, {}, [&](Point at) {
        return std::atan2(inner(cross(at - middle, start), plane.normal), inner(at - middle, start));
    });
    WallPiece piece{level, plane.cell, plane.body, std::min(int(corners.size()), 6), {}};
    for (int n = 0; n < piece.count; ++n) piece.corners[n] = places.position(plane.cell, plane.centroid + corners[n]);
    return piece;
}

void append_pieces(const Layout& layout, const Views<const int>& open_cells, std::vector<WallPiece>& pieces) {
    const char* label = "body: find the surface";
    if (!layout.has_body()) return;
    const CutPlaces places = CutPlaces::of(layout);
    const DeviceArray<ListedPoint> cells =
        list_points(label, points_near_wall(layout, 0), HasOpenWall{layout.cut_cells(), open_cells});
    DeviceArray<PlaneInCell> planes(layout.runtime(), cells.size());
    launch_indices(label, layout.runtime(), std::ssize(cells),
                   FindPlanes{cells.data(), layout.cut_cells(), places.widths, planes.data()});
    for (const PlaneInCell& plane : planes.to_host())
        pieces.push_back(piece_of(plane, places, layout.level(), layout.geometry().dimensions()));
}

}  // namespace

std::vector<WallPiece> wall_pieces(const Hierarchy& hierarchy) {
    std::vector<WallPiece> pieces;
    for (const Level& level : hierarchy.levels()) {
        const Field<int> is_open = uncovered_cells(hierarchy, level);
        append_pieces(level.layout, is_open.views(0), pieces);
    }
    return pieces;
}

std::vector<WallPiece> wall_pieces(const Layout& layout) {
    std::vector<WallPiece> pieces;
    append_pieces(layout, {}, pieces);
    return pieces;
}

void put_in_order(std::vector<WallPiece>& pieces) {
    std::ranges::sort(pieces, {},
                      [](const WallPiece& one) { return std::tuple(one.level, one.cell.z, one.cell.y, one.cell.x); });
}

}  // namespace ashlar::detail::inline bodies

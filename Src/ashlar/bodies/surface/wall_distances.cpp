#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/no_unroll.hpp"
#include "ashlar/bodies/cut_fields.hpp"
#include "ashlar/bodies/surface/triangle_tree.hpp"
#include "ashlar/bodies/surface/wall_pieces.hpp"
#include "ashlar/device/launch/per_thread.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/kernel/cut_stencil.hpp"
#include "ashlar/mesh/kernel/wall_of_cell.hpp"

namespace ashlar {
namespace detail::inline bodies {
namespace {

// These three give squares of distances.
ASHLAR_INLINE double gap_to_box(Point at, Point lo, Point hi) {
    const Point outside = highest(highest(lo - at, at - hi), {});
    return inner(outside, outside);
}

// From the origin.
ASHLAR_INLINE double gap_to_segment(Point a, Point b) {
    const Point way = b - a;
    const Point nearest =
        a + lesser(greater(-inner(a, way), 0.0), inner(way, way)) / greater(inner(way, way), 1e-200) * way;
    return inner(nearest, nearest);
}

ASHLAR_INLINE double gap_to_triangle(Point a, Point b, Point c) {
    const Point normal = direction_of(cross(b - a, c - a));
    if (inner(cross(a, b), normal) > 0 && inner(cross(b, c), normal) > 0 && inner(cross(c, a), normal) > 0)
        return square(inner(a, normal));
    return lesser(gap_to_segment(a, b), lesser(gap_to_segment(b, c), gap_to_segment(c, a)));
}

struct FindDistances {
    TriangleTree tree;
    CutCells cuts;
    CutPlaces places;  // from the tree's origin
    Point periods;     // zero along the other axes

    // To a corner in the leaf that the nearer boxes lead to. It spares the search most of the tree.
    ASHLAR_INLINE double first_bound(Point at) const {
        int place = 0;
        const auto gap = [&](int node) {
            return gap_to_box(at, tree.nodes[node].lo.point(), tree.nodes[node].hi.point());
        };
        while (tree.nodes[place].after != place + 1) {
            const int second = tree.nodes[place + 1].after;
            place = gap(place + 1) <= gap(second) ? place + 1 : second;
        }
        const Point way = tree.triangles[tree.nodes[place].first].corners[0].point() - at;
        return inner(way, way);
    }

    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> distance) const {
        const Point centre = places.position({i, j, k}, {});
        const Point shifts = per_thread(periods);
        double least = first_bound(centre);
        ASHLAR_NO_UNROLL
        for (int image = 0; image < block_cells; ++image) {
            const Point step = as_point(block_offset(image));
            const Point shift = times(step, shifts);
            if (int{shift.x != 0} + int{shift.y != 0} + int{shift.z != 0} != inner(step, step)) continue;
            const Point at = centre + shift;
            tree.search([&](Point lo, Point hi) { return gap_to_box(at, lo, hi) < least; },
                        [&](Point a, Point b, Point c) {
                            least = lesser(least, gap_to_triangle(a - at, b - at, c - at));
                            return false;
                        });
        }
        const CutCell& cut = per_thread(cuts)[{i, j, k}];
        const bool is_solid = cut.fraction == 0 || inner(times(cut.wall_centroid, places.widths), cut.wall) < 0;
        distance(i, j, k) = (is_solid ? -1 : 1) * std::sqrt(least);
    }
};

// The walls of all ranks. Its corners are in single precision, so they count from one of them.
class WallTree {
public:
    WallTree(const Runtime& runtime, const std::vector<WallPiece>& own) {
        std::vector<WallPiece> pieces = runtime.ranks().all_gather(own);
        if (pieces.empty()) fail("there is no distance to a wall, because no body cuts the mesh");
        put_in_order(pieces);
        origin_ = pieces.front().corners[0];
        std::vector<Triangle> triangles;
        for (const WallPiece& piece : pieces) {
            const auto corner = [&](int n) {
                const Point at = piece.corners[lesser(n, piece.count - 1)] - origin_;
                return Vertex{float(at.x), float(at.y), float(at.z)};
            };
            for (int n = 2; n < greater(piece.count, 3); ++n)
                triangles.push_back({{corner(0), corner(n - 1), corner(n)}});
        }
        nodes_ = DeviceArray<TriangleTree::Node>(runtime, TriangleTree::build(triangles));
        triangles_ = DeviceArray<Triangle>(runtime, triangles);
    }

    void store_distances(Field<double>& field) const {
        if (field.centring() != Centring::cell() || field.components() != 1)
            fail("distances to a wall need a field on cells with one component, which '{}' is not", field.name());
        const Geometry& geometry = field.geometry();
        CutPlaces places = CutPlaces::of(field.layout());
        places.origin = places.origin - origin_;
        for_each_cell(
            "distance to the wall", writes(field),
            FindDistances{{nodes_.data(), triangles_.data()},
                          field.layout().cut_cells(),
                          places,
                          times(geometry.hi() - geometry.lo(), as_point(geometry.periodic() * geometry.active()))});
    }

private:
    Point origin_;
    DeviceArray<TriangleTree::Node> nodes_;
    DeviceArray<Triangle> triangles_;
};

}  // namespace
}  // namespace detail::inline bodies

void store_wall_distances(AmrField<double>& field) {
    const Hierarchy& hierarchy = field.hierarchy();
    const detail::WallTree walls(hierarchy.runtime(), detail::wall_pieces(hierarchy));
    for (const Level& level : hierarchy.levels()) walls.store_distances(field[level]);
}

void store_wall_distances(Field<double>& field) {
    detail::WallTree(field.runtime(), detail::wall_pieces(field.layout())).store_distances(field);
}

}  // namespace ashlar

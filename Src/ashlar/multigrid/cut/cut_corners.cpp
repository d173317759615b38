#include "ashlar/multigrid/cut/cut_corners.hpp"

#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/layout/cut_table.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

ASHLAR_INLINE Point mixed_products(Point a) { return {a.y * a.z, a.x * a.z, a.x * a.y}; }

// A choice between whole points would put them in a GPU's memory.
ASHLAR_INLINE Point either(bool takes_first, Point a, Point b) {
    return {choose(takes_first, a.x, b.x), choose(takes_first, a.y, b.y), choose(takes_first, a.z, b.z)};
}

struct Moments {
    double size = 0;
    Point first;
    Point mixed;

    ASHLAR_INLINE Point covariances() const {
        const double per_size = 1 / greater(size, 1e-100);
        return per_size * mixed - mixed_products(per_size * first);
    }
};

// It takes the wall for a plane. The fluid is then a cone over each side, with its tip on the wall, and each side a fan
// of triangles. Places count from that tip.
struct FindTwists {
    const CutCell* records;
    CutCorners::Twists* twists;

    ASHLAR_INLINE static Moments of_side(int side, Point tip, Point normal) {
        const int axis = side / 2;
        const auto corner = [&](int turn) {
            const Index place = (side % 2 * Index::unit(axis))
                                    .with((axis + 1) % 3, (turn + 1) >> 1 & 1)
                                    .with((axis + 2) % 3, turn >> 1 & 1);
            return as_point(place) - Point{0.5, 0.5, 0.5} - tip;
        };
        Point hub = corner(0);
        Moments sums;
        ASHLAR_NO_UNROLL
        for (int turn = 0; turn < 8; ++turn) {
            Point from = corner(turn);
            Point to = corner(turn + 1);
            const double before = inner(from, normal);
            const double after = inner(to, normal);
            if (before > 0 && after > 0) continue;
            if (before > 0 || after > 0) {
                const Point crossing = from + before / (before - after) * (to - from);
                from = either(before > 0, crossing, from);
                to = either(before > 0, to, crossing);
                hub = either(turn < 4, crossing, hub);
            }
            if (turn < 4) continue;  // the first time around only finds the hub
            const double area = length_of(cross(from - hub, to - hub)) / 2;
            const Point sum = hub + from + to;
            sums.size += area;
            sums.first = sums.first + area / 3 * sum;
            sums.mixed =
                sums.mixed +
                area / 12 * (mixed_products(hub) + mixed_products(from) + mixed_products(to) + mixed_products(sum));
        }
        return sums;
    }

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        const CutCell& cut = records[n];
        const Point normal{cut.apertures[0] - cut.apertures[1], cut.apertures[2] - cut.apertures[3],
                           cut.apertures[4] - cut.apertures[5]};
        const bool has_plane = inner(normal, normal) > 0;
        Moments cell;
        ASHLAR_NO_UNROLL
        for (int side = 0; side < 6; ++side) {
            Moments base;
            if (has_plane) base = of_side(side, cut.wall_centroid, normal);
            twists[n].of_sides[side] = base.covariances()[side / 2];
            const double height = std::abs(side % 2 - 0.5 - cut.wall_centroid[side / 2]);
            cell = {cell.size + height / 3 * base.size, cell.first + height / 4 * base.first,
                    cell.mixed + height / 5 * base.mixed};
        }
        twists[n].of_cell = cell.covariances();
    }
};

}  // namespace

CutCorners CutCorners::of(const Layout& layout) {
    if (layout.geometry().dimensions() < 3) return {layout.cut_cells(), nullptr};
    struct Key : CacheKey<DeviceArray<Twists>> {};
    const auto& twists = layout.cached<Key>({}, [&] {
        const DeviceArray<CutCell>& records = layout.cut_table()->records();
        DeviceArray<Twists> found(layout.runtime(), records.size());
        launch_indices("multigrid: twists of cut cells", layout.runtime(), std::ssize(records),
                       FindTwists{records.data(), found.data()});
        return found;
    });
    return {layout.cut_cells(), twists.data()};
}

}  // namespace ashlar::detail::inline multigrid

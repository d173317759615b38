// The body within a closed surface. A place is inside if the surface winds around it. That is right for solids that
// overlap, for cavities, and for a surface that is inside out as a whole.

#include "ashlar/bodies/body.hpp"
#include "ashlar/bodies/shapes/shape.hpp"
#include "ashlar/bodies/surface/mending.hpp"
#include "ashlar/bodies/surface/stl.hpp"
#include "ashlar/bodies/surface/triangle_tree.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/device/launch/per_thread.hpp"

namespace ashlar {
namespace detail::inline bodies {
namespace {

// On which side of the edge from `a` to `b` the x axis passes. The sign is exact, and a tie is broken as if the axis
// lay a little towards y, and less towards z. So a ray through an edge or a corner meets just one of the facets there.
ASHLAR_INLINE int side_of_edge(Point a, Point b) {
    const auto sign = [](double left, double right) { return int{left > right} - int{left < right}; };
    const double left = a.y * b.z;
    const double right = a.z * b.y;
    if (left != right) return sign(left, right);
    if (const int rest = sign(std::fma(a.y, b.z, -left), std::fma(a.z, b.y, -right)); rest != 0) return rest;
    return a.z != b.z ? sign(a.z, b.z) : sign(b.y, a.y);
}

ASHLAR_INLINE bool is_enclosed(const TriangleTree& tree, Point at) {
    int winding = 0;
    tree.search([&](Point lo,
                    Point hi) { return at.y >= lo.y && at.y <= hi.y && at.z >= lo.z && at.z <= hi.z && at.x <= hi.x; },
                [&](Point a, Point b, Point c) {
                    const int side = side_of_edge(a - at, b - at);
                    if (side == side_of_edge(b - at, c - at) && side == side_of_edge(c - at, a - at) &&
                        side * inner(a - at, cross(b - a, c - a)) > 0)
                        winding += side;
                    return false;
                });
    return winding != 0;
}

ASHLAR_INLINE bool boxes_meet(Point lo, Point hi, Point other_lo, Point other_hi) {
    return lo.x <= other_hi.x && lo.y <= other_hi.y && lo.z <= other_hi.z && other_lo.x <= hi.x && other_lo.y <= hi.y &&
           other_lo.z <= hi.z;
}

struct ClassifySurface {
    TriangleTree tree;
    Frame frame;
    Places places;
    std::uint8_t* contents;

    ASHLAR_INLINE bool is_near(Point centre, Point half) const {
        const auto meets = [&](Point lo, Point hi) { return boxes_meet(lo, hi, centre - half, centre + half); };
        return tree.search(meets, [&](Point a, Point b, Point c) {
            const Point normal = cross(b - a, c - a);
            return meets(lowest(a, lowest(b, c)), highest(a, highest(b, c))) &&
                   std::abs(inner(normal, centre - a)) <= inner(magnitudes(normal), half);
        });
    }

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        Point lo;
        Point hi;
        places.find(n, lo, hi);
        const Frame in = per_thread(frame);
        const Point centre = in.local(0.5 * (lo + hi));
        const auto half = [&](Point row) { return 0.5001 * inner(magnitudes(row), hi - lo); };
        const bool is_mixed =
            places.kind != Places::Kind::nodes && is_near(centre, {half(in.x), half(in.y), half(in.z)});
        contents[n] = is_mixed ? std::uint8_t{mixed} : in.content(is_enclosed(tree, centre));
    }
};

struct TraceSurface {
    TriangleTree tree;
    Frame frame;
    Rays rays;
    Hit* hits;

    // The next facet from `start` on. One that is only grazed counts too, since the winding has the last word.
    ASHLAR_INLINE double next_facet(const Ray& ray, double start, Point& normal) const {
        constexpr double slack = 1e-9;
        const Point way = ray.to - ray.from;
        const Point lo = lowest(ray.from, ray.to);
        const Point hi = highest(ray.from, ray.to);
        double nearest = Hit::miss;
        tree.search([&](Point other_lo, Point other_hi) { return boxes_meet(lo, hi, other_lo, other_hi); },
                    [&](Point a, Point b, Point c) {
                        const Point facing = cross(b - a, c - a);
                        const double closing = inner(facing, way);
                        if (std::abs(closing) < 1e-200) return false;
                        const double share = inner(facing, a - ray.from) / closing;
                        if (share < start || share > 1 || share >= nearest) return false;
                        const Point turning = cross(ray.from - a, way);
                        const double to_b = -inner(c - a, turning) / closing;
                        const double to_c = inner(b - a, turning) / closing;
                        if (to_b < -slack || to_c < -slack || to_b + to_c > 1 + slack) return false;
                        nearest = share;
                        normal = (closing > 0 ? -1 : 1) * facing;
                        return false;
                    });
        return nearest;
    }

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        Hit& hit = hits[n];
        if (hit.share > 1) return;
        const Frame in = per_thread(frame);
        const Ray ray{in.local(rays.rays[n].from), in.local(rays.rays[n].to)};
        Point normal;
        double share = hit.share;
        // How far past a facet the ray looks to see whether it is in the solid: well clear of rounding.
        const auto nudge = [&] {
            const double closing = std::abs(inner(direction_of(normal), ray.to - ray.from));
            return greater(1e-10, closing > 0 ? 1e-13 * length_of(ray.from) / greater(closing, 1e-100) : 0);
        };
        for (bool is_fluid = rays.start_in_fluid;
             share <= 1 && (is_fluid || in.content(is_enclosed(tree, ray.at(share + nudge()))) == fluid);
             is_fluid = false)
            share = next_facet(ray, is_fluid ? share : share + 5e-11, normal);
        hit = {share, in.direction_in_space(normal), in.number()};
    }
};

class SurfaceShape final : public BodyShape {
public:
    SurfaceShape(const Runtime& runtime, std::vector<Triangle> triangles)
        : nodes_(runtime, TriangleTree::build(triangles)), triangles_(runtime, triangles) {}

    void classify(const Runtime& runtime, const Frame& frame, const Places& places,
                  std::uint8_t* contents) const override {
        launch_indices("body: classify", runtime, places.size(), ClassifySurface{tree(), frame, places, contents});
    }
    void trace(const Runtime& runtime, const Frame& frame, const Rays& rays, Hit* hits) const override {
        launch_indices("body: trace", runtime, rays.count, TraceSurface{tree(), frame, rays, hits});
    }

private:
    [[nodiscard]] TriangleTree tree() const { return {nodes_.data(), triangles_.data()}; }

    DeviceArray<TriangleTree::Node> nodes_;
    DeviceArray<Triangle> triangles_;
};

}  // namespace
}  // namespace detail::inline bodies

Body Body::stl(const Runtime& runtime, const std::string& path) {
    const Communicator& ranks = runtime.ranks();
    std::string bytes;
    ranks.together([&] {
        if (ranks.is_root()) bytes = detail::read_stl_file(path);
    });
    std::vector<detail::Triangle> triangles = detail::parse_stl(ranks.broadcast(std::move(bytes)), path);
    detail::close_surface(triangles, path);
    return Body(std::make_shared<detail::SurfaceShape>(runtime, std::move(triangles)));
}

}  // namespace ashlar

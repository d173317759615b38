#pragma once

// A shape that is given by a function, which is positive inside.

#include "ashlar/base/numerics/magnitude.hpp"
#include "ashlar/base/support/no_unroll.hpp"
#include "ashlar/bodies/shapes/shape.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/device/launch/per_thread.hpp"

namespace ashlar::detail::inline bodies {

/// Whether the function changes by no more than the distance moved. One value then settles a whole ball.
template <class Function>
inline constexpr bool is_distance = requires { Function::is_distance; };

ASHLAR_INLINE bool is_nan(double value) { return magnitude_bits(value) > std::uint64_t{0x7ff} << 52; }

/// Finite, so that it can be interpolated. NaN counts as outside.
ASHLAR_INLINE double bounded(double value) { return is_nan(value) ? -1e100 : lesser(greater(value, -1e100), 1e100); }

template <class Function>
struct ClassifyImplicit {
    Function function;
    Frame frame;
    Places places;
    std::uint8_t* contents;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        Point lo;
        Point hi;
        places.find(n, lo, hi);
        contents[n] = content_of(per_thread(frame), lo, hi);
    }

    ASHLAR_INLINE std::uint8_t content_of(const Frame& in, Point lo, Point hi) const {
        if constexpr (is_distance<Function>) {
            const double value = function(in.local(0.5 * (lo + hi)));
            const double reach = 0.5001 * length_of(hi - lo) * length_of(in.x);
            return std::abs(value) < reach ? std::uint8_t{mixed} : in.content(value > 0);
        } else {
            if (places.kind == Places::Kind::blocks) return mixed;
            // The centre, and then the corners.
            const int samples = places.kind == Places::Kind::nodes ? 1 : lo.z == hi.z ? 5 : 9;
            double least = 1e100;
            double most = -1e100;
            ASHLAR_NO_UNROLL
            for (int sample = 0; sample < samples; ++sample) {
                const Index corner = corner_of(sample - 1);
                const Point at{corner.x != 0 ? hi.x : lo.x, corner.y != 0 ? hi.y : lo.y, corner.z != 0 ? hi.z : lo.z};
                const double value = function(in.local(sample == 0 ? 0.5 * (lo + hi) : at));
                if (is_nan(value)) return undefined;
                least = lesser(least, bounded(value));
                most = greater(most, bounded(value));
            }
            // No thin part of a distance function can hide further from zero than this share of the samples' spread.
            const double margin = 0.75 * (most - least);
            return least - margin <= 0 && most + margin > 0 ? std::uint8_t{mixed} : in.content(least > 0);
        }
    }
};

template <class Function>
struct TraceImplicit {
    static constexpr double precision = 4e-14;

    Function function;
    Frame frame;
    Rays rays;
    Hit* hits;

    /// A place along a ray, with the function's value, whose sign is turned so that it rises into the solid.
    struct Sample {
        double share;
        double height;
        bool is_solid;
    };

    // Member by member, since a choice between whole samples would put them in a GPU's memory.
    ASHLAR_INLINE static Sample either(bool takes_first, Sample first, Sample second) {
        return {choose(takes_first, first.share, second.share), choose(takes_first, first.height, second.height),
                (takes_first && first.is_solid) || (!takes_first && second.is_solid)};
    }

    ASHLAR_INLINE double height_at(Point local) const {
        return (frame.is_inverted ? -1 : 1) * bounded(function(local));
    }
    ASHLAR_INLINE Sample sample(const Ray& ray, double share) const {
        const double height = height_at(share == 1 ? ray.to : ray.at(share));
        return {share, height, height > 0 || (frame.is_inverted && height == 0)};
    }

    // Looks for a solid place between two fluid ones, by closing in on the highest. Returns whether there is one.
    ASHLAR_INLINE bool find_peak(const Ray& ray, Sample& before, Sample& peak, double end) const {
        constexpr double golden = 0.381966011250105;
        while (end - before.share > 1e-9) {
            const bool is_ahead = end - peak.share > peak.share - before.share;
            const Sample next = sample(ray, peak.share + golden * ((is_ahead ? end : before.share) - peak.share));
            if (next.is_solid || next.height > peak.height) {
                before = either(is_ahead, peak, before);
                end = choose(is_ahead, end, peak.share);
                peak = next;
                if (next.is_solid) return true;
            } else {
                before = either(is_ahead, before, next);
                end = choose(is_ahead, next.share, end);
            }
        }
        return false;
    }

    // By the Illinois method, with a bisection whenever three steps have not halved the bracket.
    ASHLAR_INLINE double find_surface(const Ray& ray, Sample outside, Sample inside) const {
        double earlier_width = 2;
        bool was_solid = false;
        for (int step = 1; inside.share - outside.share > 2 * precision; ++step) {
            const double width = inside.share - outside.share;
            const double rise = inside.height - outside.height;
            const bool bisects = !(rise > 0) || (step % 3 == 0 && width > earlier_width / 2);
            if (step % 3 == 0) earlier_width = width;
            const double advance = bisects ? width / 2 : -outside.height / greater(rise, 1e-300) * width;
            const Sample next = sample(ray, outside.share + lesser(greater(advance, precision), width - precision));
            const double keeps = next.is_solid == was_solid && step > 1 ? 0.5 : 1;
            inside = either(next.is_solid, next, {inside.share, keeps * inside.height, true});
            outside = either(next.is_solid, {outside.share, keeps * outside.height, false}, next);
            was_solid = next.is_solid;
        }
        return inside.share;
    }

    // Between three samples in the fluid. If there is one, `middle` ends up before it, and `last` within it.
    ASHLAR_INLINE bool find_thin_wall(const Ray& ray, Sample first, Sample& middle, Sample& last) const {
        const double most = greater(middle.height, greater(first.height, last.height));
        const double least = lesser(middle.height, lesser(first.height, last.height));
        // It bends the line through them by about their least distance from it.
        const bool is_bent = 2 * middle.height - first.height - last.height > -most;
        ASHLAR_NO_UNROLL
        for (int place = 0; place < 3; ++place) {
            Sample before = either(place == 2, middle, first);
            Sample peak = middle;
            if (place != 1) {
                // Just within an end it bends the line too little, but the function then falls towards that end.
                const double at_end = choose(place == 0, first.height, last.height);
                if (at_end <= middle.height || -at_end > most - least) continue;
                peak = sample(ray, place == 0 ? first.share + 1e-7 * (1 - first.share) : 1 - 1e-7 * (1 - first.share));
                if (peak.height <= at_end) continue;
            } else if (!is_bent) {
                continue;
            }
            if (!peak.is_solid && !find_peak(ray, before, peak, place == 0 ? middle.share : 1)) continue;
            middle = before;
            last = peak;
            return true;
        }
        return false;
    }

    ASHLAR_INLINE double first_solid(const Ray& ray, double start) const {
        Sample first{};
        Sample middle{};
        Sample last{};
        for (int n = 0; n < 3 && !last.is_solid; ++n) {
            first = middle;
            middle = last;
            last = sample(ray, n == 0 ? start : n == 1 ? (start + 1) / 2 : 1);
        }
        if (last.share == start) return last.is_solid ? start : Hit::miss;
        if (!last.is_solid && !find_thin_wall(ray, first, middle, last)) return Hit::miss;
        return find_surface(ray, middle, last);
    }

    ASHLAR_INLINE Point downhill(Point local, double step) const {
        Point slope;
        ASHLAR_NO_UNROLL
        for (int side = 0; side < 6; ++side) {
            const Point way = as_point((2 * (side % 2) - 1) * Index::unit(side / 2));
            slope = slope - height_at(local + step * way) * way;
        }
        return slope;
    }

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        Hit& hit = hits[n];
        if (hit.share > 1) return;
        const Frame in = per_thread(frame);
        const Ray ray{in.local(rays.rays[n].from), in.local(rays.rays[n].to)};
        hit.share = first_solid(ray, hit.share);
        hit.body = in.number();
        if (!rays.need_normals || hit.share > 1) return;
        const Point at = ray.at(hit.share);
        hit.normal = in.direction_in_space(downhill(at, 1e-6 * length_of(ray.to - ray.from) + 1e-10 * length_of(at)));
    }
};

template <class Function>
class ImplicitShape : public BodyShape {
public:
    explicit ImplicitShape(const Function& function) : function_(function) {}

    void classify(const Runtime& runtime, const Frame& frame, const Places& places,
                  std::uint8_t* contents) const override {
        launch_indices("body: classify", runtime, places.size(),
                       ClassifyImplicit<Function>{function_, frame, places, contents});
    }
    void trace(const Runtime& runtime, const Frame& frame, const Rays& rays, Hit* hits) const override {
        launch_indices("body: trace", runtime, rays.count, TraceImplicit<Function>{function_, frame, rays, hits});
    }

private:
    Function function_;
};

}  // namespace ashlar::detail::inline bodies

#pragma once

// The ways to store or measure a residual. Each takes a launcher's body whose points return a PointResidual.

#include "ashlar/device/launch/launch.hpp"
#include "ashlar/device/launch/per_thread.hpp"
#include "ashlar/mesh/kernel/kernel_request.hpp"
#include "ashlar/mesh/kernel/largest_magnitude.hpp"
#include "ashlar/mesh/layout/metric_tables.hpp"

namespace ashlar::detail::inline multigrid {

struct PointResidual {
    double residual;
    double volume = 1;  ///< that the point stands for, in cells
    double weight = 1;  ///< with which it counts in the norm
};

/// What a body's points return in place of that, if one layer takes all components.
struct PointResiduals {
    PointResidual of[3];
};

template <class Body>
inline constexpr bool takes_all_components =
    std::is_same_v<decltype(std::declval<Body>().bind(0, 0)(0, 0, 0)), PointResiduals>;

/// Calls `use(component, residual)` for those that a body has found in `layer`.
template <class Use>
ASHLAR_INLINE void for_each_found(PointResidual found, int layer, int /*components*/, const Use& use) {
    use(layer, found);
}

template <class Use>
ASHLAR_INLINE void for_each_found(const PointResiduals& found, int /*layer*/, int components, const Use& use) {
    ASHLAR_UNROLL
    for (int n = 0; n < 3; ++n)
        if (n < components) use(n, found.of[n]);
}

/// For cells that differ. Their residuals count by volume in the norm too: per unit volume, those of the slivers at an
/// axis would be nothing but round-off long before the others are small.
template <class Body>
struct ByVolume {
    static constexpr LaunchHints hints = hints_of<Body>;

    Body body;
    VolumeShares shares;

    ASHLAR_INLINE auto bind(int box, int layer) const {
        ASHLAR_PER_THREAD(box);
        return [residual_at = body.bind(box, layer), of = per_thread(shares)](int i, int j, int k) {
            const double share = of.metric.volume({i, j, k}) * of.per_volume;
            return PointResidual{residual_at(i, j, k).residual, share, share};
        };
    }
};

/// Calls `use` with the body, or with it `ByVolume` unless the mesh is uniform.
template <class Body, class Use>
auto by_volume_if_need_be(const Layout& layout, const Body& body, const Use& use) {
    return layout.geometry().is_uniform() ? use(body) : use(ByVolume<Body>{body, VolumeShares::of(layout)});
}

template <class Body>
struct StoreDouble {
    static constexpr LaunchHints hints = hints_of<Body>;

    Body body;
    Views<double> to;

    ASHLAR_INLINE auto bind(int box, int layer) const {
        return [residual_at = body.bind(box, layer), r = to[box], layer](int i, int j, int k) {
            for_each_found(residual_at(i, j, k), layer, r.components,
                           [&](int n, PointResidual found) { r(i, j, k, n) = found.residual; });
        };
    }
};

template <class Body>
struct StoreFloat {
    static constexpr LaunchHints hints = hints_of<Body>;

    Body body;
    Views<float> to;
    double scale;

    ASHLAR_INLINE auto bind(int box, int layer) const {
        return [residual_at = body.bind(box, layer), r = to[box], layer, times = scale](int i, int j, int k) {
            std::uint64_t largest = 0;
            for_each_found(residual_at(i, j, k), layer, r.components, [&](int n, PointResidual found) {
                // Until the scale is known the value may not fit.
                const auto bits = std::bit_cast<std::int64_t>(found.residual * found.volume * times);
                constexpr auto sign = std::int64_t(std::uint64_t{1} << 63);
                constexpr auto most = std::int64_t{1023 + 100} << 52;
                r(i, j, k, n) = float(std::bit_cast<double>((bits & sign) | lesser(bits & ~sign, most)));
                largest = greater(largest, magnitude_bits(found.residual * found.weight));
            });
            return largest;
        };
    }
};

template <class Body>
struct Measure {
    static constexpr LaunchHints hints{.covers_whole_boxes = true};

    Body body;

    ASHLAR_INLINE auto bind(int box, int layer) const {
        return [residual_at = body.bind(box, layer)](int i, int j, int k) {
            const PointResidual found = residual_at(i, j, k);
            return magnitude_bits(found.residual * found.weight);
        };
    }
};

template <class Body>
void store_double(const char* label, const Body& body, Field<double>& r) {
    launch(label, KernelRequest(label, writes(r)).points(), takes_all_components<Body> ? 1 : r.components(),
           StoreDouble<Body>{body, r.views(0)});
    r.mark_written();
}

/// Also folds the `magnitude_bits` of the residuals into `largest`.
template <class Body>
void store_float(const char* label, const Body& body, double scale, Field<float>& r, Reduction& largest) {
    fold_into<Largest>(largest, label, KernelRequest(label, writes(r)).points(),
                       StoreFloat<Body>{body, r.views(0), scale}, takes_all_components<Body> ? 1 : r.components());
    r.mark_written();
}

/// The largest residual at the points of `field`, in so many components. Collective.
template <class Body>
double measure(const char* label, const Body& body, const FieldBase& field, int components) {
    const KernelRequest request(label, over(field.layout(), field.centring()));
    return largest_magnitude(field.runtime(),
                             fold_over<Largest>(label, request.points(), Measure<Body>{body}, components));
}

}  // namespace ashlar::detail::inline multigrid

#pragma once

// The ways to store or measure a residual. Each takes a launcher's body whose points return a PointResidual.

#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/kernel/kernel_request.hpp"
#include "ashlar/multigrid/setup/magnitude.hpp"

namespace ashlar::detail::inline multigrid {

struct PointResidual {
    double residual;
    double volume = 1;  ///< that the point stands for, in cells
};

template <class Body>
struct StoreDouble {
    static constexpr LaunchHints hints = hints_of<Body>;

    Body body;
    Views<double> to;
    int component;

    ASHLAR_INLINE auto bind(int box, int layer) const {
        return [residual_at = body.bind(box, layer), r = to[box], n = component](int i, int j, int k) {
            r(i, j, k, n) = residual_at(i, j, k).residual;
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
        return [residual_at = body.bind(box, layer), r = to[box], times = scale](int i, int j, int k) {
            const PointResidual found = residual_at(i, j, k);
            // Until the scale is known the value may not fit.
            const auto bits = std::bit_cast<std::int64_t>(found.residual * found.volume * times);
            constexpr auto sign = std::int64_t(std::uint64_t{1} << 63);
            constexpr auto most = std::int64_t{1023 + 100} << 52;
            r(i, j, k) = float(std::bit_cast<double>((bits & sign) | lesser(bits & ~sign, most)));
            return magnitude_bits(found.residual);
        };
    }
};

template <class Body>
struct Measure {
    static constexpr LaunchHints hints{.covers_whole_boxes = true};

    Body body;

    ASHLAR_INLINE auto bind(int box, int layer) const {
        return [residual_at = body.bind(box, layer)](int i, int j, int k) {
            return magnitude_bits(residual_at(i, j, k).residual);
        };
    }
};

template <class Body>
void store_double(const char* label, const Body& body, Field<double>& r, int component) {
    launch(label, KernelRequest(label, writes(r)).points(), 1, StoreDouble<Body>{body, r.views(0), component});
    r.mark_written();
}

/// Returns the `magnitude_bits` of this rank's largest residual.
template <class Body>
std::uint64_t store_float(const char* label, const Body& body, double scale, Field<float>& r) {
    r.mark_written();
    return fold_over<Largest>(label, KernelRequest(label, writes(r)).points(),
                              StoreFloat<Body>{body, r.views(0), scale});
}

/// The same with nothing kept, over the points of `field`.
template <class Body>
std::uint64_t measure(const char* label, const Body& body, const FieldBase& field) {
    return fold_over<Largest>(label, KernelRequest(label, over(field.layout(), field.centring())).points(),
                              Measure<Body>{body});
}

}  // namespace ashlar::detail::inline multigrid

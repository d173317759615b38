#pragma once

// The ways to keep or measure a residual. Each takes a body for the launchers whose points return an Imbalance.

#include "ashlar/mesh/kernel_request.hpp"
#include "ashlar/multigrid/magnitude.hpp"

namespace ashlar::detail {

struct Imbalance {
    double residual;
    double volume = 1;  ///< that the point stands for, in cells
};

template <class Body>
struct KeepWide {
    Body body;
    Views<double> to;
    int component;

    ASHLAR_INLINE auto bind(int box, int layer) const {
        return [imbalance = body.bind(box, layer), r = to[box], n = component](int i, int j, int k) {
            r(i, j, k, n) = imbalance(i, j, k).residual;
        };
    }
};

template <class Body>
struct KeepNarrow {
    Body body;
    Views<float> to;
    double scale;

    ASHLAR_INLINE auto bind(int box, int layer) const {
        return [imbalance = body.bind(box, layer), r = to[box], times = scale](int i, int j, int k) {
            const Imbalance found = imbalance(i, j, k);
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
    Body body;

    ASHLAR_INLINE auto bind(int box, int layer) const {
        return [imbalance = body.bind(box, layer)](int i, int j, int k) {
            return magnitude_bits(imbalance(i, j, k).residual);
        };
    }
};

template <class Body>
inline constexpr bool covers_whole_boxes<Measure<Body>> = true;
template <class Body>
inline constexpr bool covers_whole_boxes<KeepWide<Body>> = covers_whole_boxes<Body>;
template <class Body>
inline constexpr bool covers_whole_boxes<KeepNarrow<Body>> = covers_whole_boxes<Body>;

template <class Body>
void keep_wide(const char* label, const Body& body, Field<double>& r, int component) {
    launch(label, KernelRequest(label, writes(r)).points(), 1, KeepWide<Body>{body, r.views(0), component});
    r.mark_written();
}

/// Returns the `magnitude_bits` of this rank's largest residual.
template <class Body>
std::uint64_t keep_narrow(const char* label, const Body& body, double scale, Field<float>& r) {
    r.mark_written();
    return fold_over<Largest>(label, KernelRequest(label, writes(r)).points(),
                              KeepNarrow<Body>{body, r.views(0), scale});
}

/// The same with nothing kept, over the points of `field`.
template <class Body>
std::uint64_t measure(const char* label, const Body& body, const FieldBase& field) {
    return fold_over<Largest>(label, KernelRequest(label, over(field.layout(), field.centring())).points(),
                              Measure<Body>{body});
}

}  // namespace ashlar::detail

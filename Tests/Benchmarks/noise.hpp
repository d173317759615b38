#pragma once

#include <ashlar/ashlar.hpp>

namespace ashlar::bench {

/// From 0 to 1.
ASHLAR_INLINE double noise(std::uint64_t key) { return double(mix_bits(key) >> 11) * 0x1p-53; }

/// By a point's place in the domain, and the same in all components.
inline void set_to_noise(Field<double>& field) {
    const Box domain = field.centring().points(field.geometry().domain());
    for_each_cell("noise", writes(field), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> u) {
        const double value = noise(domain.ordinal({i, j, k}));
        for (int component = 0; component < u.components; ++component) u(i, j, k, component) = value;
    });
}

}  // namespace ashlar::bench

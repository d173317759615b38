#pragma once

#include "ashlar/mesh/view.hpp"

namespace ashlar::detail {

/// A linear profile across one coarse cell. Its children average to the cell's value, reproduce linear data, and
/// stay within the range of the cell's neighbours.
template <class T>
class Reconstruction {
public:
    /// With slopes along the axes where `axes` is 1.
    ASHLAR_INLINE Reconstruction(const View<const T>& coarse, Index cell, int component, Index ratio, Index axes)
        : centre_(coarse(cell, component)) {
        T lowest = centre_;
        T highest = centre_;
        // The monotonised central slope, per child.
        const auto slope = [&](Index step, int children) {
            const T before = coarse(cell - step, component);
            const T after = coarse(cell + step, component);
            lowest = lesser(lowest, lesser(before, after));
            highest = greater(highest, greater(before, after));
            const T rising = greater(T(0), 2 * lesser(centre_ - before, after - centre_));
            const T falling = lesser(T(0), 2 * greater(centre_ - before, after - centre_));
            return lesser(rising, greater(falling, (after - before) / 2)) / T(children);
        };
        x_ = slope({axes.x, 0, 0}, ratio.x);
        y_ = slope({0, axes.y, 0}, ratio.y);
        z_ = slope({0, 0, axes.z}, ratio.z);

        // Each slope keeps to the range by itself, but in a corner they add up.
        const T spread =
            (std::abs(x_) * T(ratio.x - 1) + std::abs(y_) * T(ratio.y - 1) + std::abs(z_) * T(ratio.z - 1)) / 2;
        if (spread <= lesser(highest - centre_, centre_ - lowest)) return;
        for (int k = -axes.z; k <= axes.z; ++k) {
            for (int j = -axes.y; j <= axes.y; ++j) {
                for (int i = -axes.x; i <= axes.x; ++i) {
                    const T neighbour = coarse(cell + Index(i, j, k), component);
                    lowest = lesser(lowest, neighbour);
                    highest = greater(highest, neighbour);
                }
            }
        }
        const T scale = lesser(T(1), lesser(highest - centre_, centre_ - lowest) / spread);
        x_ *= scale;
        y_ *= scale;
        z_ *= scale;
    }

    /// `child` counts from 0 to `ratio` - 1.
    ASHLAR_INLINE T at(Index child, Index ratio) const {
        const Index twice_offset = 2 * child + 1 - ratio;
        return centre_ + (x_ * T(twice_offset.x) + y_ * T(twice_offset.y) + z_ * T(twice_offset.z)) / 2;
    }

private:
    T centre_;
    T x_;
    T y_;
    T z_;
};

}  // namespace ashlar::detail

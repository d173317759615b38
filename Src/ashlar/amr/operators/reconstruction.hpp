#pragma once

// Profiles across one coarse cell, whose children average to the cell's value. All are symmetric to the bit, under
// mirrors and swaps of axes.

#include "ashlar/amr/interpolator.hpp"
#include "ashlar/amr/operators/limiter.hpp"
#include "ashlar/base/numerics/magnitude.hpp"

namespace ashlar::detail::inline amr {

/// It reproduces linear data, and stays within the range of the cell's neighbours.
template <class T>
class LinearReconstruction {
public:
    /// Limits the component by itself; see SharedLimiter for several.
    ASHLAR_INLINE LinearReconstruction(const Parent<T>& parent, int component) {
        const Variation<T> variation(parent, component);
        centre_ = variation.centre;
        slopes_ = variation.limit(variation.central).slopes;
    }

    /// `child` counts from 0 to `ratio` - 1.
    ASHLAR_INLINE T at(Index child, Index ratio) const { return centre_ + slopes_.rise(child, ratio); }

private:
    T centre_;
    Slopes<T> slopes_;
};

/// It is exact where the values are the cell averages of a quadratic.
template <class T>
class QuadraticReconstruction {
public:
    ASHLAR_INLINE QuadraticReconstruction(const Parent<T>& parent, int component)
        : centre_(parent.coarse(parent.cell, component)) {
        const auto opposite = [&](Index step) {
            return (parent.coarse(parent.cell + step, component) - centre_) +
                   (parent.coarse(parent.cell - step, component) - centre_);
        };
        const auto fit = [&](int axis) {
            const Index step = Index::unit(axis) * parent.axes;
            const Index one = Index::unit((axis + 1) % 3) * parent.axes;
            const Index other = Index::unit((axis + 2) % 3) * parent.axes;
            slope_[axis] =
                (parent.coarse(parent.cell + step, component) - parent.coarse(parent.cell - step, component)) / 2;
            bend_[axis] = opposite(step);
            twist_[axis] = (opposite(one + other) - opposite(one - other)) / 4;
        };
        fit(0);
        fit(1);
        fit(2);
    }

    ASHLAR_INLINE T at(Index child, Index ratio) const {
        const auto offset = [&](int axis) { return Slopes<T>::offset_of(child[axis % 3], ratio[axis % 3]); };
        const auto term = [&](int axis) {
            const T x = offset(axis);
            const T excess_square = x * x + (1 / T(square(ratio[axis])) - 1) / 12;
            return (x * slope_[axis] + excess_square / 2 * bend_[axis]) +
                   offset(axis + 1) * offset(axis + 2) * twist_[axis];
        };
        return centre_ + symmetric_sum(term(0), term(1), term(2));
    }

private:
    T centre_;
    T slope_[3]{};
    T bend_[3]{};
    T twist_[3]{};  // between the other two axes
};

/// A child's average of the polynomial, quartic along each axis, that has the averages of the coarse cells around it.
template <class T>
struct Quartic {
    /// What the five coarse cells along one axis count for. For a ratio of 2 or 4 they are exact in binary.
    struct Weights {
        double odd[2];
        double even[2];

        ASHLAR_INLINE Weights(int child, int ratio) {
            // By Bessel's formula, the profile less its mean, integrated from the cell's side to x, is
            // (x^2 - 1/4) (o1 / 2 + x e1 / 6 + (x^2 - 9/4) (o2 - 2 o1 + x (e2 - 4 e1) / 5) / 24), where o and e are
            // the odd and even differences to the neighbours at a distance of 1 and 2.
            const auto mean = [&](const auto& integral) {
                const auto to = [&](int side) {
                    const double x = double(side) / ratio - 0.5;
                    return (x * x - 0.25) * integral(x, x * x - 2.25);
                };
                return ratio * (to(child + 1) - to(child));
            };
            odd[0] = mean([](double /*x*/, double far) { return 6 - far; }) / 24;
            odd[1] = mean([](double /*x*/, double far) { return far; }) / 48;
            even[0] = mean([](double x, double far) { return x * (5 - far); }) / 30;
            even[1] = mean([](double x, double far) { return x * far; }) / 120;
        }

        ASHLAR_INLINE double operator()(int step) const {
            const double sign = step < 0 ? -1 : 1;
            if (step == 0) return 1 - 2 * (even[0] + even[1]);
            return step * step == 1 ? even[0] + sign * odd[0] : even[1] + sign * odd[1];
        }
    };

    // The terms are added as integers, in units of a small share of the largest, so that their order does not matter.
    ASHLAR_INLINE T operator()(Child child, const View<const T>& coarse) const {
        const Index reach = 2 * lesser(child.ratio - 1, 1);
        const double centre = coarse(child.parent, child.component);
        const auto for_each_difference = [&](const auto& visit) {
            for (int k = -reach.z; k <= reach.z; ++k)
                for (int j = -reach.y; j <= reach.y; ++j)
                    for (int i = -reach.x; i <= reach.x; ++i)
                        visit(i, j, k, coarse(child.parent + Index(i, j, k), child.component) - centre);
        };
        std::uint64_t largest = magnitude_bits(0x1p-900);
        for_each_difference([&](int, int, int, double rise) { largest = greater(largest, magnitude_bits(rise)); });
        const double unit = std::bit_cast<double>(largest >> 52 << 52);
        if (!is_finite(unit)) return T(std::bit_cast<double>(largest));

        const Weights x(child.offset.x, child.ratio.x);
        const Weights y(child.offset.y, child.ratio.y);
        const Weights z(child.offset.z, child.ratio.z);
        const double per_unit = 0x1p58 / unit;  // the weights' magnitudes add up to less than 8
        std::int64_t total = 0;
        for_each_difference(
            [&](int i, int j, int k, double rise) { total += std::int64_t(x(i) * y(j) * z(k) * (rise * per_unit)); });
        return T(centre + double(total) / per_unit);
    }
};

}  // namespace ashlar::detail::inline amr

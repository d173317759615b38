#pragma once

// The limited slopes with which a coarse cell is divided among its children.

#include <limits>

#include "ashlar/base/numerics/magnitude.hpp"
#include "ashlar/base/numerics/symmetric_sum.hpp"
#include "ashlar/mesh/view.hpp"

namespace ashlar::detail::inline amr {

/// The change of a linear profile across one coarse cell, along each axis.
template <class T>
struct Slopes {
    T along[3];

    /// How far a child lies above the cell's mean. `child` counts from 0 to `ratio` - 1.
    ASHLAR_INLINE T rise(Index child, Index ratio) const {
        const auto term = [&](int axis) { return along[axis] * offset_of(child[axis], ratio[axis]); };
        return symmetric_sum(term(0), term(1), term(2));
    }

    /// From the centre of a cell to that of a child, in widths of the cell.
    ASHLAR_INLINE static T offset_of(int child, int ratio) {
        // Children are many, and a division is slow.
        const T half_width = ratio == 2 ? T(0.25) : ratio == 4 ? T(0.125) : T(0.5) / T(ratio);
        return T(2 * child + 1 - ratio) * half_width;
    }
};

/// A coarse cell that is to be divided, with slopes along the axes where `axes` is 1.
template <class T>
struct Parent {
    View<const T> coarse;
    Index cell;
    Index ratio;
    Index axes;

    /// A component that a step has not written yet is NaN.
    [[nodiscard]] ASHLAR_INLINE bool has(int component) const { return is_finite(coarse(cell, component)); }
};

/// How one component varies around a coarse cell, and which slopes keep the children within its neighbours' range.
template <class T>
class Variation {
public:
    ASHLAR_INLINE Variation(const Parent<T>& parent, int component)
        : centre(parent.coarse(parent.cell, component)),
          parent_(parent),
          component_(component),
          lowest_(centre),
          highest_(centre) {
        ASHLAR_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            const Index step = Index::unit(axis) * parent.axes;
            const T before = parent.coarse(parent.cell - step, component);
            const T after = parent.coarse(parent.cell + step, component);
            lowest_ = lesser(lowest_, lesser(before, after));
            highest_ = greater(highest_, greater(before, after));
            central.along[axis] = (after - before) / 2;
            bend.along[axis] = ((after - centre) + (before - centre)) / 2;
        }
    }

    T centre;
    Slopes<T> central;
    Slopes<T> bend;  ///< the one-sided slopes are `central` plus and minus this

    [[nodiscard]] ASHLAR_INLINE T magnitude() const { return greater(-lowest_, highest_); }
    [[nodiscard]] ASHLAR_INLINE T range() const { return highest_ - lowest_; }
    /// Whether it reaches well to both sides of zero.
    [[nodiscard]] ASHLAR_INLINE bool is_around_zero() const { return 64 * lesser(-lowest_, highest_) > magnitude(); }

    struct Limited {
        Slopes<T> slopes;
        Slopes<T> bounds;  ///< on the magnitudes of any other slopes that would do as well
    };

    /// What may be had of the `wanted` slopes. In one dimension that makes central slopes the monotonised ones.
    [[nodiscard]] ASHLAR_INLINE Limited limit(Slopes<T> wanted) const {
        const Index ratio = parent_.ratio;
        T room = room_between(lowest_, highest_);
        const T steepest = 2 * room;
        Slopes<T> magnitudes{};
        ASHLAR_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            wanted.along[axis] = lesser(steepest, greater(-steepest, wanted.along[axis]));
            magnitudes.along[axis] = std::abs(wanted.along[axis]);
        }

        // Each slope keeps to the range by itself, but in a corner they add up. The diagonal neighbours count there.
        const T in_corner = magnitudes.rise(ratio - 1, ratio);
        T scale = 1;
        if (in_corner > room) {
            room = room_with_diagonals();
            scale = lesser(in_corner, room) / in_corner;
        }
        const T spare = greater(room - in_corner, T(0)) * T(8.0 / 9);  // a corner takes up to 9/8 of equal slopes
        Limited limited{};
        ASHLAR_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            limited.slopes.along[axis] = scale * wanted.along[axis];
            limited.bounds.along[axis] = lesser(steepest, scale * magnitudes.along[axis] + spare);
        }
        return limited;
    }

private:
    // A little less than there is, so that rounding cannot carry a child past a neighbour, such as one that is zero.
    [[nodiscard]] ASHLAR_INLINE T room_between(T lowest, T highest) const {
        return lesser(highest - centre, centre - lowest) * (1 - 8 * std::numeric_limits<T>::epsilon());
    }

    [[nodiscard]] ASHLAR_INLINE T room_with_diagonals() const {
        const Index axes = parent_.axes;
        T lowest = lowest_;
        T highest = highest_;
        for (int k = -axes.z; k <= axes.z; ++k) {
            for (int j = -axes.y; j <= axes.y; ++j) {
                for (int i = -axes.x; i <= axes.x; ++i) {
                    const T neighbour = parent_.coarse(parent_.cell + Index(i, j, k), component_);
                    lowest = lesser(lowest, neighbour);
                    highest = greater(highest, neighbour);
                }
            }
        }
        return room_between(lowest, highest);
    }

    const Parent<T>& parent_;
    int component_;
    T lowest_;
    T highest_;
};

/// Limits all components of a field alike, which keeps any linear relation among them, such as that mass fractions add
/// up to 1.
///
/// Along each axis, every component gets the slope `share * (central + tilt * bend)`, with the same two numbers. A
/// tilt from -1 to 1 only leans towards one neighbour, which is still of second order. So the limiter first looks for a
/// tilt that suits all components, as there is when only one of them has an extreme. Only if there is none does the
/// share fall below 1.
template <class T>
class SharedLimiter {
public:
    ASHLAR_INLINE explicit SharedLimiter(const Parent<T>& parent) : parent_(parent) {
        find_least_major();
        choose_tilts();
        choose_shares();
    }

    /// Whether more than round-off has been taken from the central slopes.
    ASHLAR_INLINE static bool was_too_steep(const Variation<T>& variation, const Slopes<T>& limited) {
        const auto loss = [&](int axis) { return std::abs(variation.central.along[axis] - limited.along[axis]); };
        return greater(loss(0), greater(loss(1), loss(2))) > slack(variation) && !is_noise(variation);
    }

    [[nodiscard]] ASHLAR_INLINE Slopes<T> slopes_of(const Variation<T>& variation) const {
        const bool is_minor = weight_of(variation) < least_major_ && !is_noise(variation);
        Slopes<T> slopes{};
        ASHLAR_UNROLL
        for (int axis = 0; axis < 3; ++axis)
            slopes.along[axis] =
                tilted(variation, axis) * (is_minor ? lesser(shares_[axis], minor_shares_[axis]) : shares_[axis]);
        return variation.limit(slopes).slopes;  // which changes only what was let pass as round-off
    }

private:
    /// A component that varies by no more than this share of itself has no say.
    static constexpr T noise = 64 * std::numeric_limits<T>::epsilon();

    /// A bound on the tilt, and how far the tilts that suit its component reach from their middle.
    struct TiltBound {
        T tilt = -0x1p40;
        T radius = 1;

        ASHLAR_INLINE void raise(T other_tilt, T other_radius) {
            if (other_tilt > tilt || (other_tilt == tilt && other_radius < radius)) *this = {other_tilt, other_radius};
        }
    };

    ASHLAR_INLINE static bool is_noise(const Variation<T>& variation) {
        return variation.range() <= noise * variation.magnitude();
    }
    // Related components agree on the tilt only as well as their values are rounded.
    ASHLAR_INLINE static T slack(const Variation<T>& variation) {
        return 4 * std::numeric_limits<T>::epsilon() * variation.magnitude() + std::numeric_limits<T>::min();
    }
    [[nodiscard]] ASHLAR_INLINE T tilted(const Variation<T>& variation, int axis) const {
        return variation.central.along[axis] + tilts_[axis] * variation.bend.along[axis];
    }

    // How large a component counts as beside the others. One that lies around zero is likelier to be noise.
    ASHLAR_INLINE static T weight_of(const Variation<T>& variation) {
        constexpr T discount = std::is_same_v<T, double> ? 0x1p-16 : 0x1p-3;
        return is_noise(variation) ? 0 : variation.magnitude() * (variation.is_around_zero() ? discount : 1);
    }
    [[nodiscard]] ASHLAR_INLINE T weight_of(int n) const {
        return parent_.has(n) ? weight_of(Variation<T>(parent_, n)) : 0;
    }

    // Components that are below the round-off of all the others may be noise around zero, so they must not limit
    // those. But they may as well be fractions beside an energy in small units, so they still limit each other.
    ASHLAR_INLINE void find_least_major() {
        T largest = 0;
        T smallest = std::numeric_limits<T>::max();
        for (int n = 0; n < parent_.coarse.components; ++n) {
            const T weight = weight_of(n);
            largest = greater(largest, weight);
            smallest = weight > 0 ? lesser(smallest, weight) : smallest;
        }
        if (smallest > noise * largest) return;
        T next = largest;
        do {
            least_major_ = next;
            for (int n = 0; n < parent_.coarse.components; ++n) {
                const T weight = weight_of(n);
                if (weight > noise * next && weight < next) next = weight;
            }
        } while (next < least_major_);
    }

    ASHLAR_INLINE void choose_tilts() {
        TiltBound least[3];
        TiltBound negated_most[3];
        for (int n = 0; n < parent_.coarse.components; ++n) {
            if (!parent_.has(n)) continue;
            const Variation<T> variation(parent_, n);
            if (is_noise(variation) || weight_of(variation) < least_major_) continue;
            const Slopes<T> bounds = variation.limit(variation.central).bounds;
            ASHLAR_UNROLL
            for (int axis = 0; axis < 3; ++axis) {
                const T bound = bounds.along[axis] + slack(variation);
                const T central = variation.central.along[axis];
                const T bend = variation.bend.along[axis];
                const bool tilt_matters =
                    std::abs(central) + std::abs(bend) > bound && std::abs(bend) > T(0x1p-30) * std::abs(central);
                if (!tilt_matters) continue;
                const T middle = -central / bend;
                const T radius = bound / std::abs(bend);
                least[axis].raise(middle - radius, radius);
                negated_most[axis].raise(-middle - radius, radius);
            }
        }
        ASHLAR_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            const TiltBound low = least[axis];
            const TiltBound high{-negated_most[axis].tilt, negated_most[axis].radius};
            // Between two components that no tilt suits, this is the one that leaves the largest share.
            const T tilt = low.tilt <= high.tilt
                               ? lesser(high.tilt, greater(low.tilt, T(0)))
                               : (low.tilt * high.radius + high.tilt * low.radius) / (low.radius + high.radius);
            tilts_[axis] = lesser(T(1), greater(T(-1), tilt));
        }
    }

    ASHLAR_INLINE void choose_shares() {
        for (int n = 0; n < parent_.coarse.components; ++n) {
            if (!parent_.has(n)) continue;
            const Variation<T> variation(parent_, n);
            if (is_noise(variation)) continue;
            const Slopes<T> bounds = variation.limit(variation.central).bounds;
            const bool is_minor = weight_of(variation) < least_major_;
            ASHLAR_UNROLL
            for (int axis = 0; axis < 3; ++axis) {
                const T bound = bounds.along[axis] + 2 * slack(variation);
                const T slope = std::abs(tilted(variation, axis));
                if (slope <= bound) continue;
                if (is_minor)
                    minor_shares_[axis] = lesser(minor_shares_[axis], bound / slope);
                else
                    shares_[axis] = lesser(shares_[axis], bound / slope);
            }
        }
    }

    const Parent<T>& parent_;
    T least_major_ = 0;  // components of a smaller weight are minor
    T tilts_[3]{};
    T shares_[3]{1, 1, 1};
    T minor_shares_[3]{1, 1, 1};
};

/// Calls `use(component, centre, slopes)` for each component of a coarse cell. The central slopes suit most cells, so
/// it tries those first. If they do not suit, it calls `use` again for each component.
ASHLAR_ANY_CALLER
template <class T, class Use>
ASHLAR_INLINE void limit_together(const Parent<T>& parent, const Use& use) {
    bool is_too_steep = false;
    for (int n = 0; n < parent.coarse.components && !is_too_steep; ++n) {
        if (!parent.has(n)) {
            use(n, parent.coarse(parent.cell, n), Slopes<T>{});
            continue;
        }
        const Variation<T> variation(parent, n);
        const Slopes<T> slopes = variation.limit(variation.central).slopes;
        is_too_steep = parent.coarse.components > 1 && SharedLimiter<T>::was_too_steep(variation, slopes);
        use(n, variation.centre, slopes);
    }
    if (!is_too_steep) return;
    const SharedLimiter<T> limiter(parent);
    for (int n = 0; n < parent.coarse.components; ++n) {
        const T centre = parent.coarse(parent.cell, n);
        use(n, centre, parent.has(n) ? limiter.slopes_of(Variation<T>(parent, n)) : Slopes<T>{});
    }
}

}  // namespace ashlar::detail::inline amr

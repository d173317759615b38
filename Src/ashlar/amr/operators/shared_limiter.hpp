#pragma once

#include "ashlar/amr/operators/limiter.hpp"
#include "ashlar/device/launch/lanes.hpp"

namespace ashlar::detail::inline amr {

/// The components of a coarse cell that one lane takes. It keeps what it has found of the first, which is usually the
/// only one.
template <class T, class Lanes>
class OwnComponents {
public:
    struct Found {
        int number;
        bool exists;  ///< whether the field has it, and a step has written it
        Variation<T> variation;
        typename Variation<T>::Limited limited;  ///< of the central slopes
    };

    ASHLAR_INLINE OwnComponents(const Parent<T>& parent, Lanes lanes) : parent_(parent), first_(find(lanes.own)) {}

    /// Calls `visit(Found)` for each that the field has.
    ASHLAR_ANY_CALLER
    template <class Visit>
    ASHLAR_INLINE void for_each(const Visit& visit) const {
        for (Found found = first_; found.number < parent_.coarse.components;
             found = find(found.number + Lanes::count)) {
            visit(found);
            if (found.number + Lanes::count >= parent_.coarse.components) return;
        }
    }

private:
    [[nodiscard]] ASHLAR_INLINE Found find(int number) const {
        const int stored = lesser(number, parent_.coarse.components - 1);
        if (number != stored || !parent_.has(stored)) return {number, false, Variation<T>::flat(parent_, stored), {}};
        const Variation<T> variation(parent_, stored);
        return {number, true, variation, variation.limit(variation.central)};
    }

    const Parent<T>& parent_;
    Found first_;
};

/// Limits all components of a field alike, which keeps any linear relation among them, such as that mass fractions add
/// up to 1.
///
/// Along each axis, every component gets the slope `share * (central + tilt * bend)`, with the same two numbers. A
/// tilt from -1 to 1 only leans towards one neighbour, which is still of second order. So the limiter first looks for a
/// tilt that suits all components, as there is when only one of them has an extreme. Only if there is none does the
/// share fall below 1.
template <class T, class Lanes>
class SharedLimiter {
public:
    ASHLAR_INLINE explicit SharedLimiter(const OwnComponents<T, Lanes>& own) : own_(own) {}

    /// Before `slopes_of`.
    ASHLAR_INLINE void choose_limits() {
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
    using Found = typename OwnComponents<T, Lanes>::Found;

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
    ASHLAR_INLINE static T weight_of(const Found& found) { return found.exists ? weight_of(found.variation) : 0; }

    // Components that are below the round-off of all the others may be noise around zero, so they must not limit
    // those. But they may as well be fractions beside an energy in small units, so they still limit each other.
    ASHLAR_INLINE void find_least_major() {
        T largest = 0;
        T smallest = std::numeric_limits<T>::max();
        own_.for_each([&](const Found& found) {
            const T weight = weight_of(found);
            largest = greater(largest, weight);
            smallest = weight > 0 ? lesser(smallest, weight) : smallest;
        });
        largest = Lanes::combined(largest, [](T a, T b) { return greater(a, b); });
        if (least_of_lanes(smallest) > noise * largest) return;
        T next = largest;
        do {
            least_major_ = next;
            own_.for_each([&](const Found& found) {
                const T weight = weight_of(found);
                if (weight > noise * next && weight < next) next = weight;
            });
            next = least_of_lanes(next);
        } while (next < least_major_);
    }

    ASHLAR_INLINE void choose_tilts() {
        TiltBound least[3];
        TiltBound negated_most[3];
        own_.for_each([&](const Found& found) {
            if (!found.exists) return;
            const Variation<T>& variation = found.variation;
            if (is_noise(variation) || weight_of(variation) < least_major_) return;
            const Slopes<T> bounds = found.limited.bounds;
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
        });
        ASHLAR_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            const auto higher = [](TiltBound a, TiltBound b) {
                a.raise(b.tilt, b.radius);
                return a;
            };
            const TiltBound low = Lanes::combined(least[axis], higher);
            const TiltBound negated = Lanes::combined(negated_most[axis], higher);
            const TiltBound high{-negated.tilt, negated.radius};
            // Between two components that no tilt suits, this is the one that leaves the largest share.
            const T tilt = low.tilt <= high.tilt
                               ? lesser(high.tilt, greater(low.tilt, T(0)))
                               : (low.tilt * high.radius + high.tilt * low.radius) / (low.radius + high.radius);
            tilts_[axis] = lesser(T(1), greater(T(-1), tilt));
        }
    }

    ASHLAR_INLINE void choose_shares() {
        own_.for_each([&](const Found& found) {
            if (!found.exists) return;
            const Variation<T>& variation = found.variation;
            if (is_noise(variation)) return;
            const Slopes<T> bounds = found.limited.bounds;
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
        });
        ASHLAR_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            shares_[axis] = least_of_lanes(shares_[axis]);
            if (least_major_ > 0) minor_shares_[axis] = least_of_lanes(minor_shares_[axis]);
        }
    }

    ASHLAR_INLINE static T least_of_lanes(T mine) {
        return Lanes::combined(mine, [](T a, T b) { return lesser(a, b); });
    }

    const OwnComponents<T, Lanes>& own_;
    T least_major_ = 0;  // components of a smaller weight are minor
    T tilts_[3]{};
    T shares_[3]{1, 1, 1};
    T minor_shares_[3]{1, 1, 1};
};

/// Calls `use(component, centre, slopes)` for each component of a coarse cell; the lanes share them. The central slopes
/// suit most cells. A single lane passes those on as it finds them, and if they do not suit, calls `use` again for all.
ASHLAR_ANY_CALLER
template <class T, class Lanes, class Use>
ASHLAR_INLINE void limit_together(const Parent<T>& parent, Lanes lanes, const Use& use) {
    const OwnComponents<T, Lanes> own(parent, lanes);
    int is_too_steep = 0;
    own.for_each([&](const auto& found) {
        if (found.exists && parent.coarse.components > 1)
            is_too_steep |= int{SharedLimiter<T, Lanes>::was_too_steep(found.variation, found.limited.slopes)};
        if (Lanes::count == 1 && is_too_steep == 0) use(found.number, found.variation.centre, found.limited.slopes);
    });
    is_too_steep = Lanes::combined(is_too_steep, [](int a, int b) { return a | b; });
    if (Lanes::count == 1 && is_too_steep == 0) return;

    SharedLimiter<T, Lanes> limiter(own);
    if (is_too_steep != 0) limiter.choose_limits();
    own.for_each([&](const auto& found) {
        use(found.number, found.variation.centre,
            found.exists && is_too_steep != 0 ? limiter.slopes_of(found.variation) : found.limited.slopes);
    });
}

}  // namespace ashlar::detail::inline amr

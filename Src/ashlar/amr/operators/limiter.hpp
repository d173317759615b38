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
    ASHLAR_INLINE Variation(const Parent<T>& parent, int component) : Variation(flat(parent, component)) {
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

    /// As if all neighbours had its value.
    ASHLAR_INLINE static Variation flat(const Parent<T>& parent, int component) {
        return {parent, component, parent.coarse(parent.cell, component)};
    }

    T centre;
    Slopes<T> central{};
    Slopes<T> bend{};  ///< the one-sided slopes are `central` plus and minus this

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
        const Index ratio = parent_->ratio;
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
    ASHLAR_INLINE Variation(const Parent<T>& parent, int component, T value)
        : centre(value), parent_(&parent), component_(component), lowest_(value), highest_(value) {}

    // A little less than there is, so that rounding cannot carry a child past a neighbour, such as one that is zero.
    [[nodiscard]] ASHLAR_INLINE T room_between(T lowest, T highest) const {
        return lesser(highest - centre, centre - lowest) * (1 - 8 * std::numeric_limits<T>::epsilon());
    }

    [[nodiscard]] ASHLAR_INLINE T room_with_diagonals() const {
        const Index axes = parent_->axes;
        T lowest = lowest_;
        T highest = highest_;
        // Unrolled, so that a GPU waits once for the loads of a plane.
        for (int k = -axes.z; k <= axes.z; ++k) {
            ASHLAR_UNROLL
            for (int n = 0; n < 9; ++n) {
                const T neighbour =
                    parent_->coarse(parent_->cell + Index((n % 3 - 1) * axes.x, (n / 3 - 1) * axes.y, k), component_);
                lowest = lesser(lowest, neighbour);
                highest = greater(highest, neighbour);
            }
        }
        return room_between(lowest, highest);
    }

    const Parent<T>* parent_;
    int component_;
    T lowest_;
    T highest_;
};

}  // namespace ashlar::detail::inline amr

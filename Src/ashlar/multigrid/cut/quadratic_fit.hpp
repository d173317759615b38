#pragma once

// The quadratic through one cell's value that best fits some data. Offsets are from that cell's centroid, in cells.

#include "ashlar/geometry/axes/vectors.hpp"

namespace ashlar::detail::inline multigrid {

/// A linear function of a quadratic's nine coefficients.
struct Functional {
    static constexpr int size = 9;

    double of[size];

    /// One of them.
    ASHLAR_INLINE static Functional unit(int coefficient) {
        Functional one{};
        ASHLAR_UNROLL
        for (int n = 0; n < size; ++n) one.of[n] = n == coefficient ? 1 : 0;
        return one;
    }
    /// Its rise from the centroid.
    ASHLAR_INLINE static Functional rise(Point at) {
        return {{at.x, at.y, at.z, at.x * at.x / 2, at.y * at.y / 2, at.z * at.z / 2, at.y * at.z, at.x * at.z,
                 at.x * at.y}};
    }
    /// Its gradient, times a vector.
    ASHLAR_INLINE static Functional slope(Point at, Point by) {
        return {{by.x, by.y, by.z, by.x * at.x, by.y * at.y, by.z * at.z, by.y * at.z + by.z * at.y,
                 by.x * at.z + by.z * at.x, by.x * at.y + by.y * at.x}};
    }

    ASHLAR_INLINE Functional plus(double factor, const Functional& other) const {
        Functional sum{};
        ASHLAR_UNROLL
        for (int n = 0; n < size; ++n) sum.of[n] = of[n] + factor * other.of[n];
        return sum;
    }
    ASHLAR_INLINE double dot(const Functional& other) const {
        double sum = 0;
        ASHLAR_UNROLL
        for (int n = 0; n < size; ++n) sum += of[n] * other.of[n];
        return sum;
    }
};

/// The normal equations, for weights that are about 1 at the distance of a cell.
class QuadraticFit {
public:
    /// A datum that is this function of the quadratic.
    ASHLAR_INLINE void add(const Functional& datum, double weight) {
        ASHLAR_UNROLL
        for (int row = 0; row < size; ++row) {
            ASHLAR_UNROLL
            for (int column = 0; column < size; ++column)
                if (column <= row) at(row, column) += weight * datum.of[row] * datum.of[column];
        }
    }

    /// By Cholesky's method, after the last `add`. The diagonal holds inverses.
    ASHLAR_INLINE void factorise() {
        ASHLAR_UNROLL
        for (int row = 0; row < size; ++row) {
            ASHLAR_UNROLL
            for (int column = 0; column < size; ++column) {
                if (column > row) continue;
                double rest = at(row, column);
                ASHLAR_UNROLL
                for (int n = 0; n < size; ++n)
                    if (n < column) rest -= at(row, n) * at(column, n);
                at(row, column) = column < row ? rest * at(column, column) : 1 / std::sqrt(damped(rest, row < 3));
            }
        }
    }

    /// What each datum counts for in `wanted` is its weight, times the `dot` of its functional with this.
    ASHLAR_INLINE Functional solve(Functional wanted) const {
        ASHLAR_UNROLL
        for (int row = 0; row < size; ++row) {
            ASHLAR_UNROLL
            for (int n = 0; n < size; ++n)
                if (n < row) wanted.of[row] -= at(row, n) * wanted.of[n];
            wanted.of[row] *= at(row, row);
        }
        ASHLAR_UNROLL
        for (int row = size - 1; row >= 0; --row) {
            ASHLAR_UNROLL
            for (int n = 0; n < size; ++n)
                if (n > row) wanted.of[row] -= at(n, row) * wanted.of[n];
            wanted.of[row] *= at(row, row);
        }
        return wanted;
    }

private:
    static constexpr int size = Functional::size;

    // A pivot is how well the data fix one more coefficient. A poor one is raised, which takes that coefficient towards
    // zero, and so the flux towards two points. A slope that the data do fix is left exact.
    ASHLAR_INLINE static double damped(double pivot, bool is_slope) {
        const double poor = is_slope ? 0.1 : 0.15;
        const double damping = poor * poor / greater(pivot, 1e-3 * poor);
        return is_slope ? greater(pivot, damping) : greater(pivot, 0.0) + damping;
    }

    ASHLAR_INLINE double& at(int row, int column) { return lower_[row * (row + 1) / 2 + column]; }

    ASHLAR_INLINE double at(int row, int column) const { return lower_[row * (row + 1) / 2 + column]; }

    double lower_[size * (size + 1) / 2]{};
};

}  // namespace ashlar::detail::inline multigrid

#pragma once

#include "ashlar/mesh/kernel/cut_stencil.hpp"

namespace ashlar::detail::inline bodies {

/// A plane through the value of one cell, fitted to those around it.
///
/// A smooth flow often has its extremes at a wall, where the usual limiters would flatten the plane. So it may leave
/// the range of the values if it fits them well, and changes little in proportion.
class LimitedFit {
public:
    /// `neighbours` has a bit for each, as `joined_neighbours` gives. `offset(step)` is where one's value lies from the
    /// cell's own, and `difference(step)` by how much it is larger.
    template <class Offset, class Difference>
    ASHLAR_INLINE LimitedFit(int neighbours, double own, const Offset& offset, const Difference& difference) {
        Point moment;
        double squares = 0;
        ASHLAR_NO_UNROLL
        for (int number = 0; number < block_cells; ++number) {
            if ((neighbours >> number & 1) == 0) continue;
            const Point at = offset(block_offset(number));
            const double change = difference(block_offset(number));
            const double weight = 1 / (inner(at, at) + 0.25);
            fit_.add(at, weight);
            moment = moment + weight * change * at;
            squares += weight * square(change);
            least_ = lesser(least_, change);
            most_ = greater(most_, change);
        }
        gradient_ = fit_.gradient(moment);
        // The share of the differences that the plane leaves unexplained is about a half across a jump.
        const double misfit = std::sqrt(greater(1 - inner(gradient_, moment) / greater(squares, 1e-290), 0.0));
        smoothness_ = lesser(greater(2 - 5 * misfit, 0.0), 1.0);
        // What has one sign may be a density or a pressure.
        const double nearest_zero = own + least_ > 0 ? own + least_ : -(own + most_);
        room_ = nearest_zero > 0 ? 0.2 * nearest_zero : most_ - least_;
    }

    ASHLAR_INLINE Point gradient() const { return gradient_; }

    /// By how much the plane magnifies noise at an offset. It is large if the neighbours hardly spread that way.
    ASHLAR_INLINE double leverage_at(Point offset) const { return inner(offset, fit_.gradient(offset)); }

    /// The share of the gradient that may be used at an offset.
    ASHLAR_INLINE double factor_at(Point offset) const {
        const double change = inner(gradient_, offset);
        const double allowed = greater(change > 0 ? most_ : -least_, smoothness_ * lesser(std::abs(change), room_));
        return std::abs(change) > allowed ? allowed / greater(std::abs(change), 1e-290) : 1;
    }

private:
    GradientFit fit_;
    Point gradient_;
    double least_ = 0;
    double most_ = 0;
    double smoothness_ = 0;
    double room_ = 0;
};

}  // namespace ashlar::detail::inline bodies

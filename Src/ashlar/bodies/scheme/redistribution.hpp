#pragma once

// The kernels of state redistribution. An amount is a value times its volume, in units of the level's mean cell.

#include "ashlar/bodies/scheme/limited_fit.hpp"
#include "ashlar/bodies/scheme/merging.hpp"
#include "ashlar/bodies/scheme/nearest_fluid.hpp"
#include "ashlar/mesh/layout/metric_tables.hpp"

namespace ashlar::detail::inline bodies {

struct Redistribution {
    CutCells cuts;
    VolumeShares shares;
    Views<const int> mergings;
    int sides;
    Views<const double> start;    ///< the values before the step
    Views<const double> amounts;  ///< after it, as if no cell were small
    /// Of each cell's neighbourhood: the mean of each component, and then the offset of its centroid.
    Views<double> means;
    Point* slopes;  ///< of those means, limited, for each slot of a cell that merges and each component

    struct InBox {
        const Redistribution& all;
        Neighbourhoods merged;
        View<const double> start;
        View<const double> amounts;
        View<double> means;

        ASHLAR_INLINE double volume(Index cell) const { return all.cuts.fraction(cell) * all.shares(cell); }
        /// Over the level below, the step is not known, and counts as none.
        ASHLAR_INLINE double amount(Index cell, int n) const {
            return merged[cell].is_present() ? amounts(cell, n) : volume(cell) * start(cell, n);
        }
        ASHLAR_INLINE Point centroid(Index cell) const {
            const int first = start.components;
            return {means(cell, first), means(cell, first + 1), means(cell, first + 2)};
        }

        /// Calls `visit(step, share)` for each cell of a neighbourhood.
        template <class Visit>
        ASHLAR_INLINE void for_each_member(Index cell, const Visit& visit) const {
            const Merging own = merged[cell];
            ASHLAR_NO_UNROLL
            for (int side = -1; side < all.sides; ++side) {
                if (side >= 0 && !own.takes(side)) continue;
                const Index step = side < 0 ? 0 : step_to(side);
                const Neighbourhoods::Shares split = merged.shares_of(cell + step);
                visit(step, side < 0 ? split.kept : own.weight() / split.count);
            }
        }

        /// The value that the neighbourhood of `cell` gives to its member at `step`.
        ASHLAR_INLINE double offer(Index cell, Index step, int n) const {
            if (merged[cell].sides() == 0) return means(cell, n);
            return means(cell, n) + inner(slope(cell, n), place_of(cell, step));
        }
        ASHLAR_INLINE Point& slope(Index cell, int n) const {
            return all.slopes[std::int64_t{all.cuts.slot(cell)} * start.components + n];
        }
        ASHLAR_INLINE Point place_of(Index cell, Index step) const {
            return as_point(step) + all.cuts[cell + step].centroid - centroid(cell);
        }
    };

    ASHLAR_INLINE InBox in(int box) const {
        return {*this, {mergings[box], sides}, start[box], amounts[box], means[box]};
    }
};

/// For two layers of cells around the cut ones.
struct FindMeans {
    Redistribution all;
    Views<const double> plain;  ///< the result as if there were no body
    double duration;            ///< for which that is a rate, or zero if it is the values

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, in = all.in(box), result = plain[box]](int i, int j, int k) {
            const Index cell(i, j, k);
            const int components = in.start.components;
            if (!in.merged[cell].is_near_wall()) {
                for (int n = 0; n < components; ++n)
                    in.means(cell, n) = duration > 0 ? in.start(cell, n) + duration * result(cell, n) : result(cell, n);
                for (int axis = 0; axis < 3; ++axis) in.means(cell, components + axis) = 0;
                return;
            }
            if (in.all.cuts.is_covered(cell)) return;
            double volume = 0;
            Point moment;
            for (int n = 0; n < components; ++n) in.means(cell, n) = 0;
            in.for_each_member(cell, [&](Index step, double share) {
                const double part = share * in.volume(cell + step);
                volume += part;
                moment = moment + part * (as_point(step) + in.all.cuts[cell + step].centroid);
                for (int n = 0; n < components; ++n) in.means(cell, n) += share * in.amount(cell + step, n);
            });
            for (int n = 0; n < components; ++n) in.means(cell, n) /= volume;
            for (int axis = 0; axis < 3; ++axis) in.means(cell, components + axis) = moment[axis] / volume;
        };
    }
};

/// Also for a layer of ghosts. All copies of a cell store the same.
struct FindSlopes {
    /// In a narrow gap the neighbourhoods hardly spread across it. A slope that way would be noise, and would grow.
    static constexpr double most_leverage = 1;

    Redistribution all;
    std::uint64_t vectors;  ///< a bit for each component that is one of a vector

    // Each component is limited by itself, which does not keep a pressure positive. So all slopes fade where a
    // positive scalar, such as a density, changes by a large share of itself.
    ASHLAR_INLINE double trust_in_slopes(const View<double>& means, Index cell, Index hub, int neighbours) const {
        constexpr double steep = 0.5;
        double trust = 1;
        for (int n = 0; n < all.start.components; ++n) {
            if (n < 64 && (vectors >> n & 1) != 0) continue;
            double least = means(cell, n);
            double most = least;
            ASHLAR_NO_UNROLL
            for (int number = 0; number < block_cells; ++number) {
                const double other =
                    means((neighbours >> number & 1) != 0 ? cell + hub + block_offset(number) : cell, n);
                least = lesser(least, other);
                most = greater(most, other);
            }
            if (least > 0)
                trust = lesser(trust, 2 - lesser(most - least, 2 * steep * least) / greater(steep * least, 1e-290));
        }
        return greater(trust, 0.0);
    }

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, in = all.in(box)](int i, int j, int k) {
            const Index cell(i, j, k);
            const Merging own = in.merged[cell];
            if (own.sides() == 0) return;
            // Along a wall that follows the mesh, a small cell's neighbourhood lies nearly where that of its one
            // partner does. So the slope is fitted around the partner, which has a further row behind it.
            Index hub = 0;
            for (int side = 0; side < in.all.sides; ++side)
                if (own.sides() == 1 << side && in.merged[cell + step_to(side)].is_present()) hub = step_to(side);
            int neighbours = joined_neighbours(in.all.cuts, cell + hub) | 1 << block_middle;
            ASHLAR_NO_UNROLL
            for (int number = 0; number < block_cells; ++number)
                if ((neighbours >> number & 1) != 0 && !in.merged[cell + hub + block_offset(number)].is_present())
                    neighbours &= ~(1 << number);
            const Point middle = in.centroid(cell);
            const double trust = trust_in_slopes(in.means, cell, hub, neighbours);
            for (int n = 0; n < in.start.components; ++n) {
                const LimitedFit fit(
                    neighbours, in.means(cell, n),
                    [&](Index by) { return as_point(hub + by) + in.centroid(cell + hub + by) - middle; },
                    [&](Index by) { return in.means(cell + hub + by, n) - in.means(cell, n); });
                double factor = 1;
                ASHLAR_NO_UNROLL
                for (int side = -1; side < in.all.sides; ++side) {
                    if (side >= 0 && !own.takes(side)) continue;
                    const Point place = in.place_of(cell, side < 0 ? 0 : step_to(side));
                    factor = lesser(
                        factor, fit.factor_at(place) * most_leverage / greater(fit.leverage_at(place), most_leverage));
                }
                in.slope(cell, n) = trust * factor * fit.gradient();
            }
        };
    }
};

/// Sets the cells that are not whole, or that merge. For a stage it sets their rates instead.
struct Redistribute {
    Redistribution all;
    Views<double> result;
    double per_time;  ///< zero for a step

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, in = all.in(box), to = result[box]](int i, int j, int k) {
            const Index cell(i, j, k);
            if (!in.merged[cell].is_near_wall()) return;
            const int slot = all.cuts.slot(cell);
            const Neighbourhoods::Shares shares = in.merged.shares_of(cell);
            if (slot == CutCells::whole && shares.count == 1) return;
            // The first layer in the body follows the fluid, so that tags see no jump at the wall.
            const Index active(1, 1, all.sides == 6 ? 1 : 0);
            const Index nearest = slot == CutCells::covered ? cell + nearest_fluid(all.cuts, cell, active) : cell;
            for (int n = 0; n < to.components; ++n) {
                double value = slot == CutCells::covered ? in.start(nearest, n) : 0;
                for (int side = -1; side < all.sides && slot != CutCells::covered; ++side) {
                    const Index step = side < 0 ? 0 : step_to(side);
                    const Merging other = in.merged[cell + step];
                    if (side < 0 || other.takes(side ^ 1))
                        value +=
                            (side < 0 ? shares.kept : other.weight() / shares.count) * in.offer(cell + step, -step, n);
                }
                to(cell, n) = per_time == 0 ? value : (value - in.start(cell, n)) * per_time;
            }
        };
    }
};

/// Sets the fluxes on the faces across an axis to all that has passed them, redistribution included.
struct TotalFluxes {
    Redistribution all;
    int axis;
    Metric metric;
    double per_time;  ///< times the mean volume
    Views<const double> open;
    Views<double> totals;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, in = all.in(box), passed = open[box], to = totals[box]](int i, int j, int k) {
            const Index face(i, j, k);
            if (!in.merged[face].is_near_wall() || !in.merged[face - Index::unit(axis)].is_near_wall()) return;
            for (int n = 0; n < to.components; ++n) to(face, n) = passed(face, n);
            ASHLAR_NO_UNROLL
            for (int side = 2 * axis; side < 2 * axis + 2; ++side) {
                const Index giver = face - side % 2 * Index::unit(axis);
                if (!in.merged[giver].takes(side)) continue;
                const Index taker = giver + step_to(side);
                const double upwards = (2 * (side % 2) - 1) * in.merged[giver].weight() /
                                       in.merged.shares_of(taker).count * per_time / metric.area(axis, face);
                const double volume = in.volume(taker);
                for (int n = 0; n < to.components; ++n)
                    to(face, n) += upwards * (volume * in.offer(giver, step_to(side), n) - in.amount(taker, n));
            }
        };
    }
};

}  // namespace ashlar::detail::inline bodies

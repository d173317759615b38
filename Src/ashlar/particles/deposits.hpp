#pragma once

/// @file
/// The arguments by which a kernel of `for_each_particle` adds to fields, in the same pass as its gather and its push.
/// A point gains the amounts that it is given, per unit volume, when the launch ends. The result has the same bits for
/// any order of particles, boxes, ranks and threads. Walls mirror the amounts as for `deposit`.
///
/// A launch on one level adds to that level alone. One on all levels needs AmrFields, and the levels at one time. Each
/// level then also gets the amounts of the finer ones, and its points within reach of the level below take that
/// level's.

#include "ashlar/particles/deposit_view.hpp"
#include "ashlar/particles/kernel/launch_in_bins.hpp"
#include "ashlar/particles/vector_fields.hpp"

namespace ashlar {

/// What a kernel promises of a deposit. If a particle breaks that, the launch throws and names it, and no field
/// changes.
struct DepositLimits {
    /// How many cells away from the one that it starts in a particle may add; up to 16.
    Index reach = 1;
    /// A bound on each amount's magnitude. Amounts are rounded to 2^-59 of it, so it should be within a hundred times
    /// the largest that matters. It must be the same on all ranks.
    double largest = 0;
};

/// The kernel gets a Deposit. `field` is a Field or an AmrField of doubles, and must have values.
inline detail::DepositAccess deposits(detail::FieldArgument<double> field, const DepositLimits& limits) {
    return {{{{field, limits.reach, limits.largest}}}};
}

/// The kernel gets a VectorDeposit. Where a component has no boundary, a wall across its axis mirrors it with the
/// opposite sign, as the current of reflected particles needs.
inline detail::VectorDepositAccess deposits(const VectorFields<double>& vector, const DepositLimits& limits) {
    const auto along = [&](int axis) {
        return detail::DepositTarget{vector.parts[axis], limits.reach, limits.largest, axis};
    };
    return {{along(0), along(1), along(2)}};
}

}  // namespace ashlar

#pragma once

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/amr/uncovered.hpp"
#include "ashlar/bodies/body.hpp"
#include "ashlar/bodies/scheme/on_wall.hpp"
#include "ashlar/mesh/reduce.hpp"

namespace ashlar {

/// For each number that a body can have, the integral over its wall of what `kernel(BodyWall wall, views...)` returns,
/// such as a force or a flow of heat. The arguments before the kernel are AmrFields, which it reads at `wall.cell`; see
/// `extrapolate_to_wall`. Here `wall.normal` is the mean normal, which is shorter than 1 on a curved wall, so that a
/// uniform pressure gives no net force. Each piece counts once, on the finest level that has it, and the result does
/// not depend on boxes, ranks or threads. Throws if a field has no values. Collective.
template <class... FieldsThenKernel>
std::vector<double> wall_integral(const char* label, const FieldsThenKernel&... all) {
    return detail::with_kernel_first(
        [label]<class Kernel>(const Kernel& kernel, const auto& first, const auto&... others) {
            std::vector<double> totals(Body::most_numbers);
            for (const Level& level : first.hierarchy().levels()) {
                const Field<int> is_open = uncovered_cells(first.hierarchy(), level);
                const std::vector<double> found = reduce_bins(
                    label, Body::most_numbers, reads(is_open), reads(first[level]), reads(others[level])...,
                    detail::OnWall<Kernel>{kernel, level.layout.cut_cells(), detail::CutPlaces::of(level.layout)});
                for (std::size_t body = 0; body < totals.size(); ++body) totals[body] += found[body];
            }
            return totals;
        },
        all...);
}

}  // namespace ashlar

#pragma once

/// @file
/// Integrals over a whole hierarchy, in which each place counts once, on the finest level that has it. All are
/// collective, and none depends on boxes, ranks or threads. They throw if a field has no values.

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/amr/operators/open_fractions.hpp"
#include "ashlar/amr/operators/where_uncovered.hpp"
#include "ashlar/amr/uncovered.hpp"
#include "ashlar/mesh/reduce.hpp"

namespace ashlar {

/// The integral of what `kernel(int i, int j, int k, Point centre, views...)` returns for each cell. The arguments
/// before the kernel are AmrFields, and it gets a view of the valid points of each. A body counts for nothing, and a
/// cut cell's centre is that of its fluid.
template <class... FieldsThenKernel>
double integral(const char* label, const FieldsThenKernel&... all) {
    return detail::with_kernel_first(
        [label]<class Kernel>(const Kernel& kernel, const auto& first, const auto&... others) {
            double total = 0;
            for (const Level& level : first.hierarchy().levels()) {
                const Field<double> open = detail::open_fractions(first.hierarchy(), level);
                const auto add = [&]<class AnyMetric>(const AnyMetric& metric) {
                    return (AnyMetric::is_uniform ? level.geometry.cell_volume() : 1) *
                           reduce_sum(label, reads(open), reads(first[level]), reads(others[level])...,
                                      detail::WhereUncovered<Kernel, AnyMetric>{kernel, metric});
                };
                total += with_metric(level.layout, add);
            }
            return total;
        },
        all...);
}

/// Of one component. A cell takes the mean of its faces, edges or nodes. Throws if there is no such component.
template <FieldValue T>
double integral(const AmrField<T>& field, int component = 0);

}  // namespace ashlar

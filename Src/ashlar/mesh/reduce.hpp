#pragma once

/// @file
/// Reductions over a level. Their arguments are those of `for_each_cell`, checked alike, with a kernel that returns a
/// term. Integer terms give a std::int64_t, others a double. A point that boxes share counts once, every rank gets the
/// result, and it does not depend on boxes, ranks, threads or backend. The kernel may also write fields on cells; one
/// on faces, edges or nodes is refused, unless the points take in ghosts. All are collective.

#include "ashlar/mesh/kernel/reductions.hpp"

namespace ashlar {

/// The exact sum, rounded once. Integer sums wrap at 64 bits.
template <class... ArgumentsThenKernel>
auto reduce_sum(const char* label, const ArgumentsThenKernel&... all) {
    return detail::with_kernel_first(
        [label](const auto& kernel, const auto&... arguments) {
            detail::KernelRequest request(label, arguments...);
            auto body = detail::point_body(request, kernel, arguments...);
            const detail::WorkList& points = request.distinct_points();
            detail::Total<detail::has_integer_terms<decltype(body)>> total;
            request.run_reduction([&] {
                total = {};
                total.add(label, points, body);
                return total.has_nan();
            });
            return total.over_ranks(points.runtime());
        },
        all...);
}

/// The largest term. NaN if any term is; with no terms, the lowest value there is.
template <class... ArgumentsThenKernel>
auto reduce_max(const char* label, const ArgumentsThenKernel&... all) {
    return detail::reduce_to_extreme<false>(label, all...);
}

/// The smallest term. NaN if any term is; with no terms, the highest value there is.
template <class... ArgumentsThenKernel>
auto reduce_min(const char* label, const ArgumentsThenKernel&... all) {
    return detail::reduce_to_extreme<true>(label, all...);
}

}  // namespace ashlar

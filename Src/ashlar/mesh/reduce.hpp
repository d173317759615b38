#pragma once

/// @file
/// Reductions over a level. Their arguments are those of `for_each_cell`, checked alike, with a kernel that returns a
/// term. Integer terms give a std::int64_t, others a double, and a `std::array` of N terms gives N doubles, each
/// reduced by itself in the one pass. A point that boxes share counts once, every rank gets the result, and it does not
/// depend on boxes, ranks, threads or backend. The kernel may also write fields on cells; one on faces, edges or nodes
/// is refused, unless the points take in ghosts. All are collective.

#include "ashlar/mesh/bins.hpp"
#include "ashlar/mesh/kernel/reductions.hpp"

namespace ashlar {

/// The exact sum, rounded once. Integer sums wrap at 64 bits.
template <class... ArgumentsThenKernel>
auto reduce_sum(const char* label, const ArgumentsThenKernel&... all) {
    return detail::with_kernel_first(
        [label](const auto& kernel, const auto&... arguments) {
            detail::KernelRequest request(label, arguments...);
            auto body = detail::point_body(request, kernel, arguments...);
            if constexpr (constexpr int count = detail::array_length<decltype(body)>; count > 0) {
                return detail::as_array<count>(
                    detail::accumulate<detail::ArraySums<count>>(label, request, count, body).sums());
            } else {
                const detail::WorkList& points = request.distinct_points();
                detail::Total<detail::has_integer_terms<decltype(body)>> total;
                request.run_reduction([&] {
                    total = {};
                    total.add(label, points, body);
                    return total.has_nan();
                });
                return total.over_ranks(points.runtime());
            }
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

/// `count` exact sums, a number that may be known only at run time. The kernel is `(i, j, k, Bins bins, views...)`, and
/// adds any terms to any bins. It is fastest where neighbouring points add to one bin. Throws unless `count` is from 1
/// to 131,072.
template <class... ArgumentsThenKernel>
std::vector<double> reduce_bins(const char* label, int count, const ArgumentsThenKernel&... all) {
    return detail::with_kernel_first(
        [label, count](const auto& kernel, const auto&... arguments) {
            const int entries = detail::entries_for_bins(label, count);
            detail::KernelRequest request(label, arguments...);
            const auto body = detail::point_body(request, kernel, arguments...);
            return detail::accumulate<detail::BinSums>(label, request, entries, body).bin_sums(label);
        },
        all...);
}

}  // namespace ashlar

#pragma once

/// @file
/// Reductions over a level. Their arguments are those of `for_each_cell`, checked alike, with a kernel that returns a
/// term. Integer terms give a std::int64_t, others a double. A point that boxes share counts once, every rank gets the
/// result, and it does not depend on boxes, ranks, threads or backend. The kernel may also write fields on cells; one
/// on faces, edges or nodes is refused, unless the points take in ghosts. All are collective.

#include "ashlar/comm/ranking.hpp"
#include "ashlar/device/launch.hpp"
#include "ashlar/mesh/bound_kernel.hpp"

namespace ashlar {

namespace detail {

template <class Body>
inline constexpr bool has_integer_terms = std::is_integral_v<decltype(std::declval<Body>().bind(0, 0)(0, 0, 0))>;

template <class Body, bool Smallest>
struct RankedTerms {
    Body body;

    ASHLAR_INLINE auto bind(int box, int layer) const {
        return [term = body.bind(box, layer)](int i, int j, int k) { return Ranking<Smallest>::mark(term(i, j, k)); };
    }
};

template <class Body, bool Smallest>
inline constexpr bool covers_whole_boxes<RankedTerms<Body, Smallest>> = covers_whole_boxes<Body>;

/// A sum of the terms of one or more launches.
template <bool Integers>
struct Total {
    std::conditional_t<Integers, std::uint64_t, ExactSum> here{};

    template <class Body>
    void add(const char* label, const Sweep& sweep, const Body& body) {
        if constexpr (Integers)
            here += fold_over<WrappingSum>(label, sweep, body);
        else
            here.merge(sum_over(label, sweep, body).words());
    }

    [[nodiscard]] bool has_nan() {
        if constexpr (Integers)
            return false;
        else
            return here.words()[ExactSum::digit_count] != 0;
    }

    /// Collective.
    auto over_ranks(const Runtime& runtime) {
        if constexpr (Integers) {
            return runtime.ranks().sum(std::int64_t(here));
        } else {
            runtime.ranks().sum(here.words());
            return here.value();
        }
    }
};

template <bool Smallest, class... ArgumentsThenKernel>
auto reduce_to_extreme(const char* label, const ArgumentsThenKernel&... all) {
    return with_kernel_first(
        [label](const auto& kernel, const auto&... arguments) {
            KernelRequest request(label, arguments...);
            auto body = point_body(request, kernel, arguments...);
            const Sweep& points = request.distinct_points();
            std::uint64_t here = 0;
            request.run_reduction([&] {
                here = fold_over<Largest>(label, points, RankedTerms<decltype(body), Smallest>{body});
                return !has_integer_terms<decltype(body)> && here == ~std::uint64_t{0};
            });
            return Ranking<Smallest>::template over_ranks<has_integer_terms<decltype(body)>>(points.runtime().ranks(),
                                                                                             here);
        },
        all...);
}

}  // namespace detail

/// The exact sum, rounded once. Integer sums wrap at 64 bits.
template <class... ArgumentsThenKernel>
auto reduce_sum(const char* label, const ArgumentsThenKernel&... all) {
    return detail::with_kernel_first(
        [label](const auto& kernel, const auto&... arguments) {
            detail::KernelRequest request(label, arguments...);
            auto body = detail::point_body(request, kernel, arguments...);
            const detail::Sweep& points = request.distinct_points();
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

#pragma once

#include "ashlar/comm/transport/ranking.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/kernel/bound_kernel.hpp"

namespace ashlar::detail::inline mesh {

template <class Body>
inline constexpr bool has_integer_terms = std::is_integral_v<decltype(std::declval<Body>().bind(0, 0)(0, 0, 0))>;

template <class Body, bool Smallest>
struct RankedTerms {
    static constexpr LaunchHints hints = hints_of<Body>;

    Body body;

    ASHLAR_INLINE auto bind(int box, int layer) const {
        return [term = body.bind(box, layer)](int i, int j, int k) { return Ranking<Smallest>::mark(term(i, j, k)); };
    }
};

/// A sum of the terms of one or more launches.
template <bool Integers>
struct Total {
    std::conditional_t<Integers, std::uint64_t, ExactSum> here{};

    template <class Body>
    void add(const char* label, const WorkList& work_list, const Body& body) {
        if constexpr (Integers)
            here += fold_over<WrappingSum>(label, work_list, body);
        else
            here.merge(sum_over(label, work_list, body).words());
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
            const WorkList& points = request.distinct_points();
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

}  // namespace ashlar::detail::inline mesh

#pragma once

#include "ashlar/comm/transport/ranking.hpp"
#include "ashlar/device/launch/accumulators.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/kernel/bound_kernel.hpp"

namespace ashlar::detail::inline mesh {

template <class Body>
inline constexpr bool has_integer_terms = std::is_integral_v<decltype(std::declval<Body>().bind(0, 0)(0, 0, 0))>;

template <class Term>
inline constexpr int entries_of = 0;
template <class T, std::size_t N>
inline constexpr int entries_of<std::array<T, N>> = int(N);

/// The length of the arrays that its points return; 0 if they return numbers.
template <class Body>
inline constexpr int array_length = entries_of<std::remove_const_t<decltype(std::declval<Body>().bind(0, 0)(0, 0, 0))>>;

/// The launch of `request`, with an accumulator for `entries` numbers.
template <class Accumulator, class Body>
Accumulated accumulate(const char* label, const KernelRequest& request, int entries, const Body& body) {
    Accumulated found = accumulate_over<Accumulator>(label, request.distinct_points(), entries, body);
    request.mark_written();
    return found;
}

template <int N>
std::array<double, N> as_array(const std::vector<double>& list) {
    std::array<double, N> array{};
    for (int n = 0; n < N; ++n) array[n] = list[n];
    return array;
}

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
            using Body = decltype(body);
            const WorkList& points = request.distinct_points();
            const Communicator& ranks = points.runtime().ranks();
            if constexpr (constexpr int count = array_length<Body>; count > 0) {
                std::vector<double> extremes;
                for (const std::uint64_t mark :
                     accumulate<ArrayExtremes<count, Smallest>>(label, request, count, body).marks())
                    extremes.push_back(Ranking<Smallest>::template over_ranks<false>(ranks, mark));
                return as_array<count>(extremes);
            } else {
                std::uint64_t here = 0;
                request.run_reduction([&] {
                    here = fold_over<Largest>(label, points, RankedTerms<Body, Smallest>{body});
                    return !has_integer_terms<Body> && here == ~std::uint64_t{0};
                });
                return Ranking<Smallest>::template over_ranks<has_integer_terms<Body>>(ranks, here);
            }
        },
        all...);
}

}  // namespace ashlar::detail::inline mesh

#pragma once

// Reductions over a level. Their arguments are those of `for_each_cell`, with a kernel that returns a term. Integer
// terms give a std::int64_t, others a double. A point that boxes share counts once, every rank gets the result, and
// it does not depend on boxes, ranks, threads or backend. Collective.

#include <limits>

#include "ashlar/device/launch.hpp"
#include "ashlar/mesh/bound_kernel.hpp"

namespace ashlar {

namespace detail {

template <class Body>
inline constexpr bool has_integer_terms = std::is_integral_v<decltype(std::declval<Body>().bind(0, 0)(0, 0, 0))>;

inline constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63;

/// Maps terms to integers whose largest marks the wanted extreme. NaN beats everything, and no term maps below 0.
template <class Body, bool Smallest>
struct RankedTerms {
    Body body;

    ASHLAR_INLINE auto bind(int box, int layer) const {
        return [term = body.bind(box, layer)](int i, int j, int k) -> std::uint64_t {
            constexpr std::uint64_t flip = Smallest ? ~std::uint64_t{0} : 0;
            const auto value = term(i, j, k);
            if constexpr (std::is_integral_v<decltype(value)>) {
                return std::uint64_t(std::int64_t(value)) ^ sign_bit ^ flip;
            } else {
                const auto bits = std::bit_cast<std::uint64_t>(double(value));
                const bool is_nan = (bits & ~sign_bit) > 0x7ff0000000000000;
                return is_nan ? ~std::uint64_t{0} : bits ^ (std::uint64_t(std::int64_t(bits) >> 63) | sign_bit) ^ flip;
            }
        };
    }

    static auto decode(std::uint64_t rank) {
        const std::uint64_t ordered = Smallest ? ~rank : rank;
        if constexpr (has_integer_terms<Body>) {
            return std::int64_t(ordered ^ sign_bit);
        } else {
            using Limits = std::numeric_limits<double>;
            if (rank == ~std::uint64_t{0}) return Limits::quiet_NaN();
            if (rank == 0) return Smallest ? Limits::infinity() : -Limits::infinity();
            return std::bit_cast<double>((ordered & sign_bit) != 0 ? ordered ^ sign_bit : ~ordered);
        }
    }
};

template <class Body, bool Smallest>
inline constexpr bool covers_whole_boxes<RankedTerms<Body, Smallest>> = covers_whole_boxes<Body>;

template <bool Smallest, class... ArgumentsThenKernel>
auto reduce_to_extreme(const char* label, const ArgumentsThenKernel&... all) {
    return with_kernel_first(
        [label](const auto& kernel, const auto&... arguments) {
            KernelRequest request(label, arguments...);
            auto body = point_body(request, kernel, arguments...);
            using Ranked = RankedTerms<decltype(body), Smallest>;
            const std::uint64_t here = fold_over<Largest>(label, request.distinct_points(), Ranked{body});
            request.mark_written();
            const Communicator& ranks = request.space().layout->runtime().ranks();
            return Ranked::decode(std::uint64_t(ranks.max(std::int64_t(here ^ sign_bit))) ^ sign_bit);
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
            const Communicator& ranks = points.runtime().ranks();
            if constexpr (detail::has_integer_terms<decltype(body)>) {
                const std::uint64_t total = detail::fold_over<detail::WrappingSum>(label, points, body);
                request.mark_written();
                return ranks.sum(std::int64_t(total));
            } else {
                ExactSum total = detail::sum_over(label, points, body);
                request.mark_written();
                ranks.sum(total.words());
                return total.value();
            }
        },
        all...);
}

/// NaN if any term is; with no terms, the lowest value there is.
template <class... ArgumentsThenKernel>
auto reduce_max(const char* label, const ArgumentsThenKernel&... all) {
    return detail::reduce_to_extreme<false>(label, all...);
}

/// NaN if any term is; with no terms, the highest value there is.
template <class... ArgumentsThenKernel>
auto reduce_min(const char* label, const ArgumentsThenKernel&... all) {
    return detail::reduce_to_extreme<true>(label, all...);
}

}  // namespace ashlar

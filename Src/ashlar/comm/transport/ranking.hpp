#pragma once

#include <bit>
#include <limits>

#include "ashlar/base/portable.hpp"
#include "ashlar/comm/communicator.hpp"

namespace ashlar::detail::inline comm {

inline constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63;

/// Maps terms to marks, the largest of which is that of the wanted extreme. NaN beats everything.
template <bool Smallest>
struct Ranking {
    template <class T>
    ASHLAR_INLINE static std::uint64_t mark(T value) {
        constexpr std::uint64_t flip = Smallest ? ~std::uint64_t{0} : 0;
        if constexpr (std::is_integral_v<T>) {
            return std::uint64_t(std::int64_t(value)) ^ sign_bit ^ flip;
        } else {
            const auto bits = std::bit_cast<std::uint64_t>(double(value));
            // Not a choice, which GCC would merge with that of the larger mark, and then not vectorise.
            const auto if_nan = std::uint64_t(std::int64_t(0x7ff0000000000000 - (bits & ~sign_bit)) >> 63);
            return if_nan | (bits ^ (std::uint64_t(std::int64_t(bits) >> 63) | sign_bit) ^ flip);
        }
    }

    /// The extreme term, from each rank's largest mark. Collective.
    template <bool Integers>
    static auto over_ranks(const Communicator& ranks, std::uint64_t here) {
        const std::uint64_t largest = std::uint64_t(ranks.max(std::int64_t(here ^ sign_bit))) ^ sign_bit;
        const std::uint64_t ordered = Smallest ? ~largest : largest;
        if constexpr (Integers) {
            return std::int64_t(ordered ^ sign_bit);
        } else {
            using Limits = std::numeric_limits<double>;
            if (largest == ~std::uint64_t{0}) return Limits::quiet_NaN();
            if (largest == 0) return Smallest ? Limits::infinity() : -Limits::infinity();
            return std::bit_cast<double>((ordered & sign_bit) != 0 ? ordered ^ sign_bit : ~ordered);
        }
    }
};

}  // namespace ashlar::detail::inline comm

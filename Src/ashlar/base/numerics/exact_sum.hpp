#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "ashlar/base/portable.hpp"

namespace ashlar::detail::inline base {

/// A sum of doubles with no rounding until it is read, and hence the same for any order of the terms.
///
/// It is one fixed-point integer spanning every finite double, in 32-bit digits held in 64-bit words, so that
/// partial sums from threads, GPU blocks and ranks combine by plain integer addition.
class ExactSum {
public:
    static constexpr int digit_count = 68;
    /// After the digits come the counts of NaN, +infinity and -infinity.
    static constexpr int word_count = digit_count + 3;
    /// The most values that one call of `add_batch` takes.
    static constexpr int batch_limit = 1024;

    /// Sums, in a loop that vectorises, the bits of values that fall in a window 103 bits wide.
    ///
    /// Adding a pivot to a smaller value rounds the value to a multiple of the pivot's last place, and leaves the
    /// count of those places in the low bits of the result.
    struct Window {
        double upper_pivot;
        double lower_pivot;
        std::uint64_t upper = 0;
        std::uint64_t lower = 0;
        std::uint64_t above = 0;  ///< has exponent bits once a value has had bits above the window
        std::uint64_t below = 0;  ///< has more than a sign once one has had bits below it

        [[nodiscard]] bool has_missed() const { return (above >> 52 | below << 1) != 0; }

        /// Returns the part of `value` that lies below the window.
        double take(double value) {
            const auto bits = [](double x) { return std::bit_cast<std::uint64_t>(x); };
            const double high = value + upper_pivot;
            const double rest = value - (high - upper_pivot);
            const double low = rest + lower_pivot;
            const double left = rest - (low - lower_pivot);
            upper += bits(high);
            lower += bits(low);
            above |= bits(high) ^ bits(upper_pivot);
            below |= bits(left);
            return left;
        }
    };

    void add(double value);
    /// An empty window, placed to suit values like the latest ones.
    [[nodiscard]] Window window() const;
    /// Adds `values`, all of which `taken` has taken since `window` gave it. They are read, and overwritten, only if
    /// it missed something.
    void add_batch(double* first, int count, Window taken);
    /// Adds the words of another sum.
    void merge(std::span<const std::int64_t, word_count> words);

    /// The true sum, rounded to the nearest double.
    [[nodiscard]] double value() const;

    /// The words with their carries taken, small enough to be summed over any number of ranks.
    std::span<std::int64_t, word_count> words();

    /// Calls `add(word, amount)` with what `value` contributes to the words.
    template <class Add>
    ASHLAR_INLINE static void split(double value, Add add) {
        const auto bits = std::bit_cast<std::int64_t>(value);
        const int exponent = int(bits >> 52) & 0x7ff;
        const std::int64_t fraction = bits & ((std::int64_t{1} << 52) - 1);
        if (exponent == 0x7ff) {
            add(digit_count + (fraction != 0 ? 0 : bits > 0 ? 1 : 2), std::int64_t{1});
        } else if (value != 0) {
            const std::int64_t mantissa = exponent == 0 ? fraction : fraction + (std::int64_t{1} << 52);
            split_scaled(bits < 0 ? -mantissa : mantissa, exponent == 0 ? 0 : exponent - 1, add);
        }
    }

private:
    static constexpr std::int64_t digit_mask = 0xffffffff;

    // For `amount` units of 2^(position - 1074).
    template <class Add>
    ASHLAR_INLINE static void split_scaled(std::int64_t amount, int position, Add add) {
        const int digit = position / 32;
        const int shift = position % 32;
        const std::int64_t above = amount >> (32 - shift);
        add(digit, std::int64_t(std::uint64_t(amount) << shift) & digit_mask);
        add(digit + 1, above & digit_mask);
        add(digit + 2, above >> 32);
    }

    void add_to_word(int word, std::int64_t amount);
    void add_window(const Window& taken, std::size_t count);
    void carry();

    std::array<std::int64_t, word_count> words_{};
    int additions_since_carry_ = 0;
    int window_exponent_ = 1023;  // biased, of the upper pivot
};

}  // namespace ashlar::detail::inline base

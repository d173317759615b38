#include "ashlar/base/numerics/exact_sum.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace ashlar::detail::inline base {
namespace {

constexpr std::int64_t magnitude_mask = std::numeric_limits<std::int64_t>::max();

// The biased exponent of the largest magnitude.
int largest_exponent(std::span<const double> values) {
    std::int64_t largest = 0;
    for (const double value : values) largest = std::max(largest, std::bit_cast<std::int64_t>(value) & magnitude_mask);
    return int(largest >> 52);
}

double pivot(int biased_exponent) {
    return std::bit_cast<double>((std::int64_t{biased_exponent} << 52) | (std::int64_t{1} << 51));
}

}  // namespace

void ExactSum::add_to_word(int word, std::int64_t amount) {
    words_[word] += amount;
    if (++additions_since_carry_ == 1 << 30) carry();
}

void ExactSum::add(double value) {
    split(value, [this](int word, std::int64_t amount) { add_to_word(word, amount); });
}

ExactSum::Window ExactSum::window() const { return {pivot(window_exponent_), pivot(window_exponent_ - 52)}; }

void ExactSum::add_window(const Window& taken, std::size_t count) {
    for (const auto& [total, offset] : {std::pair(taken.upper, taken.upper_pivot), {taken.lower, taken.lower_pivot}}) {
        const auto bits = std::bit_cast<std::uint64_t>(offset);
        split_scaled(std::int64_t(total - count * bits), int(bits >> 52) - 1,
                     [this](int word, std::int64_t amount) { add_to_word(word, amount); });
    }
}

void ExactSum::add_batch(double* first, int count, Window taken) {
    const std::span values(first, std::size_t(count));
    if (!taken.has_missed()) {
        add_window(taken, values.size());
        return;
    }
    // Each pass peels the top bits off every value, with room for the next batch to be somewhat larger.
    constexpr int headroom = 8;
    constexpr int highest_window = 1990;  // whose pivot cannot make any value overflow
    for (bool first_pass = true; taken.has_missed(); first_pass = false) {
        const int exponent = largest_exponent(values) + headroom;
        if (exponent - 52 < 1 || exponent > highest_window) {
            for (const double value : values) add(value);
            return;
        }
        if (first_pass) window_exponent_ = exponent;
        Window pass{pivot(exponent), pivot(exponent - 52)};
        for (double& value : values) value = pass.take(value);
        add_window(pass, values.size());
        taken = pass;
    }
}

void ExactSum::merge(std::span<const std::int64_t, word_count> words) {
    for (int word = 0; word < word_count; ++word) words_[word] += words[word];
    carry();
}

void ExactSum::carry() {
    for (int digit = 0; digit + 1 < digit_count; ++digit) {
        words_[digit + 1] += words_[digit] >> 32;
        words_[digit] &= digit_mask;
    }
    additions_since_carry_ = 0;
}

std::span<std::int64_t, ExactSum::word_count> ExactSum::words() {
    carry();
    return words_;
}

double ExactSum::value() const {
    const bool above_all = words_[digit_count + 1] > 0;
    const bool below_all = words_[digit_count + 2] > 0;
    if (words_[digit_count] > 0 || (above_all && below_all)) return std::numeric_limits<double>::quiet_NaN();
    if (above_all || below_all) return above_all ? HUGE_VAL : -HUGE_VAL;

    ExactSum magnitude = *this;
    auto& digits = magnitude.words_;
    magnitude.carry();
    const bool negative = digits[digit_count - 1] < 0;
    if (negative) {
        for (std::int64_t& digit : digits) digit = -digit;
        magnitude.carry();
    }

    int top = digit_count - 1;
    while (top > 2 && digits[top] == 0) --top;
    __extension__ using DoubleVector = unsigned __int128;
    DoubleVector leading =
        DoubleVector(digits[top]) << 64 | DoubleVector(digits[top - 1]) << 32 | DoubleVector(digits[top - 2]);
    // Anything further down only breaks ties, for which one low bit is enough.
    if (std::any_of(digits.begin(), digits.begin() + top - 2, [](std::int64_t digit) { return digit != 0; }))
        leading |= 1;
    const double rounded = std::ldexp(static_cast<double>(leading), 32 * (top - 2) - 1074);
    return negative ? -rounded : rounded;
}

}  // namespace ashlar::detail::inline base

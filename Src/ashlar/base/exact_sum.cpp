#include "ashlar/base/exact_sum.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ashlar {
namespace {

constexpr std::int64_t magnitude_mask = std::numeric_limits<std::int64_t>::max();

// The biased exponent of the largest magnitude, or -1 when all values are zero.
int largest_exponent(std::span<const double> values) {
    std::int64_t largest = 0;
    for (const double value : values) largest = std::max(largest, std::bit_cast<std::int64_t>(value) & magnitude_mask);
    return largest == 0 ? -1 : int(largest >> 52);
}

// Adding this to a value under a third of its size rounds the value to a multiple of the pivot's last place, and
// leaves the count of those places in the low bits of the result.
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

void ExactSum::consume(std::span<double> values) {
    // Each pass peels the top 103 bits, counted from the largest value, off every value. One pass is the rule.
    for (int exponent = largest_exponent(values); exponent >= 0; exponent = largest_exponent(values)) {
        const int upper_exponent = exponent + 2;
        const int lower_exponent = upper_exponent - 52;
        if (lower_exponent < 1 || upper_exponent > 2045) {
            for (const double value : values) add(value);
            return;
        }
        const double upper_pivot = pivot(upper_exponent);
        const double lower_pivot = pivot(lower_exponent);
        std::uint64_t upper = 0;
        std::uint64_t lower = 0;
        std::int64_t left_over = 0;
        for (double& value : values) {
            const double high = value + upper_pivot;
            const double rest = value - (high - upper_pivot);
            const double low = rest + lower_pivot;
            value = rest - (low - lower_pivot);
            upper += std::bit_cast<std::uint64_t>(high);
            lower += std::bit_cast<std::uint64_t>(low);
            left_over |= std::bit_cast<std::int64_t>(value);
        }
        const auto add_places = [&](std::uint64_t total, int pivot_exponent) {
            const auto places =
                std::int64_t(total - values.size() * std::bit_cast<std::uint64_t>(pivot(pivot_exponent)));
            split_scaled(places, pivot_exponent - 1, [this](int word, std::int64_t n) { add_to_word(word, n); });
        };
        add_places(upper, upper_exponent);
        add_places(lower, lower_exponent);
        if ((left_over & magnitude_mask) == 0) return;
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
    __extension__ using Wide = unsigned __int128;
    Wide leading = Wide(digits[top]) << 64 | Wide(digits[top - 1]) << 32 | Wide(digits[top - 2]);
    // Anything further down only breaks ties, for which one low bit is enough.
    if (std::any_of(digits.begin(), digits.begin() + top - 2, [](std::int64_t digit) { return digit != 0; }))
        leading |= 1;
    const double rounded = std::ldexp(static_cast<double>(leading), 32 * (top - 2) - 1074);
    return negative ? -rounded : rounded;
}

}  // namespace ashlar

#include "ashlar/base/numerics/exact_sum.hpp"

#include <algorithm>

#include "support/hard_sums.hpp"
#include "support/testing.hpp"

namespace ashlar::test {
namespace {

void add_batch(detail::ExactSum& sum, std::span<double> terms) {
    detail::ExactSum::Window window = sum.window();
    for (const double term : terms) window.take(term);
    sum.add_batch(terms.data(), int(terms.size()), window);
}

TEST(ExactSum, IsZeroWithNoTerms) {
    detail::ExactSum sum;
    add_batch(sum, {});
    EXPECT_EQ(sum.value(), 0);
}

TEST(ExactSum, RoundsOnceWhenAddingOneByOne) {
    const WithoutTraps no_traps;
    for (const HardSum& hard : hard_sums()) {
        detail::ExactSum sum;
        for (const double term : hard.terms) sum.add(term);
        EXPECT_PRED2(same_number, sum.value(), hard.answer) << hard.name;
    }
}

TEST(ExactSum, RoundsOnceWhenAddingBatches) {
    const WithoutTraps no_traps;
    for (const HardSum& hard : hard_sums()) {
        for (const std::size_t batch : {1, 7, detail::ExactSum::batch_limit}) {
            std::vector<double> terms = hard.terms;
            detail::ExactSum sum;
            for (std::size_t at = 0; at < terms.size(); at += batch)
                add_batch(sum, {&terms[at], std::min(batch, terms.size() - at)});
            EXPECT_PRED2(same_number, sum.value(), hard.answer) << hard.name << " in batches of " << batch;
        }
    }
}

TEST(ExactSum, RoundsOnceWhenMergingParts) {
    const WithoutTraps no_traps;
    Dice dice(1);
    for (const HardSum& hard : hard_sums()) {
        std::vector<detail::ExactSum> parts(5);
        for (const double term : hard.terms) parts[dice.roll(0, 4)].add(term);
        detail::ExactSum sum;
        for (detail::ExactSum& part : parts) sum.merge(part.words());
        EXPECT_PRED2(same_number, sum.value(), hard.answer) << hard.name;
    }
}

TEST(ExactSum, FollowsBatchesThatGrowAndShrink) {
    Dice dice(2);
    detail::ExactSum batched;
    detail::ExactSum single;
    int exponent = 0;
    for (int batch = 0; batch < 2000; ++batch) {
        exponent = std::clamp(exponent + dice.roll(-12, 12), -1040, 960);
        std::vector<double> terms(dice.roll(1, 40));
        for (double& term : terms) {
            term = std::ldexp(dice.bits() + 0x1p-20 * dice.bits(), exponent) * (dice.one_in(2) ? 1 : -1);
            single.add(term);
        }
        add_batch(batched, terms);
    }
    EXPECT_TRUE(std::ranges::equal(batched.words(), single.words()));
}

TEST(ExactSum, TakesAFullBatchOfTheLargestMantissaAtEveryExponent) {
    const WithoutTraps no_traps;
    for (int exponent = -1022; exponent <= 1023; ++exponent) {
        for (const double mantissa : {2 - 0x1p-52, -2 + 0x1p-52}) {
            const double term = std::ldexp(mantissa, exponent);
            std::vector<double> terms(detail::ExactSum::batch_limit, term);
            detail::ExactSum sum;
            add_batch(sum, terms);
            EXPECT_EQ(sum.value(), term * detail::ExactSum::batch_limit) << "exponent " << exponent;
        }
    }
}

}  // namespace
}  // namespace ashlar::test

#include "ashlar/device/random.hpp"

#include <algorithm>
#include <set>

#include "ashlar/device/for_each_index.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "support/testing.hpp"

namespace ashlar::test {

constexpr int draws = checked_build ? 20000 : 400000;

template <class Draw>
std::vector<double> on_device(int count, const Draw& draw) {
    DeviceArray<double> values(runtime(), count);
    const DeviceSpan<double> value = values.span();
    for_each_index("draw", runtime(), count, [=] ASHLAR_KERNEL(std::int64_t n) { value[n] = draw(Random(5, 9, n)); });
    return values.to_host();
}

struct Uniform {
    int skipped = 0;
    ASHLAR_INLINE double operator()(Random random) const {
        for (int n = 0; n < skipped; ++n) random.bits();
        return random.uniform();
    }
};

struct Normal {
    ASHLAR_INLINE double operator()(Random random) const { return random.normal(); }
};

struct Counts {
    double mean;
    ASHLAR_INLINE double operator()(Random random) const { return double(random.poisson(mean)); }
};

namespace {

// The known answers of the Random123 library.
TEST(Philox, GivesThePublishedVectors) {
    const auto block = [](std::uint64_t key, std::uint64_t stream, std::uint64_t position) {
        const detail::PhiloxBlock words = detail::philox(key, stream, position);
        return std::pair(words.low, words.high);
    };
    using Pair = std::pair<std::uint64_t, std::uint64_t>;
    EXPECT_EQ(block(0, 0, 0), Pair(0xe169c58d6627e8d5, 0x9b00dbd8bc57ac4c));
    EXPECT_EQ(block(~0ULL, ~0ULL, ~0ULL), Pair(0x41c83b0e408f276d, 0x6d5451fda20bc7c6));
    EXPECT_EQ(block(0x299f31d0a4093822, 0x0370734413198a2e, 0x85a308d3243f6a88),
              Pair(0x94fdccebd16cfe09, 0x24126ea15001e420));
}

TEST(Random, TheDeviceDrawsWhatTheHostDoes) {
    for (const int skipped : {0, 1, 4})
        for (int n = 0; const double value : on_device(100, Uniform{skipped}))
            EXPECT_EQ(value, Uniform{skipped}(Random(5, 9, n++)));
}

TEST(Random, EachArgumentAndDrawGivesOtherBits) {
    std::set<std::uint64_t> seen;
    for (Random random : {Random(0, 0, 0), Random(1, 0, 0), Random(0, 1, 0), Random(0, 0, 1), Random(0, 0, 0, 0),
                          Random(0, 0, 1, 0), Random(0, 0, 0, {1, 0, 0}), Random(0, 0, 0, {-1, 0, 0}),
                          Random(0, 0, 0, {0, -1, 0}), Random(0, 0, 0, {0, 0, -1})})
        for (int n = 0; n < 9; ++n) seen.insert(random.bits());
    EXPECT_EQ(seen.size(), 90);
}

// Kolmogorov's distance, which chance exceeds once in a thousand.
void expect_distributed(std::vector<double> values, const std::function<double(double)>& share_up_to) {
    std::ranges::sort(values);
    double distance = 0;
    for (std::size_t n = 0; n < values.size(); ++n)
        if (n + 1 == values.size() || values[n + 1] != values[n])
            distance = std::max(distance, std::abs(double(n + 1) / draws - share_up_to(values[n])));
    EXPECT_LT(distance * std::sqrt(draws), 1.95);
}

double normal_share(double x) { return std::erfc(-x / std::sqrt(2)) / 2; }

TEST(Random, HasTheRightDistributions) {
    expect_distributed(on_device(draws, Uniform{}), [](double x) { return x; });
    expect_distributed(on_device(draws, Normal{}), normal_share);
    for (const double mean : {0.01, 3.0, 9.99, 10.0, 47.5, 1000.0}) {
        SCOPED_TRACE(mean);
        expect_distributed(on_device(draws, Counts{mean}), [=](double most) {
            double share = 0;
            for (int count = 0; count <= int(most); ++count)
                share += std::exp(count * std::log(mean) - mean - std::lgamma(count + 1));
            return share;
        });
    }
    expect_distributed(on_device(draws, Counts{1e12}), [](double count) { return normal_share((count - 1e12) / 1e6); });
    EXPECT_THAT(on_device(100, Counts{0}), testing::Each(0));
    EXPECT_THAT(on_device(3, Counts{-1}), testing::Each(-1));
}

}  // namespace
}  // namespace ashlar::test

#include "ashlar/device/algorithms.hpp"

#include <algorithm>
#include <numeric>

#include "support/dice.hpp"
#include "support/testing.hpp"

namespace ashlar::test {
namespace {

// Around both widths of a wavefront, and enough for many blocks or threads.
constexpr std::array lengths{0, 1, 31, 32, 33, 63, 64, 65, 1000, 300007};

template <class T>
std::vector<T> random_values(int length, std::uint64_t mask) {
    Dice dice(length);
    std::vector<T> values(length);
    for (T& value : values) {
        const std::uint64_t high = dice.bits();
        value = T((high << 32 | dice.bits()) & mask);
    }
    return values;
}

TEST(Scan, GivesTheSumOfTheValuesBefore) {
    for (const int length : lengths) {
        std::vector<std::int64_t> values = random_values<std::int64_t>(length, 0xffffffffff);
        for (std::int64_t& value : values) value -= 0x4000000000;
        DeviceArray<std::int64_t> array(runtime(), values);
        exclusive_scan(runtime(), array.span());
        std::vector<std::int64_t> expected(length);
        std::exclusive_scan(values.begin(), values.end(), expected.begin(), std::int64_t{0});
        EXPECT_TRUE(array.to_host() == expected) << length << " values";
    }
}

TEST(Sort, OrdersByTheLowBitsAndKeepsTheOrderOfEqualKeys) {
    for (const int length : lengths) {
        for (const int bits : {1, 5, 20, 64}) {
            const std::vector<std::uint64_t> keys = random_values<std::uint64_t>(length, ~std::uint64_t{0});
            std::vector<std::int64_t> order(length);
            std::iota(order.begin(), order.end(), 0);
            DeviceArray<std::uint64_t> sorted(runtime(), keys);
            DeviceArray<std::int64_t> moved(runtime(), order);
            sort_by_key(runtime(), sorted.span(), moved.span(), bits);

            std::ranges::sort(order, {}, [&](std::int64_t n) { return std::pair(keys[n] << (64 - bits), n); });
            EXPECT_TRUE(moved.to_host() == order) << length << " keys of " << bits << " bits";
            EXPECT_TRUE(std::ranges::equal(sorted.to_host(), order, {}, {}, [&](std::int64_t n) { return keys[n]; }));
        }
    }
}

TEST(Sort, RefusesArgumentsThatDoNotFit) {
    DeviceArray<std::uint64_t> keys(runtime(), 3);
    DeviceArray<std::int64_t> values(runtime(), 3);
    DeviceArray<std::int64_t> too_few(runtime(), 2);
    EXPECT_THAT(refusal([&] { sort_by_key(runtime(), keys.span(), too_few.span()); }), mentions("2 values", "3 keys"));
    EXPECT_THAT(refusal([&] { sort_by_key(runtime(), keys.span(), values.span(), 65); }), mentions("1 to 64"));
}

TEST(Select, GivesThePositionsOfTheRaisedFlags) {
    for (const int length : lengths) {
        for (const std::uint64_t mask : {0x00, 0x80, 0xff}) {
            const std::vector<std::uint8_t> flags = random_values<std::uint8_t>(length, mask);
            std::vector<std::int64_t> expected;
            for (int n = 0; n < length; ++n)
                if (flags[n] != 0) expected.push_back(n);
            EXPECT_TRUE(select(runtime(), DeviceArray<std::uint8_t>(runtime(), flags).span()).to_host() == expected)
                << length << " flags";
        }
    }
}

}  // namespace
}  // namespace ashlar::test

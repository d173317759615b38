#include "ashlar/device/for_each_index.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/device/launch/thread_pool.hpp"
#include "support/dice.hpp"
#include "support/testing.hpp"

namespace ashlar::test {
namespace {

struct CountVisits {
    Box space;
    int* visits;

    ASHLAR_INLINE auto bind(int /*item*/, int /*layer*/) const {
        return [this](int i, int j, int k) { detail::add_atomically(visits[space.ordinal({i, j, k})], 1); };
    }
};

// The widths lie around those at which a GPU's rows are padded and cut into strips.
TEST(WorkList, VisitsEachPointOnceAndNoOther) {
    for (const int width : {1, 2, 3, 4, 31, 32, 33, 63, 64, 65, 77, 80, 81, 129, 147, 260}) {
        for (int unaligned = 0; unaligned < 5; ++unaligned) {
            const Box box = Box::of_extent({width, 7, 5}).shifted(-unaligned);
            const Box space = box.grown(4);
            const detail::WorkBox work{box, 0};
            DeviceArray<int> visits(runtime(), space.size());
            visits.set_to_zero();
            detail::launch("count visits", detail::WorkList(runtime(), {&work, 1}, detail::Unaligned{unaligned}), 1,
                           CountVisits{space, visits.data()});
            std::vector<int> expected;
            for_each_point(space, [&](Index point) { expected.push_back(int{box.contains(point)}); });
            ASSERT_EQ(visits.to_host(), expected) << width << " wide, " << unaligned << " unaligned";
        }
    }
}

// Few boxes are cut on the host, and many on a GPU. The smallest share a block in a packed list.
TEST(WorkList, OfManyBoxesVisitsEachPointOnceWhetherPackedOrNot) {
    const Box space = Box::of_extent({150, 24, 12}).shifted(-3);
    Dice dice(7);
    for (const Index largest : {Index(1), Index(2, 3, 2), Index(1, 8, 8), Index(9, 5, 7), Index(150, 6, 4)}) {
        for (const int count : {3, 600}) {
            std::vector<detail::WorkBox> work{{Box{}, 0}};
            std::vector<int> expected(space.size());
            while (std::ssize(work) < count) {
                const auto roll = [&](Index lo, Index hi) {
                    return Index{dice.roll(lo.x, hi.x), dice.roll(lo.y, hi.y), dice.roll(lo.z, hi.z)};
                };
                const Index lo = roll(space.lo, space.hi);
                work.push_back({Box{lo, lo + roll(0, largest - 1)} & space, 0});
                for_each_point(work.back().box, [&](Index point) { expected[space.ordinal(point)] += 2; });
            }
            DeviceArray<int> visits(runtime(), space.size());
            visits.set_to_zero();
            detail::launch("count visits", detail::WorkList(runtime(), work), 1, CountVisits{space, visits.data()});
            detail::launch("count visits", detail::PackedWorkList(runtime(), work), 1,
                           CountVisits{space, visits.data()});
            ASSERT_EQ(visits.to_host(), expected) << count << " boxes of up to " << to_string(largest);
        }
    }
}

struct Append {
    int* number;
    int digit;

    ASHLAR_INLINE void operator()(std::int64_t /*n*/) const { *number = 10 * *number + digit; }
};

// Where graphs are on, the third round makes one, and later ones change its arguments.
TEST(LaunchBatch, KeepsTheOrderAndArgumentsOfLaunchesAndCopies) {
    detail::Device& device = runtime().device();
    DeviceArray<int> numbers(runtime(), 7);
    for (int round = 0; round < 7; ++round) {
        const detail::LaunchBatch batch(device);
        const int start = 9;
        int* const number = numbers.data() + round;
        device.zero(number, sizeof(int));
        device.upload(number, &start, sizeof start);
        for (int n = 0; n < 5; ++n) for_each_index("append a digit", runtime(), 1, Append{number, n + round / 2});
    }
    EXPECT_THAT(numbers.to_host(), testing::ElementsAre(901234, 901234, 912345, 912345, 923456, 923456, 934567));
}

TEST(ThreadPool, DoesEachJobOnceAndPassesOnAFailure) {
    detail::ThreadPool pool;
    for (int count = 0; count < 200; ++count) {
        std::vector<int> done(count);
        const auto job = [&](int n) {
            ++done[n];
            if (n == 150) throw Error("job 150");
        };
        if (count <= 150)
            pool.run(1 + count % 4, count, job);
        else
            EXPECT_THAT(refusal([&] { pool.run(4, count, job); }), mentions("job 150"));
        ASSERT_THAT(done, testing::Each(1));
    }
}

struct CountMisnumbered {
    int* count;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        const int width = int(n) + 1;
        const Box box = Box::of_extent({width, 1 + 2000 / width, 31}).shifted(-2);
        const detail::NumberedPoints numbered(box);
        for (unsigned number = 0; number < numbered.count; number += 1 + number % 5)
            if (numbered[number] != box.point(number)) detail::add_atomically(*count, 1);
    }
};

TEST(Tile, NumbersItsPointsAsDivisionWould) {
    DeviceArray<int> count(runtime(), 1);
    count.set_to_zero();
    for_each_index("number points", runtime(), 1100, CountMisnumbered{count.data()});
    EXPECT_EQ(count.to_host().front(), 0);
}

}  // namespace
}  // namespace ashlar::test

#include "ashlar/device/for_each_index.hpp"
#include "ashlar/device/launch/launch.hpp"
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

#include "placement.hpp"

#include "support/testing.hpp"

namespace ashlar::test {
namespace {

using command::placement_warnings;
using testing::ElementsAre;
using testing::IsEmpty;

TEST(Placement, WarnsOfSharedGpusOnlyWhileAnotherIdles) {
    EXPECT_THAT(placement_warnings({{"a", {0}, 1, "c1", 2}, {"a", {1}, 1, "c6", 2}, {"b", {0}, 1, "c1", 2}}),
                IsEmpty());
    EXPECT_THAT(placement_warnings({{"a", {0}, 1, "c1", 1}, {"a", {1}, 1, "c1", 1}}), IsEmpty());
    EXPECT_THAT(placement_warnings(
                    {{"a", {0}, 1, "c1", 8}, {"b", {0}, 1, "c1", 8}, {"b", {1}, 1, "c1", 8}, {"b", {2}, 1, "c6", 8}}),
                ElementsAre(mentions("on b, ranks 1-2 share the GPU at c1", "6 of its 8")));
}

TEST(Placement, WarnsOfMoreThreadsThanCores) {
    EXPECT_THAT(placement_warnings({{"a", {0, 1}, 2}, {"a", {2, 3}, 2}}), IsEmpty());
    EXPECT_THAT(placement_warnings({{"a", {0, 1}, 2}, {"a", {0, 1}, 2}}),
                ElementsAre(mentions("4 threads", "cores 0-1")));
}

TEST(Placement, WritesRunsOfNumbersAsRanges) {
    EXPECT_EQ(command::ranges_text({0, 1, 2, 3, 8, 10, 11}), "0-3,8,10-11");
    EXPECT_EQ(command::ranges_text({}), "");
}

}  // namespace
}  // namespace ashlar::test

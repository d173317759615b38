#include "ashlar/comm/communicator.hpp"

#include <array>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <thread>

#include "support/dice.hpp"
#include "support/testing.hpp"

namespace ashlar::test {
namespace {

const Communicator& ranks() { return runtime().ranks(); }

TEST(Communicator, ReducesOverAllRanks) {
    constexpr std::int64_t large = std::int64_t{1} << 40;
    const std::int64_t rank = ranks().rank();
    const std::int64_t size = ranks().size();
    EXPECT_EQ(ranks().sum(large + rank), large * size + size * (size - 1) / 2);
    EXPECT_EQ(ranks().sum_before(large + rank), large * rank + rank * (rank - 1) / 2);
    EXPECT_EQ(ranks().max(-large - rank), -large);
    EXPECT_EQ(ranks().min(large - rank), large - (size - 1));

    constexpr std::int64_t lowest = std::numeric_limits<std::int64_t>::min();
    EXPECT_EQ(ranks().min(lowest + rank), lowest);

    std::array<std::int64_t, 2> values{1, -large};
    ranks().sum(values);
    EXPECT_THAT(values, testing::ElementsAre(size, -large * size));
}

TEST(Communicator, ReducesRealsExactly) {
    const int rank = ranks().rank();
    const int last = ranks().size() - 1;
    EXPECT_EQ(ranks().max(-0.25 - rank), -0.25);
    EXPECT_EQ(ranks().min(0.5F - float(rank)), 0.5 - last);
    EXPECT_TRUE(std::isnan(ranks().min(rank == last ? std::nan("") : 1.0)));
    // In order of rank, the first term would swallow all that follow it.
    const double large = 0x1p80 * (int{rank == 0} - int{rank == last});
    EXPECT_EQ(ranks().sum(large == 0 ? 0.5 : large), last == 0 ? 0.5 : 0.5 * (last - 1));
}

TEST(Communicator, BroadcastsFromAnyRank) {
    for (int from = 0; from < ranks().size(); ++from)
        EXPECT_EQ(ranks().broadcast(std::string(ranks().rank(), '\0'), from), std::string(from, '\0'));
}

TEST(Communicator, GathersListsOfAnyLengthInOrderOfRank) {
    using Item = std::array<char, 3>;
    const auto list_of = [](int rank) { return std::vector<Item>(rank % 2 == 1 ? 0 : rank + 2, {char(rank), 1, 2}); };
    std::vector<Item> expected;
    for (int rank = 0; rank < ranks().size(); ++rank)
        for (const Item& item : list_of(rank)) expected.push_back(item);
    EXPECT_EQ(ranks().all_gather(list_of(ranks().rank())), expected);
    EXPECT_TRUE(ranks().all_gather(std::vector<Item>{}).empty());
    EXPECT_EQ(ranks().gather(list_of(ranks().rank())), ranks().is_root() ? expected : std::vector<Item>{});
    EXPECT_TRUE(ranks().gather(std::vector<Item>{}).empty());
}

// With no call between the rounds that would hold a fast rank back.
TEST(Communicator, KeepsBackToBackDeliveriesApart) {
    using Letters = std::map<int, std::vector<int>>;
    Dice dice(1);
    for (int round = 0; round < 200; ++round) {
        Letters outgoing;
        Letters expected;
        for (int from = 0; from < ranks().size(); ++from) {
            for (int to = 0; to < ranks().size(); ++to) {
                if (!dice.one_in(3)) continue;
                const std::vector<int> letter(dice.one_in(10) ? 50000 : dice.roll(0, 3), 100 * round + 10 * from + to);
                if (from == ranks().rank()) outgoing[to] = letter;
                if (to == ranks().rank()) expected[from] = letter;
            }
        }
        EXPECT_EQ(ranks().deliver(outgoing), expected) << "round " << round;
    }
}

TEST(Communicator, ExchangesAroundARingAndWorksMeanwhile) {
    const int next = (ranks().rank() + 1) % ranks().size();
    const int previous = (ranks().rank() + ranks().size() - 1) % ranks().size();
    std::vector<int> sent(50000, ranks().rank());
    std::vector<int> received(50000, -1);
    const detail::Message send{next, std::as_writable_bytes(std::span(sent))};
    const detail::Message receive{previous, std::as_writable_bytes(std::span(received))};
    int calls = 0;
    ranks().exchange("ring", {&send, 1}, {&receive, 1}, [&] { ++calls; });
    EXPECT_EQ(received, std::vector<int>(50000, previous));
    EXPECT_EQ(calls, 1);
}

TEST(Communicator, FinishesAnExchangeWhoseWorkThrows) {
    int sent = ranks().rank();
    int received = -1;
    const detail::Message send{ranks().size() - 1 - ranks().rank(), std::as_writable_bytes(std::span(&sent, 1))};
    const detail::Message receive{send.rank, std::as_writable_bytes(std::span(&received, 1))};
    EXPECT_EQ(refusal([&] { ranks().exchange("pairs", {&send, 1}, {&receive, 1}, [] { throw Error("no"); }); }), "no");
    EXPECT_EQ(received, send.rank);
}

TEST(Communicator, SendsAMessagePast2GiB) {
    if (ranks().size() != 3 || ranks().rank() > 1) GTEST_SKIP() << "once is enough, between two ranks";
    constexpr std::size_t size = (std::size_t{1} << 31) + 4099;
    constexpr std::size_t stride = (std::size_t{1} << 20) + 1;
    // Pages that the sender never writes cost it no memory.
    const std::unique_ptr<std::byte, decltype(&std::free)> memory(static_cast<std::byte*>(std::calloc(size, 1)),
                                                                  std::free);
    const std::span bytes(memory.get(), size);
    const auto for_each_mark = [&](const auto& visit) {
        for (std::size_t back = 0; back < size; back += stride)
            visit(bytes[size - 1 - back], std::byte(1 + back % 251));
    };
    const detail::Message message{1 - ranks().rank(), bytes};
    if (ranks().is_root()) {
        for_each_mark([](std::byte& byte, std::byte mark) { byte = mark; });
        ranks().exchange("large", {&message, 1}, {}, [] {});
        return;
    }
    ranks().exchange("large", {}, {&message, 1}, [] {});
    for_each_mark([](std::byte found, std::byte mark) { EXPECT_EQ(found, mark); });
}

TEST(Communicator, ThrowsTheLowestFailedRanksMessageOnAll) {
    for (int lowest = 0; lowest < ranks().size(); ++lowest) {
        const auto work = [&] {
            if (ranks().rank() >= lowest) throw std::length_error("rank " + std::to_string(ranks().rank()));
        };
        EXPECT_EQ(refusal([&] { ranks().together(work); }), "rank " + std::to_string(lowest));
    }
    int calls = 0;
    ranks().together([&] { ++calls; });
    EXPECT_EQ(calls, 1);
}

TEST(Communicator, ServesThreadsThatTakeTurns) {
    std::int64_t count = 0;
    std::thread([&] { count = ranks().sum(std::int64_t{1}); }).join();
    EXPECT_EQ(count, ranks().size());
}

TEST(Communicator, GivesTheSameAnswersAfterARollCall) {
    const Communicator watched = Communicator::world();
    watched.set_timeout(500);
    EXPECT_EQ(watched.max(watched.rank()), watched.size() - 1);
    EXPECT_EQ(std::ssize(watched.gather(std::vector{1})), watched.is_root() ? watched.size() : 0);
}

TEST(Communicator, NoticesThatAllRanksHaveFailed) { EXPECT_TRUE(Communicator::world().all_fail_within(500)); }

}  // namespace
}  // namespace ashlar::test

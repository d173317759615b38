#include <list>
#include <map>
#include <numeric>

#include "ashlar/device/for_each_index.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/device/launch/team_size.hpp"
#include "ashlar/device/memory/memory_pool.hpp"
#include "support/dice.hpp"
#include "support/testing.hpp"

namespace ashlar::test {
namespace {

using detail::MemoryPool;

constexpr std::size_t mebibyte = std::size_t{1} << 20;

// Host memory up to a limit, which knows what it has lent.
struct Lender {
    std::size_t limit;
    std::size_t lent = 0;
    std::map<void*, std::size_t> chunks{};

    MemoryPool::Source source() {
        const auto reserve = [this](std::size_t bytes) -> void* {
            if (lent + bytes > limit) return nullptr;
            lent += bytes;
            return chunks.emplace(operator new(bytes), bytes).first->first;
        };
        const auto give_back = [this](void* chunk) {
            lent -= chunks.at(chunk);
            chunks.erase(chunk);
            operator delete(chunk);
        };
        return {reserve, give_back};
    }

    [[nodiscard]] bool has_lent(std::byte* start, std::size_t bytes) const {
        const auto after = chunks.upper_bound(start);
        if (after == chunks.begin()) return false;
        const auto [chunk, size] = *std::prev(after);
        return start + bytes <= static_cast<std::byte*>(chunk) + size;
    }
};

TEST(MemoryPool, HandsOutDisjointBlocksAndGivesAllBack) {
    Lender lender{1024 * mebibyte};
    {
        MemoryPool pool(lender.source());
        EXPECT_EQ(lender.lent, 0U);
        Dice dice(1);
        std::map<std::byte*, std::size_t> live;
        for (int turn = 0; turn < 2000; ++turn) {
            if (dice.roll(0, 40) < std::ssize(live)) {
                const auto victim = std::next(live.begin(), dice.roll(0, int(live.size()) - 1));
                pool.release(victim->first);
                live.erase(victim);
            } else {
                const std::size_t bytes = dice.roll(1, 1 << dice.roll(0, 23));
                EXPECT_TRUE(live.emplace(static_cast<std::byte*>(pool.allocate(bytes)), bytes).second);
            }
            const std::byte* end = nullptr;
            for (const auto& [start, bytes] : live) {
                EXPECT_TRUE(std::less_equal<>()(end, start) && lender.has_lent(start, bytes)) << "turn " << turn;
                end = start + bytes;
            }
            EXPECT_EQ(pool.use().reserved, lender.lent);
        }
        for (const auto& block : live) pool.release(block.first);
        EXPECT_EQ(pool.use().in_use, 0U);
    }
    EXPECT_EQ(lender.lent, 0U);
}

TEST(MemoryPool, ReusesAndJoinsReleasedBlocks) {
    Lender lender{4 * mebibyte};
    MemoryPool pool(lender.source());
    std::vector<void*> quarters(4);
    for (void*& quarter : quarters) quarter = pool.allocate(mebibyte);
    pool.release(quarters[1]);
    EXPECT_EQ(pool.allocate(mebibyte), quarters[1]);

    pool.release(quarters[0]);
    pool.release(quarters[2]);
    EXPECT_EQ(pool.allocate(2 * mebibyte), nullptr);
    pool.release(quarters[1]);
    EXPECT_EQ(pool.allocate(3 * mebibyte), quarters[0]);
}

TEST(MemoryPool, UsesAllThatItsSourceHasBeforeGivingUp) {
    constexpr std::size_t all = 9 * mebibyte + 256;
    Lender lender{all};
    MemoryPool pool(lender.source());
    pool.release(pool.allocate(1));
    void* everything = pool.allocate(all);
    EXPECT_NE(everything, nullptr);
    EXPECT_EQ(pool.allocate(1), nullptr);
    EXPECT_EQ(pool.use().in_use, all);
    EXPECT_EQ(pool.use().peak, all);
}

TEST(MemoryPool, ThatKeepsItsChunksGivesNoneBackAndStaysSmall) {
    Lender lender{1024 * mebibyte};
    MemoryPool pool(lender.source(), MemoryPool::IdleChunks::keep);
    std::vector<std::byte*> starts;
    for (std::size_t bytes = 3 * mebibyte; bytes < 100 * mebibyte; bytes += bytes / 50) {
        starts.push_back(static_cast<std::byte*>(pool.allocate(bytes)));
        pool.release(starts.back());
        EXPECT_LT(lender.lent, 4 * bytes);
    }
    EXPECT_EQ(pool.use().peak, lender.lent);
    for (std::byte* start : starts) EXPECT_TRUE(lender.has_lent(start, 1) && pool.holds(start));
    EXPECT_FALSE(pool.holds(&lender));
}

std::vector<int> counting(std::size_t size, int first) {
    std::vector<int> values(size);
    std::iota(values.begin(), values.end(), first);
    return values;
}

// A GPU's copies pass through a staging buffer of 16 MiB.
TEST(DeviceArray, RoundTripsAnyLength) {
    for (const std::size_t bytes : {std::size_t{0}, sizeof(int), 16 * mebibyte, 33 * mebibyte + sizeof(int)}) {
        const std::vector<int> values = counting(bytes / sizeof(int), 5);
        EXPECT_TRUE(DeviceArray<int>(runtime(), values).to_host() == values) << bytes << " bytes";
    }
}

TEST(DeviceArray, KeepsQueuedUploadsApart) {
    constexpr std::size_t size = 3 * mebibyte / sizeof(int) + 1;
    std::list<DeviceArray<int>> arrays;
    for (int first = 0; first < 7; ++first) arrays.emplace_back(runtime(), counting(size, first));
    int first = 0;
    for (const DeviceArray<int>& array : arrays) EXPECT_TRUE(array.to_host() == counting(size, first++));
}

TEST(DeviceArray, CanBeSetToZero) {
    constexpr std::size_t size = 300001;
    DeviceArray<char> array(runtime(), std::vector<char>(size, 'x'));
    array.set_to_zero();
    EXPECT_TRUE(array.to_host() == std::vector<char>(size));
}

TEST(DeviceArray, HoldsMemoryOnlyWhileItLives) {
    const Runtime fresh(runtime().ranks());
    EXPECT_EQ(fresh.memory_use().reserved, 0U);
    DeviceArray<double> array(fresh, mebibyte);
    EXPECT_EQ(fresh.memory_use().in_use, 8 * mebibyte);
    array = {};
    EXPECT_EQ(fresh.memory_use().in_use, 0U);
}

TEST(DeviceArray, RefusesMoreThanTheDeviceHas) {
    const DeviceArray<char> other(runtime(), 1000);
    for (const std::size_t size : {runtime().device_facts().memory_bytes, std::size_t(-1), std::size_t(-600)})
        EXPECT_THAT(refusal([&] { return DeviceArray<char>(runtime(), size); }), mentions("out of", "memory"));
}

void add_indices(const char* label, const Runtime& on, std::int64_t count, DeviceArray<int>& array) {
    int* const values = array.data();
    for_each_index(label, on, count, [=] ASHLAR_KERNEL(std::int64_t n) { values[n] += 1 + int(n); });
}

TEST(ForEachIndex, VisitsEachIndexOnceAndNoOther) {
    for (const int count : {0, 1, 31, 32, 33, 63, 64, 65, 1000, 4097, 1000003}) {
        std::vector<int> expected = counting(count, 1);
        expected.resize(count + 300);
        DeviceArray<int> array(runtime(), std::vector<int>(expected.size()));
        add_indices("add indices", runtime(), count, array);
        EXPECT_TRUE(array.to_host() == expected) << count << " indices";
    }
}

TEST(TeamSize, ShrinksWhileThreadsQueueForCoresAndRecoversAfterwards) {
    using namespace std::chrono_literals;
    detail::TeamSize team;
    detail::TeamSize::Clock::time_point now(1h);
    // A kernel takes 100 microseconds, and a time slice more if its team is too large. Returns how many were run.
    const auto run_for = [&](std::chrono::seconds span, int free_cores) {
        int kernels = 0;
        for (const auto end = now + span; now < end; ++kernels) {
            const int size = team.at(now, 8);
            const auto delay = size > free_cores ? 4000us : 0us;
            now += delay + 100us;
            team.note(now, size, delay);
        }
        return kernels;
    };
    team.note(now, 8, 10s);
    EXPECT_EQ(team.at(now, 8), 8) << "after a single delay";
    EXPECT_GT(run_for(20s, 2), 180000);
    run_for(6s, 8);
    EXPECT_EQ(team.at(now, 8), 8);
}

TEST(Profile, CountsCallsByLabelFromWhenItIsStarted) {
    const Runtime fresh(runtime().ranks());
    DeviceArray<int> array(fresh, std::vector{0});
    add_indices("too early", fresh, 1, array);
    EXPECT_TRUE(fresh.profile().empty());

    fresh.start_profile();
    // More than the profiler reads in one batch.
    for (int call = 0; call < 1500; ++call) add_indices("often", fresh, 1, array);
    add_indices("once", fresh, 1, array);
    {
        const detail::HostTimer timer(fresh.device(), "planning");
    }
    fresh.device().record_host_time("planning", 1e6);

    using testing::FieldsAre;
    using testing::Ge;
    const std::vector<ProfileEntry> profile = fresh.profile();
    EXPECT_THAT(profile, testing::UnorderedElementsAre(FieldsAre("planning", true, 2, Ge(1e6)),
                                                       FieldsAre("often", false, 1500, Ge(0)),
                                                       FieldsAre("once", false, 1, Ge(0))));
    EXPECT_EQ(profile.at(0).label, "planning");
}

TEST(Profile, CountsWaitsAndUploadsOfAGpu) {
    const Runtime fresh(runtime().ranks());
    fresh.start_profile();
    const DeviceArray<int> one(fresh, std::vector{1});
    const DeviceArray<int> two(fresh, std::vector{2});
    fresh.wait();
    std::map<std::string, std::int64_t> calls;
    for (const ProfileEntry& entry : fresh.profile()) calls[entry.label] = entry.calls;
    EXPECT_EQ(calls["upload"], gpu_build ? 2 : 0);
    EXPECT_EQ(calls["wait for device"], gpu_build ? 1 : 0);
}

}  // namespace
}  // namespace ashlar::test

// Ashlar beside a program's own calls of HIP or CUDA.

#include <thread>

#include "ashlar/device/algorithms.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "support/testing.hpp"

namespace ashlar::test {
namespace {

using detail::Device;
using testing::ElementsAre;

constexpr auto success = ASHLAR_GPU_API(Success);

struct Ones {
    ASHLAR_INLINE auto bind(int /*item*/, int /*layer*/) const {
        return [](int /*i*/, int /*j*/, int /*k*/) { return 1.0; };
    }
};

double count_points(const Runtime& on) {
    const detail::WorkBox work{Box::of_extent(10), 0};
    return detail::sum_over("count points", detail::WorkList(on, {&work, 1}), Ones{}).value();
}

__global__ void add_to_first(std::int64_t* words) {
    detail::await_earlier_kernels();
    ++*words;
}

TEST(RefusedLaunch, IsNamedAtOnceAndSpoilsNoLaterSum) {
    Device& device = runtime().device();
    // As a reduction whose second launch is refused, for having more threads than any block can.
    const auto launch_two = [&] {
        detail::Reduction reduction(device);
        auto* const words = reduction.words<std::int64_t>() + detail::ExactSum::word_count / 2;
        detail::enqueue(device, {1, 1}, add_to_first, words);
        detail::enqueue(device, {1, 2048}, add_to_first, words);
    };
    EXPECT_THAT(refusal([&] { device.run_kernel("too wide", launch_two); }),
                AllOf(mentions("LaunchKernel"), mentions("'too wide'")));
    EXPECT_EQ(ASHLAR_GPU_API(GetLastError)(), success);
    EXPECT_EQ(count_points(runtime()), 1000);
}

TEST(ProgramsOwnError, IsNotBlamedOnAKernelOrAScan) {
    const auto fail_to_allocate = [] {
        void* vast = nullptr;
        EXPECT_NE(ASHLAR_GPU_API(Malloc)(&vast, std::size_t{1} << 50), success);
    };
    fail_to_allocate();
    EXPECT_EQ(count_points(runtime()), 1000);
    DeviceArray<std::int64_t> values(runtime(), std::vector<std::int64_t>{1, 2, 3});
    fail_to_allocate();
    exclusive_scan(runtime(), values.span());
    EXPECT_THAT(values.to_host(), ElementsAre(0, 1, 3));
}

TEST(ManagedMemory, IsNotAdopted) {
    void* managed = nullptr;
    EXPECT_EQ(ASHLAR_GPU_API(MallocManaged)(&managed, 1, ASHLAR_GPU_API(MemAttachGlobal)), success);
    EXPECT_THAT(refusal([&] { DeviceSpan<char>::adopt(runtime(), static_cast<char*>(managed), 1); }),
                mentions("managed memory"));
    EXPECT_EQ(ASHLAR_GPU_API(Free)(managed), success);
}

TEST(MessageMemory, OutlastsTheGrowthOfFieldsAndIsNotForVastExchanges) {
    if (!ASHLAR_HAS_MPI) GTEST_SKIP() << "this needs MPI";
    using detail::Memory;
    const WithVariable gpu_aware("ASHLAR_GPU_AWARE_MPI", "1");
    const Runtime own(runtime().ranks());
    EXPECT_EQ(own.message_memory(own.device_facts().memory_bytes / 100), Memory::host);

    char* const seen_by_mpi = DeviceArray<char>(own, 1000, own.message_memory(1000)).data();
    const DeviceArray<char> field(own, 8 << 20);
    const DeviceArray<char> longer_message(own, 8 << 20, Memory::messages);
    EXPECT_TRUE(own.device().holds(Memory::messages, seen_by_mpi));
    EXPECT_NO_THROW(DeviceSpan<char>::adopt(own, seen_by_mpi, 1000));
}

// A stream and memory of the second GPU, while the first is current.
class TwoGpus : public testing::Test {
protected:
    void SetUp() override {
        int gpus = 0;
        EXPECT_EQ(ASHLAR_GPU_API(GetDeviceCount)(&gpus), success);
        if (gpus < 2 || runtime().ranks().size() > 1) GTEST_SKIP() << "this needs two GPUs for one rank";
        EXPECT_EQ(ASHLAR_GPU_API(SetDevice)(1), success);
        EXPECT_EQ(ASHLAR_GPU_API(StreamCreate)(&stream), success);
        EXPECT_EQ(ASHLAR_GPU_API(Malloc)(&memory, 1), success);
        EXPECT_EQ(ASHLAR_GPU_API(SetDevice)(0), success);
    }

    void TearDown() override {
        if (stream == nullptr) return;
        EXPECT_EQ(ASHLAR_GPU_API(StreamDestroy)(stream), success);
        EXPECT_EQ(ASHLAR_GPU_API(Free)(memory), success);
        EXPECT_EQ(ASHLAR_GPU_API(SetDevice)(0), success);
    }

    ASHLAR_GPU_API(Stream_t) stream = nullptr;
    void* memory = nullptr;
};

TEST_F(TwoGpus, TheOthersStreamAndMemoryAreRefused) {
    EXPECT_THAT(refusal([&] { Runtime::on_stream(runtime().ranks(), stream); }),
                mentions("not one of the current GPU"));
    EXPECT_THAT(refusal([&] { DeviceSpan<char>::adopt(runtime(), static_cast<char*>(memory), 1); }),
                mentions("memory of GPU 1", "uses GPU 0"));
}

TEST_F(TwoGpus, AThreadThatNeverChoseOneWorksOnTheRuntimes) {
    EXPECT_EQ(ASHLAR_GPU_API(SetDevice)(1), success);
    const Runtime second = Runtime::on_stream(runtime().ranks(), stream);
    second.start_profile();
    std::thread([&] {
        DeviceArray<char> array(second, 1);
        EXPECT_NO_THROW(DeviceSpan<char>::adopt(second, array.data(), 1));
        EXPECT_EQ(count_points(second), 1000);
    }).join();
}

}  // namespace
}  // namespace ashlar::test

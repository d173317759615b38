// Faults that a process survives. Those that end it are in fatal_test.py.

#include "ashlar/ashlar.hpp"
#include "ashlar/device/diagnostics/kernel_log.hpp"
#include "support/testing.hpp"

namespace ashlar::test {
namespace {

static_assert(!std::is_constructible_v<DeviceSpan<int>, int*, std::size_t>);
static_assert(!std::is_constructible_v<DeviceSpan<int>, std::vector<int>&>);
static_assert(!std::is_constructible_v<DeviceSpan<int>, DeviceSpan<const int>>);
static_assert(!std::is_convertible_v<DeviceSpan<int>, int*>);
static_assert(!std::is_convertible_v<DeviceSpan<int>, std::span<int>>);

void set_item(const Runtime& on, DeviceSpan<int> span, std::int64_t item) {
    for_each_index("set item", on, 1, [=] ASHLAR_KERNEL(std::int64_t /*n*/) { span[item] = 7; });
}

TEST(DeviceSpan, NamesTheKernelAndIndexOfAnAccessOutOfBoundsInACheckedBuild) {
    if (!checked_build) GTEST_SKIP() << "only a checked build looks";
    DeviceArray<int> three(runtime(), std::vector{1, 2, 3});
    DeviceArray<int> none(runtime(), 0);
    EXPECT_THAT(refusal([&] { set_item(runtime(), three.span(), 3); }), mentions("'set item'", "item 3", "of 3 items"));
    EXPECT_THAT(refusal([&] { set_item(runtime(), three.span(), -1); }), mentions("item -1"));
    EXPECT_THAT(refusal([&] { set_item(runtime(), none.span(), 0); }), mentions("of 0 items"));
    EXPECT_THAT(three.to_host(), testing::ElementsAre(1, 2, 3));
}

TEST(DeviceSpan, AdoptsDeviceMemoryAndRefusesAnyOther) {
    DeviceArray<int> array(runtime(), std::vector{1, 2, 3});
    set_item(runtime(), DeviceSpan<int>::adopt(runtime(), array.data() + 1, 2), 1);
    EXPECT_THAT(array.to_host(), testing::ElementsAre(1, 2, 7));
    EXPECT_THAT(refusal([] { DeviceSpan<int>::adopt(runtime(), nullptr, 3); }), mentions("null pointer"));
    if (!gpu_build) return;

    std::vector<int> host(3);
    const detail::Allocation pinned(runtime(), detail::Memory::host, sizeof(int));
    for (int* data : {host.data(), reinterpret_cast<int*>(pinned.data())})
        EXPECT_THAT(refusal([&] { DeviceSpan<int>::adopt(runtime(), data, 1); }), mentions("is host memory"));
    EXPECT_THAT(refusal([&] { DeviceSpan<int>::adopt(runtime(), array.data(), std::size_t{1} << 40); }),
                mentions("past the end"));
    EXPECT_THAT(refusal([&] { array.span()[0] = 1; }), mentions("indexed on the host", "to_host"));
}

TEST(Runtime, AdoptsALiveStreamAndRefusesAnyOther) {
    const auto adopt = [](void* stream) { return refusal([&] { Runtime::on_stream(runtime().ranks(), stream); }); };
    if (!gpu_build) {
        EXPECT_THAT(adopt(nullptr), mentions("for the CPU"));
        return;
    }
    EXPECT_THAT(adopt(nullptr), mentions("stream", "null"));
    EXPECT_THAT(adopt(reinterpret_cast<void*>(0xdeadbeef0)), mentions("stream", "uninitialised"));

    DeviceArray<int> array(runtime(), std::vector{1});
    {
        const Runtime guest = Runtime::on_stream(runtime().ranks(), runtime().stream());
        EXPECT_EQ(guest.stream(), runtime().stream());
        set_item(guest, array.span(), 0);
    }
    EXPECT_THAT(array.to_host(), testing::ElementsAre(7));
}

void mark_multiples(std::int64_t count, std::int64_t step, DeviceSpan<int> marks) {
    for_each_index("mark", runtime(), count, [=] ASHLAR_KERNEL(std::int64_t n) {
        if ((n & (step - 1)) == 0) ++marks[n / step];
        if (n >= count - 1) ++marks[marks.size() - 1];
    });
}

TEST(Launch, ReachesIndicesPast32Bits) {
    if (checked_build && !gpu_build) GTEST_SKIP() << "too slow under the sanitizers";
    DeviceArray<int> marks(runtime(), std::vector<int>(10));
    mark_multiples((std::int64_t{1} << 32) + 3, 1 << 29, marks.span());
    EXPECT_THAT(marks.to_host(), testing::Each(1));
}

TEST(Memory, ListsTheLargestFieldsWhenItRunsOut) {
    const Runtime own(runtime().ranks());
    const Layout layout(own, Geometry({.cells = {1024, 128}}));
    const Field<double> small(layout, {.name = "small"});
    const Field<double> large(layout, {.name = "large", .components = 2});
    const Field<double> also_large(layout, {.name = "large", .components = 2});
    {
        const Field<double> gone(layout, {.name = "gone", .components = 9});
    }
    EXPECT_THAT(refusal([&] {
                    Field<double>(Layout(own, Geometry({.cells = {1024, 1024, 16}})),
                                  {.name = "vast", .components = 60000});
                }),
                mentions("field 'vast'", "out of", "the largest fields are 'large' (4 MiB), 'small' (1 MiB);"));
}

void spoil(Field<float>& field, Index cell) {
    for_each_cell("spoil", writes(field), [=] ASHLAR_KERNEL(int i, int j, int k, View<float> u) {
        u(i, j, k, 1) = Index(i, j, k) == cell ? NAN : HUGE_VALF;
    });
}

Boundary nan_boundary() {
    return boundary_function<float>(
        [] ASHLAR_KERNEL(int, int, int, Ghost /*ghost*/, View<const float> /*u*/) { return NAN; });
}

TEST(NanCheck, NamesTheKernelFieldAndPoint) {
    const Runtime own(runtime().ranks());
    own.device().checks().for_nan = true;
    Field<float> u(Layout(own, Geometry({.cells = {16, 16}}), 8),
                   {.name = "u", .components = 2, .ghosts = 1, .boundaries = nan_boundary()}, Unwritten{});
    EXPECT_NO_THROW(spoil(u, -1));
    EXPECT_THAT(refusal([&] { fill_ghosts(u); }), mentions("'fill ghosts'", "NaN", "'u' at (-1, -1, 0)"));
    EXPECT_THAT(refusal([&] { spoil(u, {9, 3, 0}); }), mentions("'spoil'", "'u' at (9, 3, 0), component 1"));
}

TEST(KernelLog, NamesEachKernelOnceAndNeverOverflows) {
    detail::KernelLog log;
    EXPECT_EQ(log.blame()[0], "");
    for (const char* label : {"sweep x", "sweep", "sweep x", "sweep"}) log.add(label);
    EXPECT_EQ(log.blame()[1], " 'sweep x' 'sweep'");
    for (int n = 0; n < 1000; ++n) log.add(std::to_string(n) + std::string(n, 'x'));
    EXPECT_LE(log.blame()[1].size(), 1024U);
    log.clear();
    EXPECT_EQ(log.blame()[1], "");
}

}  // namespace
}  // namespace ashlar::test

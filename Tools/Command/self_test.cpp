// Small problems with known answers, which between them use each service that a broken set-up could spoil.

#include "self_test.hpp"

#include "ashlar/ashlar.hpp"
#include "ashlar/device/for_each_index.hpp"

namespace ashlar::command {
namespace {

void require(const Runtime& runtime, bool is_right, const char* what) {
    runtime.ranks().together([&] {
        if (!is_right) throw Error(std::string("the self-test failed: ") + what);
    });
}

// Each cell holds its own ordinal, so a ghost shows where it came from.
Field<double> ordinals(const Runtime& runtime) {
    const Geometry geometry({.cells = {16, 16, 8 * runtime.ranks().size()}, .periodic = {true, true, true}});
    Field<double> field(Layout(runtime, geometry, 8), {.name = "ordinals", .ghosts = 1});
    const Box domain = geometry.domain();
    for_each_cell("ordinals", writes(field), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> u) {
        u(i, j, k) = double(domain.ordinal({i, j, k}));
    });
    return field;
}

void test_sums(const Runtime& runtime) {
    const Field<double> field = ordinals(runtime);
    const auto count = double(field.layout().cell_count());
    require(runtime, sum(field) == count * (count - 1) / 2, "a sum is wrong");
    require(runtime, maximum(field) == count - 1, "a maximum is wrong");
}

void test_ghosts(const Runtime& runtime) {
    Field<double> field = ordinals(runtime);
    fill_ghosts(field);
    const Box domain = field.geometry().domain();
    const std::int64_t wrong = reduce_sum(
        "wrong ghosts", with_ghosts(field), reads(field), [=] ASHLAR_KERNEL(int i, int j, int k, View<const double> u) {
            const Index cell(i, j, k);
            return int(u(cell) != double(domain.ordinal(cell - floor_divide(cell, domain.extent()) * domain.extent())));
        });
    require(runtime, wrong == 0, "ghost cells hold wrong values");
}

void test_primitives(const Runtime& runtime) {
    constexpr int count = 1000;
    DeviceArray<std::uint64_t> keys(runtime, count);
    DeviceArray<std::int64_t> values(runtime, count);
    const DeviceSpan<std::uint64_t> key = keys.span();
    const DeviceSpan<std::int64_t> value = values.span();
    for_each_index("shuffle", runtime, count, [=] ASHLAR_KERNEL(std::int64_t n) { key[n] = value[n] = n * 7 % count; });
    sort_by_key(runtime, key, value);
    exclusive_scan(runtime, value);
    bool is_right = true;
    for (std::int64_t n = 0; const std::int64_t total : values.to_host()) {
        is_right = is_right && total == n * (n - 1) / 2;
        ++n;
    }
    require(runtime, is_right, "a sort or a scan is wrong");
}

}  // namespace

std::vector<SelfTest> self_tests() {
    return {{"kernels and reductions", test_sums}, {"ghost exchange", test_ghosts}, {"sort and scan", test_primitives}};
}

}  // namespace ashlar::command

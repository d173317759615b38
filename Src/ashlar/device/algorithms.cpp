#include "ashlar/device/algorithms.hpp"

#include <limits>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/backend/primitives.hpp"
#include "ashlar/device/backend/sorted_keys.hpp"

namespace ashlar {
namespace {

template <class Run>
void run_on(const char* label, const Runtime& runtime, std::int64_t count, const Run& run) {
    if (count > std::numeric_limits<int>::max())
        detail::fail("'{}' takes fewer than 2^31 items, and was given {}; run on more ranks", label, count);
    if (count > 0) runtime.device().run_kernel(label, [&] { run(int(count)); });
}

}  // namespace

void exclusive_scan(const Runtime& runtime, DeviceSpan<std::int64_t> values) {
    run_on("scan", runtime, values.size(), [&](int count) { detail::scan_in_place(runtime, values.data(), count); });
}

std::int64_t detail::counts_to_starts(const Runtime& runtime, DeviceArray<std::int64_t>& counts) {
    exclusive_scan(runtime, counts.span());
    std::int64_t total = 0;
    if (counts.size() > 0) runtime.device().download(&total, counts.data() + counts.size() - 1, sizeof total);
    return total;
}

void sort_by_key(const Runtime& runtime, DeviceSpan<std::uint64_t> keys, DeviceSpan<std::int64_t> values,
                 int key_bits) {
    if (keys.size() != values.size()) detail::fail("cannot sort {} values by {} keys", values.size(), keys.size());
    if (key_bits < 1 || key_bits > 64) detail::fail("cannot sort by {} bits of a key; use 1 to 64", key_bits);
    run_on("sort", runtime, keys.size(), [&](int count) {
        DeviceArray<std::uint64_t> spare_keys(runtime, count);
        DeviceArray<std::int64_t> spare_values(runtime, count);
        const detail::KeyedValues sorted = detail::radix_sort(
            runtime, {keys.data(), values.data()}, {spare_keys.data(), spare_values.data()}, count, key_bits);
        if (sorted.keys != keys.data()) runtime.device().copy(keys.data(), sorted.keys, count * sizeof(std::uint64_t));
        if (sorted.values != values.data())
            runtime.device().copy(values.data(), sorted.values, count * sizeof(std::int64_t));
    });
}

DeviceArray<std::int64_t> select(const Runtime& runtime, DeviceSpan<const std::uint8_t> flags) {
    DeviceArray<std::int64_t> selected(runtime, 0);
    run_on("select", runtime, flags.size(), [&](int count) {
        DeviceArray<std::int64_t> room(runtime, count);
        selected =
            DeviceArray<std::int64_t>(runtime, detail::select_positions(runtime, flags.data(), room.data(), count));
        runtime.device().copy(selected.data(), room.data(), selected.size() * sizeof(std::int64_t));
    });
    return selected;
}

}  // namespace ashlar

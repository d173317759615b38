#include "ashlar/device/backend/gpu_runtime.hpp"
// rocPRIM needs the runtime's header first.
#if ASHLAR_NVCC
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>
#else
#include <rocprim/device/device_radix_sort.hpp>
#include <rocprim/device/device_scan.hpp>
#include <rocprim/device/device_select.hpp>
#include <rocprim/iterator/counting_iterator.hpp>
#endif

#include "ashlar/device/backend/gpu_calls.hpp"
#include "ashlar/device/backend/primitives.hpp"

namespace ashlar::detail::inline device {
namespace {

// Both libraries, given no workspace, only say how much they need.
template <class Call>
void with_workspace(const Runtime& runtime, const Call& call) {
    constexpr const char* library = ASHLAR_NVCC ? "into CUB" : "into rocPRIM";
    const auto stream = static_cast<Stream>(runtime.stream());
    // They judge their launches by the last error, which may be one that the program has dealt with.
    forget_last_error();
    std::size_t bytes = 0;
    check(Status(call(nullptr, bytes, stream)), library);
    DeviceArray<std::byte> workspace(runtime, bytes + 1);
    check(Status(call(workspace.data(), bytes, stream)), library);
}

}  // namespace

void scan_in_place(const Runtime& runtime, std::int64_t* values, int count) {
    with_workspace(runtime, [&](void* workspace, std::size_t& bytes, auto stream) {
#if ASHLAR_NVCC
        return cub::DeviceScan::ExclusiveSum(workspace, bytes, values, values, count, stream);
#else
        return rocprim::exclusive_scan(workspace, bytes, values, values, std::int64_t{0}, std::size_t(count),
                                       rocprim::plus<std::int64_t>(), stream);
#endif
    });
}

KeyedValues radix_sort(const Runtime& runtime, KeyedValues items, KeyedValues spare, int count, int key_bits) {
#if ASHLAR_NVCC
    cub::DoubleBuffer<std::uint64_t> keys(items.keys, spare.keys);
    cub::DoubleBuffer<std::int64_t> values(items.values, spare.values);
    with_workspace(runtime, [&](void* workspace, std::size_t& bytes, auto stream) {
        return cub::DeviceRadixSort::SortPairs(workspace, bytes, keys, values, count, 0, key_bits, stream);
    });
    return {keys.Current(), values.Current()};
#else
    rocprim::double_buffer<std::uint64_t> keys(items.keys, spare.keys);
    rocprim::double_buffer<std::int64_t> values(items.values, spare.values);
    with_workspace(runtime, [&](void* workspace, std::size_t& bytes, auto stream) {
        return rocprim::radix_sort_pairs(workspace, bytes, keys, values, unsigned(count), 0, key_bits, stream);
    });
    return {keys.current(), values.current()};
#endif
}

std::int64_t select_positions(const Runtime& runtime, const std::uint8_t* flags, std::int64_t* positions, int count) {
    DeviceArray<unsigned> selected(runtime, 1);
    with_workspace(runtime, [&](void* workspace, std::size_t& bytes, auto stream) {
#if ASHLAR_NVCC
        return cub::DeviceSelect::Flagged(workspace, bytes, thrust::counting_iterator<std::int64_t>(0), flags,
                                          positions, selected.data(), count, stream);
#else
        return rocprim::select(workspace, bytes, rocprim::counting_iterator<std::int64_t>(0), flags, positions,
                               selected.data(), std::size_t(count), stream);
#endif
    });
    return selected.to_host().front();
}

}  // namespace ashlar::detail::inline device

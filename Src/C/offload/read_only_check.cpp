#include "offload/read_only_check.hpp"

#include <algorithm>
#include <map>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/for_each_index.hpp"
#include "ashlar/device/launch/atomic.hpp"

namespace ashlar::c {
namespace {

struct AddWords {
    static constexpr std::int64_t words_each = 256;

    const std::uint32_t* words;
    std::int64_t count;
    std::int64_t callers;
    std::uint64_t* total;

    // An odd weight for each place, so that no change to one word goes unseen.
    ASHLAR_INLINE void operator()(std::int64_t caller) const {
        const std::int64_t step = gpu_build ? callers : 1;
        std::int64_t place = gpu_build ? caller : caller * words_each;
        std::uint64_t sum = 0;
        for (int n = 0; n < words_each && place < count; ++n, place += step)
            sum += words[place] * std::uint64_t(2 * place + 1);
        detail::add_atomically(*total, sum);
    }
};

std::uint64_t checksum_of(const Runtime& runtime, const DeviceBlock& block) {
    DeviceArray<std::uint64_t> total(runtime, 1);
    total.set_to_zero();
    const auto count = std::int64_t(block.bytes / sizeof(std::uint32_t));
    const std::int64_t callers = ceil_divide(count, AddWords::words_each);
    for_each_index("check what is only read", runtime, callers,
                   AddWords{reinterpret_cast<const std::uint32_t*>(block.start), count, callers, total.data()});
    return total.to_host().front();
}

bool is_an_early_launch(const char* label) {
    constexpr int checked_launches = 4;
    static std::map<std::string, std::int64_t> launches;
    return ++launches[label] <= checked_launches;
}

}  // namespace

ReadOnlyCheck::ReadOnlyCheck(const char* label, const Runtime& runtime, std::span<const KernelOperand> operands)
    : label_(label), runtime_(runtime) {
    if (!is_an_early_launch(label)) return;
    for (const KernelOperand& operand : operands) {
        const DeviceBlock& block = operand.parts.front().block;
        const auto writes_it = [&](const KernelOperand& other) {
            return other.is_written && other.parts.front().block.start == block.start;
        };
        if (std::ranges::none_of(operands, writes_it)) checksums_.emplace_back(&operand, checksum_of(runtime, block));
    }
}

void ReadOnlyCheck::finish() const {
    for (const auto& [operand, before] : checksums_)
        if (checksum_of(runtime_, operand->parts.front().block) != before)
            detail::fail(
                "kernel '{}' changed {}, which it may only read; declare what it writes, and list its arrays in the "
                "order of its arguments",
                label_, operand->name);
}

}  // namespace ashlar::c

#pragma once

#include <cstdint>
#include <span>

#include "ashlar/base/numerics/exact_sum.hpp"
#include "ashlar/device/backend/device.hpp"

namespace ashlar::detail::inline device {

/// Where the launches of a reduction add up their results, so that the host waits once for them all.
class Reduction {
public:
    /// There are several copies of the words, so that a GPU's blocks do not all contend for the same ones.
    static constexpr int sum_copies = gpu_build ? 16 : 1;
    static constexpr int fold_copies = gpu_build ? 64 : 1;

    explicit Reduction(Device& device) : device_(device), batch_(device) {}
    Reduction(const Reduction&) = delete;
    Reduction& operator=(const Reduction&) = delete;
    ~Reduction() noexcept(false) {
        if (memory_.on_device != nullptr) device_.return_reduction_memory(memory_);
    }

    /// On the device. They start as zeros.
    template <class Word>
    [[nodiscard]] Word* words() {
        if (memory_.on_device == nullptr) memory_ = device_.take_reduction_memory();
        memory_.is_zero = false;
        return static_cast<Word*>(memory_.on_device);
    }

    /// Of this rank's `fold_into`s so far. Waits.
    template <class Fold>
    [[nodiscard]] std::uint64_t folded() {
        std::uint64_t total = 0;
        for (const std::uint64_t part : collect<std::uint64_t>(fold_copies)) total = Fold::combine(total, part);
        return total;
    }

    /// Of this rank's `sum_into`s so far. Waits.
    [[nodiscard]] ExactSum sum();

private:
    static_assert(sizeof(std::int64_t) * sum_copies * ExactSum::word_count <= Device::ReductionMemory::bytes);

    template <class Word>
    std::span<const Word> collect(std::size_t count) {
        if (memory_.on_device == nullptr) return {};
        device_.collect(memory_, count * sizeof(Word));
        return {static_cast<const Word*>(memory_.on_host), count};
    }

    Device& device_;
    LaunchBatch batch_;
    Device::ReductionMemory memory_;
};

}  // namespace ashlar::detail::inline device

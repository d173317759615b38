// Each primitive is two passes over equal shares: threads count, the counts are scanned, and threads write.

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "ashlar/base/math.hpp"
#include "ashlar/device/backend/primitives.hpp"
#include "ashlar/device/launch/threads.hpp"

namespace ashlar::detail::inline device {
namespace {

class Shares {
public:
    Shares(const Runtime& runtime, int count)
        : count_(count), threads_(std::clamp(count / 16384, 1, runtime.device_facts().workers)) {}

    [[nodiscard]] int threads() const { return threads_; }

    /// Calls `work(thread, first, end)`.
    template <class Work>
    void run(const Work& work) const {
        on_threads(threads_,
                   [&](int thread) { work(thread, count_ * thread / threads_, count_ * (thread + 1) / threads_); });
    }

    /// For each share the sum of `total(first, end)` over those before it, and then the sum over all.
    template <class Total>
    [[nodiscard]] std::vector<std::int64_t> starts(const Total& total) const {
        std::vector<std::int64_t> sums(threads_ + 1);
        run([&](int thread, std::int64_t first, std::int64_t end) { sums[thread + 1] = total(first, end); });
        std::partial_sum(sums.begin(), sums.end(), sums.begin());
        return sums;
    }

private:
    std::int64_t count_;
    int threads_;
};

}  // namespace

void scan_in_place(const Runtime& runtime, std::int64_t* values, int count) {
    const Shares shares(runtime, count);
    const auto starts =
        shares.starts([&](std::int64_t first, std::int64_t end) { return std::reduce(values + first, values + end); });
    shares.run([&](int thread, std::int64_t first, std::int64_t end) {
        std::int64_t sum = starts[thread];
        for (std::int64_t n = first; n < end; ++n) sum += std::exchange(values[n], sum);
    });
}

KeyedValues radix_sort(const Runtime& runtime, KeyedValues items, KeyedValues spare, int count, int key_bits) {
    constexpr int digit_bits = 8;
    const Shares shares(runtime, count);
    for (int shift = 0; shift < key_bits; shift += digit_bits) {
        const unsigned mask = (1U << lesser(digit_bits, key_bits - shift)) - 1;
        const auto digit_of = [&](std::int64_t n) { return items.keys[n] >> shift & mask; };
        std::vector<std::array<int, 1 << digit_bits>> places(shares.threads());
        shares.run([&](int thread, std::int64_t first, std::int64_t end) {
            for (std::int64_t n = first; n < end; ++n) ++places[thread][digit_of(n)];
        });
        int next = 0;
        for (unsigned digit = 0; digit <= mask; ++digit)
            for (auto& of_thread : places) next += std::exchange(of_thread[digit], next);
        shares.run([&](int thread, std::int64_t first, std::int64_t end) {
            for (std::int64_t n = first; n < end; ++n) {
                const int place = places[thread][digit_of(n)]++;
                spare.keys[place] = items.keys[n];
                spare.values[place] = items.values[n];
            }
        });
        std::swap(items, spare);
    }
    return items;
}

std::int64_t select_positions(const Runtime& runtime, const std::uint8_t* flags, std::int64_t* positions, int count) {
    const Shares shares(runtime, count);
    const auto starts = shares.starts(
        [&](std::int64_t first, std::int64_t end) { return end - first - std::count(flags + first, flags + end, 0); });
    shares.run([&](int thread, std::int64_t first, std::int64_t end) {
        std::int64_t* next = positions + starts[thread];
        for (std::int64_t n = first; n < end; ++n)
            if (flags[n] != 0) *next++ = n;
    });
    return starts.back();
}

}  // namespace ashlar::detail::inline device

#include "ashlar/device/launch/accumulated.hpp"

#include <algorithm>

#include "ashlar/base/numerics/exact_sum.hpp"
#include "ashlar/base/support/fail.hpp"

namespace ashlar::detail::inline device {

Accumulated::Accumulated(const Runtime& runtime, int entries, int words_per_entry) : runtime_(runtime) {
    constexpr int most_words = 1 << 18;  // unless one copy is longer
    const int words_per_copy = entries * words_per_entry;
    const int copies = std::clamp(most_words / words_per_copy, 1, gpu_build ? 16 : runtime.device_facts().workers);
    words_ = DeviceArray<std::int64_t>(runtime, std::size_t(copies) * words_per_copy);
    words_.set_to_zero();
    copies_ = {words_.data(), copies, words_per_copy, entries};
}

std::vector<double> Accumulated::sums() const {
    constexpr int width = ExactSum::word_count;
    std::vector<std::int64_t> words = words_.to_host();
    const auto sum_of = [&](int entry, int copies) {
        ExactSum sum;
        for (int copy = 0; copy < copies; ++copy)
            sum.merge(std::span(words).subspan(copy * copies_.words_per_copy + entry * width).first<width>());
        return sum;
    };
    for (int entry = 0; entry < copies_.entries; ++entry) {
        ExactSum sum = sum_of(entry, copies_.copies);
        std::ranges::copy(sum.words(), words.begin() + entry * width);
    }
    runtime_.ranks().sum(std::span(words).first(copies_.words_per_copy));
    std::vector<double> values(copies_.entries);
    for (int entry = 0; entry < copies_.entries; ++entry) values[entry] = sum_of(entry, 1).value();
    return values;
}

std::vector<double> Accumulated::bin_sums(const char* label) const {
    std::vector<double> values = sums();
    if (values.back() != 0)
        fail("kernel '{}' added {} terms to bins that do not exist; its bins are 0 to {}", label, values.back(),
             copies_.entries - 2);
    values.pop_back();
    return values;
}

std::vector<std::uint64_t> Accumulated::marks() const {
    std::vector<std::uint64_t> largest(copies_.entries);
    for (std::size_t n = 0; const std::int64_t word : words_.to_host()) {
        std::uint64_t& mark = largest[n++ % largest.size()];
        mark = greater(mark, std::uint64_t(word));
    }
    return largest;
}

int entries_for_bins(const char* label, int count) {
    constexpr int most_bins = 1 << 17;  // each takes over 500 bytes, in a message too
    if (count < 1 || count > most_bins)
        fail("'{}' was asked for {} bins; it may have 1 to {}", label, count, most_bins);
    return count + 1;
}

}  // namespace ashlar::detail::inline device

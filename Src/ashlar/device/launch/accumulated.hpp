#pragma once

#include "ashlar/device/device_array.hpp"

namespace ashlar::detail::inline device {

/// Where a reduction of many numbers collects its results. There are several copies of the words, so that the threads
/// do not all contend for the same ones.
struct WordCopies {
    std::int64_t* words;
    int copies;
    int words_per_copy;
    int entries;  ///< the number of results

    ASHLAR_INLINE std::int64_t* one_for(int worker) const {
        return words + std::int64_t{worker % copies} * words_per_copy;
    }
    /// With that entry as its first.
    [[nodiscard]] ASHLAR_INLINE WordCopies from_entry(int first, int words_per_entry) const {
        return {words + first * words_per_entry, copies, words_per_copy, entries - first};
    }
};

/// What the accumulators of one launch have found on this rank.
class Accumulated {
public:
    /// All zero.
    Accumulated(const Runtime& runtime, int entries, int words_per_entry);

    [[nodiscard]] const WordCopies& copies() const { return copies_; }

    /// Of all ranks' ArraySums or BinSums. Collective.
    [[nodiscard]] std::vector<double> sums() const;
    /// The same for BinSums, without its last entry. Throws, blaming `label`, if that has counted any. Collective.
    [[nodiscard]] std::vector<double> bin_sums(const char* label) const;
    /// Of this rank's ArrayExtremes.
    [[nodiscard]] std::vector<std::uint64_t> marks() const;

private:
    Runtime runtime_;
    DeviceArray<std::int64_t> words_;
    WordCopies copies_{};
};

/// The entries of BinSums for so many bins. Throws unless that is from 1 to the limit.
int entries_for_bins(const char* label, int count);

}  // namespace ashlar::detail::inline device

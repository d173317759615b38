#pragma once

// Reductions of many numbers in one launch. Each thread has an accumulator, whose `take(term, i, j, k)` is called for
// its points, and whose `finish(gather)` adds what it holds to the shared words. `gather(mine, absorb)` first combines
// the threads of a GPU block, and returns whether this one has the result.

#include <array>

#include "ashlar/comm/transport/ranking.hpp"
#include "ashlar/device/launch/accumulated.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/device/launch/pair_sum.hpp"

namespace ashlar::detail::inline device {

/// The exact sums of the entries of the arrays that the points return.
template <int N>
class ArraySums {
public:
    static constexpr int words_per_entry = ExactSum::word_count;

    ASHLAR_INLINE ArraySums(std::int64_t* words, int /*entries*/) : words_(words) {}

    template <class Term>
    ASHLAR_INLINE void take(const Term& term, int i, int j, int k) {
        const auto terms = term(i, j, k);
        ASHLAR_UNROLL
        for (int n = 0; n < N; ++n) sums_[n].add(double(terms[n]), words_ + n * words_per_entry);
    }

    ASHLAR_ANY_CALLER
    template <class Gather>
    ASHLAR_INLINE void finish(const Gather& gather) {
        ASHLAR_UNROLL
        for (int n = 0; n < N; ++n) {
            std::int64_t* words = words_ + n * words_per_entry;
            PairSum sum = sums_[n];
            const auto absorb = [&](PairSum other) {
                sum.add(other.high, words);
                sum.add(other.low, words);
            };
            if (gather(sum, absorb)) PairSum::spill(sum, words);
        }
    }

private:
    std::int64_t* words_;
    PairSum sums_[N]{};
};

/// Their extremes, as the marks of a Ranking.
template <int N, bool Smallest>
class ArrayExtremes {
public:
    static constexpr int words_per_entry = 1;

    ASHLAR_INLINE ArrayExtremes(std::int64_t* words, int /*entries*/)
        : words_(reinterpret_cast<std::uint64_t*>(words)) {}

    template <class Term>
    ASHLAR_INLINE void take(const Term& term, int i, int j, int k) {
        const auto terms = term(i, j, k);
        ASHLAR_UNROLL
        for (int n = 0; n < N; ++n) marks_[n] = greater(marks_[n], Ranking<Smallest>::mark(double(terms[n])));
    }

    ASHLAR_ANY_CALLER
    template <class Gather>
    ASHLAR_INLINE void finish(const Gather& gather) {
        ASHLAR_UNROLL
        for (int n = 0; n < N; ++n) {
            std::uint64_t mark = marks_[n];
            if (gather(mark, [&](std::uint64_t other) { mark = greater(mark, other); }))
                raise_atomically(words_[n], mark);
        }
    }

private:
    std::uint64_t* words_;
    std::uint64_t marks_[N]{};
};

/// Exact sums in bins that are chosen at run time. A thread keeps the sum of its latest bin in registers, since
/// neighbouring points mostly share one. The last entry counts the terms whose bin does not exist.
class BinSums {
public:
    static constexpr int words_per_entry = ExactSum::word_count;

    ASHLAR_INLINE BinSums(std::int64_t* words, int entries) : words_(words), count_(entries - 1) {}

    [[nodiscard]] ASHLAR_INLINE int count() const { return count_; }

    ASHLAR_INLINE void add(int bin, double term) {
        const bool exists = bin >= 0 && bin < count_;
        const int entry = exists ? bin : count_;
        if (entry != latest_) {
            flush();
            latest_ = entry;
        }
        sum_.add(exists ? term : 1.0, words_ + latest_ * words_per_entry);
    }

    template <class Term>
    ASHLAR_INLINE void take(const Term& term, int i, int j, int k) {
        term(i, j, k, this);
    }

    template <class Gather>
    ASHLAR_INLINE void finish(const Gather& /*gather*/) {
        flush();
    }

private:
    ASHLAR_INLINE void flush() {
        PairSum::spill(sum_, words_ + latest_ * words_per_entry);
        sum_ = {0, 0};
    }

    std::int64_t* words_;
    int count_;
    int latest_ = 0;
    PairSum sum_{0, 0};
};

/// Runs `body` over the list with an accumulator in each thread. It does not wait.
template <class Accumulator, class Body>
void accumulate_into(const Accumulated& found, const char* label, const WorkList& work_list, const Body& body) {
    labelled(label, work_list, [&] { run_accumulate<Accumulator>(work_list, 1, body, found.copies()); });
}

/// The same for `entries` new numbers.
template <class Accumulator, class Body>
Accumulated accumulate_over(const char* label, const WorkList& work_list, int entries, const Body& body) {
    Accumulated found(work_list.runtime(), entries, Accumulator::words_per_entry);
    accumulate_into<Accumulator>(found, label, work_list, body);
    return found;
}

/// Adds the terms of each layer, which are arrays of one number, to an entry of `sums`, from `first` on. It does not
/// wait.
template <class Body>
void add_by_layer(const char* label, const WorkList& work_list, int layers, const Body& body, Accumulated& sums,
                  int first = 0) {
    using Sum = ArraySums<1>;
    labelled(label, work_list, [&] {
        run_accumulate<Sum>(work_list, layers, body, sums.copies().from_entry(first, Sum::words_per_entry));
    });
}

}  // namespace ashlar::detail::inline device

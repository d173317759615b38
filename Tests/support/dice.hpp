#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace ashlar::test {

/// Seeded chance that is the same on every rank and, unlike the standard distributions, with every library.
class Dice {
public:
    explicit Dice(int seed) : state_(seed) { bits(); }

    /// From `lowest` to `highest`, both included.
    int roll(int lowest, int highest) { return lowest + int(bits() % std::uint32_t(highest - lowest + 1)); }
    bool one_in(int outcomes) { return roll(1, outcomes) == 1; }

    /// The better half of Knuth's linear congruential generator.
    std::uint32_t bits() {
        state_ = state_ * 6364136223846793005U + 1442695040888963407U;
        return std::uint32_t(state_ >> 32);
    }

    template <class T>
    void shuffle(std::vector<T>& items) {
        for (int n = int(items.size()) - 1; n > 0; --n) std::swap(items[n], items[roll(0, n)]);
    }

private:
    std::uint64_t state_;
};

}  // namespace ashlar::test

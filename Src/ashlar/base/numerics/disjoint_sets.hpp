#pragma once

#include <numeric>
#include <vector>

#include "ashlar/base/math.hpp"

namespace ashlar::detail::inline base {

/// Union-find over the numbers from 0. A set is known by its lowest member.
class DisjointSets {
public:
    explicit DisjointSets(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

    void join(int one, int other) {
        one = root_of(one);
        other = root_of(other);
        parents_[greater(one, other)] = lesser(one, other);
    }

    /// That of each number's set.
    [[nodiscard]] std::vector<int> lowest_members() && {
        for (int& parent : parents_) parent = parents_[parent];
        return std::move(parents_);
    }

private:
    int root_of(int n) {
        while (parents_[n] != n) n = parents_[n] = parents_[parents_[n]];
        return n;
    }

    std::vector<int> parents_;
};

}  // namespace ashlar::detail::inline base

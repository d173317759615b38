#pragma once

// One rank makes the headers and indices of a file. All of these are collective.

#include "ashlar/comm/communicator.hpp"

namespace ashlar::detail::inline io {

/// Runs `work` on the root alone. If it throws, all ranks do.
inline void on_root(const Communicator& ranks, const std::function<void()>& work) {
    ranks.together([&] {
        if (ranks.is_root()) work();
    });
}

/// On the root, the list of each rank; elsewhere nothing.
template <class T>
std::vector<std::vector<T>> gather_on_root(const Communicator& ranks, const std::vector<T>& mine) {
    const std::vector<T> all = ranks.gather(mine);
    std::vector<std::vector<T>> by_rank;
    for (auto next = all.begin(); const std::ptrdiff_t count : ranks.gather(std::vector{std::ssize(mine)})) {
        by_rank.emplace_back(next, next + count);
        next += count;
    }
    return by_rank;
}

/// The reverse.
template <class T>
std::vector<T> scatter_from_root(const Communicator& ranks, std::vector<std::vector<T>> by_rank) {
    std::map<int, std::vector<T>> outgoing;
    for (int rank = 0; rank < std::ssize(by_rank); ++rank)
        if (!by_rank[rank].empty()) outgoing[rank] = std::move(by_rank[rank]);
    return std::move(ranks.deliver(outgoing)[0]);
}

}  // namespace ashlar::detail::inline io

#pragma once

#include <deque>

#include "ashlar/comm/transport/transport.hpp"

namespace ashlar::bench {

/// Answers one rank's calls as the other ranks of a large job would, at once. What they contribute to a gather or a
/// delivery can be given; otherwise each is taken to be like this rank, and as much arrives as is sent.
class StandIn final : public detail::Transport {
public:
    StandIn(int rank, int size) : rank_info_{.rank = rank, .size = size} {}

    /// The next gather finds `all`, with this rank's items in place of the `own` from `first` on.
    template <class T>
    void expect_gather(const std::vector<T>& all, std::size_t first, std::size_t own) {
        const std::span items(all);
        gathers_.push_back({std::as_bytes(items.first(first)), std::as_bytes(items.subspan(first + own))});
    }
    /// The next delivery brings these.
    template <class T>
    void expect_delivery(const std::map<int, std::vector<T>>& incoming) {
        for (const auto& [rank, items] : incoming) letters_[rank] = std::as_bytes(std::span(items));
    }

    [[nodiscard]] detail::RankInfo rank_info() const override { return rank_info_; }
    void sum(std::span<std::int64_t> values) override {
        for (std::int64_t& value : values) value *= rank_info_.size;
    }
    std::int64_t sum_before(std::int64_t value) override { return value * rank_info_.rank; }

    std::vector<std::byte> all_gather(std::span<const std::byte> bytes, std::size_t /*item*/) override {
        const Others others = gathers_.at(0);
        gathers_.pop_front();
        std::vector<std::byte> all;
        all.reserve(others.before.size() + bytes.size() + others.after.size());
        for (const auto part : {others.before, bytes, others.after}) all.insert(all.end(), part.begin(), part.end());
        return all;
    }
    std::map<int, std::vector<std::byte>> deliver(const Letters& outgoing) override {
        Letters expected;
        expected.swap(letters_);
        return Transport::deliver(expected.empty() ? outgoing : expected);
    }

private:
    struct Others {
        std::span<const std::byte> before;
        std::span<const std::byte> after;
    };

    detail::RankInfo rank_info_;
    std::deque<Others> gathers_;
    Letters letters_;
};

}  // namespace ashlar::bench

#pragma once

#include <optional>

#include "ashlar/comm/communicator.hpp"

namespace ashlar::detail::inline comm {

/// What carries a Communicator's messages. As it stands it serves a job of one rank; MPI overrides all of it.
class Transport {
public:
    /// Messages on one channel are never taken for those on another.
    enum class Channel : std::uint8_t { values, watchdog };
    using Letters = std::map<int, std::span<const std::byte>>;

    Transport() = default;
    Transport(const Transport&) = delete;
    Transport& operator=(const Transport&) = delete;
    virtual ~Transport() = default;

    [[nodiscard]] virtual RankInfo rank_info() const { return {}; }

    /// Nothing unless it is MPI.
    [[nodiscard]] virtual std::optional<int> mpi_handle() const { return std::nullopt; }

    virtual void barrier() {}
    virtual void sum(std::span<std::int64_t> /*values*/) {}
    virtual std::int64_t max(std::int64_t value) { return value; }
    virtual std::int64_t sum_before(std::int64_t /*value*/) { return 0; }
    virtual std::string broadcast(std::string text, int /*from*/) { return text; }
    virtual std::vector<std::byte> all_gather(std::span<const std::byte> bytes, std::size_t item);
    virtual std::vector<std::byte> gather(std::span<const std::byte> bytes, std::size_t item);
    virtual std::map<int, std::vector<std::byte>> deliver(const Letters& outgoing);

    /// Returns the ranks whose messages were still under way `timeout` seconds after `meanwhile`; if there are any,
    /// only `abort` may follow. A timeout of zero never runs out.
    virtual std::vector<int> exchange(Channel channel, std::span<const Message> sends,
                                      std::span<const Message> receives, const std::function<void()>& meanwhile,
                                      double timeout);

    /// As `sum`, but never taken for another collective call that some rank is in. Returns false if it is not over
    /// within `timeout` seconds, and only `abort` may follow then. A timeout of zero never runs out.
    virtual bool sum_apart(std::span<std::int64_t> /*values*/, double /*timeout*/) { return true; }

    virtual bool all_fail_within(double /*seconds*/) { return true; }
    /// Ends the other ranks.
    virtual void abort(int /*status*/) {}
};

}  // namespace ashlar::detail::inline comm

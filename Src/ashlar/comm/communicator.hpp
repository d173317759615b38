#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "ashlar/base/support/shared.hpp"
#include "ashlar/comm/transport/message.hpp"

namespace ashlar {

/// The MPI library of this process.
struct MpiFacts {
    std::string library;  ///< its name and version; empty in a build without MPI
    /// Whether it takes memory of this build's kind of GPU: as it says itself, or as ASHLAR_GPU_AWARE_MPI is 0 or 1.
    bool gpu_aware = false;
};

/// The ranks of a run. A cheap handle. In a build without MPI there is one rank.
///
/// Ashlar calls MPI only on the thread that called Ashlar, and starts it with `MPI_THREAD_SERIALIZED`, so threads may
/// take turns. If the caller started MPI with a lower level, or the library grants no more, only the thread that
/// started MPI may call Ashlar. MPI must also end on that thread, so destroy the last communicator there.
class Communicator {
public:
    /// All ranks of the job. Starts MPI if the caller has not, and then ends it when its last user is gone. Throws if
    /// MPI has been ended. Collective.
    static Communicator world();
    /// A private duplicate of the caller's communicator, given as `MPI_Comm_c2f(comm)` so that no header needs MPI.
    /// Throws for a null one, and in a build without MPI. Collective.
    static Communicator from_mpi(int handle);

    [[nodiscard]] int rank() const { return rank_info_.rank; }
    [[nodiscard]] int size() const { return rank_info_.size; }
    /// Whether this is rank 0.
    [[nodiscard]] bool is_root() const { return rank_info_.rank == 0; }
    /// Among the ranks that share this machine's memory.
    [[nodiscard]] int rank_on_node() const { return rank_info_.rank_on_node; }
    [[nodiscard]] int ranks_on_node() const { return rank_info_.ranks_on_node; }
    /// An MPI communicator of these ranks for the program's own calls and libraries, as `MPI_Comm_f2c` takes it. Ashlar
    /// sends nothing on it, and frees it with the last copy of this Communicator. Throws in a build without MPI.
    [[nodiscard]] int mpi_handle() const;
    /// MPI must have started.
    [[nodiscard]] static MpiFacts mpi_facts();
    /// What this rank has spent in communication so far.
    [[nodiscard]] double seconds_waited() const;
    /// In seconds; 0 for none.
    [[nodiscard]] double timeout() const;

    /// From now on a rank that waits longer says for what and for whom, and ends the job. Each collective call then
    /// begins with all ranks reporting to rank 0. Zero turns it off. Collective.
    void set_timeout(double seconds) const;

    /// Collective.
    void barrier() const;

    /// Replaces each value by its sum over the ranks, which all give as many. Sums wrap on overflow. Collective.
    void sum(std::span<std::int64_t> values) const;
    /// The same for one value. Collective.
    [[nodiscard]] std::int64_t sum(std::int64_t value) const;
    /// Collective.
    [[nodiscard]] std::int64_t max(std::int64_t value) const;
    /// Collective.
    [[nodiscard]] std::int64_t min(std::int64_t value) const { return ~max(~value); }
    /// The exact sum, rounded once, and so the same for any order of the ranks. Collective.
    [[nodiscard]] double sum(std::floating_point auto value) const { return sum_of_reals(value); }
    /// NaN if any rank's is. Collective.
    [[nodiscard]] double max(std::floating_point auto value) const { return max_of_reals(value); }
    /// NaN if any rank's is. Collective.
    [[nodiscard]] double min(std::floating_point auto value) const { return -max_of_reals(-value); }
    /// The sum over lower ranks. Collective.
    [[nodiscard]] std::int64_t sum_before(std::int64_t value) const;

    /// The `text` of rank `from`. Collective.
    [[nodiscard]] std::string broadcast(std::string text, int from = 0) const;

    /// Every rank's `items`, joined in order of rank. `T` is trivially copyable. Collective.
    template <class T>
    [[nodiscard]] std::vector<T> all_gather(const std::vector<T>& items) const {
        return from_bytes<T>(all_gather_bytes(std::as_bytes(std::span(items)), sizeof(T)));
    }

    /// The same on the root, and nothing on the other ranks. Collective.
    template <class T>
    [[nodiscard]] std::vector<T> gather(const std::vector<T>& items) const {
        return from_bytes<T>(gather_bytes(std::as_bytes(std::span(items)), sizeof(T)));
    }

    /// Sends each list to the rank that is its key; returns the lists sent here, keyed by sender. No rank need know who
    /// will write to it, and the cost follows the number of lists, not of ranks. The lists arrive unannounced, and a
    /// network holds only so many such messages: where all ranks write to one, use `gather`. `T` is trivially
    /// copyable. Collective.
    template <class T>
    [[nodiscard]] std::map<int, std::vector<T>> deliver(const std::map<int, std::vector<T>>& outgoing) const {
        std::map<int, std::span<const std::byte>> letters;
        for (const auto& [rank, items] : outgoing) letters[rank] = std::as_bytes(std::span(items));
        std::map<int, std::vector<T>> incoming;
        for (const auto& [rank, bytes] : deliver_bytes(letters)) incoming[rank] = from_bytes<T>(bytes);
        return incoming;
    }

    /// Runs `work`, which must not communicate. If it throws on any rank, all throw an Error with the lowest such
    /// rank's message. Collective.
    void together(const std::function<void()>& work) const;

    /// Ends every rank. Called by any one.
    [[noreturn]] void abort(int status) const;

    /// @cond LIBRARY
    /// For the library, and for benchmarks that stand in for other ranks.
    explicit Communicator(std::unique_ptr<detail::Transport> transport);
    /// Sends and receives messages whose sizes both ends know, and runs `meanwhile` while they travel.
    /// Only the ranks that are named take part. `meanwhile` may make further exchanges, but no collective call.
    void exchange(const char* label, std::span<const detail::Message> sends, std::span<const detail::Message> receives,
                  const std::function<void()>& meanwhile) const;
    /// The outcome of `vote`.
    struct Votes {
        int in_favour;
        bool is_in_step;  ///< whether all ranks had made the same calls before it; if not, none may communicate again
    };
    /// Counts the ranks that are `in_favour`. Such a rank may have left code in which the others still wait for it, so
    /// it waits `timeout` seconds at most, and then ends the job with `complaint`. Collective.
    [[nodiscard]] Votes vote(bool in_favour, double timeout, const std::string& complaint) const;
    /// For a rank that has failed: whether all others call this too within `seconds`. If not, they may be waiting
    /// for this rank, and only `abort` can end them.
    [[nodiscard]] bool all_fail_within(double seconds) const;
    /// @endcond

private:
    struct State;

    template <class T>
    static std::vector<T> from_bytes(const std::vector<std::byte>& bytes) {
        static_assert(std::is_trivially_copyable_v<T>);
        std::vector<T> items(bytes.size() / sizeof(T));
        if (!items.empty()) std::memcpy(static_cast<void*>(items.data()), bytes.data(), bytes.size());
        return items;
    }

    [[nodiscard]] double sum_of_reals(double value) const;
    [[nodiscard]] double max_of_reals(double value) const;
    [[nodiscard]] std::vector<std::byte> all_gather_bytes(std::span<const std::byte> bytes, std::size_t item) const;
    [[nodiscard]] std::vector<std::byte> gather_bytes(std::span<const std::byte> bytes, std::size_t item) const;
    [[nodiscard]] std::map<int, std::vector<std::byte>> deliver_bytes(
        const std::map<int, std::span<const std::byte>>& outgoing) const;

    detail::Shared<State> state_;
    detail::RankInfo rank_info_;
};

}  // namespace ashlar

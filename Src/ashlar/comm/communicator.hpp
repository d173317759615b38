#pragma once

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

namespace ashlar {

/// Host memory on its way to or from another rank.
struct Message {
    int rank = 0;
    std::span<std::byte> bytes;
};

/// The MPI library of this process.
struct MpiFacts {
    std::string library;     ///< its name and version; empty in a build without MPI
    bool gpu_aware = false;  ///< whether it says that it takes memory of this build's kind of GPU
};

/// The ranks of a run. A cheap handle. Unless a member says otherwise, all ranks must call it, in the same order.
class Communicator {
public:
    /// All ranks of the job. Starts MPI if the caller has not, and then ends it when its last user is gone.
    static Communicator world();
    /// A private duplicate of the caller's communicator, given as `MPI_Comm_c2f(comm)` so that no header needs MPI.
    static Communicator from_mpi(int handle);

    // These six involve no other rank.
    [[nodiscard]] int rank() const { return rank_; }
    [[nodiscard]] int size() const { return size_; }
    [[nodiscard]] bool is_root() const { return rank_ == 0; }
    /// Among the ranks that share this machine's memory.
    [[nodiscard]] int rank_on_node() const { return rank_on_node_; }
    [[nodiscard]] int ranks_on_node() const { return ranks_on_node_; }
    [[nodiscard]] MpiFacts mpi_facts() const;

    void barrier() const;

    // Reductions are over integers only, because those do not depend on the order. Sums wrap on overflow.
    void sum(std::span<std::int64_t> values) const;
    [[nodiscard]] std::int64_t sum(std::int64_t value) const;
    [[nodiscard]] std::int64_t max(std::int64_t value) const;
    [[nodiscard]] std::int64_t min(std::int64_t value) const { return ~max(~value); }
    /// The sum over lower ranks.
    [[nodiscard]] std::int64_t sum_before(std::int64_t value) const;

    /// The `text` of rank `from`.
    [[nodiscard]] std::string broadcast(std::string text, int from = 0) const;

    /// Every rank's `items`, joined in order of rank.
    template <class T>
    [[nodiscard]] std::vector<T> all_gather(const std::vector<T>& items) const {
        return from_bytes<T>(all_gather_bytes(std::as_bytes(std::span(items)), sizeof(T)));
    }

    /// Sends each list to the rank that is its key; returns the lists sent here, keyed by sender. No rank need know
    /// who will write to it, and the cost follows the number of lists, not of ranks.
    template <class T>
    [[nodiscard]] std::map<int, std::vector<T>> deliver(const std::map<int, std::vector<T>>& outgoing) const {
        std::map<int, std::span<const std::byte>> letters;
        for (const auto& [rank, items] : outgoing) letters[rank] = std::as_bytes(std::span(items));
        std::map<int, std::vector<T>> incoming;
        for (const auto& [rank, bytes] : deliver_bytes(letters)) incoming[rank] = from_bytes<T>(bytes);
        return incoming;
    }

    /// Sends and receives messages whose sizes both ends know, and runs `meanwhile` while they travel.
    /// Only the ranks that are named take part.
    void exchange(std::span<const Message> sends, std::span<const Message> receives,
                  const std::function<void()>& meanwhile) const;

    /// Runs `work`, which must not communicate. If it throws on any rank, all throw the lowest such rank's message.
    void together(const std::function<void()>& work) const;

    /// For a rank that has failed: whether all others call this too within `seconds`. If not, they may be waiting
    /// for this rank, and only `abort` can end them.
    [[nodiscard]] bool all_fail_within(double seconds) const;
    /// Ends every rank. Called by any one.
    [[noreturn]] void abort(int status) const;

private:
    struct State;
    Communicator() = default;

    template <class T>
    static std::vector<T> from_bytes(const std::vector<std::byte>& bytes) {
        static_assert(std::is_trivially_copyable_v<T>);
        std::vector<T> items(bytes.size() / sizeof(T));
        if (!items.empty()) std::memcpy(static_cast<void*>(items.data()), bytes.data(), bytes.size());
        return items;
    }

    [[nodiscard]] std::vector<std::byte> all_gather_bytes(std::span<const std::byte> bytes, std::size_t item) const;
    [[nodiscard]] std::map<int, std::vector<std::byte>> deliver_bytes(
        const std::map<int, std::span<const std::byte>>& outgoing) const;

    std::shared_ptr<State> state_;
    int rank_ = 0;
    int size_ = 1;
    int rank_on_node_ = 0;
    int ranks_on_node_ = 1;
};

}  // namespace ashlar

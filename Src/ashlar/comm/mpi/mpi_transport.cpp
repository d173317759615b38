#include <algorithm>
#include <chrono>
#include <climits>
#include <cstdlib>
#include <exception>
#include <set>
#include <thread>

#include <mpi.h>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/stopwatch.hpp"
#include "ashlar/comm/mpi/end_mpi.hpp"
#include "ashlar/comm/transport/transport.hpp"

#define ASHLAR_MPI(call, ...) check(call(__VA_ARGS__), #call)

namespace ashlar {
namespace {

constexpr int first_delivery_tag = 2;  // after those of the channels

void check(int status, const char* call) {
    if (status == MPI_SUCCESS) return;
    std::string text(MPI_MAX_ERROR_STRING, '\0');
    int length = 0;
    MPI_Error_string(status, text.data(), &length);
    detail::fail("{} failed: {}", call, text.substr(0, length));
}

int mpi_count(std::size_t count) {
    if (count > INT_MAX)
        detail::fail("{} items are more than one MPI call can carry; use larger boxes, or run on more ranks", count);
    return int(count);
}

bool mpi_has_ended() {
    int ended = 0;
    MPI_Finalized(&ended);
    return ended != 0;
}

bool completes_within(MPI_Request& request, double seconds) {
    for (const detail::Stopwatch waited; waited.seconds() < seconds;) {
        int done = 0;
        ASHLAR_MPI(MPI_Test, &request, &done, MPI_STATUS_IGNORE);
        if (done) return true;
        std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
    return false;
}

// MPI as started by Ashlar.
struct Session {
    Session() {
        int provided = 0;
        ASHLAR_MPI(MPI_Init_thread, nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    }
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    // While an exception unwinds, other ranks may be waiting for this one: finalising would hang, exiting ends them.
    ~Session() {
        if (!mpi_has_ended() && std::uncaught_exceptions() == 0) MPI_Finalize();
    }
};

// Null when the caller started MPI. MPI is one per process, so every communicator shares the one session.
std::shared_ptr<Session> join_session() {
    static std::weak_ptr<Session> current;
    if (mpi_has_ended())
        detail::fail(
            "MPI has been finalised and cannot start again; to start Ashlar more than once, call MPI_Init and "
            "MPI_Finalize yourself");
    int started = 0;
    ASHLAR_MPI(MPI_Initialized, &started);
    if (started) return current.lock();
    auto session = std::make_shared<Session>();
    current = session;
    return session;
}

// An MPI communicator of Ashlar's own.
struct OwnedComm {
    MPI_Comm comm = MPI_COMM_NULL;

    explicit OwnedComm(MPI_Comm original) {
        ASHLAR_MPI(MPI_Comm_dup, original, &comm);
        ASHLAR_MPI(MPI_Comm_set_errhandler, comm, MPI_ERRORS_RETURN);
    }
    OwnedComm(const OwnedComm&) = delete;
    OwnedComm& operator=(const OwnedComm&) = delete;
    ~OwnedComm() {
        if (!mpi_has_ended() && std::uncaught_exceptions() == 0) MPI_Comm_free(&comm);
    }
};

// One item of a gather. MPI's counts are 32-bit, so counting items rather than bytes lets a gather exceed 2 GiB.
struct ItemType {
    MPI_Datatype type = MPI_DATATYPE_NULL;

    explicit ItemType(std::size_t bytes) {
        ASHLAR_MPI(MPI_Type_contiguous, mpi_count(bytes), MPI_BYTE, &type);
        ASHLAR_MPI(MPI_Type_commit, &type);
    }
    ItemType(const ItemType&) = delete;
    ItemType& operator=(const ItemType&) = delete;
    ~ItemType() { MPI_Type_free(&type); }
};

// Where the items of each rank begin in the result of a gather, and last where they all end.
std::vector<int> displacements(const std::vector<int>& counts) {
    std::vector<int> starts{0};
    for (const int count : counts) starts.push_back(mpi_count(std::size_t(starts.back()) + count));
    return starts;
}

class MpiTransport final : public detail::Transport {
public:
    MpiTransport(std::shared_ptr<Session> session, MPI_Comm given);

    [[nodiscard]] detail::RankInfo rank_info() const override { return rank_info_; }
    [[nodiscard]] std::optional<int> mpi_handle() const override { return MPI_Comm_c2f(programs_.comm); }
    void barrier() override;
    void sum(std::span<std::int64_t> values) override;
    std::int64_t max(std::int64_t value) override;
    std::int64_t sum_before(std::int64_t value) override;
    std::string broadcast(std::string text, int from) override;
    std::vector<std::byte> all_gather(std::span<const std::byte> bytes, std::size_t item) override;
    std::vector<std::byte> gather(std::span<const std::byte> bytes, std::size_t item) override;
    std::map<int, std::vector<std::byte>> deliver(const Letters& outgoing) override;
    std::vector<int> exchange(Channel channel, std::span<const detail::Message> sends,
                              std::span<const detail::Message> receives, const std::function<void()>& meanwhile,
                              double timeout) override;
    bool sum_apart(std::span<std::int64_t> values, double timeout) override;
    bool all_fail_within(double seconds) override;
    void abort(int status) override;

private:
    [[nodiscard]] std::vector<int> counts_of_all(std::size_t own) const;

    std::shared_ptr<Session> session_;
    OwnedComm work_;
    OwnedComm failures_;  // apart from `work_`, on which other ranks may be in any call
    OwnedComm votes_;     // apart from both
    OwnedComm programs_;  // only lent to the program
    detail::RankInfo rank_info_;
    int deliveries_ = 0;
};

MpiTransport::MpiTransport(std::shared_ptr<Session> session, MPI_Comm given)
    : session_(std::move(session)), work_(given), failures_(work_.comm), votes_(work_.comm), programs_(work_.comm) {
    // As in MPI itself, since few programs check what it returns.
    ASHLAR_MPI(MPI_Comm_set_errhandler, programs_.comm, MPI_ERRORS_ARE_FATAL);
    ASHLAR_MPI(MPI_Comm_rank, work_.comm, &rank_info_.rank);
    ASHLAR_MPI(MPI_Comm_size, work_.comm, &rank_info_.size);
    MPI_Comm node = MPI_COMM_NULL;
    ASHLAR_MPI(MPI_Comm_split_type, work_.comm, MPI_COMM_TYPE_SHARED, rank_info_.rank, MPI_INFO_NULL, &node);
    ASHLAR_MPI(MPI_Comm_rank, node, &rank_info_.rank_on_node);
    ASHLAR_MPI(MPI_Comm_size, node, &rank_info_.ranks_on_node);
    ASHLAR_MPI(MPI_Comm_free, &node);
}

void MpiTransport::barrier() { ASHLAR_MPI(MPI_Barrier, work_.comm); }

void MpiTransport::sum(std::span<std::int64_t> values) {
    ASHLAR_MPI(MPI_Allreduce, MPI_IN_PLACE, values.data(), mpi_count(values.size()), MPI_UINT64_T, MPI_SUM, work_.comm);
}

std::int64_t MpiTransport::max(std::int64_t value) {
    ASHLAR_MPI(MPI_Allreduce, MPI_IN_PLACE, &value, 1, MPI_INT64_T, MPI_MAX, work_.comm);
    return value;
}

std::int64_t MpiTransport::sum_before(std::int64_t value) {
    std::int64_t through_here = 0;
    ASHLAR_MPI(MPI_Scan, &value, &through_here, 1, MPI_INT64_T, MPI_SUM, work_.comm);
    return through_here - value;
}

std::string MpiTransport::broadcast(std::string text, int from) {
    std::uint64_t length = text.size();
    ASHLAR_MPI(MPI_Bcast, &length, 1, MPI_UINT64_T, from, work_.comm);
    text.resize(length);
    ASHLAR_MPI(MPI_Bcast, text.data(), mpi_count(length), MPI_CHAR, from, work_.comm);
    return text;
}

std::vector<int> MpiTransport::counts_of_all(std::size_t own) const {
    const int count = mpi_count(own);
    std::vector<int> counts(rank_info_.size);
    ASHLAR_MPI(MPI_Allgather, &count, 1, MPI_INT, counts.data(), 1, MPI_INT, work_.comm);
    return counts;
}

std::vector<std::byte> MpiTransport::all_gather(std::span<const std::byte> bytes, std::size_t item) {
    const std::vector<int> counts = counts_of_all(bytes.size() / item);
    const std::vector<int> starts = displacements(counts);
    std::vector<std::byte> all(starts.back() * item);
    const ItemType items(item);
    ASHLAR_MPI(MPI_Allgatherv, bytes.data(), counts[rank_info_.rank], items.type, all.data(), counts.data(),
               starts.data(), items.type, work_.comm);
    return all;
}

// Every rank learns the counts, so that all throw together if there are too many items. That also holds the senders
// back until the root has come to this call.
std::vector<std::byte> MpiTransport::gather(std::span<const std::byte> bytes, std::size_t item) {
    const std::vector<int> counts = counts_of_all(bytes.size() / item);
    const std::vector<int> starts = displacements(counts);
    std::vector<std::byte> all(rank_info_.rank == 0 ? starts.back() * item : 0);
    const ItemType items(item);
    ASHLAR_MPI(MPI_Gatherv, bytes.data(), counts[rank_info_.rank], items.type, all.data(), counts.data(), starts.data(),
               items.type, 0, work_.comm);
    return all;
}

// The non-blocking consensus of Hoefler, Siebert and Lumsdaine: a rank enters a barrier once its own synchronous
// sends have been received, and listens until the barrier completes.
std::map<int, std::vector<std::byte>> MpiTransport::deliver(const Letters& outgoing) {
    // A fast rank may begin the next delivery while a slow one still listens for this one.
    const int tag = first_delivery_tag + (deliveries_ ^= 1);
    std::map<int, std::vector<std::byte>> incoming;
    std::vector<MPI_Request> sends;
    sends.reserve(outgoing.size());
    for (const auto& [rank, bytes] : outgoing) {
        if (rank == rank_info_.rank)
            incoming[rank].assign(bytes.begin(), bytes.end());
        else
            ASHLAR_MPI(MPI_Issend, bytes.data(), mpi_count(bytes.size()), MPI_BYTE, rank, tag, work_.comm,
                       &sends.emplace_back());
    }

    MPI_Request consensus = MPI_REQUEST_NULL;
    for (int sent = 0, done = rank_info_.size == 1; !done;) {
        int arrived = 0;
        MPI_Status status;
        ASHLAR_MPI(MPI_Iprobe, MPI_ANY_SOURCE, tag, work_.comm, &arrived, &status);
        if (arrived) {
            int count = 0;
            ASHLAR_MPI(MPI_Get_count, &status, MPI_BYTE, &count);
            std::vector<std::byte>& bytes = incoming[status.MPI_SOURCE];
            bytes.resize(count);
            ASHLAR_MPI(MPI_Recv, bytes.data(), count, MPI_BYTE, status.MPI_SOURCE, tag, work_.comm, MPI_STATUS_IGNORE);
        } else if (sent) {
            ASHLAR_MPI(MPI_Test, &consensus, &done, MPI_STATUS_IGNORE);
        } else {
            ASHLAR_MPI(MPI_Testall, int(sends.size()), sends.data(), &sent, MPI_STATUSES_IGNORE);
            if (sent) ASHLAR_MPI(MPI_Ibarrier, work_.comm, &consensus);
        }
    }
    return incoming;
}

std::vector<int> MpiTransport::exchange(Channel channel, std::span<const detail::Message> sends,
                                        std::span<const detail::Message> receives,
                                        const std::function<void()>& meanwhile, double timeout) {
    std::vector<MPI_Request> requests;
    std::vector<int> peers;
    // In parts, because MPI counts are 32-bit. Parts between two ranks arrive in order.
    const auto post = [&](std::span<const detail::Message> messages, auto call, const char* name) {
        constexpr std::size_t part = std::size_t{1} << 30;
        for (const auto& [rank, bytes] : messages) {
            for (std::size_t at = 0; at < bytes.size(); at += part) {
                check(call(&bytes[at], int(std::min(part, bytes.size() - at)), MPI_BYTE, rank, int(channel), work_.comm,
                           &requests.emplace_back()),
                      name);
                peers.push_back(rank);
            }
        }
    };
    post(receives, MPI_Irecv, "MPI_Irecv");
    post(sends, MPI_Isend, "MPI_Isend");
    meanwhile();
    if (timeout == 0) {
        ASHLAR_MPI(MPI_Waitall, int(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
        return {};
    }

    const detail::Stopwatch waited;
    std::set<int> late;
    for (std::size_t n = 0; n < requests.size(); ++n) {
        int done = 0;
        for (bool again = true; again; again = !done && waited.seconds() < timeout)
            ASHLAR_MPI(MPI_Test, &requests[n], &done, MPI_STATUS_IGNORE);
        if (!done) late.insert(peers[n]);
    }
    return {late.begin(), late.end()};
}

bool MpiTransport::sum_apart(std::span<std::int64_t> values, double timeout) {
    MPI_Request request = MPI_REQUEST_NULL;
    ASHLAR_MPI(MPI_Iallreduce, MPI_IN_PLACE, values.data(), mpi_count(values.size()), MPI_INT64_T, MPI_SUM, votes_.comm,
               &request);
    if (timeout > 0) return completes_within(request, timeout);
    ASHLAR_MPI(MPI_Wait, &request, MPI_STATUS_IGNORE);
    return true;
}

bool MpiTransport::all_fail_within(double seconds) {
    MPI_Request request = MPI_REQUEST_NULL;
    ASHLAR_MPI(MPI_Ibarrier, failures_.comm, &request);
    return completes_within(request, seconds);
}

void MpiTransport::abort(int status) {
    MPI_Abort(work_.comm, status);
    std::_Exit(status);
}

}  // namespace

Communicator Communicator::world() {
    const auto session = join_session();
    return from_mpi(MPI_Comm_c2f(MPI_COMM_WORLD));
}

Communicator Communicator::from_mpi(int handle) {
    std::shared_ptr<Session> session = join_session();
    MPI_Comm given = MPI_Comm_f2c(handle);
    if (given == MPI_COMM_NULL) detail::fail("the communicator given to Ashlar is MPI_COMM_NULL");
    if (given == MPI_Comm{}) detail::fail("the communicator given to Ashlar, {}, is not one that MPI has made", handle);
    return Communicator(std::make_unique<MpiTransport>(std::move(session), given));
}

void detail::end_mpi() { MPI_Finalize(); }

}  // namespace ashlar

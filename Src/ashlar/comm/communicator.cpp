#include "ashlar/comm/communicator.hpp"

#include <cstdlib>

#include "ashlar/base/numerics/exact_sum.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/stopwatch.hpp"
#include "ashlar/comm/transport/ranking.hpp"
#include "ashlar/comm/transport/watchdog.hpp"

namespace ashlar {

using detail::Collective;

struct Communicator::State {
    // The transport for the length of one collective call.
    class Visit {
    public:
        Visit(State& state, Collective call) : state_(state) {
            if (state.timeout > 0) detail::await_all_ranks(*state.transport, call, state.timeout);
        }
        Visit(const Visit&) = delete;
        Visit& operator=(const Visit&) = delete;
        ~Visit() { state_.seconds_waited += stopwatch_.seconds(); }

        detail::Transport* operator->() const { return state_.transport.get(); }

    private:
        State& state_;
        detail::Stopwatch stopwatch_;
    };

    Visit enter(Collective call) {
        ++collective_calls;
        return {*this, call};
    }

    std::unique_ptr<detail::Transport> transport;
    double timeout = 0;
    double seconds_waited = 0;
    std::int64_t collective_calls = 0;
    std::int64_t sent_less_received = 0;  // bytes
};

Communicator::Communicator(std::unique_ptr<detail::Transport> transport)
    : state_(std::make_shared<State>(State{std::move(transport)})), rank_info_(state_->transport->rank_info()) {}

double Communicator::seconds_waited() const { return state_->seconds_waited; }
double Communicator::timeout() const { return state_->timeout; }
void Communicator::set_timeout(double seconds) const { state_->timeout = seconds > 0 ? seconds : 0; }

int Communicator::mpi_handle() const {
    if (const std::optional<int> handle = state_->transport->mpi_handle()) return *handle;
    detail::fail(
        "there is no MPI communicator, because Ashlar was built without MPI; configure it with -DASHLAR_MPI=ON");
}

void Communicator::barrier() const { state_->enter(Collective::barrier)->barrier(); }
void Communicator::sum(std::span<std::int64_t> values) const { state_->enter(Collective::sum)->sum(values); }

std::int64_t Communicator::sum(std::int64_t value) const {
    sum(std::span(&value, 1));
    return value;
}

std::int64_t Communicator::max(std::int64_t value) const { return state_->enter(Collective::extreme)->max(value); }

double Communicator::sum_of_reals(double value) const {
    detail::ExactSum total;
    total.add(value);
    sum(total.words());
    return total.value();
}

double Communicator::max_of_reals(double value) const {
    using Largest = detail::Ranking<false>;
    return Largest::over_ranks<false>(*this, Largest::mark(value));
}

std::int64_t Communicator::sum_before(std::int64_t value) const {
    return state_->enter(Collective::running_sum)->sum_before(value);
}

std::string Communicator::broadcast(std::string text, int from) const {
    return state_->enter(Collective::broadcast)->broadcast(std::move(text), from);
}

std::vector<std::byte> Communicator::all_gather_bytes(std::span<const std::byte> bytes, std::size_t item) const {
    return state_->enter(Collective::gather)->all_gather(bytes, item);
}

std::vector<std::byte> Communicator::gather_bytes(std::span<const std::byte> bytes, std::size_t item) const {
    return state_->enter(Collective::gather_on_root)->gather(bytes, item);
}

std::map<int, std::vector<std::byte>> Communicator::deliver_bytes(
    const std::map<int, std::span<const std::byte>>& outgoing) const {
    return state_->enter(Collective::delivery)->deliver(outgoing);
}

void Communicator::exchange(const char* label, std::span<const detail::Message> sends,
                            std::span<const detail::Message> receives, const std::function<void()>& meanwhile) const {
    State& state = *state_;
    for (const detail::Message& message : sends) state.sent_less_received += std::ssize(message.bytes);
    for (const detail::Message& message : receives) state.sent_less_received -= std::ssize(message.bytes);
    const detail::Stopwatch stopwatch;
    double working = 0;
    std::exception_ptr failure;  // kept until the messages are through, since unwinding would free their memory
    const auto work = [&] {
        const detail::Stopwatch at_work;
        try {
            meanwhile();
        } catch (...) {
            failure = std::current_exception();
        }
        working = at_work.seconds();
    };
    const std::vector<int> late =
        state.transport->exchange(detail::Transport::Channel::values, sends, receives, work, state.timeout);
    if (!late.empty()) detail::give_up(*state.transport, fmt::format("the exchange '{}'", label), late, state.timeout);
    state.seconds_waited += stopwatch.seconds() - working;
    if (failure) std::rethrow_exception(failure);
}

void Communicator::together(const std::function<void()>& work) const {
    std::string message;
    bool failed = false;
    try {
        work();
    } catch (const std::exception& error) {
        message = error.what();
        failed = true;
    }
    const auto first_failed = int(min(failed ? rank() : size()));
    if (first_failed < size()) throw Error(broadcast(message, first_failed));
}

Communicator::Votes Communicator::vote(bool in_favour, double timeout, const std::string& complaint) const {
    const State::Visit transport = state_->enter(Collective::vote);
    // A rank can finish a send or a broadcast that another never came to. These two sum to zero only if none did.
    const std::int64_t calls = state_->collective_calls * (is_root() ? size() - 1 : -1);
    std::int64_t sums[] = {in_favour ? 1 : 0, calls, state_->sent_less_received};
    if (!transport->sum_apart(sums, in_favour ? timeout : 0)) detail::end_job(*state_->transport, complaint);
    return {int(sums[0]), sums[1] == 0 && sums[2] == 0};
}

bool Communicator::all_fail_within(double seconds) const { return state_->transport->all_fail_within(seconds); }

void Communicator::abort(int status) const {
    state_->transport->abort(status);
    std::exit(status);
}

}  // namespace ashlar

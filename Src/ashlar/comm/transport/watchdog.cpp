#include "ashlar/comm/transport/watchdog.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include <fmt/ranges.h>

namespace ashlar::detail::inline comm {
namespace {

// Ranks that wait on each other began to at slightly different times, and each has a part of the story.
constexpr std::chrono::duration<double> time_for_others_to_speak{2};

const char* name_of(Collective call) {
    constexpr const char* names[] = {"a barrier",
                                     "a sum",
                                     "a maximum or minimum",
                                     "a sum over lower ranks",
                                     "a broadcast",
                                     "a gather",
                                     "a gather on rank 0",
                                     "a delivery of plans or particles",
                                     "the vote on StepRejected"};
    return names[std::size_t(call)];
}

std::string list_of(const std::vector<int>& ranks) {
    const std::size_t shown = std::min<std::size_t>(ranks.size(), 16);
    return fmt::format("rank{} {}{}", ranks.size() > 1 ? "s" : "", fmt::join(std::span(ranks).first(shown), ", "),
                       shown < ranks.size() ? fmt::format(" and {} more", ranks.size() - shown) : "");
}

void pass(Transport& transport, std::span<const Message> sends, std::span<const Message> receives, Collective call,
          double timeout) {
    const auto nothing = [] {};
    const std::vector<int> late = transport.exchange(Transport::Channel::watchdog, sends, receives, nothing, timeout);
    if (!late.empty()) give_up(transport, name_of(call), late, timeout);
}

}  // namespace

void end_job(Transport& transport, const std::string& message) {
    std::fflush(stdout);
    fmt::print(stderr, "error on rank {}: {}\n", transport.rank_info().rank, message);
    std::this_thread::sleep_for(time_for_others_to_speak);
    transport.abort(EXIT_FAILURE);
    std::_Exit(EXIT_FAILURE);
}

void give_up(Transport& transport, const std::string& what, const std::vector<int>& late, double seconds) {
    end_job(transport, fmt::format("waited {:.3g} s for {} in {}; a rank that is named and says nothing itself is "
                                   "stuck, or needs a longer debug.timeout",
                                   seconds, list_of(late), what));
}

// Rank 0 speaks first, once its receives are posted. Otherwise a late rank 0 would be sent an unexpected message by
// every other rank, and a network holds only so many of those.
void await_all_ranks(Transport& transport, Collective call, double timeout) {
    const RankInfo rank_info = transport.rank_info();
    std::byte signal{};
    if (rank_info.rank != 0) {
        const Message from_root{0, {&signal, 1}};
        const Message here{0, std::as_writable_bytes(std::span(&call, 1))};
        // Longer than rank 0 takes to come, to give up and to end the job, since only it knows who is missing.
        const double longer = 2 * (timeout + time_for_others_to_speak.count());
        pass(transport, {}, {&from_root, 1}, call, longer);
        pass(transport, {&here, 1}, {&from_root, 1}, call, longer);
        return;
    }

    std::vector<Collective> calls(rank_info.size, call);
    std::vector<Message> signals;
    std::vector<Message> answers;
    for (int rank = 1; rank < rank_info.size; ++rank) {
        signals.push_back({rank, {&signal, 1}});
        answers.push_back({rank, std::as_writable_bytes(std::span(&calls[rank], 1))});
    }
    pass(transport, signals, answers, call, timeout);
    for (int rank = 1; rank < rank_info.size; ++rank)
        if (calls[rank] != call)
            end_job(transport, fmt::format("this rank is in {} while rank {} is in {}; all ranks must make the same "
                                           "collective calls, in the same order",
                                           name_of(call), rank, name_of(calls[rank])));
    pass(transport, signals, {}, call, timeout);
}

}  // namespace ashlar::detail::inline comm

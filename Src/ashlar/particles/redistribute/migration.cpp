#include "ashlar/particles/redistribute/migration.hpp"

#include <algorithm>

#include "ashlar/device/algorithms.hpp"
#include "ashlar/device/backend/sorted_keys.hpp"
#include "ashlar/device/for_each_index.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/exchange/transfers.hpp"

namespace ashlar::detail::inline particles {
namespace {

struct Pick {
    ConstRecords from;
    const std::int64_t* rows;
    std::int64_t* to;

    ASHLAR_INLINE void operator()(std::int64_t n) const { to[n] = from[rows[n / from.width]].words[n % from.width]; }
};

// Consecutive records for one level.
struct Batch {
    std::int64_t level;
    std::int64_t count;
};

std::vector<Routes::Peer> peers_of(const std::map<int, std::vector<Batch>>& by_rank) {
    std::vector<Routes::Peer> peers;
    for (const auto& [rank, batches] : by_rank) {
        peers.push_back({rank, 0});
        for (const Batch& batch : batches) peers.back().points += batch.count;
    }
    return peers;
}

struct Run {
    std::uint64_t key;
    std::int64_t count;
};

// The thread at the start of a run of equal keys finds its length.
struct FindRuns {
    const std::uint64_t* keys;
    int size;
    int* found;
    Run* runs;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        if (n == 0 || keys[n] != keys[n - 1])
            runs[add_atomically(*found, 1)] = {keys[n], count_below(keys, size, keys[n] + 1) - n};
    }
};

// In order. Millions may move at a regrid, and the host needs only how many go where.
std::vector<Run> runs_of(const Runtime& runtime, const DeviceArray<std::uint64_t>& sorted_keys, std::size_t most_runs) {
    if (sorted_keys.size() == 0) return {};
    DeviceArray<int> found(runtime, 1);
    DeviceArray<Run> room(runtime, lesser(sorted_keys.size(), most_runs));
    found.set_to_zero();
    for_each_index("particles: count leavers", runtime, std::ssize(sorted_keys),
                   FindRuns{sorted_keys.data(), int(sorted_keys.size()), found.data(), room.data()});
    std::vector<Run> runs(found.to_host().front());
    runtime.device().download(runs.data(), room.data(), runs.size() * sizeof(Run));
    std::ranges::sort(runs, {}, &Run::key);
    return runs;
}

}  // namespace

Migration::Migration(Population& population, std::int64_t count)
    : population_(population),
      words_(population.runtime(), count * population.record_width()),
      destinations_(population.runtime(), count),
      rows_(population.runtime(), count) {}

Migration::SendBuffer Migration::send_buffer() {
    const Communicator& ranks = population_.runtime().ranks();
    return {
        {words_.data(), population_.record_width()}, destinations_.data(), rows_.data(), ranks.rank(), ranks.size()};
}

// In order of destination come those for other ranks, those for this one, the absorbed and the removed.
void Migration::deliver() {
    const Runtime& runtime = population_.runtime();
    const Communicator& ranks = runtime.ranks();
    const int width = population_.record_width();
    sort_by_key(runtime, destinations_.span(), rows_.span(),
                level_bits + int(std::bit_width(unsigned(ranks.size() + 2))));
    DeviceArray<std::int64_t> in_order(runtime, words_.size());
    for_each_index("particles: order records", runtime, std::ssize(words_),
                   Pick{{words_.data(), width}, rows_.data(), in_order.data()});
    words_ = std::move(in_order);

    std::map<int, std::vector<Batch>> outgoing;
    for (const auto& [destination, count] :
         runs_of(runtime, destinations_, std::size_t(ranks.size() + 3) << level_bits))
        outgoing[int(destination >> level_bits)].push_back({std::int64_t(destination % (1 << level_bits)), count});
    const auto take = [&](int key) {
        auto node = outgoing.extract(key);
        return node ? std::move(node.mapped()) : std::vector<Batch>();
    };
    const auto take_count = [&](int key) {
        const std::vector<Batch> batches = take(key);
        return batches.empty() ? 0 : batches.front().count;
    };
    const std::vector<Batch> staying = take(ranks.size());
    std::int64_t gone[] = {take_count(ranks.size() + 1), take_count(ranks.size() + 2)};

    const std::map<int, std::vector<Batch>> incoming = ranks.deliver(outgoing);
    const std::vector<Routes::Peer> to = peers_of(outgoing);
    const std::vector<Routes::Peer> from = peers_of(incoming);
    DeviceArray<std::int64_t> received(runtime, points_of(from) * width);
    exchange("particles: migrate", runtime, to, words_.data(), from, received.data(), width * sizeof(std::int64_t),
             [] {});

    const auto unload = [&](const std::int64_t* next, const std::vector<Batch>& batches) {
        for (const Batch& batch : batches) {
            population_.levels[batch.level]->store.append({next, width}, batch.count);
            next += batch.count * width;
        }
        return next;
    };
    const std::int64_t* next = received.data();
    for (const auto& [rank, batches] : incoming) next = unload(next, batches);
    next = unload(words_.data() + points_of(to) * width, staying);

    if (population_.spec.keeps_absorbed && gone[0] > 0) {
        std::vector<std::int64_t>& kept = population_.absorbed_words;
        kept.resize(kept.size() + gone[0] * width);
        runtime.device().download(&kept[kept.size() - gone[0] * width], next, gone[0] * width * sizeof(std::int64_t));
    }
    ranks.sum(gone);
    population_.tally.absorbed += gone[0];
    population_.tally.removed += gone[1];
    population_.tally.present -= gone[0] + gone[1];
}

}  // namespace ashlar::detail::inline particles

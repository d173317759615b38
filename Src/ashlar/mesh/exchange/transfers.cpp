#include "ashlar/mesh/exchange/transfers.hpp"

#include <algorithm>

#include "ashlar/base/numerics/box_lists.hpp"
#include "ashlar/device/launch/in_parts.hpp"

namespace ashlar::detail::inline mesh {
namespace {

Routes::Direction in_order_of_rank(const std::map<int, std::vector<Transfer>>& by_rank) {
    Routes::Direction direction;
    for (const auto& [rank, transfers] : by_rank) {
        direction.peers.push_back({rank, 0});
        for (const Transfer& transfer : transfers) direction.peers.back().points += transfer.points.size();
        direction.transfers.insert(direction.transfers.end(), transfers.begin(), transfers.end());
    }
    return direction;
}

// The messages of one direction. A GPU's buffer is copied through a staging buffer, unless it is of the kind that MPI
// is given.
struct MessageBuffers {
    Allocation staging;
    std::size_t bytes = 0;
    std::vector<Message> messages;

    MessageBuffers(const Runtime& runtime, const std::vector<Routes::Peer>& peers, void* buffer,
                   std::size_t bytes_per_point) {
        bytes = points_of(peers) * bytes_per_point;
        const Memory kind = runtime.message_memory(bytes);
        if (gpu_build && !runtime.device().holds(kind, buffer)) staging = Allocation(runtime, kind, bytes);
        std::byte* next = staging.data() != nullptr ? staging.data() : static_cast<std::byte*>(buffer);
        for (const Routes::Peer& peer : peers) {
            messages.push_back({peer.rank, {next, peer.points * bytes_per_point}});
            next += messages.back().bytes.size();
        }
    }
};

}  // namespace

void Sources::find(const Layout& layout, Centring centring, const WorkBox& wanted, Gaps gaps) {
    const Box points = layout.geometry().within_walls(wanted.box, centring);
    if (points.empty()) return;

    const std::size_t first = transfers.size();
    std::int64_t found = 0;
    layout.for_each_overlap(points, [&](int source, const Box& part, Index shift) {
        transfers.push_back({part, shift, source, wanted.item});
        found += part.size();
    });
    if (found == points.size() || (gaps == Gaps::ignored && centring == Centring::cell())) return;

    // The largest part goes first. What it leaves is thin, and so is cut into fewer pieces.
    const auto size_of = [](const Transfer& transfer) { return transfer.points.size(); };
    const auto largest =
        std::ranges::max_element(transfers.begin() + std::ptrdiff_t(first), transfers.end(), {}, size_of);
    std::vector<Box> missing;
    missing.reserve(32);
    missing.push_back(points);
    if (largest != transfers.end()) subtract(missing, largest->points);
    for (std::size_t n = first; n < transfers.size(); ++n) subtract(missing, transfers[n].points);
    for_each_point({0, centring.nodal}, [&](Index offset) {
        if (offset == 0) return;
        layout.for_each_overlap(points.shifted(-offset), [&](int source, const Box& cells, Index shift) {
            const Box touched = cells.shifted(offset);
            for (const Box& piece : missing)
                if (overlap(piece, touched)) transfers.push_back({piece & touched, shift, source, wanted.item});
            subtract(missing, touched);
        });
    });
    if (gaps == Gaps::ignored) return;
    coalesce(missing);
    for (const Box& piece : missing) uncovered.push_back({piece, wanted.item});
}

Sources Sources::of(const Layout& layout, Centring centring, std::span<const WorkBox> wanted, Gaps gaps) {
    layout.prepare_searches();
    auto parts = in_parts<Sources>(layout.runtime().device(), int(wanted.size()),
                                   [&](Sources& part, int n) { part.find(layout, centring, wanted[n], gaps); });
    return {joined(parts, &Sources::transfers), joined(parts, &Sources::uncovered)};
}

Sources Sources::shifted(const Layout& layout, Centring centring, std::vector<WorkBox> wanted, Index shift) {
    for (WorkBox& some : wanted) some.box = some.box.shifted(shift);
    Sources sources = of(layout, centring, wanted);
    for (Transfer& transfer : sources.transfers) {
        transfer.points = transfer.points.shifted(-shift);
        transfer.shift = transfer.shift + shift;
    }
    for (const WorkBox& some : shift == 0 ? std::span<const WorkBox>{} : wanted) {
        std::vector<Box> beyond{some.box};
        subtract(beyond, layout.geometry().within_walls(some.box, centring));
        for (const Box& piece : beyond) sources.uncovered.push_back({piece, some.item});
    }
    for (WorkBox& some : sources.uncovered) some.box = some.box.shifted(-shift);
    return sources;
}

std::vector<WorkBox> local_points(const Layout& layout, Centring centring, Index width) {
    std::vector<WorkBox> points;
    points.reserve(layout.local_count());
    for (int box = 0; box < layout.local_count(); ++box)
        points.push_back({centring.points(layout.local_box(box)).grown(width), box});
    return points;
}

std::vector<WorkBox> owned_points(const Layout& layout, Centring centring) {
    const Sources sources = Sources::of(layout, centring, local_points(layout, centring), Sources::Gaps::ignored);
    std::vector<WorkBox> owned;
    for (const Transfer& transfer : sources.transfers)
        if (transfer.source == layout.local()[transfer.item] && transfer.shift == 0)
            owned.push_back({transfer.points, transfer.item});
    return owned;
}

Routes::Routes(const Layout& source, std::vector<Transfer> wanted) : local(std::move(wanted)) {
    const Communicator& ranks = source.runtime().ranks();
    if (ranks.size() == 1) return;
    const auto is_remote = [&owners = source.owners(), rank = ranks.rank()](const Transfer& transfer) {
        return owners[transfer.source] != rank;
    };
    std::map<int, std::vector<Transfer>> requests;
    for (const Transfer& transfer : local)
        if (is_remote(transfer)) requests[source.owners()[transfer.source]].push_back(transfer);
    std::erase_if(local, is_remote);
    in = in_order_of_rank(requests);
    out = in_order_of_rank(ranks.deliver(requests));
}

std::int64_t points_of(const std::vector<Routes::Peer>& peers) {
    std::int64_t points = 0;
    for (const Routes::Peer& peer : peers) points += peer.points;
    return points;
}

Memory packing_memory(const Runtime& runtime, std::size_t bytes) {
    return runtime.message_memory(bytes) == Memory::messages ? Memory::messages : Memory::device;
}

void exchange(const char* label, const Runtime& runtime, const std::vector<Routes::Peer>& to, const void* outgoing,
              const std::vector<Routes::Peer>& from, void* incoming, std::size_t bytes_per_point,
              const std::function<void()>& meanwhile) {
    if (to.empty() && from.empty()) {
        meanwhile();
        return;
    }
    Device& device = runtime.device();
    const MessageBuffers sends(runtime, to, const_cast<void*>(outgoing), bytes_per_point);
    const MessageBuffers receives(runtime, from, incoming, bytes_per_point);
    if (sends.staging.data() != nullptr) device.copy(sends.staging.data(), outgoing, sends.bytes);
    // MPI knows nothing of the stream. This also ends earlier work on the memory that is about to be received into.
    device.wait();
    std::optional<HostTimer> waiting;
    runtime.ranks().exchange(label, sends.messages, receives.messages, [&] {
        meanwhile();
        waiting.emplace(device, "wait for messages");
    });
    if (receives.staging.data() != nullptr) device.copy(incoming, receives.staging.data(), receives.bytes);
}

}  // namespace ashlar::detail::inline mesh

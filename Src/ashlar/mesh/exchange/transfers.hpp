#pragma once

// Which points come from which box, and how they cross ranks. The rank that wants points works out where they are
// and tells their owners, so a destination can be any list of boxes, unknown to the other ranks.

#include <functional>

#include "ashlar/device/launch/work_list.hpp"
#include "ashlar/mesh/layout.hpp"

namespace ashlar::detail::inline mesh {

struct Transfer {
    Box points;   ///< as the destination indexes them
    Index shift;  ///< added to give the source's indices
    int source;   ///< the number of a box in the source layout
    int item;     ///< the destination's own label, such as a slot
};

/// What a destination wants from a layout, and what that layout does not have.
struct Sources {
    std::vector<Transfer> transfers;
    std::vector<WorkBox> uncovered;

    /// Whether `uncovered` is wanted. Finding it takes longer than all else.
    enum class Gaps : std::uint8_t { listed, ignored };

    /// Looks up the points of `wanted` that are not beyond a wall.
    ///
    /// Several boxes may store the same face, edge or node. It is taken from its owner: the box of the first cell
    /// of the layout that touches it, trying the cell with the same index first and then the lower neighbours in a
    /// fixed order. That cell depends on the region alone, never on the boxes.
    void find(const Layout& layout, Centring centring, const WorkBox& wanted, Gaps gaps = Gaps::listed);

    /// The same for each of `wanted` in turn, on the host's threads.
    static Sources of(const Layout& layout, Centring centring, std::span<const WorkBox> wanted,
                      Gaps gaps = Gaps::listed);
    /// The same, where each point is to get the value that lies `shift` further on. Those for which that is beyond a
    /// wall count as uncovered.
    static Sources shifted(const Layout& layout, Centring centring, std::vector<WorkBox> wanted, Index shift);
};

/// The points of each of this rank's boxes and `width` layers around them, labelled with its local number.
std::vector<WorkBox> local_points(const Layout& layout, Centring centring, Index width = 0);

/// The points that this rank's boxes own, each labelled with its local box.
std::vector<WorkBox> owned_points(const Layout& layout, Centring centring);

/// Transfers sorted by the rank at their other end.
struct Routes {
    /// Another rank, and how many points of the packed buffer are for it or from it.
    struct Peer {
        int rank;
        std::int64_t points;
    };
    struct Direction {
        std::vector<Transfer> transfers;
        std::vector<Peer> peers;
    };

    std::vector<Transfer> local;
    Direction out;  ///< what other ranks asked of this one
    Direction in;

    /// Collective.
    Routes(const Layout& source, std::vector<Transfer> wanted);
};

std::int64_t points_of(const std::vector<Routes::Peer>& peers);

/// The device memory in which to pack so many bytes of messages, so that `exchange` copies them no more than it must.
Memory packing_memory(const Runtime& runtime, std::size_t bytes);

/// Sends the device buffer `outgoing` and fills `incoming`, both packed in the order of the transfers, while the
/// kernels that `meanwhile` launches run.
void exchange(const char* label, const Runtime& runtime, const std::vector<Routes::Peer>& to, const void* outgoing,
              const std::vector<Routes::Peer>& from, void* incoming, std::size_t bytes_per_point,
              const std::function<void()>& meanwhile);

}  // namespace ashlar::detail::inline mesh

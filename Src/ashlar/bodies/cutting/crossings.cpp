#include "ashlar/bodies/cutting/crossings.hpp"

#include "ashlar/bodies/cutting/contents.hpp"
#include "ashlar/device/algorithms.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/kernel/cut_stencil.hpp"

namespace ashlar::detail::inline bodies {
namespace {

struct NameCorners {
    const Index* cells;
    Box nodes;
    int corners;
    std::uint64_t* names;
    std::int64_t* places;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        names[n] = nodes.ordinal(cells[int(n) / corners] + corner_of(int(n) % corners));
        places[n] = n;
    }
};

struct FlagNewNames {
    const std::uint64_t* names;
    std::uint8_t* flags;

    ASHLAR_INLINE void operator()(std::int64_t n) const { flags[n] = n == 0 || names[n] != names[n - 1]; }
};

struct NumberNodes {
    NameCorners sorted;
    std::int64_t size;
    const std::int64_t* firsts;
    int* node_of;
    Index* nodes;

    ASHLAR_INLINE void operator()(std::int64_t node) const {
        const std::int64_t first = firsts[node];
        const auto place = int(sorted.places[first]);
        nodes[node] = sorted.cells[place / sorted.corners] + corner_of(place % sorted.corners);
        for (std::int64_t n = first; n < size && sorted.names[n] == sorted.names[first]; ++n)
            node_of[sorted.places[n]] = int(node);
    }
};

struct OpenAll {
    Crossing* crossings;

    ASHLAR_INLINE void operator()(std::int64_t n) const { crossings[n] = {Hit::miss, 0}; }
};

// An edge with fluid at both ends is traced from its high end only if it has proved blocked from the low one.
struct FlagWays {
    Crossings::OfCells of;
    bool is_second_pass;
    std::uint8_t* flags;

    ASHLAR_INLINE void operator()(std::int64_t cell) const {
        for (int low = 0; low < of.corners; ++low)
            for (int axis = 0; 1 << axis < of.corners; ++axis) {
                const int high = low | 1 << axis;
                if (high == low) continue;
                if (of.is_fluid(cell, low) && !is_second_pass) raise_flag(flags[of.way(cell, low, axis)]);
                const bool is_due = is_second_pass ? of.from(cell, low, axis).share <= 1 : !of.is_fluid(cell, low);
                if (of.is_fluid(cell, high) && is_due) raise_flag(flags[of.way(cell, high, axis)]);
            }
    }
};

struct AimRays {
    const std::int64_t* ways;
    const Index* nodes;
    Lattice lattice;
    Ray* rays;
    Hit* hits;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        const Index node = nodes[int(ways[n]) / 6];
        const int side = int(ways[n]) % 6;
        rays[n] = {lattice.node(node), lattice.node(node + step_to(side))};
        hits[n] = {};
    }
};

struct KeepHits {
    const std::int64_t* ways;
    const Hit* hits;
    Crossing* crossings;

    // A wall that lies in a plane of the mesh leaves no sliver of rounding beside it.
    ASHLAR_INLINE void operator()(std::int64_t n) const {
        const double share = hits[n].share;
        crossings[ways[n]] = {share < 1e-13 ? 0 : std::abs(share - 1) < 1e-13 ? 1 : share, hits[n].body};
    }
};

}  // namespace

void Crossings::number_nodes(const Runtime& runtime, const Lattice& lattice, const Index* cells, std::int64_t count) {
    const char* label = "body: number nodes";
    const std::int64_t size = count * corners_;
    const Box all{lattice.domain.lo, lattice.domain.hi + 1};
    DeviceArray<std::uint64_t> names(runtime, size);
    DeviceArray<std::int64_t> places(runtime, size);
    const NameCorners corners{cells, all, corners_, names.data(), places.data()};
    launch_indices(label, runtime, size, corners);
    sort_by_key(runtime, names.span(), places.span(), int(std::bit_width(std::uint64_t(all.size()))));
    DeviceArray<std::uint8_t> flags(runtime, size);
    launch_indices(label, runtime, size, FlagNewNames{names.data(), flags.data()});
    const DeviceArray<std::int64_t> firsts = select(runtime, flags.span());
    node_of_ = DeviceArray<int>(runtime, size);
    nodes_ = DeviceArray<Index>(runtime, firsts.size());
    launch_indices(label, runtime, std::ssize(firsts),
                   NumberNodes{corners, size, firsts.data(), node_of_.data(), nodes_.data()});
}

Crossings::Crossings(const Runtime& runtime, const BodyShape& shape, const Lattice& lattice, const Index* cells,
                     std::int64_t count)
    : corners_(lattice.step.z != 0 ? 8 : 4) {
    const char* label = "body: find crossings";
    number_nodes(runtime, lattice, cells, count);
    contents_ = contents_of(runtime, shape, {Places::Kind::nodes, lattice, nodes_.data(), std::ssize(nodes_)});
    crossings_ = DeviceArray<Crossing>(runtime, 6 * nodes_.size());
    launch_indices(label, runtime, std::ssize(crossings_), OpenAll{crossings_.data()});
    DeviceArray<std::uint8_t> flags(runtime, crossings_.size());
    for (const bool is_second_pass : {false, true}) {
        flags.set_to_zero();
        launch_indices(label, runtime, count, FlagWays{of_cells(), is_second_pass, flags.data()});
        const DeviceArray<std::int64_t> ways = select(runtime, flags.span());
        DeviceArray<Ray> rays(runtime, ways.size());
        DeviceArray<Hit> hits(runtime, ways.size());
        launch_indices(label, runtime, std::ssize(ways),
                       AimRays{ways.data(), nodes_.data(), lattice, rays.data(), hits.data()});
        shape.trace(runtime, {}, {rays.data(), std::ssize(rays)}, hits.data());
        launch_indices(label, runtime, std::ssize(ways), KeepHits{ways.data(), hits.data(), crossings_.data()});
    }
}

}  // namespace ashlar::detail::inline bodies

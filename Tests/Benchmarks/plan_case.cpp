// One rank's part in a regrid of a large job. The library's own steps run, and a stand-in answers for the other ranks.

#include <cmath>

#include <sys/resource.h>

#include "ashlar/amr/regrid/nesting.hpp"
#include "ashlar/base/error.hpp"
#include "ashlar/mesh/exchange/ghost_plan.hpp"
#include "ashlar/mesh/layout/morton_curve.hpp"
#include "ashlar/mesh/layout/partition.hpp"
#include "cases.hpp"
#include "stand_in.hpp"

namespace ashlar::bench {
namespace {

constexpr int ghosts = 2;

// Three concentric shells in a cube of tiles whose edge is a power of two.
struct Shells {
    int edge;
    double radius;  // of the largest
    double half_thickness;

    [[nodiscard]] bool reach_into(const Box& tiles) const {
        double nearest = 0;
        double furthest = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const double lo = tiles.lo[axis] + 0.5 * (1 - edge);
            const double hi = tiles.hi[axis] + 0.5 * (1 - edge);
            nearest += std::pow(std::max({lo, -hi, 0.0}), 2);
            furthest += std::max(lo * lo, hi * hi);
        }
        const auto meets = [&](double share) {
            return std::sqrt(nearest) <= share * radius + half_thickness &&
                   std::sqrt(furthest) >= share * radius - half_thickness;
        };
        return meets(0.5) || meets(0.75) || meets(1);
    }

    // Along the Morton curve.
    void for_each_tile(const std::function<void(Index)>& visit, Index corner, int width) const {
        if (!reach_into({corner, corner + (width - 1)})) return;
        if (width == 1) return visit(corner);
        for_each_point({0, 1}, [&](Index half) { for_each_tile(visit, corner + half * (width / 2), width / 2); });
    }
};

// A level as all ranks together would make it.
struct World {
    std::vector<Box> boxes;
    std::vector<int> owners;
    std::vector<std::size_t> box_counts;
    std::vector<detail::MortonCurve::Key> samples;
    Region own_tiles;
    std::size_t first_own_box = 0;
    std::size_t first_own_sample = 0;
    std::size_t own_samples = 0;

    World(const Shells& shells, const Tiling& tiling, const Communicator& ranks) {
        std::int64_t total = 0;
        shells.for_each_tile([&](Index /*tile*/) { ++total; }, 0, shells.edge);
        std::vector<Box> stretch;
        std::int64_t seen = 0;
        const auto take = [&](Index tile) {
            stretch.push_back({tile, tile});
            for (++seen; std::ssize(box_counts) < seen * ranks.size() / total; stretch.clear())
                add_rank(stretch, tiling, ranks.rank());
        };
        shells.for_each_tile(take, 0, shells.edge);
    }

    void add_rank(const std::vector<Box>& stretch, const Tiling& tiling, int own_rank) {
        const int rank = int(box_counts.size());
        const std::size_t first_box = boxes.size();
        const std::size_t first_sample = samples.size();
        const Region tiles(stretch);
        for (const Box& merged : tiles.boxes()) boxes.push_back(tiling.cells_of(merged));
        owners.resize(boxes.size(), rank);
        box_counts.push_back(boxes.size() - first_box);
        const detail::MortonCurve curve(tiling.all().extent());
        for (std::size_t n = 0; n < stretch.size(); n += stretch.size() / detail::samples_per_rank + 1)
            samples.push_back(curve.key(stretch[n].lo));
        if (rank != own_rank) return;
        own_tiles = tiles;
        first_own_box = first_box;
        first_own_sample = first_sample;
        own_samples = samples.size() - first_sample;
    }
};

// By brute force: what each rank's ghosts want from the boxes of this one.
std::map<int, std::vector<detail::Transfer>> requests_to(int rank, const World& world) {
    std::map<int, std::vector<detail::Transfer>> requests;
    for (std::size_t own = world.first_own_box; own < world.first_own_box + world.box_counts[rank]; ++own)
        for (std::size_t other = 0; other < world.boxes.size(); ++other)
            if (const Box wanted = world.boxes[other].grown(ghosts) & world.boxes[own]; other != own && !wanted.empty())
                requests[world.owners[other]].push_back({wanted, 0, int(own), 0});
    return requests;
}

Layout level_below(const Runtime& runtime, const Shells& fine, const Tiling& tiling) {
    World world({fine.edge / 2, fine.radius / 2, fine.half_thickness + 0.5}, tiling, runtime.ranks());
    return {runtime, tiling.geometry(), std::move(world.boxes), std::move(world.owners)};
}

std::int64_t peak_process_bytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return std::int64_t{1024} * usage.ru_maxrss;
}

}  // namespace

Result plan_case(const Setup& setup) {
    if (setup.n < 10 || setup.n > 200) throw Error("the case plan takes n from 10 to 200");
    const int rank_count = setup.ranks > 0 ? setup.ranks : int(std::lround(65536 * std::pow(setup.n / 100.0, 3)));
    const int rank = rank_count / 3;
    auto transport = std::make_unique<StandIn>(rank, rank_count);
    StandIn& others = *transport;
    const Runtime runtime{Communicator(std::move(transport))};

    const double radius = 0.278 * std::pow(setup.n, 1.5);  // which gives about n^3 boxes
    const Shells shells{int(std::bit_ceil(unsigned(2 * radius + 16))), radius, 1.5};
    const int cells = shells.edge * Tiling::default_edge / 2;
    const Tiling coarse(Geometry({.cells = {cells, cells, cells}}));
    const Tiling fine(coarse.geometry().refined(2));
    const detail::Nesting nesting({coarse, fine}, ghosts);
    const Layout below = level_below(runtime, shells, coarse);
    const World world(shells, fine, runtime.ranks());

    // Two boxes want each other's cells or neither does, so each request from another rank has an answering one.
    auto requests = requests_to(rank, world);
    std::int64_t expected = 0;
    for (const auto& [from, transfers] : requests) expected += (from == rank ? 1 : 2) * std::ssize(transfers);
    requests.erase(rank);

    std::int64_t records = 0;
    std::vector<detail::Routes::Peer> messages;
    const double seconds = setup.median_seconds([&] {
        others.expect_gather(world.samples, world.first_own_sample, world.own_samples);
        others.expect_gather(world.box_counts, rank, 1);
        others.expect_gather(world.boxes, world.first_own_box, world.box_counts[rank]);
        const Region nested = world.own_tiles - nesting.unsupported(1, world.own_tiles, 0, below);
        const Layout layout(runtime, fine, detail::partition_tiles(runtime.ranks(), fine, nested).tiles);
        others.expect_delivery(requests);
        const Field<double> field(layout, {.name = "u", .ghosts = ghosts}, Unwritten{});
        records = detail::ghost_plan(field).copies.record_count();
        messages = detail::ghost_plan(field).copies.incoming();
    });
    if (records != expected)
        throw Error("the plan has " + std::to_string(records) + " records, and brute force finds " +
                    std::to_string(expected));
    return {.seconds = seconds,
            .check = double(records),
            .plan = Result::Plan{rank_count, std::ssize(world.boxes), world.own_tiles.size() * fine.edge().product(),
                                 std::ssize(messages), detail::points_of(messages), peak_process_bytes()}};
}

}  // namespace ashlar::bench

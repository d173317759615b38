#include "ashlar/bodies/cutting/body_cutter.hpp"

#include <algorithm>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/no_unroll.hpp"
#include "ashlar/bodies/cutting/contents.hpp"
#include "ashlar/bodies/cutting/survey.hpp"
#include "ashlar/device/algorithms.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/device/launch/per_thread.hpp"
#include "ashlar/mesh/kernel/cut_stencil.hpp"

namespace ashlar::detail::inline bodies {
namespace {

// The cells of the surveyed tiles, each as it was cut by itself.
struct OneSidedCells {
    CutCells slots;
    const OneSided* cuts;

    ASHLAR_INLINE const OneSided& operator[](Index cell) const { return cuts[slots.slot(cell)]; }
    /// Null beyond a wall of the domain.
    ASHLAR_INLINE const OneSided* beside(Index cell, int side) const {
        const Index next = cell + step_to(side);
        return slots.is_beyond_wall(next) ? nullptr : &(*this)[next];
    }
};

struct FlagCutCells {
    OneSidedCells cells;
    const int* own_slots;
    Places places;
    std::uint8_t* contents;

    ASHLAR_INLINE std::uint8_t content_of(std::int64_t n) const {
        const CutCell& own = cells.cuts[own_slots[n]].cell;
        if (own.fraction == 0) return solid;
        if (own.fraction < 1 || own.wall_area > 0) return mixed;
        const Index cell = places.point(n);
        const Index within = cell - CutCells::tile_of(cell) * CutCells::tile_edge;
        for (int side = 0; side < (places.extent.z > 1 ? 6 : 4); ++side) {
            // Most neighbours are in the same tile, and need no search.
            const int axis = side / 2;
            const bool is_inner =
                within[axis] != (side % 2) * (CutCells::tile_edge - 1) &&
                (cell - places.lattice.domain.lo - side % 2 * (places.lattice.domain.extent() - 1))[axis] != 0;
            const OneSided* other =
                is_inner ? cells.cuts + own_slots[n + (2 * (side % 2) - 1) * (1 << CutCells::tile_bits * axis)]
                         : cells.beside(cell, side);
            if (own.apertures[side] < 1 || (other != nullptr && other->cell.apertures[side ^ 1] < 1)) return mixed;
        }
        return fluid;
    }

    ASHLAR_INLINE void operator()(std::int64_t n) const { contents[n] = content_of(n); }
};

struct WriteRecords {
    OneSidedCells cells;
    const Index* listed;
    Point widths;
    int sides;
    bool is_round;
    double inner_radius;  // in cells, of index 0
    CutCell* records;

    // By Pappus's theorem, each measure is that in the plane, times the way that its centroid goes around the axis.
    ASHLAR_INLINE void revolve(double radius, CutCell& cut) const {
        const auto gain = [radius](Point offset) { return 1 + offset.x / radius; };
        cut.fraction *= gain(cut.centroid);
        for (int side = 2; side < 4; ++side) cut.apertures[side] *= gain(cut.side_centroid(side));
        const double round = 2 * pi * radius * widths.x;
        cut.wall_area *= round * gain(cut.wall_centroid);
        const double half = 0.5 / radius;
        const double across = cut.apertures[0] * (1 - half) - cut.apertures[1] * (1 + half) + 2 * half * cut.fraction;
        cut.wall = {round * widths.y * across, round * widths.x * (cut.apertures[2] - cut.apertures[3]), 0};
    }

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        const OneSidedCells all = per_thread(cells);
        const Index cell = listed[n];
        const OneSided& own = all[cell];
        CutCell& cut = records[n];
        cut = own.cell;
        WallSum wall;
        wall.add(own.cell.wall_area, own.cell.wall_centroid, own.cell.body);
        ASHLAR_NO_UNROLL
        for (int side = 0; side < sides; ++side) {
            const OneSided* other = all.beside(cell, side);
            if (other == nullptr) continue;
            const SharedFace face = SharedFace::between(own, side, *other);
            wall.add((own.cell.apertures[side] - face.aperture) * side_area(widths, side / 2),
                     own.cell.side_centroid(side), other->cell.body);
            cut.apertures[side] = face.aperture;
            cut.side_centroids[side][0] = face.next;
            cut.side_centroids[side][1] = face.last;
        }
        wall.store(cut);
        const auto closing = [&](int axis) {
            return (cut.apertures[2 * axis] - cut.apertures[2 * axis + 1]) * side_area(widths, axis);
        };
        cut.wall = {closing(0), closing(1), sides == 6 ? closing(2) : 0};
        if (sides == 4) cut.centroid.z = cut.wall_centroid.z = 0;
        if (is_round) revolve(inner_radius + cell.x + 0.5, cut);
    }
};

struct JoinNeighbours {
    CutCells cuts;
    const Index* listed;
    CutCell* records;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        records[n].neighbours = find_joined_neighbours(cuts, listed[n]);
    }
};

struct FindCutTiles {
    const std::uint8_t* contents;
    int each;
    std::uint8_t* summaries;

    ASHLAR_INLINE void operator()(std::int64_t tile) const {
        int all = 0;
        for (int n = 0; n < each; ++n) all |= contents[tile * each + n];
        summaries[tile] = std::uint8_t(all);
    }
};

// With `summaries`, only the tiles that are mixed have slots.
std::vector<CutCells::Tile> entries_of(const Survey& survey, int each,
                                       const std::vector<std::uint8_t>& summaries = {}) {
    std::vector<CutCells::Tile> entries;
    entries.reserve(survey.covered.size() + survey.cut.size());
    for (const Index tile : survey.covered) entries.push_back({tile, CutCells::covered});
    for (int n = 0; n < std::ssize(survey.cut); ++n) {
        const std::uint8_t content = summaries.empty() ? std::uint8_t{mixed} : summaries[n];
        if (content != fluid)
            entries.push_back({survey.cut[n], content == solid ? CutCells::covered : CutCells::first_cut + n * each});
    }
    return entries;
}

std::shared_ptr<const CutTable> make_table(const Descent& descent, const Geometry& geometry, const Survey& survey) {
    const Runtime& runtime = descent.runtime();
    const int grid = descent.grid_of(geometry);
    const Lattice& lattice = descent.lattice(grid);
    const DeviceArray<Index> firsts(runtime, first_cells(survey.cut));
    const Places places{Places::Kind::cells, lattice, firsts.data(), std::ssize(firsts), tile_extent(geometry)};
    const auto each = int(places.extent.product());

    SortedCells near(runtime, places, survey.contents);
    const DeviceArray<OneSided> cuts = descent.cut(grid, near.mixed);
    const int* own_slots = near.slots.data();
    const CutTable by_themselves(runtime, geometry, entries_of(survey, each), std::move(near.slots), {});
    const OneSidedCells cells{by_themselves.cells(), cuts.data()};

    DeviceArray<std::uint8_t> contents(runtime, places.size());
    launch_indices("body: join cells", runtime, places.size(), FlagCutCells{cells, own_slots, places, contents.data()});
    SortedCells cut(runtime, places, contents);
    DeviceArray<CutCell> records(runtime, CutCells::first_cut + cut.mixed.size());
    const CutCell uncut[] = {OneSided::uncut()[0].cell, OneSided::uncut()[1].cell};
    runtime.device().upload(records.data(), uncut, sizeof uncut);
    launch_indices(
        "body: join cells", runtime, std::ssize(cut.mixed),
        WriteRecords{cells, cut.mixed.data(), widths_of(lattice), 2 * geometry.dimensions(),
                     geometry.coordinates() == Coordinates::cylindrical,
                     lattice.lo.x / lattice.step.x - lattice.domain.lo.x, records.data() + CutCells::first_cut});
    DeviceArray<std::uint8_t> summaries(runtime, survey.cut.size());
    launch_indices("body: join cells", runtime, std::ssize(summaries),
                   FindCutTiles{contents.data(), each, summaries.data()});
    CutCell* const first_cut = records.data() + CutCells::first_cut;
    auto table = std::make_shared<CutTable>(runtime, geometry, entries_of(survey, each, summaries.to_host()),
                                            std::move(cut.slots), std::move(records));
    launch_indices("body: join cells", runtime, std::ssize(cut.mixed),
                   JoinNeighbours{table->cells(), cut.mixed.data(), first_cut});
    return table;
}

}  // namespace

std::shared_ptr<const CutTable> BodyCutter::cut(const Layout& layout) {
    Latest& latest = latest_[descent_.grid_of(layout.geometry())];
    layout.runtime().ranks().together([&] {
        const HostTimer timer(layout.runtime().device(), "cut cells");
        Survey survey(descent_, layout);
        if (latest.table && std::ranges::includes(latest.known_tiles, survey.cut, comes_before) &&
            std::ranges::includes(latest.known_tiles, survey.covered, comes_before))
            return;
        latest.table = make_table(descent_, layout.geometry(), survey);
        latest.known_tiles = std::move(survey.wanted);
    });
    return latest.table;
}

std::shared_ptr<Cutter> make_cutter(const Runtime& runtime, const Body& body, const std::vector<Geometry>& levels) {
    const Geometry& mesh = levels.front();
    const bool is_r_z = mesh.coordinates() == Coordinates::cylindrical && mesh.dimensions() == 2 &&
                        !mesh.is_graded(0) && !mesh.is_graded(1);
    if (mesh.dimensions() < 2 || !(mesh.is_uniform() || is_r_z))
        fail("a body needs a Cartesian mesh in 2D or 3D, or an r-z mesh, with no grading; this mesh is {}{} in {}D",
             mesh.is_graded(0) || mesh.is_graded(1) || mesh.is_graded(2) ? "graded and " : "",
             name_of(mesh.coordinates()), mesh.dimensions());
    // A node is named by one 64-bit number.
    if (const Index cells = levels.back().domain().extent(); double(cells.x) * cells.y * cells.z > 0x1p60)
        fail("a body needs a finest level of at most 2^60 cells, and this has {}; lower amr.max_level",
             to_string(cells));
    return std::make_shared<BodyCutter>(Descent(runtime, body.shape(), levels));
}

const std::shared_ptr<const BodyShape>& shape_of(const Hierarchy& hierarchy) {
    return static_cast<const BodyCutter*>(hierarchy.cutter())->shape();
}

}  // namespace ashlar::detail::inline bodies

#include "ashlar/bodies/cutting/survey.hpp"

#include <algorithm>

#include "ashlar/bodies/cutting/contents.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/kernel/cut_stencil.hpp"

namespace ashlar::detail::inline bodies {
namespace {

// A tile's summary is the Content of its cells together. Above that, it has a bit for each side with a cell that is
// not all fluid.
constexpr int first_side_bit = 2;
constexpr std::uint8_t solid_tile = solid | 63 << first_side_bit;

struct Summarise {
    const std::uint8_t* contents;
    Index last;
    std::uint8_t* summaries;

    ASHLAR_INLINE void operator()(std::int64_t tile) const {
        const std::uint8_t* own = contents + tile * (last + 1).product();
        int all = 0;
        for (int k = 0; k <= last.z; ++k)
            for (int j = 0; j <= last.y; ++j, own += CutCells::tile_edge) {
                int row = 0;
                for (int i = 0; i < CutCells::tile_edge; ++i) row |= own[i];
                const int across = int{j == 0} << 2 | int{j == last.y} << 3 | int{k == 0} << 4 | int{k == last.z} << 5;
                const int sides = int{own[0] != fluid} | int{own[last.x] != fluid} << 1 | (row != fluid ? across : 0);
                all |= row | sides << first_side_bit;
            }
        summaries[tile] = std::uint8_t(all);
    }
};

struct GatherContents {
    const std::uint8_t* found;
    const int* sources;  // the number of each tile among those that were looked into, or -1 if it is all fluid
    int each;
    std::uint8_t* contents;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        const int source = sources[int(n) / each];
        contents[n] = source < 0 ? std::uint8_t{fluid} : found[std::int64_t{source} * each + int(n) % each];
    }
};

std::vector<Index> tiles_around(const Layout& layout) {
    const Geometry& geometry = layout.geometry();
    std::vector<Index> tiles;
    for (int box = 0; box < layout.local_count(); ++box) {
        // A cell's apertures depend on its neighbours.
        const Box around = layout.local_box(box).grown((CutCells::reach + 1) * geometry.active());
        geometry.for_each_image(around, [&](Index shift) {
            if (const Box cells = around.shifted(shift) & geometry.domain(); !cells.empty())
                for_each_point(cells.coarsened(CutCells::tile_edge), [&](Index tile) { tiles.push_back(tile); });
        });
    }
    if (!std::ranges::is_sorted(tiles, comes_before)) std::ranges::sort(tiles, comes_before);
    tiles.erase(std::unique(tiles.begin(), tiles.end()), tiles.end());
    return tiles;
}

}  // namespace

std::vector<Index> first_cells(std::vector<Index> tiles) {
    for (Index& tile : tiles) tile = tile * CutCells::tile_edge;
    return tiles;
}

Survey::Survey(const Descent& descent, const Layout& layout) : wanted(tiles_around(layout)) {
    const Runtime& runtime = layout.runtime();
    const Geometry& geometry = layout.geometry();
    const int grid = descent.grid_of(geometry);
    const Index extent = tile_extent(geometry);

    const DeviceArray<Index> firsts(runtime, first_cells(wanted));
    std::vector<std::uint8_t> summaries =
        contents_of(runtime, *descent.shape(),
                    {Places::Kind::blocks, descent.lattice(grid), firsts.data(), std::ssize(wanted), extent})
            .to_host();
    std::vector<Index> doubtful;
    std::vector<int> sources(wanted.size(), -1);
    for (std::size_t n = 0; n < wanted.size(); ++n) {
        if (summaries[n] != mixed) continue;
        sources[n] = int(doubtful.size());
        doubtful.push_back(wanted[n]);
    }
    const DeviceArray<std::uint8_t> found = descent.classify(grid, first_cells(doubtful), extent);
    DeviceArray<std::uint8_t> closer(runtime, doubtful.size());
    launch_indices("body: survey", runtime, std::ssize(doubtful), Summarise{found.data(), extent - 1, closer.data()});
    const std::vector<std::uint8_t> looked_into = closer.to_host();
    for (std::size_t n = 0; n < wanted.size(); ++n)
        summaries[n] = sources[n] >= 0 ? looked_into[sources[n]] : summaries[n] == solid ? solid_tile : summaries[n];

    // A tile of fluid gets a wall if its neighbour closes a face of theirs.
    const Box all = geometry.domain().coarsened(CutCells::tile_edge);
    std::vector<bool> is_beside_solid(wanted.size());
    for (std::size_t n = 0; n < wanted.size(); ++n)
        for (int side = 0; side < 2 * geometry.dimensions() && summaries[n] != fluid; ++side) {
            if ((summaries[n] >> (first_side_bit + side) & 1) == 0) continue;
            const int axis = side / 2;
            Index next = wanted[n] + step_to(side);
            if (!all.contains(next) && geometry.periodic()[axis] != 0)
                next = next.with(axis, side % 2 == 1 ? all.lo[axis] : all.hi[axis]);
            const auto place = std::ranges::lower_bound(wanted, next, comes_before);
            if (place != wanted.end() && *place == next) is_beside_solid[place - wanted.begin()] = true;
        }

    std::vector<int> cut_sources;
    for (std::size_t n = 0; n < wanted.size(); ++n) {
        if (summaries[n] == solid_tile) {
            covered.push_back(wanted[n]);
        } else if (summaries[n] != fluid || is_beside_solid[n]) {
            cut.push_back(wanted[n]);
            cut_sources.push_back(sources[n]);
        }
    }
    contents = DeviceArray<std::uint8_t>(runtime, cut.size() * extent.product());
    const DeviceArray<int> on_device(runtime, cut_sources);
    launch_indices("body: survey", runtime, std::ssize(contents),
                   GatherContents{found.data(), on_device.data(), int(extent.product()), contents.data()});
}

}  // namespace ashlar::detail::inline bodies

#include "ashlar/bodies/cutting/descent.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/bodies/cutting/contents.hpp"
#include "ashlar/bodies/cutting/polyhedron.hpp"
#include "ashlar/bodies/cutting/sum_children.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/geometry/ratio.hpp"

namespace ashlar::detail::inline bodies {
namespace {

// So many cells are cut at once, which bounds the memory however deep the levels go.
constexpr std::int64_t batch_cells = 1 << 15;

struct InheritContents {
    const std::uint8_t* ancestors;
    Index tile;
    Index ancestors_of_tile;
    std::uint8_t* contents;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        const auto each = int(tile.product());
        const Index ancestor = floor_divide(Box::of_extent(tile).point(int(n) % each) * ancestors_of_tile, tile);
        const std::uint8_t known = ancestors[int(n) / each * ancestors_of_tile.product() +
                                             Box::of_extent(ancestors_of_tile).ordinal(ancestor)];
        if (known != mixed) contents[n] = known;
    }
};

struct FirstChildren {
    const Index* cells;
    Index ratio;
    Index* firsts;

    ASHLAR_INLINE void operator()(std::int64_t n) const { firsts[n] = cells[n] * ratio; }
};

Index ratio_of(const Lattice& coarse, const Lattice& fine) {
    return floor_divide(fine.domain.extent(), coarse.domain.extent());
}

}  // namespace

Descent::Descent(Runtime runtime, std::shared_ptr<const BodyShape> shape, const std::vector<Geometry>& levels)
    : runtime_(std::move(runtime)), shape_(std::move(shape)), lattices_{Lattice::of(levels.front())} {
    for (Geometry grid = levels.front(); const Geometry& level : levels)
        while (grid.domain() != level.domain()) {
            grid = grid.refined(lesser(ratio_between(grid, level), 2));
            lattices_.push_back(Lattice::of(grid));
        }
}

int Descent::grid_of(const Geometry& level) const {
    for (int grid = 0; grid < std::ssize(lattices_); ++grid)
        if (lattices_[grid].domain == level.domain()) return grid;
    fail("the body was not made ready for a level with the cells {}", to_string(level.domain()));
}

DeviceArray<std::uint8_t> Descent::classify(int grid, const std::vector<Index>& firsts, Index tile) const {
    DeviceArray<std::uint8_t> contents;
    // The coarsest has the last word.
    for (int above = grid; above >= 0; --above) {
        const Index ratio = ratio_of(lattices_[above], lattices_[grid]);
        std::vector<Index> coarse = firsts;
        for (Index& first : coarse) first = floor_divide(first, ratio);
        const DeviceArray<Index> on_device(runtime_, coarse);
        const Places places{Places::Kind::cells, lattices_[above], on_device.data(), std::ssize(coarse),
                            ceil_divide(tile, ratio)};
        DeviceArray<std::uint8_t> found = contents_of(runtime_, *shape_, places);
        if (above == grid)
            contents = std::move(found);
        else
            launch_indices("body: inherit", runtime_, std::ssize(contents),
                           InheritContents{found.data(), tile, places.extent, contents.data()});
    }
    return contents;
}

DeviceArray<OneSided> Descent::cut(int grid, const DeviceArray<Index>& cells) const {
    DeviceArray<OneSided> cuts(runtime_, CutCells::first_cut + cells.size());
    const auto uncut = OneSided::uncut();
    runtime_.device().upload(cuts.data(), uncut.data(), sizeof uncut);
    for (std::int64_t first = 0; first < std::ssize(cells); first += batch_cells)
        cut_batch(grid, cells.data() + first, lesser(batch_cells, std::ssize(cells) - first),
                  cuts.data() + CutCells::first_cut + first);
    return cuts;
}

void Descent::cut_batch(int grid, const Index* cells, std::int64_t count, OneSided* cuts) const {
    if (grid + 1 == std::ssize(lattices_)) {
        Crossings crossings(runtime_, *shape_, lattices_[grid], cells, count);
        return launch_indices("body: cut", runtime_, count,
                              CutPolyhedra{crossings.of_cells(), widths_of(lattices_[grid]), cuts});
    }
    const Lattice& fine = lattices_[grid + 1];
    const Index ratio = ratio_of(lattices_[grid], fine);
    DeviceArray<Index> firsts(runtime_, count);
    launch_indices("body: descend", runtime_, count, FirstChildren{cells, ratio, firsts.data()});
    const Places places{Places::Kind::cells, fine, firsts.data(), count, ratio};
    const SortedCells children(runtime_, places, contents_of(runtime_, *shape_, places));
    const DeviceArray<OneSided> parts = cut(grid + 1, children.mixed);
    launch_indices("body: sum children", runtime_, count,
                   SumChildren{children.slots.data(), parts.data(), ratio, widths_of(fine), cuts});
}

}  // namespace ashlar::detail::inline bodies

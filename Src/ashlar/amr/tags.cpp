#include "ashlar/amr/tags.hpp"

#include <cstring>

#include "ashlar/device/launch/launch.hpp"

namespace ashlar {
namespace {

// The cells of one box that, shifted by whole periods, come within the buffer of the domain.
struct Image {
    Box cells;
    Index shift;
    int box;
};

// Runs over (tile along x, cell along y, cell along z), so that each point reads one short row of tags.
struct FlagTiles {
    detail::Views<const int> marks;
    detail::Views<std::uint8_t> flags;
    const Image* images;
    Tiling tiling;
    Index buffer;

    ASHLAR_INLINE auto bind(int item, int /*layer*/) const {
        const Image found = images[item];
        return [this, image = found, tags = marks[found.box], tiles = flags[item]](int tile_x, int j, int k) {
            const Box near = tiling.cells_of({tile_x, tile_x}).grown(buffer).shifted(-image.shift) & image.cells;
            int tagged = 0;
            for (int i = near.lo.x; i <= near.hi.x; ++i) tagged |= tags(i, j, k);
            if (tagged == 0) return;
            const Index cell = Index(0, j, k) + image.shift;
            const Box reached = tiling.tiles_over(Box{cell, cell}.grown(buffer) & tiling.geometry().domain());
            for (int tile_z = reached.lo.z; tile_z <= reached.hi.z; ++tile_z)
                for (int tile_y = reached.lo.y; tile_y <= reached.hi.y; ++tile_y)
                    detail::raise_flag(tiles(tile_x, tile_y, tile_z));
        };
    }
};

// Flags are 0 or 1.
void append_runs(const std::uint8_t* flags, const Box& tiles, std::vector<Box>& runs) {
    const int width = tiles.extent().x;
    for_each_point(tiles.with(0, 0, 0), [&](Index row) {
        const auto next = [&](int from, int flag) {
            const auto* found = static_cast<const std::uint8_t*>(std::memchr(flags + from, flag, width - from));
            return found != nullptr ? int(found - flags) : width;
        };
        for (int first = next(0, 1); first < width;) {
            const int end = next(first, 0);
            runs.push_back({row.with(0, tiles.lo.x + first), row.with(0, tiles.lo.x + end - 1)});
            first = next(end, 1);
        }
        flags += width;
    });
}

}  // namespace

Region Tags::tiles(const Tiling& tiling, int buffer) const {
    const Layout& layout = marks_.layout();
    const Geometry& geometry = layout.geometry();
    const Runtime& runtime = layout.runtime();
    const Index width = buffer * geometry.active();
    const detail::LaunchBatch batch(runtime.device());

    std::vector<Image> images;
    std::vector<Box> tile_boxes;
    std::vector<detail::WorkBox> work;
    for (int box = 0; box < layout.local_count(); ++box) {
        const Box reach = layout.local_box(box).grown(width);
        geometry.for_each_image(reach, [&](Index shift) {
            const Box cells = layout.local_box(box) & geometry.domain().grown(width).shifted(-shift);
            const Box tiles = tiling.tiles_over(reach.shifted(shift) & geometry.domain());
            work.push_back({cells.with(0, tiles.lo.x, tiles.hi.x), int(images.size())});
            images.push_back({cells, shift, box});
            tile_boxes.push_back(tiles);
        });
    }

    const detail::Storage storage(runtime, tile_boxes, geometry.active());
    detail::Buffer<std::uint8_t> flags(runtime, storage, 1, "tile flags");
    flags.array.set_to_zero();
    const DeviceArray<Image> device_images(runtime, images);
    detail::launch("tags to tiles", detail::PackedWorkList(runtime, work), 1,
                   FlagTiles{marks_.views(0), flags.views, device_images.data(), tiling, width});

    const std::vector<std::uint8_t> raised = flags.array.to_host();
    const detail::HostTimer timer(runtime.device(), "regrid: read tiles");
    std::vector<Box> runs;
    for (const detail::Slot& slot : storage.slots()) append_runs(&raised[slot.start], slot.box, runs);
    return Region(runs);
}

}  // namespace ashlar

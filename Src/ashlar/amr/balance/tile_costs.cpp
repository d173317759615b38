#include "ashlar/amr/balance/tile_costs.hpp"

#include "ashlar/device/launch/launch.hpp"

namespace ashlar::detail::inline amr {
namespace {

constexpr int parts_per_cell = 256;
constexpr double dearest_cell = 1e6;  // so that the costs of a level add up in 64 bits

// Runs over (tile along x, cell along y, cell along z), so that each point reads one short row.
template <class T>
struct AddRows {
    Views<const T> values;
    Views<std::int64_t> totals;
    const Box* boxes;
    Index origin;
    Index edge;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, cost = values[box], tiles = totals[box], cells = boxes[box]](int tile_x, int j, int k) {
            const int first = origin.x + tile_x * edge.x;
            double row = 0;
            for (int i = greater(first, cells.lo.x); i <= lesser(first + edge.x - 1, cells.hi.x); ++i) {
                const double value = cost(i, j, k);
                if (!std::isnan(value) && value > 0) row += lesser(value, double{dearest_cell});
            }
            add_atomically(tiles(tile_x, (j - origin.y) / edge.y, (k - origin.z) / edge.z),
                           std::int64_t(row * parts_per_cell));
        };
    }
};

}  // namespace

template <FieldValue T>
void add_field_costs(const Field<T>& field, const Tiling& tiling, std::vector<TileCost>& costs) {
    field.require_values("load balance");
    const Layout& layout = field.layout();
    const Runtime& runtime = layout.runtime();
    std::vector<Box> cells;
    std::vector<Box> tiles;
    std::vector<WorkBox> rows;
    for (int box = 0; box < layout.local_count(); ++box) {
        cells.push_back(layout.local_box(box));
        tiles.push_back(tiling.tiles_over(cells.back()));
        rows.push_back({cells.back().with(0, tiles.back().lo.x, tiles.back().hi.x), box});
    }

    const Storage storage(runtime, tiles, layout.geometry().active());
    Buffer<std::int64_t> totals(runtime, storage, 1, "tile costs");
    totals.array.set_to_zero();
    const DeviceArray<Box> boxes(runtime, cells);
    launch("add up costs", WorkList(runtime, rows), 1,
           AddRows<T>{field.views(0), totals.views, boxes.data(), tiling.geometry().domain().lo, tiling.edge()});

    const std::vector<std::int64_t> found = totals.array.to_host();
    for (const Slot& slot : storage.slots())
        for_each_point(slot.box, [&](Index tile) {
            if (const std::int64_t cost = found[slot.start + slot.box.ordinal(tile)] / parts_per_cell)
                costs.push_back({tile, cost});
        });
}

#define ASHLAR_INSTANTIATE(T) template void add_field_costs(const Field<T>&, const Tiling&, std::vector<TileCost>&);
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar::detail::inline amr

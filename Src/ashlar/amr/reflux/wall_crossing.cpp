#include "ashlar/amr/reflux/wall_crossing.hpp"

#include "ashlar/base/numerics/box_lists.hpp"
#include "ashlar/device/launch/accumulators.hpp"
#include "ashlar/mesh/boundary.hpp"

namespace ashlar::detail::inline amr {
namespace {

struct Leaving {
    const Interface* interfaces;
    Views<const double> fluxes;
    Point areas;

    ASHLAR_INLINE auto bind(int item, int component) const {
        const Interface interface = interfaces[item];
        return [flux = fluxes[item], n = component, outward = (interface.above ? -1 : 1) * areas[interface.axis]](
                   int i, int j, int k) { return std::array<double, 1>{outward * flux(i, j, k, n)}; };
    }
};

WallSheets find_sheets(const Layout& layout, const Layout* cover) {
    const Geometry& geometry = layout.geometry();
    std::vector<Box> sheets;
    std::vector<Interface> interfaces;
    std::vector<WorkBox> work;
    for (int box = 0; box < layout.local_count(); ++box) {
        if (geometry.domain().grown(-geometry.active()).contains(layout.local_box(box))) continue;
        for (int number = 0; number < 2 * geometry.dimensions(); ++number) {
            const Side side = Side::numbered(number);
            const int layer = (side.is_high ? geometry.domain().hi : geometry.domain().lo)[side.axis];
            const Box sheet = geometry.domain().with(side.axis, layer, layer) & layout.local_box(box);
            if (!geometry.has_walls(side.axis) || sheet.empty()) continue;
            std::vector<Box> open{sheet};
            if (cover != nullptr)
                cover->for_each_overlap(sheet, [&](int, const Box& part, Index) { subtract(open, part); });
            for (const Box& piece : open) {
                work.push_back({piece, int(interfaces.size())});
                sheets.push_back(piece);
                interfaces.push_back({0, box, 0, side.axis, !side.is_high});
            }
        }
    }
    const Runtime& runtime = layout.runtime();
    return {Storage(runtime, sheets, geometry.active()), DeviceArray<Interface>(runtime, interfaces),
            WorkList(runtime, work, interface_tile_edge), WorkList(runtime, work)};
}

}  // namespace

const WallSheets& WallSheets::of(const Hierarchy& hierarchy, int level) {
    const Layout& layout = hierarchy[level].layout;
    struct Key : CacheKey<WallSheets> {};
    if (level + 1 == hierarchy.level_count())
        return layout.cached<Key>({}, [&] { return find_sheets(layout, nullptr); });
    const Layout& fine = hierarchy[level + 1].layout;
    return layout.cached<Key>({}, fine,
                              [&] { return find_sheets(layout, &fine.coarsened(hierarchy.ratio(level + 1))); });
}

void WallSheets::add_outflow(const Geometry& geometry, const Views<const double>& fluxes, Accumulated& sums,
                             int first) const {
    // On other meshes the areas are in the fluxes already.
    const Point width = geometry.is_uniform() ? geometry.spacing() : Point{1, 1, 1};
    const Point areas{width.y * width.z, width.x * width.z, width.x * width.y};
    add_by_layer("sum outflow", points, fluxes.components, Leaving{interfaces.data(), fluxes, areas}, sums, first);
}

}  // namespace ashlar::detail::inline amr

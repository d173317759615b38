#include "ashlar/particles/scatter.hpp"

#include "ashlar/device/launch.hpp"
#include "ashlar/device/tile_counters.hpp"
#include "ashlar/particles/fixed_point.hpp"

namespace ashlar::detail {
namespace {

// A bin's particles add to counters in scratch memory, which are then added to the box's sums. Strays, wraps of a
// counter and fractions of a unit are rare, and go to those sums directly.
template <Shape shape>
struct ScatterBin {
    ParticleArrays arrays;
    int count;
    const Bin* bins;
    Geometry geometry;
    Centring centring;
    Amounts amounts;
    double scale;
    Views<std::int64_t> sums;

    ASHLAR_INLINE void mirror_at_walls(Weights& weights, int axis) const {
        if (shape == Shape::nearest || axis >= geometry.dimensions() || geometry.periodic()[axis] != 0) return;
        const bool is_nodal = centring.nodal[axis] != 0;
        const auto fold = [](double& beyond, double& onto) {
            onto += beyond;
            beyond = 0;
        };
        double(&of)[3] = weights.of;
        if (weights.first < geometry.domain().lo[axis]) is_nodal ? fold(of[0], of[2]) : fold(of[0], of[1]);
        if (weights.first + int(shape) - 1 <= geometry.domain().hi[axis] + int{is_nodal}) return;
        if (shape == Shape::linear)
            fold(of[1], of[0]);
        else
            is_nodal ? fold(of[2], of[0]) : fold(of[2], of[1]);
    }

    ASHLAR_INLINE void scatter(int n, const Bin& bin, const TileCounters& counters) const {
        const double amount = amounts[n] * scale;
        Cloud cloud(geometry, arrays.position(n), shape, centring);
        const Box points = cloud.points();
        if (!geometry.domain().contains(points)) {
            mirror_at_walls(cloud.x, 0);
            mirror_at_walls(cloud.y, 1);
            mirror_at_walls(cloud.z, 2);
        }
        const Box near = points.shifted(shift_into(bin.window, points, geometry));
        const bool is_binned = bin.window.contains(near);
        if (is_binned) {
            const Index extent = bin.window.extent();
            const auto number = [&](Index offset) { return offset.x + extent.x * (offset.y + extent.y * offset.z); };
            const int first = number(near.lo - bin.window.lo);
            cloud.spread(amount, [&](Index offset, double share) {
                const int wraps = counters.add(first + number(offset), std::int64_t(share));
                if (wraps != 0) FixedSum{sums[bin.box], near.lo + offset}.add_wraps(wraps);
            });
        }
        const bool is_light = std::abs(amount) < FixedSum::least_whole && amount != 0;
        if (is_binned && !is_light) return;
        const View<std::int64_t> own = sums[arrays.boxes[n]];
        cloud.spread(amount, [&](Index offset, double share) {
            const FixedSum sum{own, points.lo + offset};
            const auto whole = std::int64_t(share);
            if (!is_binned) sum.add_whole(whole);
            if (is_light) sum.add_fraction(share - double(whole));
        });
    }

    ASHLAR_INLINE void operator()(int item, Tile tile, std::byte* scratch) const {
        const Bin bin = bins[item];
        if (bin.first >= count) return;
        const TileCounters counters{scratch, int(bin.window.size())};
        tile.for_each_index(0, counters.count, [&](int n) { counters.clear(n); });
        tile.for_each_index(bin.first, lesser(bin.end, count), [&](int n) { scatter(n, bin, counters); });
        if (counters.count == 0) return;
        const View<std::int64_t> own = sums[bin.box];
        const Index extent = bin.window.extent();
        tile.for_each(Box::of_extent(extent), [&](int i, int j, int k) {
            FixedSum{own, bin.window.lo + Index(i, j, k)}.add_whole(counters[i + extent.x * (j + extent.y * k)]);
        });
    }
};

const Storage& storage_of_sums(const Layout& layout) {
    return layout.cached<Storage>({"deposit sums"}, [&] {
        const Index active = layout.geometry().active();
        std::vector<Box> boxes;
        boxes.reserve(layout.local().size());
        for (const int box : layout.local()) boxes.push_back(layout.boxes()[box].grown(bin_halo * active));
        return std::make_shared<Storage>(layout.runtime(), boxes, active);
    });
}

}  // namespace

Scatter::Scatter(Population::OnLevel& particles, const Layout& layout, Centring centring, Shape shape, Amounts amounts,
                 double scale)
    : sums_(layout.runtime(), storage_of_sums(layout), FixedSum::words, "deposit sums") {
    sums_.array.set_to_zero();
    const Store& store = particles.store;
    const Sweep& bins = particles.bins.sweep(store);
    const auto run = [&]<class Body>(std::type_identity<Body>) {
        launch_tiles("particles: deposit", bins, particles.bins.window_size() * sizeof(std::int64_t),
                     Body{store.arrays(), store.count(), particles.bins.list(), layout.geometry(), centring, amounts,
                          scale, sums_.views});
    };
    if (shape == Shape::nearest) run(std::type_identity<ScatterBin<Shape::nearest>>());
    if (shape == Shape::linear) run(std::type_identity<ScatterBin<Shape::linear>>());
    if (shape == Shape::quadratic) run(std::type_identity<ScatterBin<Shape::quadratic>>());
}

void Scatter::find_sources(const Layout& layout, Centring centring, const WorkBox& wanted,
                           std::vector<Transfer>& transfers) {
    const Index halo = bin_halo * layout.geometry().active();
    const Box points = layout.geometry().within_walls(wanted.box, centring);
    if (points.empty()) return;
    layout.for_each_overlap(points.grown(halo), [&](int box, const Box& /*part*/, Index shift) {
        transfers.push_back({points & layout.boxes()[box].shifted(-shift).grown(halo), shift, box, wanted.item});
    });
}

}  // namespace ashlar::detail

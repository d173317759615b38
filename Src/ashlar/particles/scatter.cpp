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

    struct Landing {
        Point offsets;
        // A double, so that a CPU stores all four alike.
        double counter;  // of the first point; negative unless all are in the window, and none beyond a wall
    };

    ASHLAR_INLINE void mirror_at_walls(Weights& weights, const Box& points, int axis) const {
        if (shape == Shape::nearest || geometry.periodic()[axis] != 0) return;
        const bool is_nodal = centring.nodal[axis] != 0;
        const auto fold = [](double& beyond, double& onto) {
            onto += beyond;
            beyond = 0;
        };
        double(&of)[3] = weights.of;
        if (points.lo[axis] < geometry.domain().lo[axis]) is_nodal ? fold(of[0], of[2]) : fold(of[0], of[1]);
        if (points.hi[axis] <= geometry.domain().hi[axis] + int{is_nodal}) return;
        if (shape == Shape::linear)
            fold(of[1], of[0]);
        else
            is_nodal ? fold(of[2], of[0]) : fold(of[2], of[1]);
    }

    ASHLAR_INLINE static int counter_of(const Box& window, Index offset) {
        return offset.x + window.extent().x * (offset.y + window.extent().y * offset.z);
    }

    ASHLAR_INLINE void add_in_window(const Cloud& cloud, double amount, int first, const Bin& bin,
                                     TileCounters counters) const {
        cloud.spread(amount, [&, window = bin.window](Index offset, double share) {
            const int counter = first + counter_of(window, offset);
            const int wraps = counters.add(counter, std::int64_t(share));
            if (__builtin_expect(wraps != 0, 0)) add_wraps(bin, counter, wraps);
        });
    }

    ASHLAR_SELDOM void add_wraps(const Bin& bin, int counter, int wraps) const {
        const Index extent = bin.window.extent();
        const int row = counter / extent.x;
        FixedSum{sums[bin.box], bin.window.lo + Index(counter % extent.x, row % extent.y, row / extent.y)}.add_wraps(
            wraps);
    }

    ASHLAR_INLINE static bool is_light(double amount) {
        return std::abs(amount) < FixedSum::least_whole && amount != 0;
    }

    ASHLAR_SELDOM void add_with_care(int n, double amount, Point offsets, const Bin& bin, TileCounters counters) const {
        Cloud cloud(offsets, shape, geometry.active());
        const Box points = Footprint::at(geometry, arrays.position(n), shape, centring).points;
        mirror_at_walls(cloud.x, points, 0);
        mirror_at_walls(cloud.y, points, 1);
        mirror_at_walls(cloud.z, points, 2);
        const Box near = points.shifted(shift_into(bin.window, points, geometry));
        const bool is_binned = bin.window.contains(near);
        if (is_binned) add_in_window(cloud, amount, counter_of(bin.window, near.lo - bin.window.lo), bin, counters);
        if (is_binned && !is_light(amount)) return;
        const View<std::int64_t> own = sums[arrays.boxes[n]];
        cloud.spread(amount, [&](Index offset, double share) {
            const FixedSum sum{own, points.lo + offset};
            const auto whole = std::int64_t(share);
            if (!is_binned) sum.add_whole(whole);
            if (is_light(amount)) sum.add_fraction(share - double(whole));
        });
    }

    ASHLAR_INLINE void operator()(int item, Tile tile, std::byte* scratch) const {
        ASHLAR_PER_THREAD(item);
        const Bin bin = bins[item];
        if (bin.first >= count) return;
        const TileCounters counters{scratch, int(bin.window.size())};
        tile.for_each_index(0, counters.count, [&](int n) { counters.clear(n); });
        const Box plain = bin.window & centring.points(geometry.domain()).grown(bin_halo * geometry.periodic());
        arrays.with_positions([&](const auto& position_of) {
            const auto land = [position_of, plain, window = bin.window, mesh = geometry, on = centring](int n) {
                // Neither is const, or GCC would keep it in memory and not vectorise.
                Footprint footprint = Footprint::at(mesh, position_of(n), shape, on);
                Box near = footprint.points.shifted(shift_into(window, footprint.points, mesh));
                const int margin = lesser(near.lo - plain.lo, plain.hi - near.hi).smallest();
                return Landing{footprint.offsets,
                               double(counter_of(window, (near.lo - window.lo) * int{margin >= 0}) - int{margin < 0})};
            };
            tile.for_each_index(bin.first, lesser(bin.end, count), land, [&](int n, const Landing& landing) {
                const double amount = amounts[n] * scale;
                if (landing.counter < 0 || is_light(amount))
                    return add_with_care(n, amount, landing.offsets, bin, counters);
                add_in_window(Cloud(landing.offsets, shape, geometry.active()), amount, int(landing.counter), bin,
                              counters);
            });
        });
        if (counters.count == 0) return;
        const View<std::int64_t> own = sums[bin.box];
        tile.for_each(Box::of_extent(bin.window.extent()), [&](int i, int j, int k) {
            FixedSum{own, bin.window.lo + Index(i, j, k)}.add_whole(counters[counter_of(bin.window, {i, j, k})]);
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

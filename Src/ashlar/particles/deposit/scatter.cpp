#include "ashlar/particles/deposit/scatter.hpp"

#include <utility>

#include "ashlar/base/numerics/magnitude.hpp"
#include "ashlar/device/for_each_index.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/device/launch/per_thread.hpp"
#include "ashlar/device/launch/tile_counters.hpp"
#include "ashlar/particles/deposit/fixed_point.hpp"
#include "ashlar/particles/deposit/mirrored_cloud.hpp"
#include "ashlar/particles/storage/straightening.hpp"

namespace ashlar::detail::inline particles {
namespace {

// A bin's particles add to counters in scratch memory, which are then added to the box's sums. Strays, wraps of a
// counter and fractions of a unit are rare, and go to those sums directly. `has_edges` says whether a cloud can reach
// another level; only then is each particle's cell looked up in `closed`.
template <Shape shape, bool has_edges>
struct ScatterBin {
    // By itself nvcc gives the seldom taken paths so many registers that only two bins run at once.
    [[maybe_unused]] static constexpr LaunchHints hints{.blocks_at_once = shape == Shape::linear ? 3 : 0};

    ParticleArrays arrays;
    int count;
    const Bin* bins;
    Geometry geometry;
    Centring centring;
    Amounts amounts;
    double scale;
    ScaleFindings* findings;
    WallParity parity;
    Views<const int> closed;
    Views<std::int64_t> sums;
    const Metric* metric;  // null on a uniform mesh

    // Doubles, so that a CPU stores all members alike.
    struct PlainLanding {
        Point offsets;
        double counter;  // of the first point; negative unless all are in the window, and none beyond a wall
    };
    struct LandingInCell : PlainLanding {
        double indices[4];  // of the particle's cell, padded to a size that suits vector stores

        ASHLAR_INLINE Index cell() const { return {int(indices[0]), int(indices[1]), int(indices[2])}; }
    };
    using Landing = std::conditional_t<has_edges, LandingInCell, PlainLanding>;

    ASHLAR_INLINE static Landing landing_of(PlainLanding plain, [[maybe_unused]] const Geometry& mesh,
                                            [[maybe_unused]] Point position) {
        if constexpr (has_edges) {
            Index cell = cell_of(mesh, position);
            return {plain, {double(cell.x), double(cell.y), double(cell.z), 0}};
        } else {
            return plain;
        }
    }

    ASHLAR_INLINE int closed_around([[maybe_unused]] int n, [[maybe_unused]] const Landing& landing) const {
        int bits = 0;
        if constexpr (has_edges) bits = closed[arrays.boxes[n]](landing.cell());
        return bits;
    }

    ASHLAR_INLINE static int counter_of(const Box& window, Index offset) {
        return offset.x + window.extent().x * (offset.y + window.extent().y * offset.z);
    }

    template <class AnyCloud>
    ASHLAR_INLINE void add_in_window(const AnyCloud& cloud, double amount, int first, const Bin& bin,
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

    template <class AnyCloud>
    ASHLAR_INLINE void add_anywhere(int n, const AnyCloud& cloud, double amount, const Box& points, const Bin& bin,
                                    TileCounters counters) const {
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

    ASHLAR_SELDOM void add_with_care(int n, double amount, const Landing& landing, const Bin& bin,
                                     TileCounters counters) const {
        const Box points = Footprint::at(geometry, arrays.position(n), shape, centring).points;
        const Box walls = centring.points(geometry.domain().grown(geometry.periodic())).shifted(-points.lo);
        Cloud whole(landing.offsets, shape, geometry.active());
        if (shape != Shape::nearest && metric != nullptr)
            whole = fitted_to_volumes(whole, *metric, centring, points.lo, cell_of(geometry, arrays.position(n)));
        const Cloud cloud = mirrored_at_walls(whole, shape, centring, walls, parity);
        if constexpr (has_edges) {
            if (const int closed_here = closed_around(n, landing); closed_here != 0) {
                const EdgeCloud at_edge{cloud, mirrored_at_walls(whole, shape, centring, walls, {}),
                                        landing.cell() - points.lo, closed_here, centring};
                return add_anywhere(n, at_edge, amount, points, bin, counters);
            }
        }
        add_anywhere(n, cloud, amount, points, bin, counters);
    }

    ASHLAR_INLINE void operator()(int item, Tile tile, std::byte* scratch) const {
        ASHLAR_PER_THREAD(item);
        const Bin bin = bins[item];
        if (bin.first >= count) return;
        const TileCounters counters{scratch, int(bin.window.size())};
        tile.for_each_index(0, counters.count, [&](int n) { counters.clear(n); });
        // Compared as integers, so that no amount can set off a trap.
        const std::uint64_t limit = magnitude_bits(1 / scale) + (std::uint64_t{FixedSum::largest_exponent} << 52);
        std::uint64_t largest = 0;
        const Box plain = metric != nullptr
                              ? Box{}
                              : bin.window & centring.points(geometry.domain()).grown(bin_halo * geometry.periodic());
        arrays.with_positions([&](const auto& position_of) {
            const auto land = [position_of, plain, window = bin.window, mesh = geometry, on = centring](int n) {
                // Neither is const, or GCC would keep it in memory and not vectorise.
                Footprint footprint = Footprint::at(mesh, position_of(n), shape, on);
                Box near = footprint.points.shifted(shift_into(window, footprint.points, mesh));
                const int margin = lesser(near.lo - plain.lo, plain.hi - near.hi).smallest();
                const int counter = counter_of(window, (near.lo - window.lo) * int{margin >= 0}) - int{margin < 0};
                return landing_of({footprint.offsets, double(counter)}, mesh, position_of(n));
            };
            tile.for_each_index(bin.first, lesser(bin.end, count), land, [&](int n, const Landing& landing) {
                const double given = amounts[n];
                largest = greater(largest, magnitude_bits(given));
                if (magnitude_bits(given) >= limit) return;
                const double amount = given * scale;
                if (landing.counter < 0 || is_light(amount) || closed_around(n, landing) != 0)
                    return add_with_care(n, amount, landing, bin, counters);
                const auto add = [&](Index active) {
                    add_in_window(Cloud(landing.offsets, shape, active), amount, int(landing.counter), bin, counters);
                };
                // With its extent known, a CPU spreads a cloud without a branch.
                if (!gpu_build && geometry.dimensions() == 3) return add(1);
                add(geometry.active());
            });
        });
        if (largest >= limit) raise_flag(findings->is_exceeded);
        if (largest >= limit - (std::uint64_t{1} << 52)) raise_flag(findings->is_filled);
        if (counters.count == 0) return;
        const View<std::int64_t> own = sums[bin.box];
        tile.for_each(Box::of_extent(bin.window.extent()), [&](int i, int j, int k) {
            FixedSum{own, bin.window.lo + Index(i, j, k)}.add_whole(counters[counter_of(bin.window, {i, j, k})]);
        });
    }
};

struct PlaceByVolume {
    Straightening mesh;
    ParticleArrays from;
    ParticleArrays to;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        to.set_position(n, per_thread(mesh)(from.position(n), Straightening::By::volume));
    }
};

const Storage& storage_of_sums(const Layout& layout) {
    struct Key : CacheKey<Storage> {};
    return layout.cached<Key>({}, [&] {
        const Index active = layout.geometry().active();
        std::vector<Box> boxes;
        boxes.reserve(layout.local().size());
        for (const int box : layout.local()) boxes.push_back(layout.boxes()[box].grown(bin_halo * active));
        return Storage(layout.runtime(), boxes, active);
    });
}

}  // namespace

Scatter::Scatter(Population::OnLevel& particles, const Layout& layout, const Field<int>* states, Amounts amounts,
                 const Spreading& spreading)
    : sums_(layout.runtime(), storage_of_sums(layout), FixedSum::words, "deposit sums") {
    sums_.array.set_to_zero();
    const Store& store = particles.store;
    const WorkList& bins = particles.bins.work_list(store);
    std::optional<Field<int>> closed;
    if (states != nullptr && cloud_reach(spreading.shape, spreading.centring) * layout.geometry().active() != 0)
        closed = closed_neighbours(*states);
    const Straightening mesh = Straightening::of(layout);
    ParticleArrays arrays = store.arrays();
    DeviceArray<double> places;
    DeviceArray<Metric> metric;
    if (mesh.metric) {
        places = DeviceArray<double>(layout.runtime(), std::size_t(store.count()) * 3);
        metric = DeviceArray<Metric>(layout.runtime(), std::vector{mesh.metric});
        arrays.x = places.data();
        arrays.y = places.data() + store.count();
        arrays.z = places.data() + 2 * std::size_t(store.count());
        arrays.is_single = false;
        for_each_index("particles: place by volume", layout.runtime(), store.count(),
                       PlaceByVolume{mesh, store.arrays(), arrays});
    }
    const auto run = [&]<class Body>(std::type_identity<Body>) {
        launch_tiles("particles: deposit", bins, particles.bins.window_size() * sizeof(std::int64_t),
                     Body{arrays, store.count(), particles.bins.list(), mesh.uniform, spreading.centring, amounts,
                          spreading.scale, spreading.findings, spreading.parity,
                          closed ? std::as_const(*closed).views(0) : Views<const int>{}, sums_.views, metric.data()});
    };
    const Shape shape = spreading.shape;
    if (shape == Shape::nearest) run(std::type_identity<ScatterBin<Shape::nearest, false>>());
    if (shape == Shape::linear && !closed) run(std::type_identity<ScatterBin<Shape::linear, false>>());
    if (shape == Shape::linear && closed) run(std::type_identity<ScatterBin<Shape::linear, true>>());
    if (shape == Shape::quadratic && !closed) run(std::type_identity<ScatterBin<Shape::quadratic, false>>());
    if (shape == Shape::quadratic && closed) run(std::type_identity<ScatterBin<Shape::quadratic, true>>());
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

}  // namespace ashlar::detail::inline particles

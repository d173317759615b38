#include "ashlar/particles/deposit/scatter.hpp"

#include <utility>

#include "ashlar/base/numerics/magnitude.hpp"
#include "ashlar/device/for_each_index.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/device/launch/per_thread.hpp"
#include "ashlar/particles/deposit/cell_states.hpp"
#include "ashlar/particles/deposit/kept_shares.hpp"
#include "ashlar/particles/storage/straightening.hpp"

namespace ashlar::detail::inline particles {
namespace {

// `Most` is that of a Cloud. `MayHaveEdges` says whether one can reach another level; only then is each particle's cell
// looked up in `near_edge`.
template <int Most, bool MayHaveEdges>
struct ScatterBin {
    // By itself nvcc gives the seldom taken paths so many registers that only two bins run at once.
    [[maybe_unused]] static constexpr LaunchHints hints{.blocks_at_once = Most == 2 ? 3 : 2};

    ParticleArrays arrays;
    BinTable table;
    Geometry geometry;
    Spreading spreading;
    Amounts amounts;
    Views<const int> states;
    Views<const int> near_edge;  // with no slots if there is no other level
    const Metric* metric;        // null on a uniform mesh

    // Doubles, so that a CPU stores all members alike.
    struct PlainFooting {
        Point offsets;
        double counter;  // of the first point; negative unless all are in the window
    };
    struct FootingInCell : PlainFooting {
        double indices[4];  // of the particle's cell, padded to a size that suits vector stores

        ASHLAR_INLINE Index cell() const { return {int(indices[0]), int(indices[1]), int(indices[2])}; }
    };
    using Prepared = std::conditional_t<MayHaveEdges, FootingInCell, PlainFooting>;

    ASHLAR_INLINE Index widths() const { return Most == 2 ? 2 : spreading.widths; }

    ASHLAR_INLINE static Prepared with_cell(PlainFooting plain, [[maybe_unused]] const Geometry& mesh,
                                            [[maybe_unused]] Point position) {
        if constexpr (MayHaveEdges) {
            Index cell = cell_of(mesh, position);
            return {plain, {double(cell.x), double(cell.y), double(cell.z), 0}};
        } else {
            return plain;
        }
    }

    ASHLAR_INLINE bool is_near_edge([[maybe_unused]] int n, [[maybe_unused]] const Prepared& prepared) const {
        bool is_near = false;
        if constexpr (MayHaveEdges)
            is_near = near_edge.slots != nullptr && near_edge[arrays.boxes[n]](prepared.cell()) != 0;
        return is_near;
    }

    ASHLAR_INLINE static bool is_light(double amount) {
        return std::abs(amount) < FixedSum::least_whole && amount != 0;
    }

    ASHLAR_SELDOM void add_with_care(int n, double amount, const Prepared& prepared, const Window& window) const {
        const Centring centring = spreading.centring;
        const int box = arrays.boxes[n];
        const Box points = Footprint::at(geometry, arrays.position(n), widths(), centring).points;
        const Index cell = cell_of(geometry, arrays.position(n));
        const Index shift = shift_into(window.points, points, geometry);
        const bool is_at_edge = is_near_edge(n, prepared);
        const Mirrors walls{geometry.domain(), geometry.periodic(), 0, {}};
        Cloud<Most> cloud(prepared.offsets, widths(), geometry.active());
        if (metric != nullptr) fit_to_volumes(cloud, *metric, centring, points.lo, cell);
        cloud.template spread<!gpu_build>(amount, [&](Index offset, double share) {
            Index point = points.lo + offset;
            if (is_at_edge &&
                states[box](walls.image_of(cell + step_to_owner(point - cell, centring)).point) != open_cell)
                point = cell + mirrored_offset(point - cell, centring);
            window.add_anywhere(box, point, shift, 0, share);
            if (is_light(amount))
                FixedSum{table.sums.of(box, 0), point}.add_fraction(share - double(std::int64_t(share)));
        });
    }

    ASHLAR_SELDOM static void add_wraps(const Window& window, int counter, int wraps) {
        const Index extent = window.points.extent();
        const int row = counter / extent.x;
        const Index offset(counter % extent.x, row % extent.y, row / extent.y);
        FixedSum{window.sums->of(window.box, 0), window.points.lo + offset}.add_wraps(wraps);
    }

    // The stage before has kept the cloud's first counter, and not its first point.
    ASHLAR_INLINE void add_in_window(const Prepared& prepared, double amount, Index active,
                                     const Window& window) const {
        Cloud<Most>(prepared.offsets, widths(), active).spread(amount, [&, own = window](Index offset, double share) {
            const int counter = int(prepared.counter) + own.distance(offset);
            const int wraps = own.counters.add(counter, std::int64_t(share));
            if (__builtin_expect(wraps != 0, 0)) add_wraps(window, counter, wraps);
        });
    }

    ASHLAR_INLINE void scatter_bin(Tile tile, int first, int end, const Window& window) const {
        // Compared as integers, so that no amount can set off a trap.
        const std::uint64_t limit =
            magnitude_bits(1 / spreading.scale) + (std::uint64_t{FixedSum::largest_exponent} << 52);
        std::uint64_t largest = 0;
        const Box plain = metric != nullptr ? Box{} : window.points;
        arrays.with_positions([&](const auto& position_of) {
            const auto prepare = [position_of, plain, own = window, mesh = geometry, on = spreading.centring,
                                  wide = spreading.widths](int n) {
                // Neither is const, or GCC would keep it in memory and not vectorise.
                Footprint footprint = Footprint::at<true>(mesh, position_of(n), Most == 2 ? 2 : wide, on);
                Box near = footprint.points.shifted(shift_into(own.points, footprint.points, mesh));
                const int margin = lesser(near.lo - plain.lo, plain.hi - near.hi).smallest();
                const int counter = own.distance((near.lo - own.points.lo) * int{margin >= 0}) - int{margin < 0};
                return with_cell({footprint.offsets, double(counter)}, mesh, position_of(n));
            };
            tile.for_each_index(first, end, prepare, [&](int n, const Prepared& prepared) {
                const double given = amounts[n];
                largest = greater(largest, magnitude_bits(given));
                if (magnitude_bits(given) >= limit) return;
                const double amount = given * spreading.scale;
                if (prepared.counter < 0 || is_light(amount) || is_near_edge(n, prepared))
                    return add_with_care(n, amount, prepared, window);
                // With its extent known, a CPU spreads a cloud without a branch.
                if (!gpu_build && Most == 2 && geometry.dimensions() == 3)
                    return add_in_window(prepared, amount, 1, window);
                add_in_window(prepared, amount, geometry.active(), window);
            });
        });
        if (largest >= limit) raise_flag(spreading.findings->is_exceeded);
        if (largest >= limit - (std::uint64_t{1} << 52)) raise_flag(spreading.findings->is_filled);
    }

    ASHLAR_INLINE void operator()(int item, Tile tile, std::byte* scratch) const {
        table.with_window(item, tile, scratch,
                          [&](int first, int end, const Window& window) { scatter_bin(tile, first, end, window); });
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

}  // namespace

LevelSums scatter(Population::OnLevel& particles, const Layout& layout, const Field<int>* states, Amounts amounts,
                  const Spreading& spreading) {
    LevelSums sums(layout, bin_halo, 1);
    const Store& store = particles.store;
    const Index active = layout.geometry().active();
    std::optional<const Field<int>> near_edge;
    if (const Index reach = cloud_reach(spreading.widths, spreading.centring) * active; states != nullptr && reach != 0)
        near_edge.emplace(cells_near_edge(*states, reach));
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
    const BinLaunch bins = sums.launch_over(store, particles.bins);
    const auto run = [&]<class Body>(std::type_identity<Body>) {
        launch_tiles("particles: deposit", bins.work_list, bins.scratch_bytes,
                     Body{arrays, bins.table, mesh.uniform, spreading, amounts,
                          near_edge ? states->views(states->ghosts()) : Views<const int>{},
                          near_edge ? near_edge->views(0) : Views<const int>{}, metric.data()});
    };
    if ((spreading.widths - 2) * active != 0)
        run(std::type_identity<ScatterBin<widest_shape, true>>());
    else if (near_edge)
        run(std::type_identity<ScatterBin<2, true>>());
    else
        run(std::type_identity<ScatterBin<2, false>>());
    return sums;
}

}  // namespace ashlar::detail::inline particles

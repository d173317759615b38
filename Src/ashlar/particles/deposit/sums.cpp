#include "ashlar/particles/deposit/sums.hpp"

#include "ashlar/base/numerics/box_lists.hpp"
#include "ashlar/device/launch/launch.hpp"

namespace ashlar::detail::inline particles {
namespace {

const Storage& storage_of_sums(const Layout& layout, int halo) {
    struct Key : CacheKey<Storage, int> {};
    return layout.cached<Key>({halo}, [&] {
        const Index active = layout.geometry().active();
        std::vector<Box> boxes;
        boxes.reserve(layout.local().size());
        for (const int box : layout.local()) boxes.push_back(layout.boxes()[box].grown(halo * active));
        return Storage(layout.runtime(), boxes, active);
    });
}

struct FoldAtWalls {
    Views<std::int64_t> sums;
    Mirrors mirrors;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, own = sums[box]](int i, int j, int k) {
            const auto [image, sign] = mirrors.image_of({i, j, k});
            for (int word = 0; word < FixedSum::words; ++word)
                if (const std::int64_t term = own(i, j, k, word); term != 0)
                    add_atomically(own(image, word), sign * term);
        };
    }
};

}  // namespace

LevelSums::LevelSums(const Layout& layout, int halo, int components) : layout_(layout), halo_(halo) {
    const Storage& storage = storage_of_sums(layout, halo);
    const std::size_t stride = storage.values(FixedSum::words);
    words_ = DeviceArray<std::int64_t>(layout.runtime(), stride * components);
    words_.set_to_zero();
    table_ = {storage.views(words_.data(), FixedSum::words, "deposit sums"), std::int64_t(stride), components};
}

Views<std::int64_t> LevelSums::of(int component) const {
    Views<std::int64_t> views = table_.first;
    views.array += component * table_.stride;
    return views;
}

BinLaunch LevelSums::launch_over(const Store& store, Bins& bins) const {
    const WorkList& work_list = bins.work_list(store);
    const std::size_t bytes = sizeof(std::int64_t) * bins.window_size() * table_.components;
    const bool fits = bytes <= greater(store.runtime().device_facts().tile_scratch_bytes, shared_memory_bytes);
    return {work_list, fits ? bytes : 0, {bins.list(), store.count(), fits, table_}};
}

void LevelSums::fold_at_walls(int component, Centring centring, const WallParity& parity) const {
    const Geometry& geometry = layout_.geometry();
    struct Key : CacheKey<PackedWorkList, Centring, int> {};
    const auto& beyond_walls = layout_.cached<Key>({centring, halo_}, [&] {
        std::vector<WorkBox> work;
        for (int box = 0; const Slot& slot : storage_of_sums(layout_, halo_).slots()) {
            std::vector<Box> beyond{slot.box};
            subtract(beyond, geometry.within_walls(slot.box, centring));
            for (const Box& piece : beyond) work.push_back({piece, box});
            ++box;
        }
        return PackedWorkList(layout_.runtime(), work);
    });
    launch("particles: fold at walls", beyond_walls, 1,
           FoldAtWalls{of(component), Mirrors::of(geometry, centring, parity)});
}

void LevelSums::find_sources(Centring centring, const WorkBox& wanted, std::vector<Transfer>& transfers) const {
    const Index halo = halo_ * layout_.geometry().active();
    const Box points = layout_.geometry().within_walls(wanted.box, centring);
    if (points.empty()) return;
    layout_.for_each_overlap(points.grown(halo), [&](int box, const Box& /*part*/, Index shift) {
        transfers.push_back({points & layout_.boxes()[box].shifted(-shift).grown(halo), shift, box, wanted.item});
    });
}

}  // namespace ashlar::detail::inline particles

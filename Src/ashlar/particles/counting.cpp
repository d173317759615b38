#include "ashlar/particles/counting.hpp"

#include "ashlar/amr/average_down.hpp"
#include "ashlar/amr/operators/point_weights.hpp"
#include "ashlar/device/for_each_index.hpp"
#include "ashlar/device/launch/per_thread.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/particles/storage/population.hpp"
#include "ashlar/particles/storage/straightening.hpp"

namespace ashlar {
namespace {

struct Count {
    detail::ParticleArrays arrays;
    detail::Views<int> counts;
    detail::Straightening mesh;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        const Index cell = detail::per_thread(mesh).cell_of(arrays.position(n));
        // Within a coarser level's step, one may have left this level.
        if (counts.slots[arrays.boxes[n]].box.contains(cell)) detail::add_atomically(counts[arrays.boxes[n]](cell), 1);
    }
};

struct AddOwn {
    double children;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> all, View<const int> own) const {
        all(i, j, k) = children * all(i, j, k) + own(i, j, k);
    }
};

}  // namespace

Field<double> count_in_cells(const Species& species, int level) {
    const Hierarchy& hierarchy = species.hierarchy();
    const Layout& layout = hierarchy[level].layout;
    species.population().require_boxes("count particles");
    Field<double> all(layout, {.name = "particles"});
    if (level + 1 < hierarchy.level_count())
        detail::average_down_by(detail::PointWeights::By::count, count_in_cells(species, level + 1), all);

    Field<int> own(layout, {.name = "particles"});
    const detail::Store& store = species.population().levels[level]->store;
    for_each_index("count particles", hierarchy.runtime(), store.count(),
                   Count{store.arrays(), own.views(0), detail::Straightening::of(layout)});
    for_each_cell("count particles", updates(all), reads(own), AddOwn{double(hierarchy.ratio(level + 1).product())});
    return all;
}

}  // namespace ashlar

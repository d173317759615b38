#include "ashlar/multigrid/setup/coupling_sizes.hpp"

#include "ashlar/multigrid/cycle/grids.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

struct Spread {
    double least;
    double typical;
    double largest;
};

// Of a product of one factor for each axis, so three lines of cells tell all.
template <class Value>
Spread spread_over(const Box& cells, const Value& value) {
    const double corner = value(cells.lo);
    Spread spread{corner, corner, corner};
    for (int axis = 0; axis < 3 && corner > 0; ++axis) {
        Spread line{1, 0, 1};
        for (int n = cells.lo[axis]; n <= cells.hi[axis]; ++n) {
            const double factor = value(cells.lo.with(axis, n)) / corner;
            line = {lesser(line.least, factor), line.typical + std::log(factor), greater(line.largest, factor)};
        }
        spread = {spread.least * line.least, spread.typical * std::exp(line.typical / cells.extent()[axis]),
                  spread.largest * line.largest};
    }
    return spread;
}

}  // namespace

const CouplingSizes& CouplingSizes::of(const Layout& layout) {
    static const CouplingSizes ones;
    if (layout.geometry().is_uniform()) return ones;
    struct Key : CacheKey<CouplingSizes> {};
    return layout.cached<Key>({}, [&] {
        const VolumeShares shares{layout.host_metric(), 1 / layout.geometry().mean_cell_volume()};
        const Box cells = bounds_of(layout, Centring::cell()).domain;
        const auto along = [&](int axis) {
            return spread_over(cells, [&](Index cell) {
                return greater(coupling_at(shares, axis, cell), coupling_at(shares, axis, cell + Index::unit(axis)));
            });
        };
        const Spread x = along(0);
        const Spread y = along(1);
        const Spread z = along(2);
        const Spread volumes = spread_over(cells, shares);
        return CouplingSizes{
            {x.typical, y.typical, z.typical}, {x.largest, y.largest, z.largest}, volumes.least, volumes.largest};
    });
}

}  // namespace ashlar::detail::inline multigrid

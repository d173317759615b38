#include "ashlar/multigrid/cell/cell_vectors.hpp"

#include "ashlar/amr/average_down.hpp"
#include "ashlar/amr/operators/coarse_fine.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/kernel/selection.hpp"
#include "ashlar/mesh/measures.hpp"
#include "ashlar/multigrid/setup/residuals.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

struct StoredValues {
    [[maybe_unused]] static constexpr LaunchHints hints{.covers_whole_boxes = true};

    Views<const double> values;

    ASHLAR_INLINE auto bind(int box, int n) const {
        return [stored = values.at(box, n)](int i, int j, int k) { return PointResidual{stored(i, j, k)}; };
    }
};

struct StoreShares {
    VolumeShares shares;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<float> to) const { to(i, j, k) = float(shares({i, j, k})); }
};

struct Widen {
    VolumeShares shares;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> to, View<const float> from) const {
        for (int n = 0; n < to.components; ++n) to(i, j, k, n) = from(i, j, k, n) / shares({i, j, k});
    }
};

struct RoundToFloat {
    double factor;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<float> to, View<const double> from) const {
        for (int n = 0; n < to.components; ++n) to(i, j, k, n) = float(factor * from(i, j, k, n));
    }
};

}  // namespace

void average_all_down(DoubleVector& values) {
    for (std::size_t level = values.size() - 1; level > 0; --level) average_down(values[level], values[level - 1]);
}

double mean_over_cells(DoubleVector& values, int component) {
    average_all_down(values);
    const Field<double>& coarsest = values.front();
    const double total = coarsest.geometry().is_uniform()
                             ? sum(coarsest, component)
                             : sum_of_terms("sum", {&coarsest, component, nullptr, true}, Term::value, coarsest);
    return total / double(coarsest.layout().cell_count());
}

void find_cell_volumes(const Stack& stack, int level, Field<float>& shares) {
    for_each_cell("multigrid: volumes", writes(shares), StoreShares{VolumeShares::of(shares.layout())});
    if (level + 1 < stack.size()) set_points(covered_cells(shares.layout(), stack.layout(level + 1)), shares, 0);
    shares.mark_written();
}

void round_residual(const Field<double>& found, double scale, Field<float>& r, Reduction& largest) {
    by_volume_if_need_be(found.layout(), StoredValues{found.views(0)},
                         [&](const auto& body) { store_float("multigrid: round residual", body, scale, r, largest); });
}

double largest_on_coarsest(DoubleVector& sources) {
    average_all_down(sources);
    const Field<double>& coarsest = sources.front();
    return by_volume_if_need_be(coarsest.layout(), StoredValues{coarsest.views(0)}, [&](const auto& body) {
        return measure("multigrid: measure source", body, coarsest, coarsest.components());
    });
}

void widen_residual(const Field<float>& r, Field<double>& wide) {
    for_each_cell("multigrid: widen", writes(wide), reads(r), Widen{VolumeShares::of(r.layout())});
}

void narrow(const Field<double>& from, double factor, Field<float>& to) {
    for_each_cell("multigrid: round", writes(to), reads(from), RoundToFloat{factor});
}

}  // namespace ashlar::detail::inline multigrid

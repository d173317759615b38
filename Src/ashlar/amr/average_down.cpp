#include "ashlar/amr/average_down.hpp"

#include <algorithm>

#include "ashlar/amr/operators/average_near_edges.hpp"
#include "ashlar/amr/operators/own_averaging.hpp"
#include "ashlar/amr/operators/point_weights.hpp"
#include "ashlar/amr/operators/static_ratio.hpp"
#include "ashlar/base/numerics/box_lists.hpp"
#include "ashlar/base/numerics/symmetric_sum.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/geometry/ratio.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/exchange/copy_kernel.hpp"
#include "ashlar/mesh/kernel/kernel_request.hpp"
#include "ashlar/mesh/layout/metric_tables.hpp"

namespace ashlar {
namespace {

template <class T, class Ratio>
struct MeansOfChildren {
    static constexpr bool fills_ghosts = false;
    static constexpr bool in_batches = false;
    static constexpr bool may_be_added = false;

    detail::Views<const T> fine;
    Index ratio;
    Ratio children;

    ASHLAR_INLINE auto in(int box) const {
        return [this, from = fine[box]](Index parent, int component) {
            const Index count = children();
            const Index first = parent * (std::is_same_v<Ratio, detail::RatioTwo> ? count : ratio);
            const auto value = [&](Index child) { return from(first + child, component); };
            if constexpr (std::is_integral_v<T>)
                return detail::largest_over(count, value);
            else
                return detail::symmetric_mean(count, value);
        };
    }
};

// Only differences from the first child are weighted, so that a constant comes out exactly.
template <class T>
struct WeightedMeans {
    static constexpr bool fills_ghosts = false;
    static constexpr bool in_batches = false;
    static constexpr bool may_be_added = false;

    detail::Views<const T> fine;
    Index ratio;
    Index children;
    detail::PointWeights weights;

    ASHLAR_INLINE auto in(int box) const {
        return [this, from = fine[box]](Index parent, int component) {
            const Index first = parent * ratio;
            const double start = from(first, component);
            double sum = 0;
            double total = 0;
            for (int k = first.z; k < first.z + children.z; ++k)
                for (int j = first.y; j < first.y + children.y; ++j)
                    for (int i = first.x; i < first.x + children.x; ++i) {
                        const double weight = weights.along(0, i) * (weights.along(1, j) * weights.along(2, k));
                        sum += weight * (from(i, j, k, component) - start);
                        total += weight;
                    }
            return T(start + sum / total);
        };
    }
};

// The same where a body cuts the cells or faces. Those that it covers whole take the plain mean.
template <class T>
struct FluidMeans {
    static constexpr bool fills_ghosts = false;
    static constexpr bool in_batches = false;
    static constexpr bool may_be_added = false;

    detail::Views<const T> fine;
    Index ratio;
    Index children;
    detail::PointWeights weights;  // with no tables if all whole children are alike
    CutCells cuts;

    ASHLAR_INLINE double open_share(Index point) const {
        const Index nodal = weights.nodal;
        return nodal == 0 ? cuts.fraction(point) : cuts.aperture(nodal.y + 2 * nodal.z, point);
    }

    ASHLAR_INLINE auto in(int box) const {
        return [this, from = fine[box]](Index parent, int component) {
            const Index first = parent * ratio;
            const bool is_plain = weights.nodal == 0 && cuts.is_in_uncut_tile(first);
            double start = 0;
            double sum = 0;
            double total = 0;
            for (int pass = int{is_plain}; total == 0; ++pass)
                for (int k = first.z; k < first.z + children.z; ++k)
                    for (int j = first.y; j < first.y + children.y; ++j)
                        for (int i = first.x; i < first.x + children.x; ++i) {
                            double weight = pass == 0 ? open_share({i, j, k}) : 1;
                            if (weight == 0) continue;
                            if (weights.fine)
                                weight *= weights.along(0, i) * (weights.along(1, j) * weights.along(2, k));
                            if (total == 0) start = from(i, j, k, component);
                            sum += weight * (from(i, j, k, component) - start);
                            total += weight;
                        }
            return T(start + sum / total);
        };
    }
};

using By = detail::PointWeights::By;

Index children_of(Index ratio, Centring centring) { return ratio - (ratio - 1) * centring.nodal; }

template <class T>
void take_means(const detail::CopyPlan& plan, By by, const Field<T>& fine, Field<T>& coarse) {
    const Index ratio = ratio_between(coarse.geometry(), fine.geometry());
    if constexpr (std::is_floating_point_v<T>) {
        const Index nodal = fine.centring().nodal;
        if ((by == By::size || by == By::fluid) && fine.layout().has_body() && fine.centring().nodal_axes() <= 1) {
            const Metric sizes = by == By::size ? detail::metric_if_any(fine.layout()) : Metric{};
            const detail::ComputedSource<T, FluidMeans<T>> means({fine.views(0),
                                                                  ratio,
                                                                  children_of(ratio, fine.centring()),
                                                                  {sizes, By::size, nodal},
                                                                  fine.layout().cut_cells()});
            plan.run<T>("average down", {.computed = &means}, coarse.views(0));
            return coarse.mark_written();
        }
        if (by >= By::size && !fine.geometry().is_uniform()) {
            const detail::ComputedSource<T, WeightedMeans<T>> means(
                {fine.views(0), ratio, children_of(ratio, fine.centring()), detail::PointWeights::of(fine, by)});
            plan.run<T>("average down", {.computed = &means}, coarse.views(0));
            return coarse.mark_written();
        }
    }
    detail::with_ratio(children_of(ratio, fine.centring()), [&]<class Ratio>(Ratio count) {
        const detail::ComputedSource<T, MeansOfChildren<T, Ratio>> means({fine.views(0), ratio, count});
        plan.run<T>("average down", {.computed = &means}, coarse.views(0));
    });
    coarse.mark_written();
}

template <class T>
void average_by_rule(const Field<T>& fine, Field<T>& coarse, Index ratio) {
    const auto* rule = dynamic_cast<const detail::AveragingRuleOf<T>*>(fine.spec().averaging.get());
    if (rule == nullptr)
        detail::fail(
            "the averaging rule of field '{}' is for another type of value; name the field's type, as in "
            "averaging_rule<float>(...)",
            fine.name());
    Field<T> means(fine.layout().coarsened(ratio),
                   {.name = fine.name(), .components = fine.components(), .centring = fine.centring()}, Unwritten{});
    const detail::KernelRequest request("average down", writes(means));
    rule->run(request.points(), fine.views(0), means.views(0), ratio, children_of(ratio, fine.centring()));
    request.mark_written();
    copy(means, coarse);
}

template <class T>
void take_all_means(By by, const Field<T>& fine, Field<T>& coarse) {
    const Layout& cover = fine.layout().coarsened(ratio_between(coarse.geometry(), fine.geometry()));
    const detail::LaunchBatch batch(fine.runtime().device());
    take_means(detail::copy_plan_between(cover, coarse.layout(), coarse.centring()), by, fine, coarse);
}

}  // namespace

template <FieldValue T>
void average_down(const Field<T>& fine, Field<T>& coarse) {
    fine.require_values("average_down");
    coarse.require_values("average_down");
    if (fine.runtime() != coarse.runtime() || fine.centring() != coarse.centring() ||
        fine.components() != coarse.components())
        detail::fail("field '{}' cannot be averaged down to '{}': they differ in runtime, centring or components",
                     fine.name(), coarse.name());
    const Index ratio = ratio_between(coarse.geometry(), fine.geometry());
    if (fine.spec().averaging) return average_by_rule(fine, coarse, ratio);

    take_all_means(By::size, fine, coarse);
}

template <std::floating_point T>
void detail::amr::average_down_by(By by, const Field<T>& fine, Field<T>& coarse) {
    take_all_means(by, fine, coarse);
}

template void detail::amr::average_down_by(By, const Field<double>&, Field<double>&);
template void detail::amr::average_down_by(By, const Field<float>&, Field<float>&);

void detail::amr::average_near_edges(const Field<double>& fine, Field<double>& coarse, Index depth) {
    const Layout& cover = fine.layout().coarsened(ratio_between(coarse.geometry(), fine.geometry()));
    // The inside of a small box is not worth more records.
    const auto inside_of = [&](const Box& box) {
        const Box inside = box.grown(-depth * coarse.geometry().active());
        return inside.size() >= 1 << 14 ? inside : Box{};
    };
    struct Key : CacheKey<std::optional<CopyPlan>, Index> {};
    const auto& plan = coarse.layout().cached<Key>({depth}, cover, [&]() -> std::optional<CopyPlan> {
        if (std::ranges::all_of(cover.boxes(), [&](const Box& box) { return inside_of(box).empty(); }))
            return std::nullopt;
        std::vector<Transfer> near;
        for (const Transfer& whole :
             Sources::of(cover, Centring::cell(), local_points(coarse.layout(), Centring::cell()),
                         Sources::Gaps::ignored)
                 .transfers) {
            std::vector<Box> shell{whole.points};
            subtract(shell, inside_of(cover.boxes()[whole.source]));
            for (const Box& piece : shell) near.push_back({piece, whole.shift, whole.source, whole.item});
        }
        return CopyPlan(cover, std::move(near));
    });
    take_means(plan ? *plan : copy_plan_between(cover, coarse.layout(), Centring::cell()), By::fluid, fine, coarse);
}

#define ASHLAR_INSTANTIATE(T) template void average_down(const Field<T>&, Field<T>&);
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar

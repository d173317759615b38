#include "ashlar/amr/operators/cut_interpolation.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/launch/per_thread.hpp"
#include "ashlar/mesh/kernel/cut_stencil.hpp"
#include "ashlar/mesh/layout/cut_table.hpp"
#include "ashlar/mesh/layout/metric_tables.hpp"

namespace ashlar::detail::inline amr {
namespace {

template <class Visit>
ASHLAR_INLINE void for_each_of(const Box& cells, const Visit& visit) {
    ASHLAR_NO_UNROLL
    for (int k = cells.lo.z; k <= cells.hi.z; ++k) {
        ASHLAR_NO_UNROLL
        for (int j = cells.lo.y; j <= cells.hi.y; ++j) {
            ASHLAR_NO_UNROLL
            for (int i = cells.lo.x; i <= cells.hi.x; ++i) visit(Index(i, j, k));
        }
    }
}

struct MeetsBody {
    CutCells cuts;
    Index ratio;

    ASHLAR_INLINE bool operator()(int /*target*/, Index parent) const {
        bool meets = false;
        for_each_of(Box{parent, parent}.grown(lesser(ratio - 1, 1)).refined(ratio),
                    [&](Index cell) { meets = meets || cuts.is_cut(cell); });
        return meets;
    }
};

// The fine level's cut cells tell all that is needed of the coarse one, which this rank may not have.
struct DescribeParents {
    const ListedPoint* parents;
    CutCells cuts;
    Metric metric;
    Index ratio;
    CutInterpolation::Parent* described;

    // From the first child of `parent`, in fine cells.
    ASHLAR_INLINE Point centroid_of(Index parent, int& open_sides) const {
        const Box children = Box{parent, parent}.refined(ratio);
        double volume = 0;
        Point moment;
        open_sides = 0;
        for_each_of(children, [&](Index child) {
            const CutCell& cut = cuts[child];
            const double weight = cut.fraction * (metric ? metric.volume(child) : 1);
            volume += weight;
            moment = moment + weight * (as_point(child - children.lo) + cut.centroid);
            for (int side = 0; side < 6; ++side)
                open_sides |= int{cut.apertures[side] > 0 && !children.contains(child + step_to(side))} << side;
        });
        return (1 / greater(volume, 1e-200)) * moment;
    }

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        CutInterpolation::Parent& own = described[n];
        own.listed = parents[n];
        own.fit = {};
        ASHLAR_NO_UNROLL
        for (int side = -1; side < 6; ++side) {
            const Index step = side < 0 ? 0 : step_to(side);
            const Index cell = own.listed.point + step;
            int its_sides = 0;
            const bool counts =
                side < 0 || ((own.sides >> side & 1) != 0 && ratio[side / 2] > 1 && !cuts.is_beyond_wall(cell * ratio));
            const Point centroid = counts ? centroid_of(cell, its_sides) : Point{};
            if (side < 0) {
                own.centroid = centroid;
                own.sides = its_sides;
            } else if (its_sides == 0) {
                own.sides &= ~(1 << side);
            } else {
                own.offsets[side] = as_point(step * ratio) + centroid - own.centroid;
                own.fit.add(own.offsets[side]);
            }
        }
    }
};

template <class T>
struct RefineNearBody {
    Refinement<T> on;
    const CutInterpolation::Parent* parents;
    CutCells shared_cuts;
    Index ratio;
    bool is_limited;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        const CutInterpolation::Parent& own = parents[n];
        const Index parent = own.listed.point;
        const WorkBox target = on.targets[own.listed.item];
        const View<const T> coarse = on.patches[own.listed.item];
        const View<T> fine = on.fine[target.item];
        const Box children = Box{parent, parent}.refined(ratio);
        const CutCells& cuts = per_thread(shared_cuts);

        double least = 0;
        double most = 0;
        const auto gradient_of = [&](int component) {
            Point moment;
            least = most = 0;
            ASHLAR_NO_UNROLL
            for (int side = 0; side < 6; ++side) {
                if ((own.sides >> side & 1) == 0 || on.slope_axes[side / 2] == 0) continue;
                const double difference = coarse(parent + step_to(side), component) - coarse(parent, component);
                moment = moment + difference * own.offsets[side];
                least = lesser(least, difference);
                most = greater(most, difference);
            }
            return own.fit.gradient(moment);
        };
        const auto rise = [&](Point gradient, Index child) {
            const CutCell& cut = cuts[child];
            return cut.fraction > 0 ? inner(gradient, as_point(child - children.lo) + cut.centroid - own.centroid) : 0;
        };

        // One factor for all components keeps any linear relation between them.
        double factor = 1;
        for (int component = 0; is_limited && component < fine.components; ++component) {
            const Point gradient = gradient_of(component);
            for_each_of(children, [&](Index child) {
                const double change = factor * rise(gradient, child);
                if (change > most || change < least) factor *= (change > 0 ? most : least) / change;
            });
        }
        for (int component = 0; component < fine.components; ++component) {
            const Point gradient = factor * gradient_of(component);
            for_each_of(children & target.box, [&](Index child) {
                fine(child, component) = T(coarse(parent, component) + rise(gradient, child));
            });
        }
    }
};

}  // namespace

CutInterpolation::CutInterpolation(const FieldBase& fine, Index ratio, const std::vector<WorkBox>& targets)
    : runtime_(fine.runtime()), cuts_(fine.layout().cut_cells()), ratio_(ratio) {
    if (const int most = CutCells::reach + 1 - ratio.largest(); fine.ghosts().largest() > most)
        fail("field '{}' has {} ghost layers; with a body and a ratio of {} it may have {}", fine.name(),
             fine.ghosts().largest(), ratio.largest(), most);
    std::vector<WorkBox> work;
    work.reserve(targets.size());
    for (const WorkBox& target : targets)
        work.push_back({target.box.coarsened(ratio).refined(ratio), int(work.size())});
    work = fine.layout().cut_table()->parts_near(work, ratio.largest());
    for (WorkBox& part : work) part.box = part.box.coarsened(ratio);
    const char* label = "interpolate: find the body";
    const DeviceArray<ListedPoint> listed = list_points(label, WorkList(runtime_, work), MeetsBody{cuts_, ratio});
    parents_ = DeviceArray<Parent>(runtime_, listed.size());
    launch_indices(label, runtime_, std::ssize(listed),
                   DescribeParents{listed.data(), cuts_, metric_if_any(fine.layout()), ratio, parents_.data()});
}

template <std::floating_point T>
void CutInterpolation::run(const Refinement<T>& on, bool is_limited) const {
    launch_indices("interpolate near the body", runtime_, std::ssize(parents_),
                   RefineNearBody<T>{on, parents_.data(), cuts_, ratio_, is_limited});
}

template void CutInterpolation::run(const Refinement<double>&, bool) const;
template void CutInterpolation::run(const Refinement<float>&, bool) const;

}  // namespace ashlar::detail::inline amr

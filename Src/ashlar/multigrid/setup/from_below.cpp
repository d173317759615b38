#include "ashlar/multigrid/setup/from_below.hpp"

#include "ashlar/amr/operators/coarse_fine.hpp"
#include "ashlar/amr/operators/interpolation_plan.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

// Of ghosts. Beside a body, the stencils of the first layer read a second.
int layers_of(const FieldBase& fine) {
    return fine.layout().has_body() && fine.centring() == Centring::cell() && fine.ghosts().x > 1 ? 2 : 1;
}

std::vector<WorkBox> points_of(Targets targets, const FieldBase& fine) {
    const Layout& layout = fine.layout();
    const Index ghosts = layers_of(fine) * layout.geometry().active();
    if (targets == Targets::coarse_fine && layers_of(fine) > 1)
        return Sources::of(layout, Centring::cell(), local_points(layout, Centring::cell(), ghosts)).uncovered;
    if (targets == Targets::coarse_fine)
        return fine.centring() == Centring::cell() ? coarse_fine_ghosts(layout) : find_hanging_nodes(layout);
    std::vector<WorkBox> whole;
    for (int box = 0; box < layout.local_count(); ++box) {
        const Box points = fine.valid_points(box).grown(ghosts);
        whole.push_back({layout.geometry().within_walls(points, fine.centring()), box});
    }
    return whole;
}

const InterpolationPlan& plan_from_below(Targets targets, const Layout& coarse, const FieldBase& fine,
                                         Interpolation method) {
    struct Key : CacheKey<InterpolationPlan, Centring, Targets, Interpolation, int> {};
    return fine.layout().cached<Key>({fine.centring(), targets, method, layers_of(fine)}, coarse, [&] {
        const HostTimer timer(fine.runtime().device(), "plan interpolation");
        return InterpolationPlan(coarse, fine, method, points_of(targets, fine));
    });
}

}  // namespace

const PackedWorkList& points_from_below(Targets targets, const FieldBase& fine) {
    struct Key : CacheKey<PackedWorkList, Centring, Targets, int> {};
    return fine.layout().cached<Key>({fine.centring(), targets, layers_of(fine)},
                                     [&] { return PackedWorkList(fine.runtime(), points_of(targets, fine)); });
}

template <class T>
void take_from_below(Targets targets, const Field<T>& coarse, Field<T>& fine, Interpolation method) {
    const InterpolationPlan& plan = plan_from_below(targets, coarse.layout(), fine, method);
    // With no boundaries, the coarse values are extrapolated past walls.
    plan.template run<T>({coarse.views(0)}, {.components = fine.components(), .centring = fine.centring()}, 0,
                         fine.views(fine.ghosts()));
    fine.mark_written();
}

template void take_from_below(Targets, const Field<double>&, Field<double>&, Interpolation);
template void take_from_below(Targets, const Field<float>&, Field<float>&, Interpolation);

}  // namespace ashlar::detail::inline multigrid

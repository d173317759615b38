#include "ashlar/multigrid/from_below.hpp"

#include "ashlar/amr/interpolation_plan.hpp"
#include "ashlar/amr/margins.hpp"

namespace ashlar::detail {
namespace {

std::vector<WorkBox> points_of(Targets targets, const FieldBase& fine) {
    const Layout& layout = fine.layout();
    if (targets == Targets::rim)
        return fine.centring() == Centring::cell() ? find_rim_cells(layout) : find_hanging_nodes(layout);
    std::vector<WorkBox> whole;
    for (int box = 0; box < layout.local_count(); ++box) {
        const Box points = fine.valid_points(box).grown(layout.geometry().active());
        whole.push_back({layout.geometry().within_walls(points, fine.centring()), box});
    }
    return whole;
}

}  // namespace

const Sweep& points_from_below(Targets targets, const FieldBase& fine) {
    return fine.layout().cached<Sweep>({"solver's points from below", {fine.centring().nodal, int(targets)}}, [&] {
        return std::make_shared<Sweep>(fine.runtime(), points_of(targets, fine));
    });
}

template <class T>
void take_from_below(Targets targets, const Field<T>& coarse, Field<T>& fine, Interpolation method) {
    const CacheKey key{
        "solver's values from below", {fine.centring().nodal, int(targets), int(method)}, &coarse.layout()};
    const auto& plan = fine.layout().template cached<InterpolationPlan>(key, [&] {
        const HostTimer timer(fine.runtime().device(), "plan interpolation");
        return std::make_shared<InterpolationPlan>(coarse.layout(), fine, method, points_of(targets, fine));
    });
    // With no boundaries, the coarse values are extrapolated past walls.
    plan.template run<T>({coarse.views(0)}, {.components = fine.components(), .centring = fine.centring()}, 0, fine);
    fine.mark_written();
}

template void take_from_below(Targets, const Field<double>&, Field<double>&, Interpolation);
template void take_from_below(Targets, const Field<float>&, Field<float>&, Interpolation);

}  // namespace ashlar::detail
